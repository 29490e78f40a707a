"""Plans for the two example sources, as a teacher asks for them and corrects them."""

import pytest
from conftest import EXAMPLE

import spacy_prereq
from spacy_prereq import Corrections, Guide
from spacy_prereq.cli import main

SOURCES = [str(EXAMPLE), str(EXAMPLE.with_name("example-notes"))]


@pytest.fixture(scope="module")
def course():
    return spacy_prereq.analyze(SOURCES)


def test_a_goal_that_does_not_fit_gives_each_step_a_reason(course, tmp_path, capsys):
    course.save(tmp_path / "course.json")
    assert main(["plan", str(tmp_path / "course.json"), "--goal", "momentum", "--minutes", "3"]) == 0
    assert "on the way to your goal" in capsys.readouterr().out


def test_a_plan_never_replaces_last_terms_course(course, tmp_path):
    course.save(last := tmp_path / "last.json")
    before = last.read_bytes()
    assert main(["plan", *SOURCES, "--previous", str(last), "--minutes", "10", "-o", str(last)]) == 2
    assert last.read_bytes() == before


def test_pages_that_are_said_to_differ_are_both_in_the_plan(course):
    corrected = Corrections("different: 1-speed.md, speed-and-velocity.html").apply(course)
    pages = {step.page.rpartition("/")[2] for step in Guide(corrected).plan().steps}
    assert {"1-speed.md", "speed-and-velocity.html"} <= pages


@pytest.mark.parametrize(
    ("start", "text"),
    [("3-momentum.md topic-name:", "Before and after: collisions"), ("momentum means:", "Mass times speed. To add: p")],
)
def test_free_text_may_hold_a_verb(start, text):
    [statement] = Corrections(f"{start} {text}").statements
    assert statement.names == (text,)
