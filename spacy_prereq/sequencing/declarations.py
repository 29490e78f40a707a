"""The order that a user gives, or else that the authors declare."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..material import DeclaredOrder, Material
from ..records import Record
from ..schema import Chain, InputError
from .protocol import Declared


def declarations(records: Sequence[Record], material: Material | None, known: Sequence[str] | None) -> Declared:
    """`known` is the user's own order. Without `material`, no file of contents is seen."""
    by_id = {record.id: record for record in records}
    if known is not None:
        return lambda order: [Chain(tuple(id for id in known if id in by_id), "the given order")]
    # The sequencer and the ordering ask about the same pages, in one order after another.
    declared = lru_cache(maxsize=1)(lambda ids: DeclaredOrder(material, [by_id[id] for id in ids]))
    return lambda order: declared(tuple(sorted(order))).chains(order)


def declared_positions(records: Sequence[Record], chains: Sequence[Chain]) -> np.ndarray | None:
    """Each page's place, of shape (pages,), for a classifier that needs it. None if nothing is declared."""
    if not chains:
        return None
    position = {id: index for index, id in enumerate(max(chains, key=lambda chain: len(chain.ids)).ids)}
    if unplaced := [record.id for record in records if record.id not in position]:
        raise InputError(f"{unplaced[0]}: this classifier needs the place of every page; give them all in --order FILE")
    return np.array([position[record.id] for record in records])
