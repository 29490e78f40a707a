"""What an ordering is given, and what it returns. An ordering is a function from the one to the other."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..classifiers.protocol import Spread
from ..schema import Chain, Document, Edge, Topic
from .table import ConceptTable


class Collection(NamedTuple):
    documents: Sequence[Document]  # sorted by id
    table: ConceptTable  # the probabilities behind their roles, and their records
    names: Mapping[int, str]  # of the table's concepts that some document shows
    declared: Callable[[list[str]], list[Chain]] = lambda order: []  # given an order from content, to break ties by
    threads: Spread = map  # `map`, on the cores that the job may use


class Ordered(NamedTuple):
    order: list[str]
    edges: list[Edge]  # the few strongest into each document; the sequencer sets `reversed`
    topics: Sequence[Topic] = ()
    confidence: Mapping[str, float] = {}
    placed_by: Mapping[str, str] = {}


Ordering = Callable[[Collection], Ordered]
