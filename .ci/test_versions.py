"""At the lowest declared versions, and on the newest Python, the main job warns of nothing and gives the same results.

Each gets an environment of its own, with only the package's dependencies. `.ci/run` names that Python in NEWEST_PYTHON.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from readers.formats import PARAGRAPHS, TITLE, WRITERS

ROOT = Path(__file__).parents[1]
OUTPUTS = ("json", "html", "md", "csv", "dot", "graphml", "jsonld", "imscc")
# The manual is large enough to have several topics.
JOBS = (
    f"analyze docs --content-only {' '.join(f'-o docs.{suffix}' for suffix in OUTPUTS)}",
    "analyze example-course --jobs 2 --records records -o example.json",
    *(f"analyze formats/lesson.{suffix} --strict -o lesson-{suffix}.json" for suffix in WRITERS),
    "path example.json --goal acceleration",
    "audit example.json --baseline baseline --update-baseline",
    "train example-course --classifier svm -o model",
    "train example-course --classifier logistic --labels labels.csv -o other-model",
    "analyze example-course --model model -o trained.html",
)
# Compiling some old dependencies warns of their escapes. pip would have compiled them as it installed them.
WARNINGS = "error,ignore:invalid escape sequence"
PROGRAM = """
import sys
import spacy_prereq
from spacy_prereq.cli import main
for job in sys.argv[1:]:
    assert main(job.split()) == 0, job
nlp = spacy_prereq.load()
docs = nlp.pipe(spacy_prereq.read(nlp, "example-course"), n_process=2)
spacy_prereq.sequence(docs).save("piped.json")
"""


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done


def results(python, folder):
    """Each course's topics, which hold its order, and its roles."""
    shutil.copytree(ROOT / "docs", folder / "docs")
    shutil.copytree(ROOT / "assets/example-course", folder / "example-course")
    (folder / "labels.csv").write_text("motion/acceleration.md,acceleration,outcome\n")
    (folder / "formats").mkdir()
    for suffix, write in WRITERS.items():
        (folder / f"formats/lesson.{suffix}").write_bytes(write(TITLE, PARAGRAPHS))
    settings = {"PYTHONWARNINGS": WARNINGS, "SPACY_PREREQ_CACHE": str(folder / "cache")}
    errors = run(python, "-c", PROGRAM, *JOBS, cwd=folder, env=os.environ | settings).stderr
    assert "Warning" not in errors  # One that is raised in a finalizer is only printed.
    found = {}
    for path in folder.glob("*.json"):
        course = json.loads(path.read_text("utf-8"))
        roles = {(page["id"], each["name"], each["role"]) for page in course["documents"] for each in page["concepts"]}
        found[path.name] = (course["topics"], roles)
    return found


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return results(sys.executable, tmp_path_factory.mktemp("expected"))


@pytest.mark.parametrize("resolution", ["lowest-direct", "highest"])
def test_the_main_job_gives_the_same_results_and_no_warning(resolution, expected, tmp_path):
    uv, environment = (sys.executable, "-m", "uv"), tmp_path / "environment"
    python = os.environ["NEWEST_PYTHON"] if resolution == "highest" else sys.executable
    run(*uv, "venv", environment, "--python", python)
    install = (*uv, "pip", "install", "--python", environment)
    run(*install, "--resolution", resolution, "-r", ROOT / "pyproject.toml", "--extra=cluster", "--extra=experiments")
    run(*install, "--no-deps", ROOT)
    found = results(environment / "bin/python", tmp_path / "work")
    for name in expected:
        assert found[name] == expected[name], name
