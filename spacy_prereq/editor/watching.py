"""Noticing that the material has changed on disk."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

UNWATCHED = {".git", ".hg", ".svn", ".venv", "node_modules", "__pycache__"}
REST = 10  # After a look, there is a rest this many times as long, so that a huge tree cannot keep a core busy.


class Watcher:
    """Compares the sizes and times of files. That works on every file system, including a network's."""

    def __init__(self, paths: Iterable[str], but: os.PathLike[str]) -> None:
        self._paths, self._but = [os.path.realpath(os.path.expanduser(path)) for path in paths], os.fspath(but)  # noqa: PTH111
        self._seen, self._next_look = self._look(()), 0.0

    def has_changed(self, linked: Iterable[str]) -> bool:
        """Since the last call. `linked` are the files that lessons include, which may lie beside a given file."""
        if (start := time.monotonic()) < self._next_look:
            return False
        earlier, self._seen = self._seen, self._look(linked)
        self._next_look = time.monotonic() + REST * (time.monotonic() - start)
        return earlier != self._seen

    def _look(self, linked: Iterable[str]) -> dict[str, tuple[int, int, int]]:
        seen = {}
        for path in {*self._files(), *map(os.path.realpath, linked)} - {self._but}:
            with suppress(OSError, ValueError):
                status = os.stat(path)  # noqa: PTH116 - a Path costs more than the call
                seen[path] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return seen

    def _files(self) -> Iterator[str]:
        for path in self._paths:
            if not os.path.isdir(path):  # noqa: PTH112 - never raises
                yield path
            for folder, folders, names in os.walk(path):
                folders[:] = set(folders) - UNWATCHED
                yield from (f"{folder}{os.sep}{name}" for name in names)
