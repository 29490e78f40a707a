"""The concepts of one page, and where they stand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Groups


@dataclass(frozen=True)
class Mentions:
    """Mentions are sorted by position. Those of a list never overlap; discovered candidates may."""

    first: np.ndarray  # for each mention: its first and last rows in `Tokens`
    last: np.ndarray
    concept: np.ndarray
    termhood: np.ndarray  # the log odds that it names a technical term; zero for a list
    keys: np.ndarray  # for each concept, sorted
    names: tuple[str, ...] | None  # the list's spellings, with "" for an acronym that another page may explain
    abbreviations: tuple[tuple[str, int], ...] = ()  # each that the page introduces, and the key of its long form
    required: tuple[tuple[str, int], ...] = ()  # the name and key of each listed term among discovered ones

    @property
    def listed(self) -> bool:
        return self.names is not None

    @cached_property
    def groups(self) -> Groups:
        """The mentions of each concept."""
        return Groups(self.concept)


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
