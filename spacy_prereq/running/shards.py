"""Records as Parquet files, one row a page."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Self, get_args, get_origin, get_type_hints

import numpy as np

from ..classifiers.protocol import Classifier, Prediction, refined_alone
from ..material.storage import file_system
from ..records import Record
from ..schema import InputError

SHARD_TEXT_BYTES = 20_000_000
# Parquet readers pass over names that start with an underscore. UNFINISHED is there from the start of a run to its end.
FINISHED, UNFINISHED = "_SUCCESS", "_spacy-prereq-unfinished"
_SHARD = re.compile(r"part-\d{5,}\.parquet")


class ShardWriter:
    """Shards are cut by the pages' sizes alone, so they are the same however the work was shared.

    A run that fails takes its shards away, and the next run does so for one that was killed.
    """

    def __init__(self, folder: str | os.PathLike[str], classifier: Classifier) -> None:
        try:
            import fsspec  # noqa: F401
            import pyarrow.parquet
        except ImportError as error:
            raise InputError("Parquet shards need PyArrow: install spacy-prereq with its `cluster` extra") from error
        self._write_table, self._classifier = pyarrow.parquet.write_table, classifier
        self._files, self._folder = file_system(os.fspath(folder))
        self._name = os.fspath(folder)
        self._waiting: list[Record] = []
        self._size = self._written = 0

    def __enter__(self) -> Self:
        self._files.makedirs(self._folder, exist_ok=True)
        self._remove_unfinished()  # of a run that was killed
        if names := self._names():
            held = "holds the shards of a finished run" if FINISHED in names else "is not empty"
            raise InputError(f"{self._name}: this folder {held}; empty it or name another, as two runs must not mix")
        with self._undone_on_failure():
            self._files.pipe_file(self._path(UNFINISHED), b"")
        return self

    def __exit__(self, error: type | None, *_: object) -> None:
        if error is not None:
            with suppress(OSError):
                self._remove_unfinished()
            return
        with self._undone_on_failure():
            self._flush()
            self._files.mv(self._path(UNFINISHED), self._path(FINISHED))

    @contextmanager
    def _undone_on_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with suppress(OSError):
                self._remove_unfinished()
            cause = os.strerror(error.errno) if error.errno else error
            raise OSError(f"{self._name}: the shards could not be written ({cause})") from error

    def _path(self, name: str) -> str:
        return posixpath.join(self._folder, name)

    def _names(self) -> list[str]:
        return [posixpath.basename(path) for path in self._files.find(self._folder, maxdepth=1)]

    def _remove_unfinished(self) -> None:
        if UNFINISHED in (names := self._names()):
            for name in (*filter(_SHARD.fullmatch, names), UNFINISHED):
                self._files.rm_file(self._path(name))

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            first, listed = Prediction(record.scores, signals=record.signals), record.names is not None
            alone = refined_alone(self._classifier, first, record.marks, record.word_count, listed)
            self._waiting.append(record.changed(scores=alone.scores))
            self._size += len(record.text)
            if self._size >= SHARD_TEXT_BYTES:
                with self._undone_on_failure():
                    self._flush()

    def _flush(self) -> None:
        if self._waiting:
            with self._files.open(self._path(f"part-{self._written:05}.parquet"), "wb") as file:
                self._write_table(_table(self._waiting), file, compression="zstd")
            self._waiting, self._size, self._written = [], 0, self._written + 1


def _table(records: list[Record]) -> Any:
    import pyarrow as pa

    columns = {}
    for name, hint in get_type_hints(Record).items():
        values = [getattr(record, name) for record in records]
        if np.ndarray in (hint, *get_args(hint)):
            columns[name] = _lists(values)
        else:
            columns[name] = pa.array([_plain(value) for value in values], _arrow_type(hint))
    return pa.table(columns)


def _lists(arrays: list[np.ndarray | None]) -> Any:
    """A list for each page: of numbers, of rows, or of structures."""
    import pyarrow as pa

    given = [array for array in arrays if array is not None]
    flat: np.ndarray = np.concatenate(given) if given else np.zeros((0, 1), np.float16)
    if flat.dtype.names:
        items = pa.StructArray.from_arrays([flat[name].copy() for name in flat.dtype.names], flat.dtype.names)
    elif flat.ndim == 2:
        items = pa.ListArray.from_arrays(np.arange(len(flat) + 1, dtype=np.int32) * flat.shape[1], flat.ravel())
    else:
        items = pa.array(flat)
    offsets = np.cumsum([0, *(0 if array is None else len(array) for array in arrays)], dtype=np.int32)
    return pa.ListArray.from_arrays(offsets, items)


def _plain(value: Any) -> Any:
    return {item.name: getattr(value, item.name) for item in fields(value)} if is_dataclass(value) else value


@cache
def _arrow_type(hint: Any) -> Any:
    """From the annotation, so that a shard whose pages have no links has the same schema as the others."""
    import pyarrow as pa

    parts = [part for part in get_args(hint) if part is not NoneType]
    if get_origin(hint) is UnionType:
        return _arrow_type(parts[0])
    if get_origin(hint) is tuple and parts[-1] is ...:
        return pa.list_(_arrow_type(parts[0]))
    if get_origin(hint) is tuple:  # an abbreviation and its long form's key
        return pa.struct([("text", pa.string()), ("key", pa.uint64())])
    simple = {str: pa.string(), bytes: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    if hint in simple:
        return simple[hint]
    return pa.struct([(name, _arrow_type(part)) for name, part in get_type_hints(hint).items()])
