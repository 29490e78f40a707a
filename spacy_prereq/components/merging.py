"""Concepts that turn out to be one: in the slices of a long page, or in a Doc that version 0.1 annotated."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Groups, numbered
from ..classifiers.protocol import Prediction
from ..concepts.mentions import Mentions
from ..text.folding import Matching, key_of
from ..text.tokens import Tokens


def join_concepts(
    parts: list[Mentions], predictions: list[Prediction], sizes: list[int]
) -> tuple[Mentions, Prediction]:
    """Those of consecutive parts of a page, whose tokens have `sizes` rows. Each key keeps its best scores."""

    def joined(owners: Sequence[Any], name: str, shifts: Sequence[int] = ()) -> Any:
        """A part with no concepts has no optional arrays."""
        arrays = [getattr(owner, name) for owner in owners]
        if shifts:
            arrays = [array + shift for array, shift in zip(arrays, shifts, strict=False)]
        given = [array for array in arrays if array is not None]
        return np.concatenate(given) if given else None

    keys, concept = numbered(joined(parts, "keys"))
    best = Groups(concept).argmax(joined(predictions, "scores"))
    rows_before = np.cumsum([0, *sizes]).tolist()
    concepts_before = np.cumsum([0, *(len(part.keys) for part in parts)]).tolist()
    names = [name for part in parts for name in part.names or ()]
    mentions = Mentions(
        first=joined(parts, "first", rows_before),
        last=joined(parts, "last", rows_before),
        concept=concept[joined(parts, "concept", concepts_before)],
        termhood=joined(parts, "termhood"),
        keys=keys,
        names=tuple(names[row] for row in best.tolist()) if parts[0].listed else None,
        abbreviations=tuple(pair for part in parts for pair in part.abbreviations),
        required=tuple(dict.fromkeys(pair for part in parts for pair in part.required)),
    )
    arrays = {name: joined(predictions, name) for name in Prediction._fields}
    evidence = arrays.pop("evidence")  # the only one with a row a mention
    by_concept = {name: array[best] for name, array in arrays.items() if array is not None}
    return mentions, Prediction(evidence=evidence, **by_concept)


def with_current_keys(
    tokens: Tokens, mentions: Mentions, prediction: Prediction, matching: Matching
) -> tuple[Mentions, Prediction]:
    """In version 0.1, a British spelling had a key of its own."""
    old = mentions.keys.tolist()
    spelt = tokens.keys(mentions.first, mentions.last)
    longest = spelt[mentions.groups.argmax(tokens.end[mentions.last] - tokens.start[mentions.first])]
    still_spelt = mentions.groups.max(spelt == mentions.keys[mentions.concept])
    new = dict(zip(old, np.where(still_spelt, mentions.keys, longest).tolist(), strict=True))
    named = (*zip(mentions.names or (), old, strict=False), *mentions.required)
    new |= {key: key_of(name, matching) for name, key in named if name}
    mentions = replace(
        mentions,
        keys=np.array([new[key] for key in old], np.uint64),
        abbreviations=tuple((short, new.get(key, key)) for short, key in mentions.abbreviations),
        required=tuple((name, new[key]) for name, key in mentions.required),
    )
    return join_concepts([mentions], [prediction], [len(tokens)])
