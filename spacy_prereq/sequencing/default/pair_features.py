"""What the networks for "in one topic" and for "needs" see of a pair, beyond the pair itself."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from scipy import sparse

from ...arrays import look_up, rank_within
from .flows import sampled
from .matrices import Entries
from .pairs import Pairs
from .places import Places
from .references import SIGNS

_STANDINGS = ("rank", "rank back", "share", "share back")
_NEED_CHANNELS = ("relied on", "phrases", "title words", "needed", "most needed")
_EARLIER_CHANNELS = ("needed", "most needed", "used", "phrases", "similar", "title words")
TOPIC_CONTEXT = (*(f"similar, {name}" for name in _STANDINGS), "closeness", "neighbours in common")
_CONTENT = (
    *("gap", "together", "place of source", "place of target"),
    *(f"{channel}, {name}" for channel in _NEED_CHANNELS for name in _STANDINGS),
)
_LINKS = (*SIGNS, *(f"{name}, back" for name in SIGNS), "links from target", "links to source")
_DECLARED = (
    *("earlier", "later", "just before", "steps back", "pages before source", "pages before target"),
    *(f"{channel}, {name} among earlier" for channel in _EARLIER_CHANNELS for name in ("rank", "share")),
    *("needed, in nearer pages", "together, with nearer pages"),
)
NEED_CONTEXT = (*TOPIC_CONTEXT, *_CONTENT, *_LINKS, *_DECLARED)
Columns = Iterable[tuple[str, np.ndarray]]  # each with its name, and made when it is asked for
FAR = 40  # pages, past which a declared distance makes no more difference


def _rank_and_share(pairs: Pairs, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How a pair stands among those of its target."""
    best = np.zeros(pairs.size, np.float32)
    np.maximum.at(best, pairs.target, values)
    return np.log1p(rank_within(pairs.target, values), dtype=np.float32), values / (best[pairs.target] + 1e-6)


def _standing(pairs: Pairs, channel: str, values: np.ndarray) -> Columns:
    """How a pair ranks among those of its target, and of its source."""
    for name, column in zip(("rank", "share"), _rank_and_share(pairs, values), strict=True):
        yield f"{channel}, {name}", (halved := column.astype(np.float16))
        yield f"{channel}, {name} back", halved[pairs.opposite]


def topic_context(pairs: Pairs) -> np.ndarray:
    """Of shape (pairs, TOPIC_CONTEXT)."""
    similarity = np.expm1(pairs.flow("similar"))
    similarity = (similarity + similarity[pairs.opposite]) / 2
    neighbours = Entries(pairs.target, pairs.source, pairs.size, pairs.size)
    weights = neighbours.unit(similarity)
    providers, users = neighbours.providers(weights), neighbours.users(weights)
    [in_common] = sampled(providers, [users], pairs.source, pairs.target, pairs.threads)
    columns = {"closeness": weights + weights[pairs.opposite], "neighbours in common": in_common}
    return _matrix(pairs, TOPIC_CONTEXT, chain(columns.items(), _standing(pairs, "similar", similarity)))


def content_context(pairs: Pairs, positions: np.ndarray, together: np.ndarray) -> np.ndarray:
    """The second part of NEED_CONTEXT, from each page's position and each pair's chance of lying in one topic."""
    centred = (positions - positions.mean()).astype(np.float32)
    columns = {"place of source": centred[pairs.source], "place of target": centred[pairs.target]}
    columns |= {"gap": columns["place of target"] - columns["place of source"], "together": together}
    standings = (_standing(pairs, channel, pairs.flow(channel)) for channel in _NEED_CHANNELS)
    return _matrix(pairs, _CONTENT, chain(columns.items(), *standings))


def link_context(pairs: Pairs, references: np.ndarray) -> np.ndarray:
    """The third part."""
    if not len(references):
        return _zeros(pairs, _LINKS)
    page, linked = references["page"].astype(np.int64), references["linked"]
    signs = np.zeros((len(pairs.source), len(SIGNS)), np.float32)
    signs[look_up(pairs.target * pairs.size + pairs.source, page * pairs.size + linked)] = references["signs"]
    outgoing, incoming = (np.log1p(np.bincount(each, minlength=pairs.size)) for each in (page, linked))
    counts = {"links from target": outgoing[pairs.target], "links to source": incoming[pairs.source] * signs[:, 0]}
    back = {f"{name}, back": column[pairs.opposite] for name, column in zip(SIGNS, signs.T, strict=True)}
    return _matrix(pairs, _LINKS, (dict(zip(SIGNS, signs.T, strict=True)) | back | counts).items())


def declared_context(pairs: Pairs, places: Places | None, together: np.ndarray) -> np.ndarray:
    """The last part. It is zero for a pair that no declared order holds."""
    if places is None:
        return _zeros(pairs, _DECLARED)
    steps = places.steps(pairs.source, pairs.target)
    own = ((name, column * (steps > 0)) for name, column in _among_earlier(pairs, places, steps, together))
    return _matrix(pairs, _DECLARED, chain(own, [("later", steps < 0)]))


def _among_earlier(
    pairs: Pairs, places: Places, steps: np.ndarray, together: np.ndarray
) -> Iterator[tuple[str, np.ndarray]]:
    earlier, before = steps > 0, np.log1p(places.place.clip(max=FAR))
    yield "earlier", earlier
    yield "just before", steps == 1
    yield "steps back", np.log(steps.clip(1, FAR))
    yield "pages before source", before[pairs.source]
    yield "pages before target", before[pairs.target]
    by_steps = np.lexsort((steps, pairs.target))
    yield "needed, in nearer pages", _best_nearer(pairs, by_steps, pairs.flow("needed") * earlier)
    yield "together, with nearer pages", _best_nearer(pairs, by_steps, together * earlier)
    for channel in _EARLIER_CHANNELS:
        rank, share = _rank_and_share(pairs, np.where(earlier, pairs.flow(channel), np.float32(-1)))
        yield f"{channel}, rank among earlier", rank
        yield f"{channel}, share among earlier", share


def _best_nearer(pairs: Pairs, order: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The greatest of the values, none below zero, among the target's pairs that come sooner in `order`."""
    # Each target's values are lifted above all the last one's, so that one running maximum serves them all.
    lift = pairs.target * (float(values.max(initial=0)) + 1)
    best = np.empty(len(order), np.float32)
    best[order] = (np.append([0], np.maximum.accumulate(values[order] + lift))[:-1] - lift).clip(0)
    return best


def _zeros(pairs: Pairs, names: tuple[str, ...]) -> np.ndarray:
    return np.broadcast_to(np.float32(0), (len(pairs.source), len(names)))


def _matrix(pairs: Pairs, names: tuple[str, ...], columns: Columns) -> np.ndarray:
    """In half precision, since a large corpus has millions of pairs."""
    matrix = np.full((len(pairs.source), len(names)), np.nan, np.float16)  # so that a forgotten column shows
    for name, column in columns:
        matrix[:, names.index(name)] = column
    return matrix


def affinity(pairs: Pairs, together: np.ndarray, rank: np.ndarray | None = None) -> sparse.csr_array:
    """Page by page; with `rank`, in that order."""
    place = (np.arange(pairs.size) if rank is None else rank).astype(np.int32)  # SciPy keeps the type that it is given.
    ends = place[pairs.target], place[pairs.source]
    return sparse.csr_array((together.astype(float) + 1e-6, ends), shape=(pairs.size, pairs.size))
