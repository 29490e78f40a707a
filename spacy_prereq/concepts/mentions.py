"""The concepts of a page, and where they stand."""

from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np

from ..arrays import Groups, opens_run, stable_order


@dataclass(frozen=True)
class Mentions:
    """Mentions are sorted by position. Those of a list never overlap; discovered candidates may.

    Where `Tokens` holds several pages, each has its own concepts, and they come in the order of the pages.
    """

    first: np.ndarray  # for each mention: its first and last rows in `Tokens`
    last: np.ndarray
    concept: np.ndarray
    termhood: np.ndarray  # the log odds that it names a technical term; zero for a list
    keys: np.ndarray  # for each concept, sorted within its page
    names: tuple[str, ...] | None  # the list's spellings, with "" for an acronym that another page may explain
    abbreviations: tuple[tuple[str, int], ...] = ()  # each that the page introduces, and the key of its long form
    required: tuple[tuple[str, int], ...] = ()  # the name and key of each listed term among discovered ones
    introduced_on: tuple[int, ...] = ()  # the page of each abbreviation; none is needed for the first page

    @property
    def listed(self) -> bool:
        return self.names is not None

    @cached_property
    def groups(self) -> Groups:
        """The mentions of each concept."""
        return Groups(self.concept)

    @cached_property
    def abbreviations_by_page(self) -> dict[int, list[tuple[str, int]]]:
        """For the pages that introduce any."""
        by_page: dict[int, list[tuple[str, int]]] = {}
        for pair, page in zip_longest(self.abbreviations, self.introduced_on, fillvalue=0):
            by_page.setdefault(page, []).append(pair)  # type: ignore[arg-type]
        return by_page

    def required_among(self, concepts: slice) -> tuple[tuple[str, int], ...]:
        """Those of `required` that one page has."""
        names = {key: name for name, key in self.required}
        return tuple((names[key], key) for key in self.keys[concepts].tolist() if key in names) if names else ()


def number_concepts(page: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From each mention's page and key: the keys of each page in turn, sorted, and each mention's index among them."""
    order = keys.argsort()
    order = order[stable_order(page[order])]
    page, keys = page[order], keys[order]
    new = opens_run(keys) | opens_run(page)
    concept = np.empty(len(keys), np.intp)
    concept[order] = new.cumsum() - 1
    return keys[new], concept


def longest_matches(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """The indexes, by position, of the stretches that remain when the longer of two that overlap wins."""
    order = np.lexsort((-stop, start))
    reach = np.maximum.accumulate(stop[order])
    kept = order[np.diff(reach, prepend=-1) > 0]
    outermost = len(kept)
    while (clash := start[kept[1:]] < stop[kept[:-1]]).any():
        left_wins = np.diff(stop[kept] - start[kept]) <= 0
        beaten = np.append(clash & ~left_wins, False) | np.append(False, clash & left_wins)
        kept = kept[~(np.append(clash & ~beaten[1:], False) | np.append(False, clash & ~beaten[:-1]))]
    if len(kept) == outermost:
        return kept
    # What lay inside a stretch that lost may still stand.
    free = np.flatnonzero(np.searchsorted(start[kept], stop) == np.searchsorted(stop[kept], start, side="right"))
    kept = np.append(kept, free[longest_matches(start[free], stop[free])])
    return kept[np.argsort(start[kept])]
