"""How strong the evidence is that a page cannot be followed without later ones.

Sound books name things ahead of time on most pages, so a rule that fired on every forward use would be noise. Each
use is weighed instead, and a page is judged by their sum.
"""

import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ...lang import get_language
from ...schema import Concept
from ..index import Index

USUAL_WORDS, FEWEST_WORDS = 1500, 150
USUAL_PAGES, MOST_PAGES, NEARBY = 50, 300, 3
LEAST_CHANCE, LOOSE_TIE = 0.01, 0.1
LEAST_RELIANCE, SURE_RELIANCE, LIKELY_DEFINITION = 0.4, 0.65, 0.5
FAMILIAR = 3  # times its uses on this page: a word that earlier pages use more than this is no longer news
OVERVIEW_SHARE, OVERVIEW_REACH, LONG_PAGE = 0.35, 6, 400


class Signs(NamedTuple):
    """What is known of one early use. Counts, lengths, distances and scores are taken as logarithms."""

    bias: float
    reliance: float  # the model's probability that the page takes the term as explained
    uses: float
    phrase: float  # one word is more often meant in its everyday sense
    in_title: float
    words: float  # the length of the page
    apart: float  # how far the page stands from those that its edges tie it to
    neighbour: float  # the weight of its strongest tie to a page nearby
    pages: float  # in the course
    early_uses: float  # on all the pages before the definition: a word that they all use is common knowledge
    early_score: float  # the highest there, which may be a definition that the model missed
    teacher_apart: float
    teacher_uses: float
    in_teacher_title: float
    worded: float  # whether the later page's sentence is worded as a definition
    edge: float  # the weight of the edge that says that this page needs the later one
    edge_back: float  # and of the opposite edge, which makes the use a preview


WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # written by benchmarks/fit_audit.py
WEIGHTS = Signs(**json.loads(WEIGHTS_FILE.read_bytes()))


class EarlyUse(NamedTuple):
    concept: Concept
    teacher: str
    signs: Signs

    @property
    def odds(self) -> float:
        if self.concept.corrected:
            return math.inf
        return math.exp(sum(weight * sign for weight, sign in zip(WEIGHTS, self.signs, strict=True)))


class Reading:
    """A course, read in one order. `rank` may put a page between two others, as 3.5 does."""

    def __init__(self, index: Index, rank: Mapping[str, float]) -> None:
        self._index = index
        self.rank = rank
        self._before_taught: dict[str, tuple[int, float]] = {}

    def early_uses(self, page: str) -> Iterator[EarlyUse]:
        """What the page relies on that only later pages teach."""
        for use in self._index.documents[page].concepts:
            if use.role != "prerequisite" or not (teachers := self._index.teachers.get(use.name)):
                continue
            first = min(teachers, key=self.rank.__getitem__)
            if self.rank[first] <= self.rank[page] or use.signposted or not set(use.links).isdisjoint(teachers):
                continue
            if use.corrected or (not self._is_overview(page, first) and self._could_stop(page, use, first)):
                yield EarlyUse(use, first, self._signs(page, use, first))

    def _could_stop(self, page: str, use: Concept, teacher: str) -> bool:
        """Whether this is a term that could stop a reader here, however misplaced the page may look."""
        pages, reliance = self._index.occurrences[use.name], self._index.reliance(use)
        if reliance < (SURE_RELIANCE if use.count == 1 else LEAST_RELIANCE) or get_language().defines(
            use.evidence.text, use.name
        ):
            return False
        taught = pages[teacher]
        if taught.score < LIKELY_DEFINITION and not get_language().defines(taught.evidence.text, use.name):
            return False
        met = [each for other, each in pages.items() if self.rank[other] < self.rank[page]]
        return sum(each.count for each in met) <= FAMILIAR * use.count and not any(each.signposted for each in met)

    def _is_overview(self, page: str, teacher: str) -> bool:
        """A short page just ahead of a long one, such as a chapter's first, is there to say what is coming."""
        words, later_words = self._index.documents[page].words, self._index.documents[teacher].words
        is_short = later_words >= LONG_PAGE and words < OVERVIEW_SHARE * later_words
        return is_short and self.rank[teacher] - self.rank[page] <= OVERVIEW_REACH

    def _standing(self, page: str) -> tuple[float, float]:
        """Authors keep related pages together, so one that stands apart from its own is more likely misplaced."""
        ties = [(weight, abs(self.rank[other] - self.rank[page])) for other, weight in self._index.ties.get(page, ())]
        spread = sum(weight * math.log(max(distance, 1)) for weight, distance in ties)
        apart = (spread + LOOSE_TIE) / (sum(weight for weight, _ in ties) + LOOSE_TIE)
        return apart, max((weight for weight, distance in ties if distance <= NEARBY), default=0.0)

    def _signs(self, page: str, use: Concept, teacher: str) -> Signs:
        rank, documents, name = self.rank, self._index.documents, use.name
        pages = self._index.occurrences[use.name]
        if use.name not in self._before_taught:
            early = [each for other, each in pages.items() if rank[other] < rank[teacher]]
            self._before_taught[use.name] = sum(each.count for each in early), max(each.score for each in early)
        early_uses, early_score = self._before_taught[use.name]
        apart, neighbour = self._standing(page)
        return Signs(
            bias=1.0,
            reliance=math.log(max(self._index.reliance(use), LEAST_RELIANCE)),
            uses=math.log(max(use.count, 1)),
            phrase=" " in name,
            in_title=get_language().title_names(documents[page].title, name),
            words=math.log(max(documents[page].words or USUAL_WORDS, FEWEST_WORDS) / USUAL_WORDS),
            apart=apart,
            neighbour=neighbour,
            pages=math.log(min(len(rank), MOST_PAGES) / USUAL_PAGES),
            early_uses=math.log(max(early_uses, 1)),
            early_score=math.log1p(early_score / LEAST_CHANCE),
            teacher_apart=self._standing(teacher)[0],
            teacher_uses=math.log(max(pages[teacher].count, 1)),
            worded=get_language().defines(pages[teacher].evidence.text, use.name),
            in_teacher_title=get_language().title_names(documents[teacher].title, name),
            edge=self._index.weights.get((teacher, page), 0.0),
            edge_back=self._index.weights.get((page, teacher), 0.0),
        )
