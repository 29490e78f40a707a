"""The succession score, the three precedence matrices and their flows."""

from collections.abc import Sequence

import numpy as np

from .relation import Relation

MATRICES = ("sbm", "cbbm", "vm")
FLOWS = ("leaving", "entering", "net")


def succession(relation: Relation) -> np.ndarray:
    """How many other documents follow each, directly or not (equation 3). Paths run through the concepts."""
    import networkx as nx  # It is slow to import, and every pipeline imports this module.

    size = len(relation)
    defines, uses = relation.defines.tocoo(), relation.uses.tocoo()
    graph = nx.empty_graph(size, nx.DiGraph)
    graph.add_edges_from(zip(defines.row.tolist(), (size + defines.col).tolist(), strict=True))
    graph.add_edges_from(zip((size + uses.col).tolist(), uses.row.tolist(), strict=True))
    cycles = nx.condensation(graph)
    reached: dict[int, int] = {}  # a bit for each document
    waiting, scores = dict(cycles.in_degree), np.zeros(size)
    for cycle in reversed(list(nx.topological_sort(cycles))):
        members = [node for node in cycles.nodes[cycle]["members"] if node < size]
        bits = sum(1 << member for member in members)
        for follower in cycles.successors(cycle):
            bits |= reached[follower]
            waiting[follower] -= 1
            if not waiting[follower]:
                del reached[follower]
        scores[members] = bits.bit_count() - 1
        if waiting[cycle]:
            reached[cycle] = bits
    return scores


def totals(relation: Relation, matrix: str) -> tuple[np.ndarray, np.ndarray]:
    """The matrix's row sums and column sums. The valued matrix is a product, so it need never be formed."""
    if matrix == "vm":
        defines, shares = relation.defines, relation.use_shares
        return defines @ shares.sum(axis=0), shares @ defines.sum(axis=0)
    leaving, entering = np.zeros(len(relation)), np.zeros(len(relation))
    for rows, forward, backward in relation.shared():
        precedes = forward > (backward if matrix == "cbbm" else 0)
        leaving[rows] = precedes.sum(axis=1)
        entering += precedes.sum(axis=0)
    return leaving, entering


def score(relation: Relation, matrix: str, flow: str) -> np.ndarray:
    """Each document's flow in that matrix: the higher, the earlier it is read."""
    leaving, entering = totals(relation, matrix)
    return {"leaving": leaving, "entering": -entering, "net": leaving - entering}[flow]


def kendall_distance(order: Sequence[str], ideal: Sequence[str]) -> float:
    """The share of pairs that two orders of the same documents put differently (equation 10)."""
    from scipy.stats import kendalltau

    if sorted(order) != sorted(ideal):
        raise ValueError("the two orders must hold the same documents")
    if len(ideal) < 2:
        return 0.0
    place = {id: index for index, id in enumerate(order)}
    return (1 - float(kendalltau([place[id] for id in ideal], range(len(ideal))).statistic)) / 2
