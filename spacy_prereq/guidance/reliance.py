"""How strong the evidence is that a page cannot be followed without later ones.

Sound books name things ahead of time on most pages, so a rule that fired on every forward use would be noise. Each
use is weighed instead, and a page is judged by their sum.
"""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..schema import Concept
from .index import Index

USUAL_WORDS = 1500
FEWEST_WORDS = 150
LEAST_RELIANCE = 0.01


class Signs(NamedTuple):
    """What is known of one use. Numbers are logarithms."""

    bias: float
    reliance: float  # the model's probability that the page takes the term as explained
    uses: float
    early_uses: float  # on all the pages before its definition: a word that they all use is common knowledge
    words: float  # the length of the page
    distance: float  # to the definition, as a share of the course
    phrase: float  # one word is more often meant in its everyday sense
    teacher_uses: float
    in_teacher_title: float
    in_title: float


# Printed by benchmarks/fit_audit.py.
WEIGHTS = Signs(-1.5, 2.9, 3.9, -2.25, -1.46, 0.96, 1.6, 0.26, 1.0, 0.73)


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
        self._early_counts: dict[str, int] = {}

    def early_uses(self, page: str) -> Iterator[EarlyUse]:
        """What the page relies on that only later pages teach, unless it signposts the term or links to them."""
        place = self.rank.__getitem__
        for use in self._index.documents[page].concepts:
            if use.role == "prerequisite" and (teachers := self._index.teachers.get(use.name)):
                first = min(teachers, key=place)
                if place(first) > place(page) and not use.signposted and set(use.links).isdisjoint(teachers):
                    yield EarlyUse(use, first, self._signs(page, use, first))

    def _signs(self, page: str, use: Concept, teacher: str) -> Signs:
        rank, documents, name = self.rank, self._index.documents, use.name.casefold()
        pages = self._index.occurrences[use.name]
        if use.name not in self._early_counts:
            self._early_counts[use.name] = sum(each.count for id, each in pages.items() if rank[id] < rank[teacher])
        return Signs(
            bias=1.0,
            reliance=math.log(max(self._index.reliance(use), LEAST_RELIANCE)),
            uses=math.log(max(use.count, 1)),
            early_uses=math.log(max(self._early_counts[use.name], 1)),
            words=math.log(max(documents[page].words or USUAL_WORDS, FEWEST_WORDS) / USUAL_WORDS),
            distance=math.log(math.ceil(rank[teacher] - rank[page]) / len(rank)),
            phrase=" " in name,
            teacher_uses=math.log(max(pages[teacher].count, 1)),
            in_teacher_title=name in documents[teacher].title.casefold(),
            in_title=name in documents[page].title.casefold(),
        )
