"""Records as Parquet files, one row a page."""

import os
import posixpath
from collections.abc import Iterable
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


class ShardWriter:
    """Shards are cut by the pages' sizes alone, so they are the same however the work was shared."""

    def __init__(self, folder: str | os.PathLike[str], classifier: Classifier) -> None:
        try:
            import fsspec  # noqa: F401
            import pyarrow.parquet
        except ImportError as error:
            raise InputError("Parquet shards need PyArrow: install spacy-prereq with its `cluster` extra") from error
        self._write_table, self._classifier = pyarrow.parquet.write_table, classifier
        self._files, self._folder = file_system(os.fspath(folder))
        self._files.makedirs(self._folder, exist_ok=True)
        if self._files.find(self._folder, maxdepth=1):
            raise InputError(f"{folder}: this folder is not empty, and shards of two runs must not mix")
        self._waiting: list[Record] = []
        self._size = self._written = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type | None, *_: object) -> None:
        if error is None:
            self._flush()
            self._files.pipe_file(posixpath.join(self._folder, "_SUCCESS"), b"")

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            first, listed = Prediction(record.scores, signals=record.signals), record.names is not None
            alone = refined_alone(self._classifier, first, record.marks, record.word_count, listed)
            self._waiting.append(record.changed(scores=alone.scores))
            self._size += len(record.text)
            if self._size >= SHARD_TEXT_BYTES:
                self._flush()

    def _flush(self) -> None:
        if self._waiting:
            with self._files.open(posixpath.join(self._folder, f"part-{self._written:05}.parquet"), "wb") as file:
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
