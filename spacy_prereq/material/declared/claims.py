"""Gathers claims that one file comes before another into one order for each source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

Run = tuple[int, ...]  # files in order
Ranking = Sequence[Sequence[int]]  # groups of files; each group comes before the next


class Claims:
    """An acyclic graph over the files. A new claim that would close a cycle is dropped, so add the strongest first."""

    def __init__(self, files: int) -> None:
        self._files = files
        self._nodes = files  # beyond the files are gates, each between two groups, which keep the edges linear
        self._edges = np.empty(
            (0, 3), np.int64
        )  # a row for each edge: before, after, and 1 if the two should be adjacent
        self._sources = np.arange(files)  # for each file, its connected component
        self._history: list[tuple[str, np.ndarray]] = []

    def add_paths(self, evidence: str, paths: Iterable[Sequence[int]], adjacent: bool = False) -> None:
        self._add(evidence, sorted({pair for path in paths for pair in pairwise(path)}), adjacent)

    def add(self, evidence: str, rankings: Iterable[Ranking]) -> None:
        edges = []
        for ranking in rankings:
            for before, after in pairwise(ranking):
                if len(before) == len(after) == 1:
                    edges.append((before[0], after[0]))
                else:
                    edges += [(file, self._nodes) for file in before] + [(self._nodes, file) for file in after]
                    self._nodes += 1
        self._add(evidence, edges, False)

    def sources(self) -> list[int]:
        """For each file, a number that it shares with the files tied to it so far."""
        return self._sources.tolist()

    def is_total(self) -> bool:
        """Whether a claim puts each file just before the next, so that no further one can change the order."""
        if len(self._edges) < self._files - 1 or self._sources.any():
            return False
        edges = {(before, after) for before, after, _ in self._edges.tolist()}
        return edges.issuperset(pairwise(self._sorted(range(self._files))))

    def _add(self, evidence: str, pairs: list[tuple[int, int]], adjacent: bool) -> None:
        if not pairs:
            return
        new = np.column_stack([np.array(pairs), np.full(len(pairs), int(adjacent))])
        cycles = self._components(np.vstack([self._edges, new]), "strong")
        self._edges = np.vstack([self._edges, new[cycles[new[:, 0]] != cycles[new[:, 1]]]])
        self._sources = self._components(self._edges, "weak")[: self._files]
        self._history.append((evidence, self._sources))

    def _components(self, edges: np.ndarray, connection: str) -> np.ndarray:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        graph = csr_array((np.ones(len(edges)), (edges[:, 0], edges[:, 1])), shape=(self._nodes, self._nodes))
        return connected_components(graph, connection=connection)[1]

    def orders(self, ranks: Sequence[int]) -> Iterator[tuple[list[int], list[str]]]:
        """Each source's files in order, and the kinds of evidence that tied them. Each file's rank breaks ties."""
        sources = self.sources()
        members = defaultdict(list)
        for node in self._sorted(ranks):
            if node < self._files:
                members[sources[node]].append(node)
        evidence: dict[int, dict[str, None]] = defaultdict(dict)
        pieces = np.bincount(self._sources)
        for name, earlier in self._history:
            joined = np.bincount(self._sources[np.unique(earlier, return_index=True)[1]])
            for source in np.flatnonzero(joined < pieces).tolist():
                evidence[source][name] = None
            pieces = joined
        return ((files, list(evidence[source])) for source, files in members.items())

    def _sorted(self, ranks: Sequence[int]) -> Iterator[int]:
        """Depth first, so that a run of next links, or a chapter's own contents, is finished before moving on."""
        last = max(ranks, default=0)
        rank = [*ranks, *range(last + 1, last + 1 + self._nodes - self._files)]  # Gates come after the files.
        following: list[list[tuple[int, int, int]]] = [[] for _ in range(self._nodes)]
        for before, after, adjacent in self._edges.tolist():
            following[before].append((adjacent, -rank[after], after))
        for edges in following:
            edges.sort()
        waiting = np.bincount(self._edges[:, 1], minlength=self._nodes).tolist()
        starts = [node for node, count in enumerate(waiting) if not count]

        def walk(stack: list[int], waiting: list[int]) -> Iterator[int]:
            while stack:
                yield (node := stack.pop())
                for _, _, after in following[node]:
                    waiting[after] -= 1
                    if not waiting[after]:
                        stack.append(after)

        # A run of links that leads into the middle of a source must not be taken for its start.
        ahead = [0] * self._nodes
        for node in reversed(list(walk(starts[:], waiting[:]))):
            ahead[node] = max((ahead[after] + 1 - adjacent for adjacent, _, after in following[node]), default=0)
        return walk(sorted(starts, key=lambda node: (ahead[node], -rank[node])), waiting)


def largest_first(paths: Iterable[Run]) -> tuple[list[Run], list[Run]]:
    """The largest paths that share no page, and then the others, which yield to them."""
    first, others = [], []
    placed: set[int] = set()
    for path in sorted(paths, key=len, reverse=True):
        if placed.isdisjoint(path):
            first.append(path)
            placed.update(path)
        else:
            others.append(path)
    return first, others
