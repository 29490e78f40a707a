"""The work for each file, which is the same code wherever it runs."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from spacy.language import Language

from ..features.joining import JOINED_CHARACTERS
from ..material import Entry, notice, read_entry
from ..material.storage import LocalStore, Store
from ..pipeline import Recipe
from ..readers.resource import Resource
from ..records import Record
from ..schema import InputError, Notice, Source
from .annotating import SourceAnnotator
from .cache import Cache
from .packing import Saved, pack, unpack
from .signature import code_digest, digest, settings_digest
from .tuning import tuned

BATCH_BYTES, BATCH_FILES = 1_000_000, 128
BATCHES_PER_WORKER = 16  # so that the workers finish at nearly the same time
LINKED_FILES_KEPT, LINKED_STATES_KEPT = 64, 4096


class Annotated(NamedTuple):
    """What became of one file."""

    records: list[Record]
    skipped: list[Notice]
    cache_fault: str = ""  # It goes back to the main process, which says it once.


class _Read(NamedTuple):
    """A file that is yet to be annotated."""

    sources: list[Source]
    key: bytes  # in the cache
    linked: dict[str, bytes]  # as `Saved.linked`


@dataclass(frozen=True)
class Job:
    """What a worker needs besides the files."""

    name: str  # new for each run
    recipe: Recipe
    store: Store
    kinds: frozenset[str]  # the files' extensions
    cache: bool | str  # True for each machine's own default folder

    @classmethod
    def plan(cls, entries: Sequence[Entry], recipe: Recipe, cache: bool | str | os.PathLike) -> "Job":
        if recipe.model is not None and Path(recipe.model).exists():  # A worker may have another working folder.
            recipe = replace(recipe, model=str(Path(recipe.model).resolve()))
        folder = cache if isinstance(cache, bool) else str(Path(cache).expanduser().resolve())
        kinds = frozenset(entry.kind for entry in entries)
        return cls(os.urandom(8).hex(), recipe, entries[0].store, kinds, folder)


class Annotator:
    """Turns files into records, through the cache if the job has one."""

    def __init__(self, job: Job, nlp: Language) -> None:
        self.job, self._nlp = job, nlp
        self._records_of = SourceAnnotator(nlp)
        # A site's pages share their stylesheets, which may each be a request away.
        self._linked = lru_cache(maxsize=LINKED_FILES_KEPT)(self._read_linked)
        self._state = lru_cache(maxsize=LINKED_STATES_KEPT)(lambda path: self._linked(path)[1])
        self._cache = None
        if job.cache and self.code is not None:
            self._cache = Cache(None if job.cache is True else job.cache)
            self._signature = self.code + settings_digest(job.recipe)

    @cached_property
    def code(self) -> bytes | None:
        return code_digest(self._nlp, self.job.kinds)

    def __call__(self, entries: Sequence[Entry]) -> list[Annotated]:
        with tuned():
            return [annotated for files in self._read_ahead(entries) for annotated in self._annotate(files)]

    def _read_ahead(self, entries: Sequence[Entry]) -> Iterator[list[Annotated | _Read]]:
        """As many files as are annotated together, so that a run which is killed loses little."""
        files: list[Annotated | _Read] = []
        size = 0
        for entry in entries:
            files.append(file := self._read(entry))
            size += sum(len(source.text) for source in file.sources) if isinstance(file, _Read) else 0
            if size >= JOINED_CHARACTERS:
                yield files
                files, size = [], 0
        yield files

    def _annotate(self, files: list[Annotated | _Read]) -> Iterator[Annotated]:
        sources = [source for file in files if isinstance(file, _Read) for source in file.sources]
        records = iter(self._records_of(sources))
        for file in files:
            yield self._kept(file, [*islice(records, len(file.sources))]) if isinstance(file, _Read) else file

    def _read(self, entry: Entry) -> Annotated | _Read:
        """Its sources, unless it is in the cache or cannot be read."""
        key = b""
        linked: dict[str, bytes] = {}

        def load(path: str) -> bytes | None:
            linked[path] = b"unread"  # if storage fails, and the reader goes on without it
            content, linked[path] = self._linked(path)
            if isinstance(content, Exception):
                raise content.with_traceback(None)
            return content

        try:
            data = entry.resource().data
            if self._cache:
                key = digest(self._signature, repr(entry.settings).encode(), data)
                saved = unpack(self._cache.get(key))
                if saved and self._is_current(saved):
                    return Annotated(saved.records, [])
            sources = read_entry(entry, Resource(entry.id, data, load, entry.includes, entry.notes))
        except InputError as error:
            return Annotated([], [notice(entry.id, error)])
        return _Read(sources, key, linked)

    def _kept(self, file: _Read, records: list[Record]) -> Annotated:
        if self._cache:
            with suppress(UnicodeEncodeError):  # MessagePack cannot hold half of a surrogate pair.
                self._cache.put(file.key, pack(Saved(file.linked, records)))
        return Annotated(records, [], self._cache.fault if self._cache else "")

    def _is_current(self, saved: Saved) -> bool:
        try:
            return all(self._state(path) == state for path, state in saved.linked.items())
        except Exception:  # The reader will meet the same fault, and report it.
            return False

    def _read_linked(self, path: str) -> tuple[bytes | Exception | None, bytes]:
        """What came of reading it, and a state that changes when the file does, or when it comes or goes."""
        try:
            data = self.job.store.read(path)
        except (PermissionError, InputError) as error:
            return error, type(error).__name__.encode()
        return data, b"" if data is None else digest(data)


_current: Annotator | None = None
_lock = Lock()  # A pipeline serves one of a Dask worker's threads at a time.


def adopt(annotator: Annotator | None) -> None:
    """Make `annotator` this process's own, and so that of any process forked from it."""
    global _current
    _current = annotator


def work(job: Job, code: bytes | None, entries: Sequence[Entry]) -> list[Annotated]:
    """One batch, in a worker process. `code` is the digest of the code that the job was started with."""
    with _lock:
        annotator = _current
        if annotator is None or annotator.job.name != job.name:
            if isinstance(job.store, LocalStore) and not Path(job.store.root).is_dir():
                raise InputError(f"{job.store.root}: a worker cannot see this folder; use storage that all can reach")
            annotator = Annotator(job, job.recipe.build())
            if annotator.code != code:
                raise InputError("a worker has other code, plug-ins or weights than this process; install the same")
            adopt(annotator)
        return annotator(entries)


def batches(entries: Sequence[Entry], workers: int) -> Iterator[Sequence[Entry]]:
    """Consecutive entries, in batches that are worth sending to a worker."""
    share = sum(entry.size for entry in entries) // (workers * BATCHES_PER_WORKER)
    most = BATCH_BYTES if workers == 1 else min(BATCH_BYTES, share)
    start = size = 0
    for stop, entry in enumerate(entries, 1):
        size += entry.size
        if size >= most or stop - start == BATCH_FILES or stop == len(entries):
            yield entries[start:stop]
            start, size = stop, 0
