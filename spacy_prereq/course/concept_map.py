"""Which concept needs which."""

from collections.abc import Iterable

import numpy as np

from ..schema import ConceptEdge


def without_cycles(edges: Iterable[ConceptEdge]) -> list[ConceptEdge]:
    """One edge for each pair, less the weakest of every cycle. A user's edges are the strongest."""
    edges = list(edges)
    best = {(edge.source, edge.target): edge for edge in sorted(edges, key=_strength) if edge.source != edge.target}
    if not best:
        return []
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    numbers = {name: number for number, name in enumerate(dict.fromkeys(name for pair in best for name in pair))}
    ends = np.array([[numbers[name] for name in pair] for pair in best]).T
    graph = csr_array((np.ones(len(best)), tuple(ends)), shape=(len(numbers),) * 2)
    component = connected_components(graph, connection="strong")[1]
    inside = (pair for pair, closed in zip(best, component[ends[0]] == component[ends[1]], strict=True) if closed)
    needs: dict[str, list[str]] = {}
    for source, target in sorted(inside, key=lambda pair: _strength(best[pair]), reverse=True):
        if target in ancestors(needs, source):
            del best[source, target]
        else:
            needs.setdefault(target, []).append(source)
    return [edge for edge in edges if best.get((edge.source, edge.target)) is edge]


def ancestors(needs: dict[str, list[str]], concept: str) -> set[str]:
    """All that a concept needs, directly or through others."""
    found, waiting = set(), [concept]
    while waiting:
        new = [name for name in needs.get(waiting.pop(), ()) if name not in found]
        found.update(new)
        waiting += new
    return found


def _strength(edge: ConceptEdge) -> tuple[bool, float]:
    return edge.corrected, edge.weight
