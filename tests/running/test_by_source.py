"""A very large corpus, whose sources are ordered one by one. The limit is lowered to make a small one do."""

from hashlib import sha256
from itertools import groupby

import pytest

from spacy_prereq import analyze
from spacy_prereq.schema import Edge
from spacy_prereq.sequencing.default import by_source

SUBJECTS = {"ba": "engine", "do": "garden", "fi": "market"}


def course_in(folder_of, **options):
    """Three unrelated courses, in which each page builds on the two before it."""
    pages = {}
    for start, subject in SUBJECTS.items():
        terms = [f"{start}{letter}ocity" for letter in "bdfgklmnprst"]
        for number, term in enumerate(terms):
            uses = (f"The {used} of the {subject} sets its {term}. " for used in terms[max(number - 2, 0) : number])
            name = sha256(term.encode()).hexdigest()[:6].translate(str.maketrans("0123456789", "ghijklmnop"))
            text = f"# {term.title()}\n\nThe rate of change of the {subject} is called **{term}**. {''.join(uses) * 2}"
            pages[f"{folder_of(subject, number)}/{name}.md"] = text
    return analyze(pages, **options)


def test_each_course_of_a_large_corpus_is_read_whole(monkeypatch):
    monkeypatch.setattr(by_source, "LEAST_CORPUS", 0)
    course = course_in(lambda subject, number: subject)
    sources = [course.documents[id].source for id in course.order]
    assert sorted(source for source, _ in groupby(sources)) == sorted(SUBJECTS.values())
    assert all(len({course.documents[id].source for id in topic.documents}) == 1 for topic in course.topics)
    assert len({edge.target for edge in course.edges}) > 30
    assert all(page.placed_by == "content" and page.confidence for page in course.documents)
    assert course_in(lambda subject, number: subject, jobs=2) == course


def test_folders_that_are_no_courses_change_nothing(monkeypatch):
    def scattered(subject, number):
        return ("red", "green", "blue")[number % 3]

    expected = course_in(scattered)
    monkeypatch.setattr(by_source, "LEAST_CORPUS", 0)
    assert course_in(scattered) == expected


def test_a_known_order_stands(monkeypatch):
    monkeypatch.setattr(by_source, "LEAST_CORPUS", 0)
    known = sorted(course_in(lambda subject, number: subject).order, key=lambda id: id[::-1])
    assert course_in(lambda subject, number: subject, order=known).order == known


@pytest.mark.parametrize(
    ("edge", "stays"),
    [
        (Edge("other", "second", 0.9, ("force",)), True),
        (Edge("other", "second", 0.9, ("force", "mass")), False),
        (Edge("second", "first", 0.9, ("force",)), False),
        (Edge("first", "other", 0.9, ("mass",)), True),
    ],
)
def test_another_source_supplies_only_what_a_pages_own_does_not(edge, stays):
    own = by_source.OwnOrder(("first", "second"), [Edge("first", "second", 0.5, ("mass",))], [], {})
    assert by_source.with_own_edges([edge], [own]) == own.edges + [edge] * stays
