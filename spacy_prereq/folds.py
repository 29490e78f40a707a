"""Cross-validation by family: related books go to one fold, and each fold gets a model that has not seen it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np

FOLDS = 4
ALL = -1  # the fold that holds nothing back
Fitted = TypeVar("Fitted")
Part = TypeVar("Part")


def balanced_folds(sizes: Counter[str]) -> dict[str, int]:
    """Each family, from the largest down, goes to the fold that has least so far."""
    loads, folds = [0] * FOLDS, {}
    for family, size in sizes.most_common():
        folds[family] = loads.index(min(loads))
        loads[folds[family]] += size
    return folds


def dealt_folds(families: Iterable[str]) -> dict[str, int]:
    """The families go to the folds in turn, so that each fold has some of every size if they are sorted by it."""
    return {family: number % FOLDS for number, family in enumerate(families)}


def by_fold(
    folds: np.ndarray, fit: Callable[[np.ndarray], Fitted], wanted: Iterable[int] = (ALL, *range(FOLDS))
) -> dict[int, Fitted]:
    """For each wanted fold, what `fit` makes of the numbers of the other folds' rows, or of all if there are none."""
    return {fold: fit(np.flatnonzero((folds != fold) | (folds == fold).all())) for fold in wanted}


def parts_by_fold(
    parts: Sequence[Part], folds: Sequence[int], fit: Callable[[list[Part]], Fitted], wanted: Iterable[int]
) -> dict[int, Fitted]:
    """As `by_fold`, where `fit` takes the parts themselves."""
    return by_fold(np.array(folds), lambda rows: fit([parts[row] for row in rows]), wanted)
