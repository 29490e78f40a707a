"""Which later pages a page needs, and which moves would mend that."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from .. import Course
from ..index import Index
from ..paths.needs import Needs
from .findings import Move
from .ignores import Ignores
from .reliance import Reading

LEAST_SHARE = 0.05  # of the strongest term's odds, for another term to be named beside it
FINDINGS_PER_PAGE = 3
FURTHER_ODDS = 5  # A page's further findings must be this many times as sure as its first.
PAGES_TRIED, PLACES_TRIED = 50, 5  # in the search for moves

Pair = tuple[str, str]  # a page, and a later one that it needs


def declares_order(course: Course) -> bool:
    return any(page.placed_by not in ("content", "corrections") for page in course.documents)


def unlisted(course: Course) -> list[str]:
    """The pages that a declared order leaves out. Their places are guesses, for which no author is to blame."""
    return [page.id for page in course.documents if page.placed_by == "content"] if declares_order(course) else []


class OrderCheck:
    def __init__(self, index: Index, ignores: Ignores, confidence: float) -> None:
        self._index = index
        self._ignores = ignores
        self._needs = Needs(index)
        self._confidence = confidence
        self._unlisted = set(unlisted(index.course))
        self.declared = self.reading({})

    def reading(self, moved: Mapping[str, float]) -> Reading:
        return Reading(self._index, {**self._index.rank, **moved})

    def needed_later(self, page: str, reading: Reading) -> dict[str, list[str]]:
        """The later pages that `page` surely needs, each with its concepts, strongest first.

        The strongest stands for them all, unless others are beyond doubt, so that a preface is not twenty findings.
        """
        odds: dict[str, dict[str, float]] = defaultdict(dict)
        for use in reading.early_uses(page):
            if not use.concept.corrected and {page, use.teacher} & self._unlisted:
                continue
            # With no rule named, this asks only about the term and the line.
            if not self._ignores.cover("", page, use.concept.evidence.line, use.concept.name):
                odds[use.teacher][use.concept.name] = use.odds
        totals = {teacher: sum(each.values()) for teacher, each in odds.items()}
        if not totals or not self._is_sure(sum(totals.values())):
            return {}
        first, *others = sorted(totals, key=totals.__getitem__, reverse=True)
        sure = [first, *(teacher for teacher in others if self._is_sure(totals[teacher] / FURTHER_ODDS))]
        shown = [each for place, each in enumerate(sure) if place < FINDINGS_PER_PAGE or math.isinf(totals[each])]
        return {teacher: _strongest(odds[teacher]) for teacher in shown}

    def _is_sure(self, odds: float) -> bool:
        return 1 - 1 / (1 + odds) >= self._confidence

    def needs_back(self, page: str, teacher: str) -> list[str]:
        """What `teacher` would lack if the two changed places."""
        rank = self._index.rank
        return self.needed_later(teacher, self.reading({page: rank[teacher], teacher: rank[page]})).get(page, [])

    def moves(self, pairs: set[Pair]) -> list[Move]:
        rank = self._index.rank
        options: list[tuple[Move, set[Pair]]] = []
        for page, count in Counter(page for pair in sorted(pairs) for page in pair).most_common(PAGES_TRIED):
            if count > 1:
                options += self._options(page, {pair for pair in pairs if page in pair})
        options.sort(key=lambda option: (-option[0].clears, abs(rank[option[0].page] - rank[option[0].anchor])))
        moves, left = [], set(pairs)
        for move, cleared in options:
            if move.clears > 1 and cleared <= left:
                moves.append(move)
                left -= cleared
        return moves

    def _options(self, page: str, pairs: set[Pair]) -> Iterator[tuple[Move, set[Pair]]]:
        """Each place for `page` that turns some of its pairs round, and leaves no page newly in need."""
        rank = self._index.rank
        teachers = sorted((late for user, late in pairs if user == page), key=rank.__getitem__, reverse=True)
        users = sorted((user for user, late in pairs if late == page), key=rank.__getitem__)
        # Findings are rare by design, so a move that causes none may still put a page ahead of what it builds on.
        basis = {need.page for need in self._needs.of(page)}.difference(users)
        sides: dict[Literal["after", "before"], list[str]] = {"after": teachers, "before": users}
        for side, anchors in sides.items():
            for anchor in anchors[:PLACES_TRIED]:
                reading = self.reading({page: rank[anchor] + (0.5 if side == "after" else -0.5)})
                passed = self._index.course.order[rank[page] + 1 : rank[anchor] + 1]
                if side == "before" and any(rank[anchor] <= rank[each] for each in basis):
                    continue
                if not any(self._newly_in_need(page, [page, *passed], reading)):
                    cleared = {(user, late) for user, late in pairs if reading.rank[late] < reading.rank[user]}
                    yield Move(page, side, anchor, len(cleared)), cleared

    def _newly_in_need(self, moved: str, pages: Iterable[str], reading: Reading) -> Iterator[bool]:
        taught = set(self._index.documents[moved].named("outcome"))
        for page in pages:
            if page == moved or any(page in self._index.occurrences[name] for name in taught):
                yield not self.needed_later(page, reading).keys() <= self.needed_later(page, self.declared).keys()


def _strongest(odds: Mapping[str, float]) -> list[str]:
    least = LEAST_SHARE * max(odds.values())
    return sorted((name for name in odds if odds[name] >= least), key=lambda name: (-odds[name], name))
