"""Goes through folders and ZIPs, and sorts what they hold into documents, files of contents and notices."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable

from ..readers import limits
from ..registry import readers
from ..schema import InputError, Notice
from .contents import FILE_NAMES, Contents, read_contents
from .entries import Entry, Material, input_error, notice
from .selection import UNSUPPORTED, Patterns, is_clutter
from .storage import Archive, Item, Store, extension


def _printable(path: str) -> str:
    return path if path.isascii() else path.encode(errors="surrogateescape").decode(errors="backslashreplace")


class Walk:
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
