import shutil
import subprocess
import sys
import venv

import pytest
from conftest import EXAMPLE, ROOT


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
