"""Features as named columns. A model saves the names, so a column can be added or moved without harming it."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike


def stack(columns: Mapping[str, ArrayLike], n_rows: int) -> np.ndarray:
    """A float32 matrix of shape (n_rows, n_columns). A column may be one number, for every row."""
    matrix = np.empty((len(columns), n_rows), np.float32)
    for row, values in zip(matrix, columns.values(), strict=True):
        row[:] = values
    return matrix.T


def reduce_together(
    reduce: Callable[[np.ndarray], np.ndarray], matrix: np.ndarray, names: tuple[str, ...]
) -> dict[str, np.ndarray]:
    """One reduction over the rows of `matrix`, which is quicker than one a column, with its columns by name."""
    return dict(zip(names, reduce(matrix).T, strict=True))
