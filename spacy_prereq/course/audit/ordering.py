"""Which pages a page needs that its reader has not met, and which moves would mend that."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Literal

from ...schema import Concept
from .. import Course
from ..index import Index
from ..paths.needs import Needs
from .findings import Move
from .ignores import Ignores
from .linking import is_worth_a_link
from .reach import Reach, is_news, sections_of
from .reliance import Reading, Use
from .settings import AuditSettings

LEAST_SHARE = 0.05  # of the strongest term's odds, for another term to be named beside it
FURTHER_ODDS = 5  # In a course, a page's further findings must be this many times as sure as its first.
LINK_ODDS = 4  # A link costs its author less than a move does, so it is advised on weaker evidence.
PAGES_TRIED, PLACES_TRIED = 50, 5  # in the search for moves

Pair = tuple[str, str]  # a page, and a later one that it needs


def declares_order(course: Course) -> bool:
    return any(page.placed_by not in ("content", "corrections") for page in course.documents)


def unlisted(course: Course) -> list[str]:
    """The pages that a declared order leaves out. Their places are guesses, for which no author is to blame."""
    return [page.id for page in course.documents if page.placed_by == "content"] if declares_order(course) else []


class OrderCheck:
    def __init__(self, index: Index, ignores: Ignores, settings: AuditSettings) -> None:
        self._index, self._ignores, self._confidence = index, ignores, settings.confidence
        self._sections = sections_of(index.rank, settings.read_as)
        self._links_sections = "unlinked-term" in settings.enable  # Across a site, a heading is often another sense.
        self._unlisted = set(unlisted(index.course))
        self.declared = self.reading({})

    def reading(self, moved: Mapping[str, float]) -> Reading:
        return Reading(self._index, Reach(self._index, self._sections, {**self._index.rank, **moved}))

    def needed(self, page: str, reading: Reading, weight: float = 1, every: bool = False) -> dict[str, list[str]]:
        """The pages that `page` surely needs and its reader has not met, each with its concepts, strongest first.

        A misplaced page is one fault, so the strongest stands for the less sure ones, unless `every` one is wanted.

        """
        odds: dict[str, dict[str, float]] = defaultdict(dict)
        need: dict[str, float] = defaultdict(float)  # the odds of the term that is most needed from each
        for use in self.unmet_uses(page, reading):
            odds[use.teacher][use.concept.name] = weight * self.odds(page, use, reading.reach)
            need[use.teacher] = max(need[use.teacher], use.odds("need"))
        totals = {teacher: sum(each.values()) for teacher, each in odds.items()}
        sure = sorted((each for each in totals if self.is_sure(totals[each])), key=need.__getitem__, reverse=True)
        if reading.reach.is_course(page) and not every:
            sure[1:] = [each for each in sure[1:] if self.is_sure(min(totals[each] / FURTHER_ODDS, need[each]))]
        return {teacher: strongest(odds[teacher]) for teacher in sure}

    def unmet_uses(self, page: str, reading: Reading, only: Callable[[Concept], bool] = bool) -> Iterator[Use]:
        """Those for which the page's author can be blamed. An overview is there to name what is coming."""
        document, reach = self._index.documents[page], reading.reach
        is_judged = document.kind not in ("overview", "other") and not (reach.is_docs and is_news(page))
        if not (is_judged or any(concept.corrected for concept in document.concepts)):
            return
        for use in reading.unmet_uses(page, only):
            concept = use.concept
            is_guess = reach.in_sequence(page, use.teacher) and {page, use.teacher} & self._unlisted
            # With no rule named, this asks only about the term and the line.
            is_ignored = self._ignores.cover("", page, concept.evidence.line, concept.name)
            if not is_ignored and (concept.corrected or (is_judged and not is_guess)):
                yield use

    def is_too_soon(self, page: str, teacher: str, reach: Reach) -> bool:
        """Whether the order is at fault. Otherwise only a link is missing: nobody reads up to a reference page."""
        kinds = {self._index.documents[each].kind for each in (page, teacher)}
        return reach.in_sequence(page, teacher) and not (reach.is_docs and "reference" in kinds)

    def odds(self, page: str, use: Use, reach: Reach) -> float:
        """That the use is a fault, on the scale of `confidence`."""
        if use.concept.corrected:
            return math.inf
        is_reference = "reference" in {self._index.documents[each].kind for each in (page, use.teacher)}
        by_order = use.odds("order") if reach.in_sequence(page, use.teacher) and not is_reference else 0.0
        if reach.is_docs and is_worth_a_link(self._index, page, use, self._links_sections or by_order > 0):
            return max(by_order, LINK_ODDS * use.odds("need"))
        return by_order if reach.is_course(page) else 0.0

    def is_sure(self, odds: float) -> bool:
        return odds > 0 and 1 - 1 / (1 + odds) >= self._confidence

    def needs_back(self, page: str, teacher: str) -> list[str]:
        """What `teacher` would lack if the two changed places."""
        rank = self._index.rank
        if not self.declared.reach.is_course(page):
            return []
        return self.needed(teacher, self.reading({page: rank[teacher], teacher: rank[page]})).get(page, [])

    @cached_property
    def _needs(self) -> Needs:
        return Needs(self._index)

    def moves(self, pairs: set[Pair]) -> list[Move]:
        rank = self._index.rank
        options: list[tuple[Move, set[Pair]]] = []
        for page, count in Counter(page for pair in sorted(pairs) for page in pair).most_common(PAGES_TRIED):
            if count > 1 and self._index.documents[page].kind != "overview":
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
                yield not self.needed(page, reading).keys() <= self.needed(page, self.declared).keys()


def strongest(odds: Mapping[str, float]) -> list[str]:
    least = LEAST_SHARE * max(odds.values())
    return sorted((name for name in odds if odds[name] >= least), key=lambda name: (-odds[name], name))
