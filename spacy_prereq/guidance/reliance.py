"""How strong the evidence is that a page cannot be followed without later ones.

Sound books name things ahead of time on most pages, so a rule that fired on every forward use would be noise. Each
use is weighed instead, and a page is judged by their sum.
"""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..schema import Concept
from .index import Index, in_title
from .wording import defines

USUAL_WORDS, FEWEST_WORDS = 1500, 150
LEAST_CHANCE = 0.01
OVERVIEW_SHARE, OVERVIEW_REACH = 0.25, 5


class Signs(NamedTuple):
    """What is known of one early use. Counts, shares and scores are taken as logarithms."""

    bias: float
    reliance: float  # the model's probability that the page takes the term as explained
    uses: float
    phrase: float  # one word is more often meant in its everyday sense
    in_title: float
    words: float  # the length of the page
    share_ahead: float  # of all that the page relies on
    early_uses: float  # on all the pages before the definition: a word that they all use is common knowledge
    early_score: float  # the highest there, which may be a definition that the model missed
    distance: float  # to the definition, as a share of the course
    teacher_uses: float
    in_teacher_title: float
    worded: float  # whether the later page's sentence is worded as a definition
    edge: float  # the weight of the edge that says that this page needs the later one
    edge_back: float  # and of the opposite edge, which makes the use a preview


# Printed by benchmarks/fit_audit.py.
WEIGHTS = Signs(1.03, 1.74, 2.80, 0.84, 1.07, -1.25, 1.75, -1.91, -0.67, 0.67, 0.16, 1.07, 0.30, 2.22, -4.30)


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
        place, ahead, behind = self.rank.__getitem__, [], []
        for use in self._index.documents[page].concepts:
            if use.role == "prerequisite" and (teachers := self._index.teachers.get(use.name)):
                first = min(teachers, key=place)
                if place(first) < place(page):
                    behind.append(use)
                elif not use.signposted and set(use.links).isdisjoint(teachers):
                    ahead.append((use, first))
        later = sum(self._lean(use) for use, _ in ahead)
        share = (later + LEAST_CHANCE) / (later + LEAST_CHANCE + sum(map(self._lean, behind)))
        for use, teacher in ahead:
            if use.corrected or not (self._is_overview(page, teacher) or defines(use.evidence.text, use.name)):
                yield EarlyUse(use, teacher, self._signs(page, use, teacher, share))

    def _lean(self, use: Concept) -> float:
        return self._index.reliance(use) * math.log1p(use.count)

    def _is_overview(self, page: str, teacher: str) -> bool:
        """A short page just ahead of a long one, such as a chapter's first, is there to say what is coming."""
        documents = self._index.documents
        is_short = documents[page].words < OVERVIEW_SHARE * documents[teacher].words
        return is_short and self.rank[teacher] - self.rank[page] <= OVERVIEW_REACH

    def _signs(self, page: str, use: Concept, teacher: str, share_ahead: float) -> Signs:
        rank, documents, name = self.rank, self._index.documents, use.name
        pages = self._index.occurrences[use.name]
        if use.name not in self._before_taught:
            early = [each for other, each in pages.items() if rank[other] < rank[teacher]]
            self._before_taught[use.name] = sum(each.count for each in early), max(each.score for each in early)
        early_uses, early_score = self._before_taught[use.name]
        return Signs(
            bias=1.0,
            reliance=math.log(max(self._index.reliance(use), LEAST_CHANCE)),
            uses=math.log(max(use.count, 1)),
            phrase=" " in name,
            in_title=in_title(name, documents[page]),
            words=math.log(max(documents[page].words or USUAL_WORDS, FEWEST_WORDS) / USUAL_WORDS),
            share_ahead=math.log(share_ahead),
            early_uses=math.log(max(early_uses, 1)),
            early_score=math.log1p(early_score / LEAST_CHANCE),
            distance=math.log(math.ceil(rank[teacher] - rank[page]) / len(rank)),
            teacher_uses=math.log(max(pages[teacher].count, 1)),
            in_teacher_title=in_title(name, documents[teacher]),
            worded=defines(pages[teacher].evidence.text, use.name),
            edge=self._index.weights.get((teacher, page), 0.0),
            edge_back=self._index.weights.get((page, teacher), 0.0),
        )
