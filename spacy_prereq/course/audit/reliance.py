"""How strong the evidence is that a page relies on one that its reader has not met.

Sound writing names things ahead of time on most pages, so each use is weighed. Two logistic models do that: `order`
tells a page that stands too early, and `need` a term that this page needs and the other one teaches, in any order.
"""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...lang import get_language
from ...schema import Concept
from ..index import Index
from .reach import Reach, is_news

WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # written by benchmarks/fit_audit.py
LEAST_CHANCE, LEAST_EDGE = 0.01, 0.03  # added before a logarithm is taken
USUAL_PAGES, MOST_PAGES, USUAL_RARITY = 30, 300, 12.0
# For a course that was saved with no `need` or `focus`: their usual shares of `reliance` and of `score`.
NEED_SHARE, FOCUS_SHARE = 0.5, 0.7


class Signs(NamedTuple):
    """What is known of one use of a term, and of the page that teaches it. Counts and chances are logarithms."""

    bias: float
    need: float
    uses: float
    score: float  # this page's own chance of teaching it, which may be a gloss that the model missed
    phrase: float  # one word is more often meant in its everyday sense
    rarity: float  # of its rarest word, in general English
    in_title: float
    focus: float  # from here on, of the teacher
    teacher_uses: float
    in_teacher_title: float
    in_teacher_heading: float
    defined: float
    teachers: float
    pages_using: float
    pages_met: float  # from here on, what depends on the order: the pages before this one that use the term
    need_met: float  # the highest there. A term that they need too is no news.
    distance: float  # in pages. A term that is explained much later is more often meant loosely here.
    edge: float  # the probability that this page builds on the teacher
    log_edge: float
    basis: float  # and the highest that it builds on an earlier page
    no_basis: float  # It builds on none, and so was given no edge from a later page either.
    need_back: float  # how much the teacher needs of what this page teaches, which makes the use a preview
    pages: float  # in the course


ORDER_FREE = Signs._fields[: Signs._fields.index("pages_met")]


@cache
def weights(model: str) -> Signs:
    """A sign that the file does not name has no weight."""
    return Signs(**dict.fromkeys(Signs._fields, 0.0) | json.loads(WEIGHTS_FILE.read_bytes())[model])


class Use(NamedTuple):
    concept: Concept
    teacher: str
    signs: Signs

    def odds(self, model: str) -> float:
        if self.concept.corrected:
            return math.inf
        return math.exp(sum(weight * sign for weight, sign in zip(weights(model), self.signs, strict=True)))


class Reading:
    """A course, read in one order."""

    def __init__(self, index: Index, reach: Reach) -> None:
        self._index, self.reach = index, reach

    @property
    def rank(self) -> Mapping[str, float]:
        return self.reach.rank

    def unmet_uses(self, page: str, only: Callable[[Concept], bool] = bool) -> Iterator[Use]:
        """What only pages that its reader has not met teach, and the page uses with no word of where to look."""
        for concept in self._index.documents[page].concepts:
            if (
                concept.name in self._index.teachers
                and self.is_unmet(page, concept)
                and only(concept)
                and (teacher := self.best_teacher(concept.name))
            ):
                yield self.use(page, concept, teacher)

    def is_unmet(self, page: str, concept: Concept) -> bool:
        if explains(concept) or concept.signposted or concept.linked:
            return False
        if concept.corrected and concept.role == "mention":
            return False
        teachers = (each for each in self._index.teachers.get(concept.name, ()) if each != page)
        return not any(each in concept.links or self.reach.has_met(page, each) for each in teachers)

    def best_teacher(self, name: str) -> str | None:
        """Nobody is sent to a list of changes, or to a page that only announces the term."""
        for page in self._index.teachers.get(name, ()):
            outcome, kind = self._index.outcomes[page][name], self._index.documents[page].kind
            is_fit = kind in ("lesson", "reference") or (kind != "other" and outcome.defined)
            if outcome.corrected or (is_fit and explains(outcome) and not (self.reach.is_docs and is_news(page))):
                return page
        return None

    def use(self, page: str, concept: Concept, teacher: str) -> Use:
        index, language, name = self._index, get_language(), concept.name
        taught, teaching, pages = index.outcomes[teacher][name], index.documents[teacher], index.occurrences[name]
        met = [each for other, each in pages.items() if self.reach.comes_before(other, page)]
        edge = index.weights.get((teacher, page), 0.0)
        earlier = (other for other, _ in index.ties.get(page, ()) if self.rank[other] < self.rank[page])
        basis = max((index.weights.get((other, page), 0.0) for other in earlier), default=0.0)
        given_back = (index.occurrences[each].get(teacher) for each in index.outcomes[page])
        signs = Signs(
            bias=1.0,
            need=_log(self.need(concept)),
            uses=math.log(max(concept.count, 1)),
            score=_log(concept.score),
            phrase=" " in name,
            rarity=math.log(rarity(name) / USUAL_RARITY),
            in_title=language.title_names(index.documents[page].title, name),
            focus=_log(taught.focus or FOCUS_SHARE * taught.score),
            teacher_uses=math.log(max(taught.count, 1)),
            in_teacher_title=language.title_names(teaching.title, name),
            in_teacher_heading=any(language.title_names(each.text, name) for each in teaching.headings),
            defined=taught.defined,
            teachers=math.log(len(index.teachers[name])),
            pages_using=math.log(len(pages)),
            pages_met=math.log1p(len(met)),
            need_met=_log(max(map(self.need, met), default=0)),
            distance=math.log(max(abs(self.rank[teacher] - self.rank[page]), 1)),
            edge=edge,
            log_edge=math.log(edge + LEAST_EDGE),
            basis=basis,
            no_basis=not (basis or edge),
            need_back=math.log1p(sum(self.need(each) for each in given_back if each and each.role != "outcome")),
            pages=math.log(min(len(self.rank), MOST_PAGES) / USUAL_PAGES),
        )
        return Use(concept, teacher, signs)

    def need(self, concept: Concept) -> float:
        if concept.need or concept.role != "prerequisite":
            return concept.need
        return NEED_SHARE * self._index.reliance(concept)


def explains(concept: Concept) -> bool:
    """The first page to dwell on a term is apt to pass for its teacher. `need` knows nothing of the order."""
    return concept.role == "outcome" and (concept.defined or concept.corrected or concept.need <= concept.focus)


def rarity(name: str) -> float:
    """Of its rarest word: minus the log of that word's probability in general English."""
    return max(get_language().usage(word).rarity for word in name.lower().split() or [name])


def _log(chance: float) -> float:
    return math.log(max(chance, 0) + LEAST_CHANCE)
