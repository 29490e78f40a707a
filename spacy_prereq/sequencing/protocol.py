"""What an ordering is given, and what it returns. An ordering is a function from the one to the other."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import NamedTuple

from ..classifiers.protocol import Spread
from ..schema import Chain, Document, Edge, PluginError, Topic
from .table import ConceptTable
from .weights import Weights

# Gives the chains of pages whose order is declared. Its argument is an order from content, to break ties by.
Declared = Callable[[list[str]], list[Chain]]


def undeclared(order: list[str]) -> list[Chain]:
    """The `Declared` of pages that only their content orders."""
    return []


class Likeness(NamedTuple):
    """Two pages on one topic."""

    first: str
    second: str
    chance: float  # that a learner needs only one of them
    same: bool  # They are alternatives.


class Collection(NamedTuple):
    """The pages to put in order. Their roles are decided, and an ordering only reads them."""

    documents: Sequence[Document]  # sorted by id
    table: ConceptTable  # the probabilities behind their roles, and their records
    names: Mapping[int, str]  # of the table's concepts that some document shows
    declared: Declared = undeclared
    threads: Spread = map  # `map`, on the cores that the job may use
    weights: Weights = Weights()  # the pipeline's own, for an ordering that learns
    likenesses: Sequence[Likeness] = ()  # pairs of pages that may teach the same


class Ordered(NamedTuple):
    """An order, and as much of the reasons for it as the ordering knows."""

    order: list[str]  # every document's id, once
    edges: list[Edge]  # the few strongest into each document; the sequencer sets `reversed`
    topics: Sequence[Topic] = ()  # none, or one for every document
    confidence: Mapping[str, float] = {}
    placed_by: Mapping[str, str] = {}
    seeks_edges: bool = False  # With no edges at all, whether that shows that the pages are unrelated.
    levels: Mapping[str, float] = {}  # these two by page, as in `schema.Document`
    draws_on: Mapping[str, dict[str, float]] = {}


Ordering = Callable[[Collection], Ordered]


def checked(ordered: object, method: str, documents: Sequence[Document]) -> Ordered:
    """What the ordering `method` returned, unless no course could be made of it."""
    if not isinstance(ordered, Ordered):
        raise PluginError(f"the ordering {method!r} returned a {type(ordered).__name__}, not an Ordered")
    try:
        # It may give an iterator or NumPy's types, which a course file cannot hold.
        ordered = ordered._replace(
            order=list(map(str, ordered.order)),
            edges=list(ordered.edges),
            topics=[Topic(str(name), tuple(map(str, ids))) for name, ids in ordered.topics],
            confidence={id: float(value) for id, value in ordered.confidence.items()},
            placed_by={id: str(evidence) for id, evidence in ordered.placed_by.items()},
        )
        fault = next(_faults(ordered, dict.fromkeys(document.id for document in documents)), None)
    except (TypeError, ValueError, AttributeError) as error:
        fault = f"a field of the wrong type ({error})"
    if fault:
        raise PluginError(f"the ordering {method!r} returned {fault}")
    edges = [
        Edge(str(e.source), str(e.target), float(e.weight), tuple(map(str, e.concepts)), forward=float(e.forward))
        for e in ordered.edges
    ]
    return ordered._replace(edges=edges)


def _faults(ordered: Ordered, ids: Mapping[str, None]) -> Iterator[str]:
    yield from _listing_faults("an order", ordered.order, ids)
    if ordered.topics:
        yield from _listing_faults("a list of topics", (id for topic in ordered.topics for id in topic.documents), ids)
    for edge in ordered.edges:
        if not isinstance(edge, Edge):
            yield f"a {type(edge).__name__} for an edge, not a schema.Edge"
        elif edge.source not in ids or edge.target not in ids or edge.source == edge.target:
            yield f"an edge from {edge.source!r} to {edge.target!r}, which are not two of the pages"
        elif not (isinstance(edge.weight, (float, Real)) and math.isfinite(edge.weight)):
            yield f"an edge whose weight is {edge.weight!r}"
        elif isinstance(edge.concepts, str) or not isinstance(edge.concepts, (tuple, Iterable)):
            yield f"an edge whose concepts are {edge.concepts!r}, not a tuple of names"
    yield from (f"a confidence of {value}" for value in ordered.confidence.values() if not 0 <= value <= 1)


def _listing_faults(listing: str, listed: Iterable[str], ids: Mapping[str, None]) -> Iterator[str]:
    counts = Counter(listed)
    yield from (f"{listing} that names {id!r}, which is not a page" for id in counts if id not in ids)
    yield from (f"{listing} that holds {id!r} {count} times" for id, count in counts.items() if count > 1)
    if missing := [id for id in ids if id not in counts]:
        yield f"{listing} that omits {len(missing)} of the {len(ids)} pages, such as {missing[0]!r}"
