"""A bounded folder of records, one file a key.

A file is written whole and then renamed, and holds a checksum, so runs need no lock and damage costs only a miss.
"""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from platformdirs import user_cache_path

from .tuning import size_setting

FOLDER_VARIABLE, SIZE_VARIABLE = "SPACY_PREREQ_CACHE", "SPACY_PREREQ_CACHE_MB"
DEFAULT_MB = 5000
SLACK = 0.05  # the share of the limit that a process writes before it measures the folder again
CLOCK_SECONDS = 0.05  # A file's clock is coarser than ours.
CHECKSUM_BYTES = 4
_OURS = re.compile(r"[0-9a-f]{32}\.(record|partial)")


class Cache:
    """Bytes by key, in `folder` or else the user's cache folder."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        folder = folder or os.environ.get(FOLDER_VARIABLE) or user_cache_path("spacy-prereq", appauthor=False)
        self.folder = Path(folder).expanduser()
        self.limit = size_setting(SIZE_VARIABLE, DEFAULT_MB)
        self.fault = ""  # why nothing more can be written, for the user
        self._started = time.time() - CLOCK_SECONDS
        self._room = 0  # how much may be written before the folder is measured again
        self._full = False

    def get(self, key: bytes) -> memoryview | None:
        """None for what is missing or damaged."""
        path = f"{self.folder}/{key.hex()}.record"
        try:
            with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - a Path costs more than the reading
                data = memoryview(file.read())
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)
        checksum, data = data[:CHECKSUM_BYTES], data[CHECKSUM_BYTES:]
        return data if checksum == _checksum(key, data) else None

    def put(self, key: bytes, data: bytes) -> None:
        """A cache that cannot be written to costs time, and never the run."""
        if self._full or len(data) > self.limit * (1 - SLACK):
            return
        partial = self.folder / f"{os.urandom(16).hex()}.partial"
        try:
            if not self._make_room(len(data) + CHECKSUM_BYTES):
                self._full = True
                return
            with open(partial, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(_checksum(key, data) + data)
            partial.replace(self.folder / f"{key.hex()}.record")
        except FileNotFoundError:  # Another process has cleared the cache.
            self._room = 0
        except OSError as error:
            self._full = True
            self.fault = f"{self.folder}: the cache cannot be written to ({error.strerror})"
            with suppress(OSError):
                partial.unlink()

    def usage(self) -> tuple[int, int]:
        """The number of files, and their bytes."""
        sizes = [size for _, size, _ in self._files()]
        return len(sizes), sum(sizes)

    def clear(self) -> None:
        """Other files in the folder are left alone."""
        for _, _, path in self._files():
            Path(path).unlink(missing_ok=True)

    def _make_room(self, size: int) -> bool:
        """Drops what was used longest ago, but nothing from this run: a corpus over the limit would chase its tail."""
        if size > self._room:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            files = sorted(self._files())
            free, wanted = self.limit - sum(size for _, size, _ in files), max(size, int(self.limit * SLACK))
            for used, freed, path in files:
                if free >= wanted or used >= self._started:
                    break
                Path(path).unlink(missing_ok=True)
                free += freed
            self._room = min(free, wanted)
        self._room -= size
        return self._room >= 0

    def _files(self) -> Iterator[tuple[float, int, str]]:
        with suppress(FileNotFoundError), os.scandir(self.folder) as found:
            for item in found:
                if _OURS.fullmatch(item.name):
                    with suppress(FileNotFoundError):
                        status = item.stat()
                        yield status.st_mtime, status.st_size, item.path


def _checksum(key: bytes, data: bytes | memoryview) -> bytes:
    return crc32(data, crc32(key)).to_bytes(CHECKSUM_BYTES)
