"""From the paths that a user gives to the files to read."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from ..readers import limits
from ..registry import readers
from ..schema import InputError, Notice
from .contents import FILE_NAMES, Contents, read_contents
from .entries import Entry, Material, input_error, is_own_output, notice
from .selection import UNSUPPORTED, Patterns, is_clutter
from .storage import Archive, Item, LocalStore, RemoteStore, Store, extension, file_system

PathLike = str | os.PathLike[str]
_ADDRESS = re.compile(r"([a-z][a-z0-9+]+)://", re.IGNORECASE)


def find(
    paths: PathLike | Iterable[PathLike],
    *,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    split: int | None = None,
    ignore: Iterable[PathLike] = (),
) -> Material:
    """Lists the documents at `paths`. Raises InputError if a path is missing, or if there is nothing to read.

    `split` is the heading level at which every file is split, 0 for none, or None to split books alone. The files in
    `ignore` are passed over where they lie in a folder.
    """
    given = [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]
    if not given or not all(given):
        raise InputError("no file or folder was given")
    if split is not None and not 0 <= split <= 6:
        raise InputError(f"cannot split at level {split}: give a heading level from 1 to 6, or 0 for no splitting")
    store, starts = _remote(given) if any(map(_ADDRESS.match, given)) else _local(given)
    walk = _Walk(store, Patterns(include), Patterns(exclude), _below(store.root, ignore), split)
    for start in starts:
        if start.kind == "folder":
            walk.folder(start.name, store.items)
        else:
            walk.file(start.name, start.size, named=True)
    material = walk.material()
    if isinstance(store, LocalStore):
        material.contents += _site_contents(Path(store.root))
    if not material.entries:
        raise _nothing_found(given, material.skipped, bool(walk.include or walk.exclude))
    folders = {start.name if start.kind == "folder" else posixpath.dirname(start.name) for start in starts}
    material.folders = () if "" in folders else tuple(sorted(folders))
    if split is None:
        _mark_sole(material)
    return material


def _site_contents(root: Path) -> list[Contents]:
    """MkDocs keeps its table of contents beside the folder of pages, which is what users give."""
    settings, prefix = root.parent / "mkdocs.yml", f"{quote(root.name)}/"
    if not settings.is_file() or settings.is_symlink() or settings.stat().st_size > limits.FILE_BYTES:
        return []
    try:
        targets = map(posixpath.normpath, read_contents(settings.name, settings.read_bytes()).targets)
    except Exception:  # It was not given, so its faults are not this run's.
        return []
    return [
        Contents(settings.name, tuple(target.removeprefix(prefix) for target in targets if target.startswith(prefix)))
    ]


def _local(given: list[str]) -> tuple[Store, list[Item]]:
    places = {}
    for name in given:
        place = Path(os.path.abspath(Path(name).expanduser()))  # noqa: PTH100 - ids keep the names of links
        if not place.exists():
            raise InputError(f"{name}: no such file or folder")
        places[place] = place.is_dir()
    folders = {place if is_folder else place.parent for place, is_folder in places.items()}
    root = Path(os.path.commonpath(list(folders)))
    links = [place for place in places if place.is_symlink()]
    store = LocalStore(str(root), frozenset(str(place.resolve()) for place in (*folders, *links)))
    return store, [
        Item("/".join(place.relative_to(root).parts), "folder" if is_folder else "file", place.stat().st_size)
        for place, is_folder in places.items()
    ]


def _remote(given: list[str]) -> tuple[Store, list[Item]]:
    schemes = {match[1].lower() if (match := _ADDRESS.match(name)) else "" for name in given}
    if schemes & {"http", "https"}:
        address = next(name for name in given if name.lower().startswith("http"))
        raise InputError(f"{address}: web pages must be saved first, with `spacy-prereq fetch URL -o DIR`")
    if len(schemes) > 1:
        raise InputError(f"{', '.join(given)}: these lie in different kinds of storage, so they share no parent")
    places = {}
    for name in given:
        files, path = file_system(name)
        try:
            found = files.info(path)
        except FileNotFoundError as error:
            raise InputError(f"{name}: no such file or folder") from error
        except Exception as error:
            raise input_error(name, error, "it could not be reached") from error
        places[path.rstrip("/")] = Item("", "folder" if found["type"] == "directory" else "file", found["size"] or 0)
    folders = {path if item.kind == "folder" else posixpath.dirname(path) for path, item in places.items()}
    base = posixpath.commonpath(list(folders))
    allowed = frozenset(folder[len(base) :].lstrip("/") for folder in folders)
    starts = [item._replace(name=path[len(base) :].lstrip("/")) for path, item in places.items()]
    return RemoteStore(files.unstrip_protocol(base), allowed), starts


def _below(root: str, paths: Iterable[PathLike]) -> set[str]:
    base = Path(root).resolve()
    resolved = (Path(path).expanduser().resolve() for path in paths)
    return {path.relative_to(base).as_posix() for path in resolved if path.is_relative_to(base)}


def _nothing_found(given: list[str], skipped: list[Notice], filtered: bool) -> InputError:
    if skipped:
        others = f" (and {len(skipped) - 1} more could not be read)" if len(skipped) > 1 else ""
        return InputError(f"{skipped[0].id}: {skipped[0].reason}{others}")
    cause = (
        "no document matches the patterns" if filtered else f"no file of a known type ({', '.join(readers.names())})"
    )
    return InputError(f"{given[0]}: {cause}")


def _mark_sole(material: Material) -> None:
    """A report left beside a book by an earlier run must not change how the book is read."""
    others = list(islice((entry for entry in material.entries if not _is_report(entry)), 2))
    if len(others) == 1:
        material.entries = [replace(others[0], sole=True)]


def _is_report(entry: Entry) -> bool:
    try:
        return extension(entry.id) not in limits.PACKAGES and is_own_output(entry.resource().data)
    except InputError:
        return False


def _printable(path: str) -> str:
    return path if path.isascii() else path.encode(errors="surrogateescape").decode(errors="backslashreplace")


class _Walk:
    def __init__(self, store: Store, include: Patterns, exclude: Patterns, ignore: set[str], split: int | None) -> None:
        self.store, self.include, self.exclude, self.ignore, self.split = store, include, exclude, ignore, split
        self._entries: dict[str, Entry] = {}
        self._contents: dict[str, Contents] = {}
        self._skipped: set[Notice] = set()
        self._archive_depth = 0
        self._room = 0  # how many more bytes the outermost archive may unpack to

    def material(self) -> Material:
        entries = [self._entries[id] for id in sorted(self._entries)]
        return Material(self.store.root, entries, sorted(self._skipped), sorted(self._contents.values()))

    def folder(self, path: str, list_items: Callable[[str], Iterable[Item]]) -> None:
        if path.count("/") >= limits.FOLDER_DEPTH:
            return self._skip(path, f"folders are nested more than {limits.FOLDER_DEPTH} deep")
        try:
            items = sorted(list_items(path))
        except OSError as error:
            return self._skip(path or ".", f"the folder could not be read ({error.strerror or error})")
        names = {item.name for item in items}
        if "pyvenv.cfg" in names and path:
            return None
        for name, kind, size in items:
            child = f"{path}/{name}" if path else name
            clutter = is_clutter(name, kind != "file", names) and name not in self.include.names
            if clutter or child in self.ignore or self.exclude.match(child):
                continue
            if kind == "file":
                self.file(child, size)
            elif kind == "folder":
                self.folder(child, list_items)
            elif (kind == "outside folder" or extension(name) in readers) and self._is_included(child):
                self._skip(
                    child, f"the symbolic link leads {'nowhere' if kind == 'broken' else 'outside the material'}"
                )
        return None

    def file(self, path: str, size: int, named: bool = False) -> None:
        kind = extension(path)
        entry = Entry(_printable(path), size, path, self.store, self.split)
        if self.exclude.match(path):
            return
        if FILE_NAMES.fullmatch(posixpath.basename(path)) and self._read_contents(entry):
            return
        if kind == "zip":
            self._archive(path, size)
        elif not self._is_included(path):
            return
        elif kind in readers:
            self._spend(size)
            self._entries[entry.id] = entry
        elif kind in UNSUPPORTED:
            self._skip(path, f".{kind} files are not read; save it as {UNSUPPORTED[kind]}")
        elif named:
            self._skip(path, f"the name does not end in a known type ({', '.join(readers.names())}, zip)")

    def _read_contents(self, entry: Entry) -> bool:
        """False for a SUMMARY.md that links to nothing, which is a summary in the ordinary sense."""
        self._spend(entry.size)
        try:
            contents = self._contents[entry.id] = read_contents(entry.id, entry.resource().data)
        except Exception as error:
            self._skipped.add(notice(entry.id, input_error(entry.id, error, "the order in it could not be read")))
            return True
        return bool(contents.targets) or extension(entry.id) != "md"

    def _is_included(self, path: str) -> bool:
        return not self.include or self.include.match(path)

    def _skip(self, path: str, reason: str) -> None:
        self._skipped.add(Notice(_printable(path), reason))

    def _spend(self, size: int) -> None:
        if self._archive_depth:
            self._room -= size
            if self._room < 0:
                raise _TooLarge

    def _archive(self, path: str, size: int) -> None:
        if self._archive_depth >= limits.ARCHIVE_DEPTH:
            return self._skip(path, f"archives are nested more than {limits.ARCHIVE_DEPTH} deep")
        self._spend(size)
        if not self._archive_depth:
            self._room = min(max(size * limits.UNPACKED_RATIO, limits.FILE_BYTES), limits.UNPACKED_BYTES)
        room, count = self._room, len(self._entries)
        self._archive_depth += 1
        try:
            self.folder(path, self._folders(path, self.store.archive(path)).__getitem__)
        except _TooLarge:
            if self._archive_depth > 1:
                raise
            while len(self._entries) > count:
                self._entries.popitem()
            self._skip(path, f"it unpacks to more than {room // limits.MB:,} MB, the limit for a ZIP of its size")
        except Exception as error:
            self._skip(*notice(path, input_error(path, error, "the archive is damaged or incomplete")))
        finally:
            self._archive_depth -= 1
        return None

    def _folders(self, path: str, archive: Archive | None) -> dict[str, set[Item]]:
        if archive is None:
            raise InputError("the file is no longer there")
        if len(archive.members) > limits.ARCHIVE_MEMBERS:
            raise InputError(f"the archive holds more than {limits.ARCHIVE_MEMBERS:,} files")
        for name in archive.outside:
            self._skip(f"{path}/{name}", "it is a symbolic link, or its path leads outside the archive")
        folders: dict[str, set[Item]] = defaultdict(set)
        for name, member in archive.members.items():
            *above, last = name.split("/", limits.FOLDER_DEPTH + 1)
            folder = path
            for part in above:
                folders[folder].add(Item(part, "folder"))
                folder = f"{folder}/{part}"
            folders[folder].add(Item(last, "file", member.file_size))
        return folders


class _TooLarge(Exception):
    pass
