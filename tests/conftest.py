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
