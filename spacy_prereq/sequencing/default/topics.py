"""Group pages into topics, and name them."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np
from scipy import sparse

from ...schema import Document, Topic

RESOLUTION, BOOK_PAGES = 3.0, 130  # of the modularity, for a corpus of so many pages or more
LONE_RESOLUTION = 0.3  # for a page by itself in a declared order, which has only two neighbours to join
SIZE_DAMPING = 0.75  # the power of their expected tie by which two topics' tie is divided
OVERVIEW_SHARE = 0.25  # of the mean length of its topic's pages
TITLE_WEIGHT = 3  # of a concept that a page's title names, for naming the topic
MOST_ROUNDS = 60
LEAST_NAMING_WEIGHT = 3.0


def group(affinity: sparse.csr_array, consecutive: bool = False, resolution: float = RESOLUTION) -> np.ndarray:
    """A topic number for each page. Topics that are each other's closest merge, for as long as modularity rises.

    With `consecutive`, a topic is a run of rows.
    """
    topic = np.arange(affinity.shape[0])
    total = affinity.sum()
    # A handful of pages on one subject is one topic, however their ties happen to vary.
    resolution *= min(1, len(topic) / BOOK_PAGES) ** 0.5
    for _ in range(MOST_ROUNDS):
        ties, strength = affinity.tocoo(), affinity.sum(axis=1)
        row, column = ties.coords
        expected = strength[row] * strength[column] / total
        alone = np.bincount(topic) == 1  # One page is no topic, so it joins another on a weaker tie.
        wanted = (
            ties.data
            > np.where(alone[row] | alone[column], min(resolution, LONE_RESOLUTION if consecutive else 1), resolution)
            * expected
        )
        wanted &= abs(row - column) == 1 if consecutive else row != column
        if not wanted.any():
            break
        row, column = row[wanted], column[wanted]
        closeness = (ties.data[wanted] / expected[wanted] ** SIZE_DAMPING).astype(np.float32)
        best = np.zeros(len(strength), np.float32)
        np.maximum.at(best, row, closeness)
        tied = np.flatnonzero(closeness == best[row])
        order = tied[np.argsort(-abs(row - column)[tied], kind="stable")]  # The last to be set is the nearest row.
        own = np.arange(len(strength))
        closest = own.copy()
        closest[row[order]] = column[order]
        merged = np.unique(np.where(closest[closest] == own, np.minimum(own, closest), own), return_inverse=True)[1]
        shape = (merged.max() + 1,) * 2
        affinity = sparse.csr_array((ties.data, (merged[ties.coords[0]], merged[ties.coords[1]])), shape=shape)
        topic = merged[topic]
    return topic


def name_topics(groups: Sequence[Sequence[Document]]) -> Iterator[Topic]:
    """After the taught concepts that are most typical of each."""
    everywhere = Counter(concept.name for pages in groups for page in pages for concept in page.concepts)
    used: Counter[str] = Counter()
    for pages in groups:
        name = _name(pages, everywhere)
        used[name] += 1
        yield Topic(name if used[name] == 1 else f"{name} ({used[name]})", tuple(page.id for page in pages))


def _name(pages: Sequence[Document], everywhere: Counter[str]) -> str:
    """A short first page is an overview, and its title names the topic, as it does where no concept runs through."""
    title = _unnumbered(pages[0].title)
    if pages[0].words < fmean(page.words for page in pages) * OVERVIEW_SHARE and title.lower() not in (
        "introduction",
        "overview",
    ):
        return title
    here = Counter(concept.name for page in pages for concept in page.concepts)
    weights: dict[str, float] = {}
    for page in pages:
        heading = page.title.lower()
        for concept in page.concepts:
            weight = (
                math.log(concept.count or 1)
                + TITLE_WEIGHT * (concept.name.lower() in heading)
                + (concept.role == "outcome")
            )
            weights[concept.name] = (
                weights.get(concept.name, 0) + weight * here[concept.name] / everywhere[concept.name]
            )
    chosen: list[str] = []
    for name in sorted((name for name in weights if here[name] > 1), key=lambda name: (-weights[name], name)):
        if len(chosen) == 2 or weights[name] < (weights[chosen[0]] / 2 if chosen else LEAST_NAMING_WEIGHT):
            break
        if not any(name.lower() in other.lower() or other.lower() in name.lower() for other in chosen):
            chosen.append(name)
    name = " and ".join(chosen)
    opening = name.partition(" ")[0]
    return name[0].upper() + name[1:] if opening.isalpha() and opening.islower() else name or title


def _unnumbered(title: str) -> str:
    return re.sub(r"^[\d.]+ (?=\w)", "", title)
