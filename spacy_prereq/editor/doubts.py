"""The roles that the model is least sure of, with those that change the course most at the top."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..course import Course
from ..course.index import Index
from ..course.phrases import counted
from ..schema import Concept

MOST_DOUBTS = 100
LEAST_CHANCE = 0.15  # that a role is so, and that it is not, for a question to be worth asking
MOVED_PAGES = 2  # at stake where a page may need a later one, as they would change places


class Doubt(NamedTuple):
    page: str
    concept: str
    stake: str  # what hangs on the answer, as a sentence
    weight: float  # the variance of the model's belief, times the number of pages at stake


def doubts(course: Course) -> list[Doubt]:
    """One for each concept at most, since the answer often settles the concept's other pages too."""
    best: dict[str, Doubt] = {}
    for doubt in sorted(_candidates(Index(course)), key=lambda each: -each.weight):
        best.setdefault(doubt.concept, doubt)
    return list(best.values())[:MOST_DOUBTS]


def _candidates(index: Index) -> Iterator[Doubt]:
    needs = (each for page in index.documents.values() for each in page.concepts if each.role == "prerequisite")
    users = Counter(concept.name for concept in needs)
    for page, document in index.documents.items():
        for concept in () if document.left_out else document.concepts:
            if concept.corrected or not concept.evidence.text:
                continue
            if _is_open(concept.score) and concept.name not in index.corrected:  # or each of its pages would be asked
                yield from _about_teaching(index, page, concept, users[concept.name] - (concept.role == "prerequisite"))
            if _is_open(concept.need) and concept.role != "outcome" and concept.name in index.teachers:
                yield _about_need(index, page, concept)


def _about_teaching(index: Index, page: str, concept: Concept, users: int) -> Iterator[Doubt]:
    """It matters where this page is, or would become, the one that the concept's users are sent to."""
    teachers, doubt = index.teachers.get(concept.name, []), _variance(concept.score)
    if teachers[:1] == [page]:
        others = "" if teachers[1:] else ", and no other page teaches it"
        stake = f"It is assumed by {counted(users, 'page')}{others}." if users else "No other page assumes it."
        yield Doubt(page, concept.name, stake, doubt * (users + concept.main))
    elif users and not teachers:
        yield Doubt(
            page, concept.name, f"It is assumed by {counted(users, 'page')}, and none teaches it.", doubt * users
        )


def _about_need(index: Index, page: str, concept: Concept) -> Doubt:
    """A need of an earlier page adds that one to a path. A need of a later one changes the order."""
    doubt = _variance(concept.need)
    if teacher := index.earlier_teacher(page, concept.name):
        stake = f"If the page needs it, “{index.documents[teacher].title}” must be read first."
        return Doubt(page, concept.name, stake, doubt)
    teacher = min(index.teachers[concept.name], key=index.rank.__getitem__)
    stake = f"If the page needs it, it comes too soon: “{index.documents[teacher].title}” teaches it later."
    return Doubt(page, concept.name, stake, doubt * MOVED_PAGES)


def _is_open(chance: float) -> bool:
    return LEAST_CHANCE <= chance <= 1 - LEAST_CHANCE


def _variance(chance: float) -> float:
    return chance * (1 - chance)
