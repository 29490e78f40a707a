"""Keeping the concept map free of cycles, and sparse."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ...arrays import rank_within
from ...schema import ConceptEdge

MOST_TANGLED = 300  # edges in one strongly connected component, up to which each is tried in turn
THINNING = 0.1  # the share of a larger component's edges that go at a time


def without_cycles(edges: Iterable[ConceptEdge]) -> list[ConceptEdge]:
    """One edge for each pair, less the weakest of every cycle. A user's edges are the strongest."""
    edges = list(edges)
    ranked = sorted(edges, key=lambda edge: (not edge.corrected, -edge.weight))
    best: dict[tuple[str, str], ConceptEdge] = {}
    for edge in (edge for edge in ranked if edge.source != edge.target):
        best.setdefault((edge.source, edge.target), edge)
    pairs, needs = list(best), dict[str, list[str]]()
    tangled, thinned = _in_cycles(list(best.values())) if best else ([], [])
    for index in thinned:
        del best[pairs[index]]
    for source, target in (pairs[index] for index in tangled):
        if target in ancestors(needs, source):
            del best[source, target]
        else:
            needs.setdefault(target, []).append(source)
    return [edge for edge in edges if best.get((edge.source, edge.target)) is edge]


def without_shortcuts(edges: Sequence[ConceptEdge]) -> list[ConceptEdge]:
    """Less each edge that two others imply, if it is weaker than both. Longer detours are not looked for."""
    weights: dict[str, dict[str, float]] = {}
    for edge in edges:
        weights.setdefault(edge.target, {})[edge.source] = edge.weight

    def is_implied(edge: ConceptEdge) -> bool:
        detours = weights[edge.target].items()
        return any(min(last, weights.get(via, {}).get(edge.source, 0)) > edge.weight for via, last in detours)

    return [edge for edge in edges if not is_implied(edge)]


def needs_of(edges: Iterable[ConceptEdge]) -> dict[str, list[str]]:
    """By each concept, those that it needs directly."""
    needs: dict[str, list[str]] = {}
    for edge in edges:
        needs.setdefault(edge.target, []).append(edge.source)
    return needs


def ancestors(needs: Mapping[str, Iterable[str]], concept: str) -> dict[str, int]:
    """All that a concept needs, directly or through others, with the fewest edges that lead from each."""
    found: dict[str, int] = {}
    last, steps = [concept], 0
    while last:
        steps += 1
        last = list(dict.fromkeys(name for each in last for name in needs.get(each, ()) if name not in found))
        found |= dict.fromkeys(last, steps)
    return found


def _in_cycles(ranked: Sequence[ConceptEdge]) -> tuple[list[int], list[int]]:
    """The indices of the edges that lie on a cycle, and of the weak ones that went to keep those few, for speed."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    numbers: dict[str, int] = {}
    names = ((edge.source, edge.target) for edge in ranked)
    ends = np.array([[numbers.setdefault(name, len(numbers)) for name in pair] for pair in names]).T
    is_guess, live, thinned = np.array([not edge.corrected for edge in ranked]), np.arange(len(ranked)), []
    while len(live):
        graph = csr_array((np.ones(len(live)), tuple(ends[:, live])), shape=(len(numbers),) * 2)
        first, second = connected_components(graph, connection="strong")[1][ends[:, live]]
        live, component = live[first == second], first[first == second]
        size = np.bincount(component)[component]
        weakest = (size > MOST_TANGLED) & (rank_within(component, live) < THINNING * size) & is_guess[live]
        if not weakest.any():
            break
        thinned += live[weakest].tolist()
        live = live[~weakest]
    return live.tolist(), thinned
