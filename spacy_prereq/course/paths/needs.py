"""Which earlier pages a page needs, and how far back they are worth following."""

import heapq
import math
from collections import defaultdict
from typing import NamedTuple

from ...lang import get_language
from ...schema import Concept, Edge
from ..index import Index

LEAST_STRENGTH = 0.5
SHARED_NEED, SOLE_NEED = 0.65, 0.95
WEAK_EDGE, HEAVY_USE = 0.15, 2
CONSTANT_USE, WORDS_PER_USE, LIKELY, CONSTANT_NEED = 3, 150, 0.5, 0.6
MOST_PAGES = 10
CONCEPTS_PER_NEED = 3
GAPS_PER_PAGE = 3


class Need(NamedTuple):
    page: str
    concepts: tuple[str, ...]
    strength: float


def _strengths(edges: list[Edge]) -> list[Need]:
    """Each edge against the strongest into its page, since short pages get low weights all round.

    The strongest is the surer, the less the others compete with it. A pin is certain.
    """
    weights = [edge.weight for edge in edges if edge.weight < 1]
    top = max([WEAK_EDGE, *weights])
    best = SHARED_NEED + (SOLE_NEED - SHARED_NEED) * top / max(top, sum(weights))
    return [
        Need(edge.source, edge.concepts, best * math.sqrt(max(edge.weight, 0) / top) if edge.weight < 1 else 1.0)
        for edge in edges
    ]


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
                if need.strength >= 1 or (need.strength >= LEAST_STRENGTH and (left or not need.concepts)):
                    chosen.append(need._replace(concepts=tuple(left[:CONCEPTS_PER_NEED])))
            self._found[page] = chosen
        return self._found[page]

    def _preference(self, need: Need) -> tuple[float, bool, str]:
        is_best = any(self._index.teachers.get(name, [""])[0] == need.page for name in need.concepts)
        return -need.strength, not is_best, need.page

    def _candidates(self, page: str) -> list[Need]:
        """The edges into the page, and the needs that follow from its roles."""
        edges = self._incoming[page]
        modelled = _strengths(edges if any(WEAK_EDGE <= edge.weight < 1 for edge in edges) else self._with_roles(page))
        needs = {need.page: need for need in modelled}
        for concept in self._index.documents[page].concepts:
            teacher = self._index.earlier_teacher(page, concept.name) if concept.role == "prerequisite" else None
            if teacher and (strength := self._least_strength(page, concept, teacher, modelled)):
                old = needs.get(teacher, Need(teacher, (), 0.0))
                names = (concept.name, *old.concepts) if strength > old.strength else (*old.concepts, concept.name)
                needs[teacher] = Need(teacher, tuple(dict.fromkeys(names)), max(strength, old.strength))
        return list(needs.values())

    def _least_strength(self, page: str, use: Concept, teacher: str, modelled: list[Need]) -> float:
        """What a correction, or constant use, demands whatever the edges say."""
        index = self._index
        if use.corrected:
            return 1.0
        if use.name in index.corrected and index.occurrences[use.name][teacher].corrected:
            return max([LEAST_STRENGTH, *(need.strength for need in modelled if use.name in need.concepts)])
        constant = use.count >= max(CONSTANT_USE, index.documents[page].words / WORDS_PER_USE)
        return CONSTANT_NEED if constant and index.reliance(use) >= LIKELY else 0.0

    def _with_roles(self, page: str) -> list[Edge]:
        """Where the edges say little, what the page plainly assumes stands in as weak edges."""
        edges = {edge.source: edge for edge in self._incoming[page]}
        for concept in self._index.documents[page].concepts:
            if concept.role == "prerequisite" and (teacher := self._index.earlier_teacher(page, concept.name)):
                weight = WEAK_EDGE * self._index.reliance(concept) * min(concept.count / HEAVY_USE, 1)
                old = edges.get(teacher, Edge(teacher, page, 0.0, ()))
                names = tuple(dict.fromkeys((*old.concepts, concept.name)))
                edges[teacher] = Edge(teacher, page, max(weight, old.weight), names)
        return list(edges.values())

    def scope(self, goal: str) -> set[str]:
        """The pages worth reading for `goal`.

        Doubt multiplies along a chain of needs. Following every chain to its end would take in most of a book.
        What a correction demands is always in, and neither it nor its own needs crowd out what the model found.
        """
        reached: set[str] = set()
        room, waiting = MOST_PAGES, [(False, -1.0, goal)]
        while waiting and room:
            is_extra, doubt, page = heapq.heappop(waiting)
            if page not in reached and -doubt >= LEAST_STRENGTH:
                reached.add(page)
                room -= 1
                for need in self.of(page):
                    heapq.heappush(waiting, (is_extra or need.strength >= 1, doubt * need.strength, need.page))
        demanding = list(reached)
        for page in demanding:
            demanded = {need.page for need in self.of(page) if need.strength >= 1} - reached
            reached |= demanded
            demanding += demanded
        return reached - {goal}

    def subjects(self, page: str) -> list[str]:
        """The outcomes that the page's title names. Whoever knows them all has no need of it."""
        document = self._index.documents[page]
        return [name for name in document.named("outcome") if get_language().title_names(document.title, name)]

    def gaps(self, page: str) -> list[str]:
        """What the page leans on most, of all that it assumes and no page teaches."""
        assumed = [
            concept
            for concept in self._index.documents[page].concepts
            if concept.role == "prerequisite" and concept.name not in self._index.teachers
        ]
        assumed.sort(key=lambda concept: (not concept.corrected, -concept.count, concept.name))
        return [concept.name for place, concept in enumerate(assumed) if place < GAPS_PER_PAGE or concept.corrected]
