from pathlib import Path

import pytest
import spacy
from bs4 import BeautifulSoup
from outputs.courses import AWKWARD, awkward, generated, mechanics

import spacy_prereq
from spacy_prereq.display import show


def cells(course):
    page = BeautifulSoup(course._repr_html_(), "html.parser")
    return [[cell.text for cell in row.select("td")] for row in page.select("tr:has(td)")]


def test_a_course_displays_its_order():
    assert cells(mechanics())[2] == ["3", "Force", "force", "acceleration and mass"]
    assert "Not read: week3.html" in mechanics()._repr_html_()


def test_titles_stay_text():
    assert [row[1] for row in cells(awkward())] == AWKWARD


def test_a_large_course_displays_its_start():
    assert len(cells(generated(200))) == 50


def test_a_doc_displays_each_mention_with_its_role():
    nlp = spacy_prereq.load(concepts=["weight", "acceleration"])
    lesson = Path(__file__).parents[2] / "assets/example-course/forces/laws-of-motion.html"
    text = lesson.read_text(encoding="utf-8").replace("An object in", "An object &lt;i> in")
    doc = nlp(spacy_prereq.from_html(nlp, text))
    page = BeautifulSoup(show(doc), "html.parser")
    marks = [mark.text.split() for mark in page.select("mark")]
    assert ["Weight", "outcome"] in marks
    assert ["acceleration", "prerequisite"] in marks
    assert len(marks) == len(doc.spans["concepts"])
    assert "<i>" in page.text


def test_a_doc_that_was_not_analysed_is_refused():
    with pytest.raises(spacy_prereq.InputError, match="run it through the pipeline"):
        show(spacy.blank("en")("Velocity is speed."))
