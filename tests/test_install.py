import ast
import re
import shutil
import subprocess
import sys
import tomllib
import venv
from importlib.metadata import packages_distributions

import pytest
from conftest import EXAMPLE, ROOT

ONLY_IF_THE_USER_HAS = {"bs4"}  # A soup is accepted as input.


def run(*words, cwd):
    return subprocess.run(list(map(str, words)), cwd=cwd, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree's files, committed afresh."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "test", cwd=folder)
    return folder


def test_the_wheel_runs_the_main_job_with_only_its_own_dependencies(repository, tmp_path):
    run(sys.executable, "-m", "uv", "build", "--wheel", "--out-dir", tmp_path, cwd=repository)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 15e6
    venv.create(tmp_path / "env")
    run(sys.executable, "-m", "uv", "pip", "install", "--python", tmp_path / "env", wheel, cwd=tmp_path)
    outputs = ["-o", "course.json", "-o", "report.html"]
    printed = run(tmp_path / "env/bin/spacy-prereq", "analyze", EXAMPLE, *outputs, cwd=tmp_path)
    assert "Pages: 10." in printed
    assert "velocity" in (tmp_path / "report.html").read_text("utf-8")


def test_it_installs_from_a_git_url(repository, tmp_path):
    run(
        sys.executable,
        "-m",
        "uv",
        "pip",
        "install",
        "--no-deps",
        "--target",
        tmp_path,
        f"git+{repository.as_uri()}",
        cwd=tmp_path,
    )
    program = f"import spacy_prereq as s; print(s.__file__, len(s.analyze({str(EXAMPLE)!r}).order))"
    assert run(sys.executable, "-c", program, cwd=tmp_path).split() == [
        str(tmp_path / "spacy_prereq/__init__.py"),
        "10",
    ]


def test_every_import_is_declared_with_a_minimum():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [each for name, extra in project["optional-dependencies"].items() if name != "dev" for each in extra]
    declared = {re.match(r"[\w-]+", each)[0] for each in project["dependencies"] + extras if ">=" in each}
    imported = set()
    for node in (node for path in ROOT.glob("spacy_prereq/**/*.py") for node in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Import):
            imported |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            imported.add(node.module.partition(".")[0])
    providers = packages_distributions() | {"distributed": ["dask"]}  # which is dask's extra
    for module in imported - sys.stdlib_module_names - ONLY_IF_THE_USER_HAS:
        assert declared & {name.lower().replace("_", "-") for name in providers[module]}, module


@pytest.mark.parametrize(("ci", "outcome"), [("", "skipped"), ("true", "errors")])
def test_a_missing_program_is_a_skip_but_under_ci_a_failure(ci, outcome, pytester, monkeypatch):
    monkeypatch.setenv("CI", ci)
    pytester.makeconftest((ROOT / "tests/conftest.py").read_text("utf-8"))
    pytester.makeini("[pytest]\nmarkers = needs")
    pytester.makepyfile(
        test_program="import pytest\n@pytest.mark.needs('no-such-program')\ndef test_it(): pass",
        test_package="import pytest\npytest.importorskip('no_such_package')",
    )
    monkeypatch.delitem(sys.modules, "conftest")
    pytester.runpytest("--continue-on-collection-errors").assert_outcomes(**{outcome: 2})
