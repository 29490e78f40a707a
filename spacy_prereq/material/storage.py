"""Where the material lies: on a disk, at an fsspec address, or in a ZIP on either. Nothing outside it is reached."""

import io
import os
import posixpath
import stat
import threading
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

from ..readers import limits
from ..schema import InputError


class Item(NamedTuple):
    """What a folder holds under one name."""

    name: str
    kind: Literal["file", "folder", "outside", "outside folder", "broken"]  # the last three are symbolic links
    size: int = 0


def extension(path: str) -> str:
    return posixpath.splitext(path)[1][1:].lower()


@dataclass(frozen=True)
class Store(ABC):
    """Paths are POSIX and relative to `root`. They may run on into a ZIP, as `saved.zip/page.html` does."""

    root: str
    allowed: frozenset[str]  # the files and folders that make up the material

    @abstractmethod
    def items(self, folder: str) -> Iterator[Item]: ...

    @abstractmethod
    def _stamp(self, path: str) -> tuple[int, object] | None:
        """A file's size and version, or None if there is no such file. Raises PermissionError if it lies outside."""

    @abstractmethod
    def _open(self, path: str) -> IO[bytes]: ...

    def stream(self, path: str) -> IO[bytes]:
        """For a file of any size that the user has named."""
        if not self._stamp(path):
            raise FileNotFoundError(path)
        return self._open(path)

    def read(self, path: str, limit: int = limits.FILE_BYTES) -> bytes | None:
        if "\0" in path:
            return None
        path = posixpath.normpath(path)
        if path.partition("/")[0] in ("", ".."):
            raise PermissionError(f"{path} lies outside the material")
        if stamp := self._stamp(path):
            limits.check_size(path, stamp[0], limit)
            with self._open(path) as file:
                return file.read()
        return self._read_member(path, limit) if ".zip/" in path.lower() else None

    def archive(self, path: str) -> "Archive | None":
        """The ZIP at `path`, which stays open for its other members. A forked process must not share its position."""
        parts = path.split("/")
        for count in range(1, len(parts) + 1):
            outermost = "/".join(parts[:count])
            if extension(outermost) == "zip" and (stamp := self._stamp(outermost)):
                return _open_archive(self, path, outermost, stamp, os.getpid())
        return None

    def _read_member(self, path: str, limit: int) -> bytes | None:
        folder = path
        while folder := posixpath.dirname(folder):
            if extension(folder) == "zip" and (archive := self.archive(folder)):
                member = archive.members.get(path[len(folder) + 1 :])
                if member is None:
                    return None
                limits.check_size(path, member.file_size, limit)
                if member.flag_bits & 1:
                    raise InputError(f"{path}: the archive is locked with a password")
                with archive.file.open(member) as file:
                    return file.read(member.file_size)  # unlike read(), this inflates no more than was declared
        return None


class Archive:
    def __init__(self, file: IO[bytes]) -> None:
        self._stream = file
        self.file = zipfile.ZipFile(file)
        self.members: dict[str, zipfile.ZipInfo] = {}
        self.outside: list[str] = []  # symbolic links, and names that climb out of the archive
        for member in self.file.infolist():
            name = _member_name(member)
            if name.endswith("/"):
                continue
            name = posixpath.normpath(name)
            if name.partition("/")[0] in ("", "..") or stat.S_ISLNK(member.external_attr >> 16):
                self.outside.append(name)
            else:
                self.members[name] = member

    def __del__(self) -> None:
        self._stream.close()


@lru_cache(maxsize=8)
def _open_archive(store: Store, path: str, outermost: str, stamp: object, process: int) -> Archive | None:
    if path == outermost:
        return Archive(store._open(path))
    data = store._read_member(path, limits.PACKAGE_BYTES)
    return None if data is None else Archive(io.BytesIO(data))


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and Windows tools write backslashes."""
    name = member.filename
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return name.replace("\\", "/")


@dataclass(frozen=True)
class LocalStore(Store):
    """`allowed` holds real paths, so a symbolic link cannot lead out of the material."""

    run: bytes = field(default_factory=lambda: os.urandom(8), repr=False, compare=False)  # A later one looks anew.

    def items(self, folder: str) -> Iterator[Item]:
        with os.scandir(Path(self.root, folder)) as found:
            for item in found:
                if item.is_symlink():
                    if not self._holds(os.path.realpath(item.path)):
                        yield Item(item.name, "outside folder" if item.is_dir() else "outside")
                        continue
                    if not Path(item.path).exists():
                        yield Item(item.name, "broken")
                        continue
                if item.is_dir(follow_symlinks=False):  # what a link to a folder leads to is met by its own name
                    yield Item(item.name, "folder")
                elif item.is_file():
                    yield Item(item.name, "file", item.stat().st_size)

    def _holds(self, real: str) -> bool:
        while real not in self.allowed:
            real, last = os.path.split(real)
            if not last:
                return False
        return True

    def _stamp(self, path: str) -> tuple[int, object] | None:
        folder, name = os.path.split(f"{self.root}/{path}")
        real_folder, is_held = _real_folder(self, folder, self.run)
        real = f"{real_folder.rstrip(os.sep)}{os.sep}{name}"
        status = _status(real)
        if status and stat.S_ISLNK(status.st_mode):
            real = os.path.realpath(real)
            status, is_held = _status(real), False
        if not is_held and not self._holds(real):
            raise PermissionError(f"{path} lies outside the material")
        return (status.st_size, status.st_mtime_ns) if status and stat.S_ISREG(status.st_mode) else None

    def _open(self, path: str) -> IO[bytes]:
        return open(f"{self.root}/{path}", "rb")  # noqa: PTH123


@lru_cache(maxsize=1024)
def _real_folder(store: LocalStore, folder: str, run: bytes) -> tuple[str, bool]:
    """Its real path, which takes longer to find than a page does to load, and whether that is within the material."""
    real = os.path.realpath(folder)
    return real, store._holds(real)


def _status(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


@dataclass(frozen=True)
class NoStore(Store):
    """Texts that are no files have none beside them."""

    def items(self, folder: str) -> Iterator[Item]:
        return iter(())

    def _stamp(self, path: str) -> None:
        return None

    def _open(self, path: str) -> IO[bytes]:
        raise FileNotFoundError(path)


@dataclass(frozen=True)
class DrivesStore(Store):
    """Folders on several Windows drives have no parent, so each drive's store stands under its name, such as `C`."""

    drives: tuple[tuple[str, Store], ...]

    def _on_drive(self, path: str) -> tuple[Store, str]:
        name, _, rest = path.partition("/")
        if not (store := dict(self.drives).get(name)):
            raise PermissionError(f"{path} lies outside the material")
        return store, rest

    def items(self, folder: str) -> Iterator[Item]:
        if not folder:
            return (Item(name, "folder") for name, _ in self.drives)
        store, rest = self._on_drive(folder)
        return store.items(rest)

    def _stamp(self, path: str) -> tuple[int, object] | None:
        store, rest = self._on_drive(path)
        return store._stamp(rest)

    def _open(self, path: str) -> IO[bytes]:
        store, rest = self._on_drive(path)
        return store._open(rest)


@dataclass(frozen=True)
class RemoteStore(Store):
    """`root` is an fsspec address, and `allowed` holds paths below it."""

    run: bytes = field(default_factory=lambda: os.urandom(8), repr=False)  # A later run must see an archive anew.

    def _files(self) -> tuple[Any, str]:
        return _connected(self.root, self.run, os.getpid(), threading.get_ident())

    def items(self, folder: str) -> Iterator[Item]:
        files, base = self._files()
        listed = posixpath.join(base, folder).rstrip("/")
        for item in files.ls(listed, detail=True):
            path = item["name"].rstrip("/")
            if path == listed:  # an object store may list a folder's own marker
                continue
            kind: Any = "outside" if item.get("islink") else "folder" if item["type"] == "directory" else "file"
            yield Item(posixpath.basename(path), kind, item["size"] or 0)

    def _stamp(self, path: str) -> tuple[int, object] | None:
        parts = path.split("/")
        if not any("/".join(parts[:count]) in self.allowed for count in range(len(parts) + 1)):
            raise PermissionError(f"{path} lies outside the material")
        files, base = self._files()
        try:
            item = files.info(posixpath.join(base, path))
        except (FileNotFoundError, NotADirectoryError):
            return None
        return (item["size"], str(item)) if item["type"] == "file" and not item.get("islink") else None

    def _open(self, path: str) -> IO[bytes]:
        files, base = self._files()
        return files.open(posixpath.join(base, path), "rb")


@lru_cache(maxsize=32)
def _connected(address: str, run: bytes, process: int, thread: int) -> tuple[Any, str]:
    """fsspec opens an archive anew for each call, and an open one cannot be shared."""
    return file_system(address)


def file_system(address: str) -> tuple[Any, str]:
    try:
        import fsspec

        return fsspec.core.url_to_fs(address)
    except ImportError as error:
        needs = "fsspec and its driver: install spacy-prereq with its `remote` extra, and a driver such as s3fs"
        raise InputError(f"{address}: this address needs {needs} ({error})") from error
    except FileNotFoundError as error:  # of an archive in a chained address
        raise InputError(f"{address}: no such file or folder") from error
    except Exception as error:
        raise InputError(f"{address}: {' '.join(str(error).split())}") from error
