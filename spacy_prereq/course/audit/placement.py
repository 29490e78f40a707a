"""Whether a whole page stands ahead of one that it builds on."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...lang import get_language
from ...schema import Concept
from ..index import Index
from .models import LEAST_CHANCE, log_chance
from .reliance import Reading

if TYPE_CHECKING:
    from .likeness import Likeness

LEAST_PAIR, LEAST_SUM = 0.02, 0.03  # added to a pair's chance, and to a sum over terms
NEIGHBOURS = 3


class Misplacement(NamedTuple):
    """The signs that a page belongs after a later one, its basis. Counts and sums of chances are logarithms."""

    forward: float  # the chance, by content alone, that the page needs its basis
    backward: float  # and the reverse
    earlier: float  # the highest chance that it needs an earlier page
    gap: float  # by how much content puts it after its basis
    distance: float  # in pages
    alike: float  # in their words; so are the next six
    covered: float
    like_previous: float  # A misplaced page interrupts: it is unlike the pages before it,
    like_earlier: float
    neighbours_alike: float  # which are like the page after it,
    basis_like_previous: float
    like_sequel: float  # and it is like those that follow its basis.
    unmet: float  # all that it needs and has not met
    relies: float  # on what its basis explains
    relies_on_new: float  # the same for unmet terms, each less as more earlier pages use it
    relied_on_for_new: float  # and the reverse
    undefined: float  # It relies on unmet terms that only its basis defines.
    recalls: float  # the terms of its basis that it uses with such words as "we saw"
    recalled: float  # and the reverse
    promised: float  # its terms of which its basis says that they come later


class Basis(NamedTuple):
    page: str
    terms: list[Concept]  # the uses of what it teaches, or else of what it comes nearest to teaching; by `ties`
    ties: dict[str, float]  # how much each is needed here and taught there
    # A term's link to it sends the reader ahead, unless the page's words take it for one that has been read.
    link: Literal["ahead", "back", None]
    signs: Misplacement


class Placement:
    def __init__(self, index: Index) -> None:
        self._index = index

    @cached_property
    def _draws_on(self) -> Mapping[str, Mapping[str, float]]:
        """Where a course does not say, its edges stand in."""
        if any(page.draws_on for page in self._index.documents.values()):
            return {id: page.draws_on for id, page in self._index.documents.items()}
        found: dict[str, dict[str, float]] = defaultdict(dict)
        for (source, target), weight in self._index.weights.items():
            found[target][source] = min(weight, 1)
        return found

    @cached_property
    def likeness(self) -> "Likeness":
        from .likeness import Likeness  # which loads NumPy

        return Likeness(self._index)

    def may_build_on(self, page: str, other: str) -> bool:
        return other in self._draws_on[page]

    def later_bases(self, page: str, reading: Reading) -> Iterator[Basis]:
        """The later pages that it may build on, and with which it shares a term."""
        index, rank = self._index, reading.rank
        for other in self._draws_on[page]:
            if other in index.rank and rank[other] > rank[page] and reading.reach.in_sequence(page, other):
                given = {each.name: each for each in index.documents[other].concepts}
                shared = [each for each in index.documents[page].concepts if each.name in given]
                terms = [each for each in shared if index.teaches(other, each.name)]
                ties = {each.name: _tie(reading.need(each), given[each.name]) for each in terms or shared}
                link = self._link(page, other, terms)
                terms = sorted(terms or shared, key=lambda each: -ties[each.name])[: len(terms) or 1]
                if terms:
                    yield Basis(other, terms, ties, link, self._signs(page, other, reading))

    def _link(self, page: str, basis: str, terms: list[Concept]) -> Literal["ahead", "back", None]:
        document, prerequisites = self._index.documents[page], get_language().sections["prerequisites"]
        for use in (each for each in document.concepts if basis in each.links):
            above = [heading.text.lower() for heading in document.headings if heading.line <= use.evidence.line]
            if recalls(use) or (above and re.search(prerequisites, above[-1])):
                return "back"
        return "ahead" if any(each.linked and basis in each.links for each in terms) else None

    def _signs(self, page: str, basis: str, reading: Reading) -> Misplacement:
        index, reach, rank, like = self._index, reading.reach, reading.rank, self.likeness
        concepts, draws_on = index.documents[page].concepts, self._draws_on[page]
        given = {each.name: each for each in index.documents[basis].concepts}
        shared = [(each, given[each.name]) for each in concepts if each.name in given]
        new = [
            (own, other, 1 + reading.earlier_users(page, own.name))
            for own, other in shared
            if not reading.is_explained_before(page, own.name)
        ]
        unmet = (each for each in concepts if each.name in index.teachers)
        earlier = (chance for other, chance in draws_on.items() if other in index.rank and rank[other] < rank[page])
        before = reach.neighbours(page, -NEIGHBOURS)
        previous, following = next(iter(before), None), next(iter(reach.neighbours(page, 1)), None)
        reliance = index.reliance
        return Misplacement(
            forward=log_chance(draws_on[basis], LEAST_PAIR),
            backward=log_chance(self._draws_on[basis].get(page, 0), LEAST_PAIR),
            earlier=max(earlier, default=0),
            gap=math.tanh(index.documents[page].level - index.documents[basis].level),
            distance=math.log(max(rank[basis] - rank[page], 1)),
            alike=like(page, basis),
            covered=like.covered(page, basis),
            like_previous=like(page, previous),
            like_earlier=max((like(page, each) for each in before), default=0),
            neighbours_alike=like(previous, following),
            basis_like_previous=like(basis, previous),
            like_sequel=max((like(page, each) for each in reach.neighbours(basis, NEIGHBOURS)), default=0),
            unmet=_log_sum(reading.need(each) for each in unmet if not reading.is_explained_before(page, each.name)),
            relies=_log_sum(reliance(own) * other.score for own, other in shared),
            relies_on_new=_log_sum(reliance(own) * other.score / users for own, other, users in new),
            relied_on_for_new=_log_sum(reliance(other) * own.score / users for own, other, users in new),
            undefined=_log_sum(reliance(own) for own, other, _ in new if other.defined and not own.defined),
            recalls=math.log1p(sum(other.role == "outcome" and recalls(own) for own, other in shared)),
            recalled=math.log1p(sum(own.role == "outcome" and recalls(other) for own, other in shared)),
            promised=math.log1p(sum(own.role == "outcome" and other.signposted for own, other in shared)),
        )


def recalls(use: Concept) -> bool:
    """Whether its sentence takes the term for something that the reader has already seen."""
    return get_language().recalls(use.evidence.text)


def _tie(need: float, given: Concept) -> float:
    return (need + LEAST_CHANCE) * ((given.focus or given.score) + LEAST_CHANCE)


def _log_sum(chances: Iterator[float]) -> float:
    return log_chance(sum(chances), LEAST_SUM)
