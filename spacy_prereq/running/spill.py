"""Past a budget of memory, the large fields of records wait in a temporary file, and are read when asked for."""

from array import array
from dataclasses import fields
from itertools import accumulate
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

import numpy as np

from ..records import Record
from .tuning import size_setting

BUDGET_VARIABLE, DEFAULT_MB = "SPACY_PREREQ_MEMORY_MB", 200
LARGE = (
    *("text", "sentences", "signposts", "lines", "code", "listings", "code_keys", "words", "mentions", "marks"),
    *("keys", "scores", "signals", "teaching"),
)
_SMALL = [item.name for item in fields(Record) if item.name not in LARGE]
Value = bytes | np.ndarray | None


class SpillFile:
    """Its file has no name, and goes when the last of its records does."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._layouts: dict[tuple, tuple] = {}  # Nearly all records have the same, and so share one object.
        self._room = size_setting(BUDGET_VARIABLE, DEFAULT_MB)

    def keep(self, record: Record) -> Record:
        """The record itself while the budget lasts, and then one that reads its large fields from the file."""
        large = [getattr(record, name) for name in LARGE]
        self._room -= sum(memoryview(value).nbytes for value in large if value is not None)
        if self._room >= 0:
            return record
        spilled = object.__new__(_Spilled)
        for name in _SMALL:
            setattr(spilled, name, getattr(record, name))
        layouts = tuple(map(_layout, large))
        spilled.layouts = self._layouts.setdefault(layouts, layouts)
        try:
            self._file = self._file or TemporaryFile()  # noqa: SIM115
            spilled.spill, spilled.bounds = self, _write(self._file, large)
            self._file.flush()
        except OSError as error:
            cause = f"{error.strerror}; a large corpus needs room here, or in the folder that TMPDIR names"
            raise OSError(f"{gettempdir()}: {cause}") from error
        return spilled

    def read(self, start: int, stop: int, dtype: np.dtype | None, *shape: int) -> bytes | np.ndarray:
        assert self._file
        self._file.seek(start)
        data = self._file.read(stop - start)
        return data if dtype is None else np.frombuffer(data, dtype).reshape(shape)

    def __del__(self) -> None:
        if self._file:
            self._file.close()


def _layout(value: Value) -> tuple | None:
    """What `SpillFile.read` needs, besides the place."""
    if value is None:
        return None
    return (None,) if isinstance(value, bytes) else (value.dtype, -1 if value.size else len(value), *value.shape[1:])


def _write(file: IO[bytes], values: list[Value]) -> "array[int]":
    """The offset at which each starts, and then the last one's end."""
    parts = [value.tobytes() if isinstance(value, np.ndarray) else value or b"" for value in values]
    return array("q", accumulate(map(file.write, parts), initial=file.seek(0, 2)))


class _Spilled(Record):
    __slots__ = ("bounds", "layouts", "spill")
    spill: SpillFile
    bounds: "array[int]"
    layouts: tuple[tuple | None, ...]

    def __getattr__(self, name: str) -> Any:
        """Python asks only for the slots that are not set."""
        if name not in LARGE:
            raise AttributeError(name)
        at = LARGE.index(name)
        return (layout := self.layouts[at]) and self.spill.read(self.bounds[at], self.bounds[at + 1], *layout)

    def changed(self, **changes: Any) -> Record:
        return self.spill.keep(super().changed(**changes))
