"""Past a budget of memory, the large fields of records wait in a temporary file, and are read when asked for."""

from dataclasses import fields
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

import numpy as np

from ..records import Record
from .tuning import size_setting

BUDGET_VARIABLE, DEFAULT_MB = "SPACY_PREREQ_MEMORY_MB", 400
LARGE = ("text", "code", "code_keys", "words", "mentions", "signals", "teaching")
_SMALL = [item.name for item in fields(Record) if item.name not in LARGE]


class SpillFile:
    """Its file has no name, and goes when the last of its records does."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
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
        try:
            self._file = self._file or TemporaryFile()  # noqa: SIM115
            spilled.spill, spilled.places = self, tuple(_write(self._file, value) for value in large)
            self._file.flush()
        except OSError as error:
            cause = f"{error.strerror}; a large corpus needs room here, or in the folder that TMPDIR names"
            raise OSError(f"{gettempdir()}: {cause}") from error
        return spilled

    def read(self, offset: int, size: int, dtype: np.dtype | None, *shape: int) -> bytes | np.ndarray:
        assert self._file
        self._file.seek(offset)
        data = self._file.read(size)
        return data if dtype is None else np.frombuffer(data, dtype).reshape(shape)

    def __del__(self) -> None:
        if self._file:
            self._file.close()


_dtypes: dict[np.dtype, np.dtype] = {}  # An unpickled array has a large dtype object of its own.


def _write(file: IO[bytes], value: bytes | np.ndarray | None) -> tuple | None:
    if value is None:
        return None
    offset = file.seek(0, 2)
    if isinstance(value, bytes):
        return offset, file.write(value), None
    return offset, file.write(value.tobytes()), _dtypes.setdefault(value.dtype, value.dtype), *value.shape


class _Spilled(Record):
    __slots__ = ("places", "spill")
    spill: SpillFile
    places: tuple[tuple | None, ...]

    def __getattr__(self, name: str) -> Any:
        """Python asks only for the slots that are not set."""
        if name not in LARGE:
            raise AttributeError(name)
        place = self.places[LARGE.index(name)]
        return place and self.spill.read(*place)

    def changed(self, **changes: Any) -> Record:
        return self.spill.keep(super().changed(**changes))
