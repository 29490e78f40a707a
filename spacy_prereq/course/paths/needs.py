"""Which earlier pages a page needs."""

from bisect import bisect_left
from collections import defaultdict
from itertools import accumulate, chain
from typing import NamedTuple

from ...schema import Concept, Edge
from ..index import Index
from .selection import Selection, Standing

# An edge that carries none of a page's prerequisites counts if it has this weight, or this share of the strongest's.
# On the cross-validated training courses, the paths' F1 is flat for a wide range around both.
LEAST_WEIGHT, LEAST_SHARE = 0.2, 0.4
# With no edge to bear it out, a prerequisite is followed if its `need` times its teacher's `focus` is this much.
LEAST_TIE = 0.1
CONCEPTS_PER_EDGE = 3


class Need(NamedTuple):
    page: str
    concepts: tuple[str, ...]
    demanded: bool = False  # by a correction


def _is_real(use: Concept, outcome: Concept) -> bool:
    """A doubtful need is left as a gap: the same word in another subject would bring all of that subject along."""
    has_chances = use.need or outcome.focus  # A released course has neither, nor do the papers' classifiers.
    return use.corrected or outcome.corrected or not has_chances or use.need * outcome.focus >= LEAST_TIE


class Needs:
    """Every need points to an earlier page, so following them always ends. They are the same for every learner."""

    def __init__(self, index: Index, selection: Selection | None = None) -> None:
        self._index, self._selection = index, selection or Selection(index, ())
        self._found: dict[str, list[Need]] = {}
        self._best_so_far: dict[str, tuple[list[int], list[tuple[int, int, str]]]] = {}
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
        index = self._index
        edges = sorted(self._incoming[page], key=lambda edge: (-edge.weight, self._preference(edge)))
        pins = {e.source: e.concepts for e in edges if e.weight == 1 and not index.documents[e.source].left_out}
        least = min(LEAST_WEIGHT, LEAST_SHARE * max((edge.weight for edge in edges if edge.weight != 1), default=0))
        linked = [(source, edge) for edge in edges if (source := self._usable(edge.source, page))]
        supplied: dict[str, list[str]] = {source: [] for source in pins}
        for use in (each for each in index.documents[page].concepts if each.role == "prerequisite"):
            name, teacher = use.name, self._teacher(use.name, page)
            if teacher and not _is_real(use, index.outcomes[teacher][name]):
                teacher = None
            if not (teacher and index.outcomes[teacher][name].corrected):
                nearer = chain(supplied, (source for source, _ in linked))
                teacher = next((source for source in nearer if index.teaches(source, name)), teacher)
            if teacher:
                supplied.setdefault(teacher, []).append(name)
        for source, edge in linked:
            if edge.weight >= least and source not in supplied:
                left = [name for name in edge.concepts if not any(index.teaches(each, name) for each in supplied)]
                if left or not edge.concepts:
                    supplied[source] = left[:CONCEPTS_PER_EDGE]
        return [
            Need(source, tuple(names or pins.get(source, ())), source in pins) for source, names in supplied.items()
        ]

    def _preference(self, edge: Edge) -> bool:
        """Of edges that are equally strong, the one from a concept's best teacher comes first."""
        return all(self._index.teachers.get(name, [""])[0] != edge.source for name in edge.concepts)

    def _usable(self, source: str, page: str) -> str | None:
        """The page to read for an edge from `source`: the alternative that was chosen for it, if that is in time."""
        source = self._selection.stand_ins.get(source, source)
        is_earlier = self._index.rank[source] < self._index.rank[page]
        is_rival = source in self._index.documents[page].alternatives
        return source if is_earlier and not is_rival and self._selection.standing(source) == Standing.CHOSEN else None

    def _teacher(self, name: str, page: str) -> str | None:
        """The concept's best teacher before this page. A chosen lesson beats any other page."""
        if name not in self._best_so_far:
            rank, standing = self._index.rank, self._selection.standing
            teachers = sorted(
                (rank[each], (0 if self._index.outcomes[each][name].corrected else standing(each), place, each))
                for place, each in enumerate(self._index.teachers.get(name, ()))
                if self._can_teach(each, name)
            )
            self._best_so_far[name] = [at for at, _ in teachers], list(accumulate((each for _, each in teachers), min))
        ranks, best = self._best_so_far[name]
        before = bisect_left(ranks, self._index.rank[page])
        teacher = best[before - 1][-1] if before else None
        return None if teacher in self._index.documents[page].alternatives else teacher

    def _can_teach(self, page: str, name: str) -> bool:
        """Nobody is sent through a whole glossary or a set of exercises for one term that it glosses."""
        standing, outcome = self._selection.standing(page), self._index.outcomes[page][name]
        if standing == Standing.NO_LESSON:
            return outcome.corrected or (outcome.main and self._index.documents[page].kind in ("overview", "reference"))
        return standing != Standing.LEFT_OUT
