"""Which earlier pages a page needs, and how far back they are worth following."""

import heapq
from collections import defaultdict
from typing import NamedTuple

from ..schema import Edge
from .index import Index, in_title

LEAST_CHANCE = 0.1
MOST_PAGES = 10
CONCEPTS_PER_NEED = 3
GAPS_PER_PAGE = 3


class Need(NamedTuple):
    page: str
    concepts: tuple[str, ...]
    chance: float


class Needs:
    """Every need points to an earlier page, so following them always ends."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._found: dict[str, list[Need]] = {}
        self._incoming: dict[str, list[Edge]] = defaultdict(list)
        for edge in index.course.edges:
            if index.rank[edge.source] < index.rank[edge.target]:
                self._incoming[edge.target].append(edge)

    def of(self, page: str) -> list[Need]:
        """Strongest first. A page adds nothing if stronger ones teach all that it is needed for."""
        if page not in self._found:
            chosen: list[Need] = []
            for need in sorted(self._candidates(page), key=self._preference):
                left = [name for name in need.concepts if not any(self._index.teaches(c.page, name) for c in chosen)]
                if need.chance >= 1 or (need.chance >= LEAST_CHANCE and (left or not need.concepts)):
                    chosen.append(need._replace(concepts=tuple(left[:CONCEPTS_PER_NEED])))
            self._found[page] = chosen
        return self._found[page]

    def _preference(self, need: Need) -> tuple[float, bool, str]:
        is_best = any(self._index.teachers.get(name, [""])[0] == need.page for name in need.concepts)
        return -need.chance, not is_best, need.page

    def _candidates(self, page: str) -> list[Need]:
        """The edges into the page, and the needs that follow from a correction at either end."""
        index = self._index
        needs = {edge.source: Need(edge.source, edge.concepts, edge.weight) for edge in self._incoming[page]}
        for concept in index.documents[page].concepts:
            if concept.role != "prerequisite" or concept.name not in index.corrected:
                continue
            earlier = (each for each in index.teachers.get(concept.name, ()) if index.rank[each] < index.rank[page])
            teacher = next(earlier, None)
            if teacher and (concept.corrected or index.occurrences[concept.name][teacher].corrected):
                rivals = [edge.weight for edge in self._incoming[page] if concept.name in edge.concepts]
                chance = 1.0 if concept.corrected else max(rivals, default=LEAST_CHANCE)
                old = needs.get(teacher, Need(teacher, (), 0.0))
                names = tuple(dict.fromkeys((concept.name, *old.concepts)))
                needs[teacher] = Need(teacher, names, max(chance, old.chance))
        return list(needs.values())

    def scope(self, goal: str) -> set[str]:
        """The pages worth reading for `goal`.

        Doubt multiplies along a chain of needs. Following every chain to its end would take in most of a book.
        """
        scope: set[str] = set()
        waiting = [(-1.0, goal)]
        while waiting:
            doubt, page = heapq.heappop(waiting)
            if -doubt < LEAST_CHANCE or (len(scope) >= MOST_PAGES and -doubt < 1):
                break
            if page not in scope:
                scope.add(page)
                for need in self.of(page):
                    heapq.heappush(waiting, (doubt * need.chance, need.page))
        return scope - {goal}

    def subjects(self, page: str) -> list[str]:
        """The outcomes that the page's title names. Whoever knows them all has no need of it."""
        document = self._index.documents[page]
        return [name for name in document.named("outcome") if in_title(name, document)]

    def gaps(self, page: str) -> list[str]:
        """What the page leans on most, of all that it assumes and no page teaches."""
        assumed = [
            concept
            for concept in self._index.documents[page].concepts
            if concept.role == "prerequisite" and concept.name not in self._index.teachers
        ]
        assumed.sort(key=lambda concept: (not concept.corrected, -concept.count, concept.name))
        return [concept.name for place, concept in enumerate(assumed) if place < GAPS_PER_PAGE or concept.corrected]
