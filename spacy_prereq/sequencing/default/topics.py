"""Group pages into topics, and cut an order into them."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse

from ...arrays import numbered
from .chapters import Chapter

RESOLUTION, BOOK_PAGES = 3.0, 130  # of the modularity, for a corpus of so many pages or more
LONE_RESOLUTION = 0.3  # for a page by itself in an order, which has only two neighbours to join
SIZE_DAMPING = 0.75  # the power of their expected tie by which two topics' tie is divided
MOST_ROUNDS = 60


def topic_starts(
    tied: np.ndarray, affinity: sparse.csr_array, chapters: Iterable[Chapter], position: Mapping[str, int]
) -> tuple[list[int], dict[str, str]]:
    """The places in the order at which a topic starts, and the authors' titles by each topic's first page.

    `affinity` has a row for each of the places `tied`. A chapter that the order keeps together is one topic.
    """
    starts, titles = np.zeros(len(position) + 1, bool), {}
    starts[tied[np.flatnonzero(np.diff(group(affinity, consecutive=True))) + 1]] = True
    starts[tied[-1] + 1] = True  # The pages that are set aside at the end are no part of the last topic.
    for ids, title in chapters:
        first, last = position[ids[0]], position[ids[-1]]
        if last - first + 1 == len(ids):
            starts[first : last + 1] = False
            starts[[first, last + 1]], titles[ids[0]] = True, title
    return [0, *(np.flatnonzero(starts[1:-1]) + 1).tolist()], titles


def group(affinity: sparse.csr_array, consecutive: bool) -> np.ndarray:
    """A topic number for each page. Topics that are each other's closest merge, for as long as modularity rises.

    With `consecutive`, a topic is a run of rows.
    """
    topic = np.arange(affinity.shape[0])
    total = affinity.sum()
    # A handful of pages on one subject is one topic, however their ties happen to vary.
    resolution = RESOLUTION * min(1, len(topic) / BOOK_PAGES) ** 0.5
    for _ in range(MOST_ROUNDS):
        ties, strength = affinity.tocoo(copy=False), affinity.sum(axis=1)
        row, column = ties.coords
        near = abs(row - column) == 1 if consecutive else row != column
        row, column, tie = row[near], column[near], ties.data[near]
        expected = strength[row] * strength[column] / total
        alone = np.bincount(topic) == 1  # One page is no topic, so it joins another on a weaker tie.
        if_alone = min(resolution, LONE_RESOLUTION if consecutive else 1)
        wanted = tie > np.where(alone[row] | alone[column], if_alone, resolution) * expected
        if not wanted.any():
            break
        row, column = row[wanted], column[wanted]
        closeness = (tie[wanted] / expected[wanted] ** SIZE_DAMPING).astype(np.float32)
        best = np.zeros(len(strength), np.float32)
        np.maximum.at(best, row, closeness)
        tied = np.flatnonzero(closeness == best[row])
        order = tied[np.argsort(-abs(row - column)[tied], kind="stable")]  # The last to be set is the nearest row.
        own = np.arange(len(strength))
        closest = own.copy()
        closest[row[order]] = column[order]
        merged = numbered(np.where(closest[closest] == own, np.minimum(own, closest), own))[1]
        shape = (merged.max() + 1,) * 2
        affinity = sparse.csr_array((ties.data, (merged[ties.coords[0]], merged[ties.coords[1]])), shape=shape)
        topic = merged[topic]
    return topic
