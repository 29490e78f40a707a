"""Texts that are no files: those in memory, and the rows of JSONL and Parquet.

They are gone through once, into a temporary file. An entry holds only its place there until it is sent to a worker.
"""

import codecs
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import msgspec

from ..readers import limits
from ..registry import readers
from ..schema import InputError, Notice, Source
from .accounting import Reason
from .entries import READ_ALREADY, Entry, Material, notice
from .patterns import Patterns, unmatched
from .splitting import check_level
from .storage import NoStore, extension

IN_MEMORY_BYTES = 8 * limits.MB  # Fewer never reach the disk.
FORMS = "give texts as a mapping from id to text, as dicts or a DataFrame with `id` and `text`, or as Docs"
_FORMATS = {"text": "txt", "plain": "txt", "latex": "tex", "restructuredtext": "rst", "notebook": "ipynb"}
_WEB_PAGES = {"html", "htm", "xhtml", "mhtml", "mht"}

Row = Mapping[str, Any]


class _Spool:
    def __init__(self) -> None:
        self.file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115 - it lives as long as its entries
        self.lock = threading.Lock()
        weakref.finalize(self, self.file.close)


@dataclass(frozen=True, slots=True)
class _Spooled:
    spool: _Spool
    offset: int
    size: int

    def __bytes__(self) -> bytes:
        with self.spool.lock:
            self.spool.file.seek(self.offset)
            return self.spool.file.read(self.size)

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        """A worker gets the text itself, and so needs no access to this machine."""
        return bytes, (bytes(self),)


def rows_of(texts: Any) -> Iterator[Any]:
    """The rows of a mapping or of a table from pandas, Polars or Arrow. Anything else gives its items."""
    if hasattr(texts, "itertuples"):
        table = texts.reset_index() if "id" not in texts.columns and texts.index.name == "id" else texts
        return (dict(zip(table.columns, row, strict=True)) for row in table.itertuples(index=False))
    if hasattr(texts, "iter_rows"):
        return texts.iter_rows(named=True)
    if hasattr(texts, "to_batches"):
        return (row for batch in texts.to_batches(limits.TABLE_BATCH_ROWS) for row in batch.to_pylist())
    if isinstance(texts, Mapping) and {"id", "text"} <= texts.keys() <= {"id", "text", "title", "format"}:
        if isinstance(texts["text"], str | bytes):
            return iter([texts])
        return (dict(zip(texts, row, strict=False)) for row in zip(*texts.values(), strict=False))
    if hasattr(texts, "items"):
        return ({"id": id, "text": text} for id, text in texts.items())
    if not isinstance(texts, Iterable):
        raise InputError(f"cannot read a value of type {type(texts).__name__}; give paths, or {FORMS}")
    return iter(texts)


def from_rows(
    rows: Iterable[Row | Notice], include: Iterable[str] = (), exclude: Iterable[str] = (), split: int | None = None
) -> Material:
    """Each row has an `id` and a `text`, and may have a `title` and a `format`. A notice is a row that was lost.

    A text is a string, a file's bytes or a `Source`. The entries keep the order of the rows, which declares nothing.
    """
    check_level(split)
    material, spool, ids = Material("", []), _Spool(), set()
    included, excluded, store = Patterns(include, ""), Patterns(exclude, ""), NoStore("", frozenset())
    for number, row in enumerate(rows, 1):
        if isinstance(row, Notice):
            material.skipped.append(row)
            continue
        if not isinstance(row, Mapping):
            raise InputError(f"item {number} is of type {type(row).__name__}; {FORMS}")
        try:
            id, fields = _identified(row)
        except InputError as error:
            material.skipped.append(Notice(f"row {number}", str(error)))
            continue
        if id in ids:
            raise InputError(f"{id}: two texts have this id")
        ids.add(id)
        if excluded.match(id) or (included and not included.match(id)):
            material.left_out.append(Notice(id, (Reason.EXCLUDED if excluded.match(id) else Reason.NOT_INCLUDED).value))
            continue
        try:
            kind, data = _content(id, fields["text"], _optional(fields, "format"))
        except InputError as error:
            material.skipped.append(notice(id, error))
            continue
        content = _Spooled(spool, spool.file.tell(), spool.file.write(data))
        title = _optional(fields, "title")
        material.entries.append(Entry(id, len(data), id, store, split, content=content, format=kind, title=title))
    material.warnings = unmatched(included, excluded)
    if not material.entries:
        faults = (f"{id}: {reason}" for id, reason in material.skipped)
        raise InputError(next(faults, "no text matches the patterns" if ids else "no text was given"))
    return material


def _identified(row: Row) -> tuple[str, dict[str, Any]]:
    fields = {str(name).strip().lower(): value for name, value in row.items()}
    if missing := [name for name in ("id", "text") if name not in fields]:
        raise InputError(f"it has no `{missing[0]}`; its fields are {list(row)[:10]}")
    id = fields["id"]
    if isinstance(id, float) and id.is_integer():  # as a spreadsheet or pandas makes of a whole number
        id = int(id)
    if not isinstance(id, str | Integral) or not str(id).strip():
        raise InputError(f"its id, {id!r:.60}, is not a name or a whole number")
    return str(id).encode(errors="backslashreplace").decode(), fields


def _optional(fields: Row, name: str) -> str:
    """A table fills a gap with None or NaN."""
    return value.strip() if isinstance(value := fields.get(name), str) else ""


def _content(id: str, text: Any, format: str) -> tuple[str, bytes]:
    """The name of its reader, and what that is given."""
    if isinstance(text, Source):
        return READ_ALREADY, msgspec.msgpack.encode(text)
    if not isinstance(text, str | bytes):
        is_gap = text is None or isinstance(text, float) or type(text).__name__ == "NAType"
        raise InputError(f"{id}: it has no text" if is_gap else f"{id}: its text is of type {type(text).__name__}")
    kind = format.lower().removeprefix("text/").removeprefix(".")
    kind = _FORMATS.get(kind, kind) or _format_from_id(id, text)
    if kind not in readers:
        raise InputError(f"{id}: the format {format!r} is unknown; choose from {', '.join(readers.names())}")
    limits.check_size(id, len(text), limits.file_bytes(kind))
    # The mark overrules any encoding that a page declares.
    return kind, text if isinstance(text, bytes) else codecs.BOM_UTF8 + text.encode(errors="replace")


def _format_from_id(id: str, text: str | bytes) -> str:
    """An id often names the PDF or the web page from which plain text was taken."""
    kind = extension(id)
    is_extracted = isinstance(text, str) and (kind in limits.PACKAGES or (kind in _WEB_PAGES and "</" not in text))
    return kind if kind in readers and not is_extracted else "txt"
