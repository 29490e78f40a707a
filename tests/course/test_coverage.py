import csv
import io
import json
import random
import re
import shutil

import pytest
from conftest import ROOT
from course.courses import physics
from material.folders import sources

from spacy_prereq import analyze, coverage, load_course
from spacy_prereq.cli import main
from spacy_prereq.schema import Term

NOTES = str(ROOT / "assets/example-notes")


def test_each_term_has_a_status_and_the_rest_are_unlisted():
    found = coverage(physics(), ["Velocities", "algebra", "torque", Term("bulk", ("mass",)), "quantity of motion"])
    assert [entry.status for entry in found.terms] == ["taught", "used", "unsure", "taught", "taught"]
    velocity = found.terms[0]
    assert (velocity.pages, velocity.line) == (("speed.md", "recap.md"), 3)
    assert velocity.sentence == "This is called velocity."
    assert [(entry.term, entry.page) for entry in found.unlisted] == [
        ("position", "place.md"),
        ("wavelength", "colour.md"),
    ]


def test_a_page_that_is_left_out_covers_nothing():
    whole = physics()
    whole.documents["colour.md"].left_out = True
    assert "colour.md" not in coverage(whole, ["wavelength"]).terms[0].pages
    assert "wavelength" not in [entry.term for entry in coverage(whole, ["mass"]).unlisted]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.txt").write_text("momentum\nroundabout\nsnooker balls\n=torque\n")
    return lambda *words: (main([*words, "--no-cache"]), *capsys.readouterr())


def test_the_pages_show_every_use_of_a_term(run):
    status, out, _ = run("coverage", NOTES, "--concepts", "terms.txt", "--format", "csv")
    rows = {row["term"]: row for row in csv.DictReader(io.StringIO(out.removeprefix("\ufeff")))}
    assert status == 0
    assert [rows[term]["status"] for term in ("momentum", "roundabout", "snooker balls", "'=torque", "impulse")] == [
        *("taught", "used", "used", "absent", "unlisted")
    ]
    assert rows["snooker balls"]["sentence"].startswith("Two snooker balls")


def test_a_saved_course_is_searched_by_its_words(run):
    run("analyze", NOTES, "-q", "-o", "course.json")
    found = json.loads(run("coverage", "course.json", "--concepts", "terms.txt", "--format", "json")[1])["terms"]
    assert [each["pages"][:1] for each in found] == [["3-momentum.md"], ["1-speed.md"], ["4-collisions.md"], []]
    assert [found[place]["status"] for place in (0, 1, 3)] == ["taught", "used", "absent"]
    text = run("coverage", "course.json", "--concepts", "terms.txt")[1]
    assert text.startswith("Of 4 terms: 1 taught")
    assert "Taught, but not on the list" in text


def test_a_saved_course_never_calls_a_phrase_absent_that_its_pages_hold(run, tmp_path):
    pages = shutil.copytree(NOTES, tmp_path / "notes")
    terms = ["Snooker ball", "of the", "snooker momentum", "torque"]
    (tmp_path / "terms.txt").write_text("\n".join(terms))
    run("analyze", "notes", "-q", "-o", "course.json")
    course = load_course("course.json")
    for page in course.documents:
        page.concepts = []
    found = coverage(course, terms).terms
    assert [entry.status for entry in found] == ["used", "used", "absent", "absent"]
    assert found[0].sentence.startswith("Two snooker balls")
    assert "snooker" in (pages / found[0].page).read_text().splitlines()[found[0].line - 1]
    shutil.rmtree(pages)
    assert [entry.status for entry in coverage(course, terms).terms] == ["unsure", "unsure", "unsure", "absent"]
    assert "snooker momentum  (4-collisions.md)" in run("coverage", "course.json", "--concepts", "terms.txt")[1]


def test_any_phrase_of_a_page_is_found():
    course, draw = analyze(ROOT / "assets/example-course"), random.Random(0)
    blocks = [each.text[start:end] for each in sources(course.root) for start, end, *_ in each.blocks]
    runs = [run.split() for block in blocks for run in re.split(r"[.!?] ", block) if re.search(r"\w \w", run)]
    phrases = {" ".join(run[(at := draw.randrange(len(run))) : at + 3]) for run in draw.choices(runs, k=300)}
    found = coverage(course, [phrase for phrase in sorted(phrases) if re.search(r"\w", phrase)])
    assert found.having("absent") == found.having("unsure") == []


def test_the_list_is_asked_for(run):
    assert run("coverage", NOTES) == (
        2,
        "",
        "spacy-prereq: name the curriculum's list of terms, with --concepts FILE\n",
    )
