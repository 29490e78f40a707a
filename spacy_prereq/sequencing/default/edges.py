"""The few likeliest pages to read first for each page, with the concepts behind them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter

import numpy as np

from ...arrays import rank_within
from ...schema import Concept, Document, Edge
from .model import Plan
from .places import Places

MOST_EDGES, MOST_FORWARD = 5, 2  # into a page
MOST_TRIED = 8  # pairs for a page, since some have no concept to show
LEAST_WEIGHT, LEAST_FORWARD = 0.04, 0.1
FORWARD_SHARE = 0.5  # of the strongest edge from an earlier page: the most that a forward reference weighs
MOST_CONCEPTS = 6  # named for an edge
LEAST_CHANCE = 0.05  # added to `need` and to `focus`, which are zero with a classifier that gives neither


def find_edges(documents: Sequence[Document], plan: Plan, places: Places | None) -> list[Edge]:
    """A pair that has no concept to show for it is no edge. `places` are the declared orders."""
    if places is None:
        return list(_strongest(documents, plan, plan.needs, LEAST_WEIGHT, MOST_EDGES))
    later = places.steps(plan.pairs.source, plan.pairs.target) < 0
    edges = _strongest(documents, plan, plan.needs_in(places) * ~later, LEAST_WEIGHT, MOST_EDGES)
    unmet = _with_unmet_needs(documents, places)
    return [*edges, *_strongest(unmet, plan, plan.needs * later, LEAST_FORWARD, MOST_FORWARD, taught_only=True)]


def forward_apart(edges: Sequence[Edge], position: Mapping[str, int]) -> list[Edge]:
    """An edge from a later page is a forward reference. It never leads, so that a page builds on what is before it."""
    kept = [edge for edge in edges if position[edge.source] < position[edge.target]]
    strongest = {edge.target: edge.weight for edge in sorted(kept, key=lambda edge: edge.weight)}
    return kept + [
        replace(edge, weight=min(edge.weight, round(FORWARD_SHARE * strongest[edge.target], 3)), forward=edge.weight)
        for edge in edges
        if position[edge.source] > position[edge.target] and edge.target in strongest
    ]


def likeliest_needs(ids: Sequence[str], plan: Plan) -> dict[str, dict[str, float]]:
    """For each page, by content alone, and whether or not a concept shows it."""
    likely = np.flatnonzero(plan.needs >= LEAST_WEIGHT)
    likely = likely[rank_within(plan.pairs.target[likely], plan.needs[likely]) < MOST_EDGES]
    columns = plan.pairs.target[likely], plan.pairs.source[likely], plan.needs[likely].astype(float).round(3)
    found: dict[str, dict[str, float]] = {}
    for target, source, chance in zip(*(column.tolist() for column in columns), strict=True):
        found.setdefault(ids[target], {})[ids[source]] = chance
    return found


def _strongest(
    documents: Sequence[Document], plan: Plan, needs: np.ndarray, least: float, most: int, taught_only: bool = False
) -> Iterator[Edge]:
    source, target = plan.pairs.source, plan.pairs.target
    likely = np.flatnonzero(needs >= least)
    likely = likely[rank_within(target[likely], needs[likely]) < MOST_TRIED]
    likely = likely[np.lexsort((-needs[likely], target[likely]))]
    chosen = zip(target[likely].tolist(), source[likely].tolist(), needs[likely].tolist(), strict=True)
    outcomes = [[each for each in document.concepts if each.role == "outcome"] for document in documents]
    for page, pairs in groupby(chosen, key=itemgetter(0)):
        used = {concept.name: concept for concept in documents[page].concepts}
        edges = (
            Edge(documents[other].id, documents[page].id, round(weight, 3), names)
            for _, other, weight in pairs
            if (names := _taught(outcomes[other], used) or (() if taught_only else _nearest(documents[other], used)))
        )
        yield from islice(edges, most)


def _with_unmet_needs(documents: Sequence[Document], places: Places) -> list[Document]:
    """Each page with only what it is the first in its order to teach, and what it needs before that is taught."""
    met: set[tuple[int, str]] = set()
    pages = list(documents)
    for page in np.lexsort((places.place, places.chain)).tolist():
        chain, concepts = int(places.chain[page]), documents[page].concepts
        new = [each for each in concepts if each.role != "mention" and (chain, each.name) not in met]
        met.update((chain, each.name) for each in new if each.role == "outcome")
        pages[page] = replace(documents[page], concepts=new)
    return pages


def _taught(outcomes: list[Concept], target: dict[str, Concept]) -> tuple[str, ...]:
    """What the source teaches and the target uses, most needed first."""
    ranked = [
        (
            used.role != "prerequisite",
            -(given.focus + LEAST_CHANCE) * (used.need + LEAST_CHANCE),
            -used.count,
            used.name,
        )
        for given in outcomes
        if (used := target.get(given.name)) and (used.role != "outcome" or used.score < given.score)
    ]
    return tuple([each[-1] for each in sorted(ranked)[:MOST_CONCEPTS]]) if ranked else ()


def _nearest(source: Document, target: dict[str, Concept]) -> tuple[str, ...]:
    """Failing those, the shared concept that the source comes nearest to teaching."""
    dwelt_on = [(-given.score * given.count, given.name) for given in source.concepts if given.name in target]
    return min(dwelt_on)[1:] if dwelt_on else ()
