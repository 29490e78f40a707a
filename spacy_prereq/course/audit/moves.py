"""The moves of one page that would clear several findings, and cause none."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property, partial
from heapq import nlargest
from itertools import islice
from typing import Literal

from ..index import Index
from ..paths.needs import Needs
from .findings import Move
from .ordering import OrderCheck
from .reliance import Reading

PAGES_TRIED, PLACES_TRIED, USERS_TRIED = 50, 5, 50
MOVES_CHECKED = 25  # the best; each check audits dozens of pages again

Pair = tuple[str, str]  # a page, and a later one that it needs


class MoveSearch:
    def __init__(self, index: Index, order: OrderCheck) -> None:
        self._index, self._order = index, order
        self._needed_as_declared = cache(partial(order.needed, reading=order.declared))

    @cached_property
    def _needs(self) -> Needs:
        return Needs(self._index)

    def moves(self, pairs: set[Pair]) -> list[Move]:
        rank, pairs = self._index.rank, {pair for pair in pairs if self._order.declared.reach.is_course(pair[0])}
        options: list[tuple[Move, set[Pair], Reading]] = []
        for page, count in Counter(page for pair in sorted(pairs) for page in pair).most_common(PAGES_TRIED):
            if count > 1 and self._index.documents[page].kind != "overview":
                options += self._options(page, {pair for pair in pairs if page in pair})
        options.sort(key=lambda option: (-option[0].clears, abs(rank[option[0].page] - rank[option[0].anchor])))
        moves, left = [], set(pairs)
        useful = (option for option in options if option[0].clears > 1 and option[1] <= left)
        for move, cleared, reading in islice(useful, MOVES_CHECKED):
            if not any(self._newly_in_need(move.page, reading)):
                moves.append(move)
                left -= cleared
        return moves

    def _options(self, page: str, pairs: set[Pair]) -> Iterator[tuple[Move, set[Pair], Reading]]:
        """Each place for `page` that turns some of its pairs round, with the course as it then reads."""
        rank = self._index.rank
        teachers = sorted((late for user, late in pairs if user == page), key=rank.__getitem__, reverse=True)
        users = sorted((user for user, late in pairs if late == page), key=rank.__getitem__)
        # Findings are rare by design, so a move that causes none may still put a page ahead of what it builds on.
        basis = {need.page for need in self._needs.of(page)}.difference(users)
        sides: dict[Literal["after", "before"], list[str]] = {"after": teachers, "before": users}
        for side, anchors in sides.items():
            for anchor in anchors[:PLACES_TRIED]:
                reading = self._order.reading({page: rank[anchor] + (0.5 if side == "after" else -0.5)})
                if side == "before" and any(rank[anchor] <= rank[each] for each in basis):
                    continue
                cleared = {(user, late) for user, late in pairs if reading.rank[late] < reading.rank[user]}
                yield Move(page, side, anchor, len(cleared)), cleared, reading

    def _newly_in_need(self, moved: str, reading: Reading) -> Iterator[bool]:
        """For the moved page, and the nearest of those that now use its terms before it."""
        index, rank = self._index, reading.rank[moved]
        uses = {page for name in index.outcomes[moved] for page in index.occurrences[name]} - {moved}
        users = [page for page in uses if index.rank[page] < rank]
        for page in (moved, *nlargest(USERS_TRIED, users, key=index.rank.__getitem__)):
            if needed := self._order.needed(page, reading):
                yield not needed.keys() <= self._needed_as_declared(page).keys()
