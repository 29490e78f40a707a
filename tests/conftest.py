import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import spacy_prereq

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "assets" / "example-course"


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPACY_PREREQ_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def nlp():
    return spacy_prereq.load()


@pytest.fixture(scope="session")
def example_course():
    return spacy_prereq.analyze(EXAMPLE)


@pytest.fixture
def lessons(tmp_path):
    """A copy of the example course that a test may change."""
    return shutil.copytree(EXAMPLE, tmp_path / "lessons")


@pytest.fixture
def command():
    def run(*arguments, **options):
        words = [sys.executable, "-m", "spacy_prereq", *map(str, arguments)]
        return subprocess.run(words, capture_output=True, text=True, check=False, **options)

    return run


def pytest_runtest_setup(item):
    """A test marked `needs("dot")` is skipped where that program is missing."""
    for program in (program for mark in item.iter_markers("needs") for program in mark.args):
        if not shutil.which(program):
            pytest.skip(f"needs the program {program}")


def _no_skip_under_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"CI skips nothing. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skip_under_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skip_under_ci((yield))
