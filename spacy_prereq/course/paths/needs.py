"""Which earlier pages a page needs."""

from bisect import bisect_left
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from ...lang import get_language
from ...schema import Concept, Edge
from ..index import Index
from .selection import Selection, Standing

# An edge that carries none of a page's prerequisites counts if it has this weight, or this share of the strongest's.
# On the cross-validated training courses, the paths' F1 is flat for a wide range around both.
LEAST_WEIGHT, LEAST_SHARE = 0.2, 0.4
# With no edge to bear it out, a prerequisite is followed if its `need` times its teacher's `focus` is this much.
# A doubtful one is left as a gap: the same word in another subject would bring all of that subject along.
LEAST_TIE, LEAST_FOREIGN_TIE = 0.1, 0.5
CONCEPTS_PER_EDGE = 3


class Need(NamedTuple):
    page: str
    concepts: tuple[str, ...]
    demanded: bool = False  # by a correction


class _Teachers:
    """Some of a concept's teachers, of which the best before any place is found in logarithmic time."""

    def __init__(self, ranked: list[tuple[int, int, str]]) -> None:
        """Each is its place in the reading order, its place in the order of merit, and its id."""
        ranked = sorted(ranked)
        self._places = [place for place, *_ in ranked]
        self._best = list(accumulate(((merit, page) for _, merit, page in ranked), min))

    def best_before(self, place: int) -> str | None:
        count = bisect_left(self._places, place)
        return self._best[count - 1][1] if count else None


class Needs:
    """Every need points to an earlier page, so following them always ends. They are the same for every learner.

    Of a group of alternatives, only the chosen page is ever needed, unless a correction demands another.
    """

    def __init__(self, index: Index, selection: Selection | None = None) -> None:
        self._index, self._selection = index, selection or Selection(index, ())
        self._found: dict[str, list[Need]] = {}
        self._teachers: dict[str, dict[str | None, _Teachers]] = {}  # by concept, then by source, with None for all
        self._sources: dict[str, set[str]] = {}
        self._incoming: dict[str, list[Edge]] = defaultdict(list)
        for edge in index.course.edges:
            if index.rank[edge.source] < index.rank[edge.target]:
                self._incoming[edge.target].append(edge)

    def of(self, page: str) -> list[Need]:
        """The pages that its pins and strongest edges come from, and a teacher for each prerequisite that has one."""
        if page not in self._found:
            self._found[page] = self._find(page)
        return self._found[page]

    def _find(self, page: str) -> list[Need]:
        index, incoming = self._index, self._incoming[page]
        pins = {e.source: e.concepts for e in incoming if e.weight == 1 and not index.documents[e.source].left_out}
        edges = sorted((e for e in incoming if not self._is_foreign(e.source, page)), key=self._strongest_first)
        linked: dict[str, Edge] = {}
        for edge in edges:
            source = self._chosen(edge.source, page)
            if source and self._selection.standing(source) == Standing.CHOSEN:
                linked.setdefault(source, edge)

        supplied: dict[str, list[str]] = {source: [] for source in pins}
        for use in index.documents[page].concepts:
            if use.role == "prerequisite" and (teacher := self._supplier(page, use, [*supplied, *linked])):
                supplied.setdefault(teacher, []).append(use.name)

        least = min(LEAST_WEIGHT, LEAST_SHARE * max((edge.weight for edge in edges if edge.weight != 1), default=0))
        for source, edge in linked.items():
            if edge.weight >= least and source not in supplied:
                left = [name for name in edge.concepts if not any(index.teaches(each, name) for each in supplied)]
                if left or not edge.concepts:
                    supplied[source] = left[:CONCEPTS_PER_EDGE]
        return [Need(each, tuple(names or pins.get(each, ())), each in pins) for each, names in supplied.items()]

    def _strongest_first(self, edge: Edge) -> tuple[float, bool]:
        """Of edges that are equally strong, the one from a concept's best teacher comes first."""
        return -edge.weight, all(self._index.teachers.get(name, [""])[0] != edge.source for name in edge.concepts)

    def _is_foreign(self, other: str, page: str) -> bool:
        """Whether `page` has its place in a source that its author meant to be read without `other`."""
        documents = self._index.documents
        return documents[page].placed_by != "content" and documents[page].source != documents[other].source

    def _chosen(self, needed: str, page: str) -> str | None:
        """The page itself or the alternative that stands for it, if that is in time and no alternative to `page`."""
        needed = self._selection.stand_ins.get(needed, needed)
        is_earlier = self._index.rank[needed] < self._index.rank[page]
        return needed if is_earlier and needed not in self._index.documents[page].alternatives else None

    def _supplier(self, page: str, use: Concept, near: list[str]) -> str | None:
        """Where to learn a prerequisite: where a correction says, on a `near` page, in the own source or anywhere."""
        index, teachers = self._index, self._teachers_of(use.name)
        own, best = (
            teachers[source].best_before(index.rank[page]) if source in teachers else None
            for source in (index.documents[page].source, None)
        )
        if best and index.outcomes[best][use.name].corrected:
            return best
        if teacher := next((each for each in near if index.teaches(each, use.name)), None):
            return teacher
        least = LEAST_TIE
        if best and self._is_foreign(best, page) and not use.corrected:
            if index.documents[page].source not in self._sources_of(use.name):
                least = LEAST_FOREIGN_TIE
            elif not own or self._selection.standing(own) != Standing.COVERED:
                best = own  # If its source teaches that only later, the author meant the page to do without.
        if best is None:
            return None
        focus = index.outcomes[best][use.name].focus
        is_certain = use.corrected or not (use.need or focus)  # A released course has no chances.
        return self._chosen(best, page) if is_certain or use.need * focus >= least else None

    def _teachers_of(self, name: str) -> dict[str | None, _Teachers]:
        """One that a correction names is best, and then a chosen lesson."""
        if name not in self._teachers:
            index, standing = self._index, self._selection.standing
            able = [page for page in index.teachers.get(name, ()) if self._can_teach(page, name)]
            able.sort(key=lambda page: (not index.outcomes[page][name].corrected, standing(page)))
            by_source: dict[str | None, list[tuple[int, int, str]]] = defaultdict(list)
            for merit, page in enumerate(able):
                for source in (index.documents[page].source, None):
                    by_source[source].append((index.rank[page], merit, page))
            self._teachers[name] = {source: _Teachers(ranked) for source, ranked in by_source.items()}
        return self._teachers[name]

    def _sources_of(self, name: str) -> set[str]:
        """Those that teach the concept, or have a page whose title names it and so teach it under some name."""
        if name not in self._sources:
            index, names = self._index, get_language().title_names
            self._sources[name] = {
                index.documents[page].source
                for page, use in index.occurrences[name].items()
                if not index.documents[page].left_out
                and (use.role == "outcome" or names(index.documents[page].title, name))
            }
        return self._sources[name]

    def _can_teach(self, page: str, name: str) -> bool:
        """Nobody is sent through a whole glossary or a set of exercises for one term that it glosses."""
        standing, outcome = self._selection.standing(page), self._index.outcomes[page][name]
        if standing == Standing.NO_LESSON:
            return outcome.corrected or (outcome.main and self._index.documents[page].kind in ("overview", "reference"))
        return standing != Standing.LEFT_OUT
