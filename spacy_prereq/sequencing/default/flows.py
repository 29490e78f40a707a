"""How much one page draws on another: the pairs in which that is most, and its value for chosen pairs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from scipy import sparse

from ...arrays import distinct, rank_within
from ...classifiers.protocol import Spread
from .profiles import Channel, Users

NEIGHBOURS = {"similar": 8, "needed": 8, "relied on": 4, "phrases": 3, "whole title": 4, "title words": 2}
PAGES_AT_ONCE = 1024
MANY_PAGES, FEW_ITEMS = 2000, 20  # Past these, a page looks for neighbours by its weightier items alone.
FEW_PAGES = 200  # up to which all pairs are quicker to work out than the chosen ones
TABLE_CELLS, TABLES_AT_ONCE = 2**18, 16
LONG_ROW = 8  # times the number of neighbours wanted


def near_flows(
    channels: dict[str, Channel], size: int, given: np.ndarray, threads: Spread
) -> tuple[np.ndarray, np.ndarray, Iterator[tuple[str, np.ndarray]]]:
    """Each page with its nearest few by each of NEIGHBOURS, and the `given` pairs, which have shape (pairs, 2).

    Gives the sources, the targets by which they are sorted, and each channel's flows. It empties `channels`.
    """
    products = dict(_products(channels)) if size <= FEW_PAGES else {}
    codes = [given.astype(np.int64) @ scale for scale in ([size, 1], [1, size])]
    for name, most in NEIGHBOURS.items():
        found = [_strongest(products[name], most)] if products else _nearest(channels[name], most, threads)
        for target, source in found:
            codes += [target * size + source, source * size + target]
    target, source = np.divmod(distinct(np.concatenate(codes)), size)
    if products:
        return source, target, ((name, product.toarray()[target, source]) for name, product in products.items())
    return source, target, _flows(channels, source, target, threads)


def _flows(
    channels: dict[str, Channel], source: np.ndarray, target: np.ndarray, threads: Spread
) -> Iterator[tuple[str, np.ndarray]]:
    for providers, users in _by_providers(channels):
        flows = sampled(providers, [make() for make in users.values()], source, target, threads)
        yield from zip(users, flows, strict=True)


def _by_providers(channels: dict[str, Channel]) -> Iterator[tuple[sparse.csr_array, Mapping[str, Users]]]:
    """Takes the channels out, and gives each matrix of providers once, with its users by their channel's name."""
    while channels:
        providers = next(iter(channels.values())).providers
        names = [name for name, channel in channels.items() if channel.providers is providers]
        yield providers, {name: channels.pop(name).users for name in names}


def _products(channels: dict[str, Channel]) -> Iterator[tuple[str, sparse.csr_array]]:
    for providers, users in _by_providers(channels):
        by_item = providers.T.tocsr()
        yield from ((name, make() @ by_item) for name, make in users.items())


def _nearest(channel: Channel, most: int, threads: Spread) -> Iterable[tuple[np.ndarray, np.ndarray]]:
    users, by_item = channel.users(), channel.providers.T.tocsr()

    def of_targets(start: int) -> tuple[np.ndarray, np.ndarray]:
        own = users[start : start + PAGES_AT_ONCE]
        if users.shape[0] > MANY_PAGES:
            sizes = np.diff(own.indptr)
            own.data[own.data < (own.sum(axis=1) / (sizes + 1) * (sizes > FEW_ITEMS)).repeat(sizes)] = 0
            own.eliminate_zeros()
        return _strongest(own @ by_item, most, start)

    return threads(of_targets, range(0, users.shape[0], PAGES_AT_ONCE))


def _strongest(product: sparse.csr_array, most: int, start: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The targets, whose rows these are from `start` on, and the sources that each draws on most."""
    counts = np.diff(product.indptr)
    # Far below its row's mean, an entry of a long row cannot be among the strongest.
    floor = np.where(counts > LONG_ROW * most, product.sum(axis=1) / np.maximum(counts, 1), 0)
    kept = np.flatnonzero(product.data > floor.repeat(counts))
    target = np.arange(len(counts)).repeat(np.diff(np.searchsorted(kept, product.indptr)))
    others = product.indices[kept] != target + start
    kept, target = kept[others], target[others]
    strongest = rank_within(target, product.data[kept]) < most
    return target[strongest] + start, product.indices[kept[strongest]].astype(np.int64)


def sampled(
    providers: sparse.csr_array,
    users: Sequence[sparse.csr_array],
    source: np.ndarray,
    target: np.ndarray,
    threads: Spread,
) -> np.ndarray:
    """Of shape (users, pairs): each `users @ providers.T`, for these pairs alone. They are sorted by target."""
    pages = providers.shape[0]
    if pages <= FEW_PAGES:
        return np.array([(each @ providers.T).toarray()[target, source] for each in users])
    step = max(int((TABLE_CELLS * pages / (max(each.nnz for each in users) + pages)) ** 0.5), 1)
    starts = range(0, pages, step)
    shares = (starts[first : first + TABLES_AT_ONCE] for first in range(0, len(starts), TABLES_AT_ONCE))
    return np.hstack(list(threads(partial(_read_tables, providers, users, source, target), shares)))


def _read_tables(
    providers: sparse.csr_array,
    users: Sequence[sparse.csr_array],
    source: np.ndarray,
    target: np.ndarray,
    starts: range,
) -> np.ndarray:
    """A few targets at a time are spread in a table, for their sources to read."""
    column, table = np.zeros(providers.shape[1], np.int32), np.zeros(0, np.float32)  # Column 0 is for unused items.
    values = []
    for start in starts:
        low, high = target.searchsorted([start, start + starts.step])
        bounds = [each.indptr[start : start + starts.step + 1] for each in users]
        items = [each.indices[own[0] : own[-1]].astype(np.intp) for each, own in zip(users, bounds, strict=True)]
        used = distinct(np.concatenate(items))
        width, height = len(used) + 1, len(bounds[0]) - 1
        if len(table) < width * height:
            table = np.zeros(2 * width * height, np.float32)
        column[used] = np.arange(1, width)
        offered = providers[source[low:high]]
        read = column.take(offered.indices)
        read += ((target[low:high] - start) * width).astype(np.int32).repeat(np.diff(offered.indptr))
        reading = sparse.csr_array((offered.data, read, offered.indptr), (high - low, len(table)))
        flows = np.empty((len(users), high - low), np.float32)
        for flow, each, own, its_items in zip(flows, users, bounds, items, strict=True):
            cells = column[its_items] + (np.arange(height) * width).repeat(np.diff(own))
            table[cells] = each.data[own[0] : own[-1]]
            flow[:], table[cells] = reading @ table, 0
        values.append(flows)
        column[used] = 0
    return np.hstack(values)
