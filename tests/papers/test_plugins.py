"""The docs' example and the neural plug-in, installed for real into a folder of their own."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from papers.lessons import write_course

ROOT = Path(__file__).parents[2]
OTHERS = """
[project.entry-points."spacy_prereq.orderings"]
broken = "no_such_module:order"
backwards = "cue_word:backwards"

[project.entry-points."spacy_prereq.readers"]
note = "cue_word:read_note"

[project.entry-points."spacy_prereq.outputs"]
ids = "cue_word:write_ids"
"""
THEIR_CODE = """
from spacy_prereq.readers import text
from spacy_prereq.sequencing.protocol import Ordered

def backwards(collection): return Ordered([page.id for page in collection.documents][::-1], [])
def read_note(resource): return text.read(resource)
def write_ids(course, target): yield " ".join(course.order)
"""
SESSION = """
from spacy_prereq.cli import main
for command in '''
    info
    analyze pages --classifier cue-word
    analyze pages --method broken
    train pages --labels pages.csv --complete --classifier cue-word -o model
    evaluate others --labels others.csv --complete --model model
    analyze notes --method backwards -q -o order.ids
'''.strip().splitlines():
    print("status", main(command.split()))
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    package, target = tmp_path_factory.mktemp("package"), tmp_path_factory.mktemp("site")
    page = (ROOT / "docs" / "plugins.md").read_text("utf-8")
    code, project = (re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1] for language in ("python", "toml"))
    assert len(code.splitlines()) <= 20
    (package / "cue_word.py").write_text(code + THEIR_CODE)
    (package / "pyproject.toml").write_text(project + OTHERS)
    install = ["uv", "pip", "install", "--python", sys.executable, "--no-deps", "--target", target]
    subprocess.run([sys.executable, "-m", *install, package, ROOT / "components" / "neural"], check=True)
    return os.environ | {"PYTHONPATH": str(target)}


def test_every_kind_of_plug_in_works_and_a_broken_one_breaks_nothing_else(installed, tmp_path):
    write_course(tmp_path / "pages", 0)
    write_course(tmp_path / "others", 1, 8)
    (tmp_path / "notes").mkdir()
    for name in ("force", "work"):
        (tmp_path / "notes" / f"{name}.note").write_text(f"This is what we call {name}.")
    result = subprocess.run(
        [sys.executable, "-c", SESSION], cwd=tmp_path, env=installed, capture_output=True, text=True, check=True
    )
    assert re.findall(r"status (\d)", result.stdout) == list("022000"), result.stderr
    assert "titlemodel, cue-word, neural" in result.stdout
    assert "broken: the ordering 'broken'" in result.stdout
    assert re.search(r"F1 +1\.000", result.stdout)
    untrained, broken = result.stderr.splitlines()
    assert "spacy-prereq train --classifier cue-word" in untrained
    assert "'broken' (no_such_module:order) failed to load" in broken
    assert (tmp_path / "order.ids").read_text() == "work.note force.note"


def test_the_neural_plug_in_passes_its_own_tests(installed):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", ROOT / "components" / "neural" / "tests"]
    result = subprocess.run(command, env=installed, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout
