"""The rows of JSONL and Parquet files, a few at a time."""

import io
import json
import posixpath
from collections.abc import Iterator
from typing import IO, Any

from w3lib.encoding import read_bom

from ..readers import limits
from ..readers.decoding import decode
from ..schema import InputError, Notice
from .entries import input_error
from .storage import Item, Store, extension

EXTENSIONS = ("jsonl", "ndjson", "parquet")
_COLUMNS = {"id", "text", "title", "format"}


def is_dataset(path: str) -> bool:
    return extension(path.rstrip("/\\")) in EXTENSIONS


def dataset_rows(store: Store, starts: list[Item]) -> Iterator[Any]:
    """A folder, such as the `pages.parquet` that Spark or Dask writes, stands for the files in it."""
    for name, kind, _ in starts:
        inside = sorted(posixpath.join(name, item.name) for item in store.items(name)) if kind == "folder" else [name]
        for path in filter(is_dataset, inside):
            try:
                with store.stream(path) as file:
                    yield from (_parquet if extension(path) == "parquet" else _jsonl)(file, path)
            except Exception as error:
                raise input_error(path, error, f"it is damaged, or is not a .{extension(path)} file") from error


def _jsonl(file: IO[bytes], name: str) -> Iterator[Any]:
    encoding = read_bom(file.read(4))[0] or "utf-8"
    if not file.tell():
        yield Notice(name, "the file is empty")
    file.seek(0)
    lines = io.TextIOWrapper(file, encoding, errors="surrogateescape")
    for number, line in enumerate(iter(lambda: lines.readline(limits.FILE_BYTES + 1), ""), 1):
        limits.check_size(f"line {number}", len(line), limits.FILE_BYTES)
        if not (line := line.strip().lstrip("\ufeff")):
            continue
        try:
            row = json.loads(line if line.isascii() else decode(line.encode(errors="surrogateescape"), name))
        except (ValueError, RecursionError):
            row = None
        yield row if isinstance(row, dict) else Notice(f"{name}:{number}", "the line is not one JSON object")


def _parquet(file: IO[bytes], name: str) -> Iterator[Any]:
    try:
        from pyarrow.parquet import ParquetFile
    except ImportError as error:
        raise InputError(f"{name}: Parquet needs pyarrow: install spacy-prereq with its `parquet` extra") from error
    table = ParquetFile(file, buffer_size=limits.MB, pre_buffer=False)
    names = table.schema_arrow.names
    columns = [column for column in names if column.strip().lower() in _COLUMNS]
    if missing := [column for column in ("id", "text") if column not in {each.strip().lower() for each in columns}]:
        raise InputError(f"{name}: it has no column `{missing[0]}`; it has {', '.join(map(repr, names[:10]))}")
    for batch in table.iter_batches(limits.TABLE_BATCH_ROWS, columns=columns, use_threads=False):
        yield from batch.to_pylist()
