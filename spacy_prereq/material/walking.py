"""Goes through folders and ZIPs, and accounts for each file: as a document, as skipped, or as left out."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..readers import limits
from ..registry import readers
from ..schema import InputError, Notice
from .accounting import Reason
from .declared.generators import SETTINGS
from .declared.site import Site
from .entries import Entry, input_error, notice
from .ignoring import RULE_FILES, Rules, is_ignored, parse_rules, without_blankets
from .patterns import Patterns
from .selection import SAVED_WITH_A_PAGE, file_reason, folder_reason, holds_assets, unread_document
from .storage import Archive, Item, RemoteStore, Store, extension

DRAFT_FOLDER = "_drafts"
HEAD_BYTES = 200_000  # of a file that is opened only to see what it is
LARGEST_UNPACKED = 2 * limits.MB  # of such a file in an archive


def printable(path: str) -> str:
    return path if path.isascii() else path.encode(errors="surrogateescape").decode(errors="backslashreplace")


class Choice(NamedTuple):
    """What the user asks to have read."""

    include: Patterns
    exclude: Patterns
    ignore: set[str]  # the run's own settings and outputs
    unpublished: bool
    split: int | None


class Scope(NamedTuple):
    """What a folder takes over from those above it."""

    rules: tuple[Rules, ...] | None = ()  # None where Git's rules do not count
    reason: Reason | None = None  # why all in it is left out
    is_assets: bool = False  # a browser made it for a saved page


class Walk:
    def __init__(self, store: Store, choice: Choice) -> None:
        self._store, self._choice = store, choice
        self.site = Site(store, self._items)
        self.entries: dict[str, Entry] = {}
        self.skipped: set[Notice] = set()
        self.left_out: dict[str, Reason] = {}
        self.settings: set[str] = set()  # the paths of files that may state an order
        self._listings: dict[str, Iterable[Item]] = {}
        self._archives: list[str] = []  # those that the walk is now in
        self._room = 0  # how many more bytes the outermost archive may unpack to

    def _items(self, folder: str) -> Iterable[Item]:
        if folder not in self._listings:
            self._listings[folder] = list(self._store.items(folder))
        return self._listings[folder]

    def folder(self, path: str, scope: Scope, is_given: bool = False) -> None:
        try:
            if path.count("/") >= limits.FOLDER_DEPTH:
                return self._skip(path, f"folders are nested more than {limits.FOLDER_DEPTH} deep")
            items = sorted(self._items(path))
        except OSError as error:
            if scope.reason:
                return self._leave(f"{path}/", scope.reason)
            return self._skip(path or ".", f"the folder could not be read ({error.strerror or error})")
        names = {item.name for item in items}
        if "pyvenv.cfg" in names and not is_given:
            return self._leave(f"{path}/", Reason.TOOL)
        scope = scope._replace(rules=self._rules(path, names, scope, is_given))
        for item in items:
            self._item(path, item, names, scope)
        return None

    def _rules(self, path: str, names: set[str], scope: Scope, is_given: bool) -> tuple[Rules, ...] | None:
        """A repository within another has only its own rules."""
        if scope.rules is None or scope.reason:
            return None
        rules, prefix = () if ".git" in names else scope.rules, f"{path}/" if path else ""
        for name in RULE_FILES:
            if name.partition("/")[0] in names:
                rules += (Rules(parse_rules(self.site.page_text(prefix + name)), prefix),)
        return tuple(without_blankets(each, path) for each in rules) if is_given else rules

    def _item(self, folder: str, item: Item, siblings: set[str], scope: Scope) -> None:
        name, kind, size = item
        path, head = posixpath.join(folder, name), partial(self._head, folder)
        is_folder, is_asked = kind.endswith("folder"), name in self._choice.include.names
        is_excluded = self._choice.exclude.match(path)
        if not is_excluded and not scope.reason and SETTINGS.fullmatch(name):
            self.settings.add(path)
        clutter = folder_reason(name, siblings) if is_folder else file_reason(name, siblings, head)
        if not is_folder and scope.is_assets and extension(name) in SAVED_WITH_A_PAGE:
            clutter = Reason.TOOL
        clutter = None if is_asked else clutter
        reason = scope.reason or (Reason.EXCLUDED if is_excluded else clutter)
        if not reason and not is_asked:
            reason = self._unpublished(path, is_folder, scope)
        if path in self._choice.ignore:
            self._leave(path, Reason.SETTINGS)
        elif kind == "folder" and not clutter and not (reason and isinstance(self._store, RemoteStore)):
            is_assets = not is_asked and (scope.is_assets or holds_assets(name, siblings, head))
            self.folder(path, Scope(scope.rules, reason, is_assets))
        elif reason:  # What tools leave may be endless, and listing remote storage is slow, so a folder counts as one.
            self._choice.include.match(path)  # A pattern that matches here is no slip.
            self._leave(f"{path}/" if is_folder else path, reason)
        elif kind == "file":
            self.file(path, size, scope)
        elif (is_folder or extension(name) in readers) and self._is_included(path):
            self._skip(path, f"the symbolic link leads {'nowhere' if kind == 'broken' else 'outside the material'}")
        else:
            self._leave(path, Reason.OTHER)

    def _unpublished(self, path: str, is_folder: bool, scope: Scope) -> Reason | None:
        if is_folder and posixpath.basename(path) == DRAFT_FOLDER and not self._choice.unpublished:
            return Reason.DRAFT
        return Reason.IGNORED if scope.rules and is_ignored(scope.rules, path, is_folder) else None

    def file(self, path: str, size: int, scope: Scope, is_given: bool = False) -> None:
        kind, (folder, name) = extension(path), posixpath.split(path)
        if is_given and self._choice.exclude.match(path):
            return self._leave(path, Reason.EXCLUDED)
        if SETTINGS.fullmatch(name):
            self.settings.add(path)
            if kind not in readers:
                self._spend(size)
                return self._leave(path, Reason.SETTINGS)
        if kind == "zip":
            self._archive(path, size, scope)
        elif not self._is_included(path):
            self._leave(path, Reason.NOT_INCLUDED)
        elif kind in readers:
            self._spend(size)
            self.entries[path] = Entry(printable(path), size, path, self._store, self._choice.split)
        elif cause := unread_document(name, partial(self._head, folder)):
            self._skip(path, cause)
        elif is_given:
            self._skip(path, f"the name does not end in a known type ({', '.join(readers.names())}, zip)")
        else:
            self._leave(path, Reason.OTHER)
        return None

    def _head(self, folder: str, name: str) -> bytes:
        path, data = posixpath.join(folder, name), b""
        with suppress(Exception):  # It is then of no known kind.
            if not self._archives:
                with self._store.stream(path) as file:
                    return file.read(HEAD_BYTES)
            data = self._store.read(path, LARGEST_UNPACKED) or b""
        self._spend(len(data))
        return data[:HEAD_BYTES]

    def _is_included(self, path: str) -> bool:
        return not self._choice.include or self._choice.include.match(path)

    def _skip(self, path: str, reason: str) -> None:
        self.skipped.add(Notice(printable(path), reason))

    def _leave(self, path: str, reason: Reason) -> None:
        self.left_out[path] = reason

    def _spend(self, size: int) -> None:
        if self._archives:
            self._room -= size
            if self._room < 0:
                raise _TooLarge

    def _archive(self, path: str, size: int, scope: Scope) -> None:
        if len(self._archives) >= limits.ARCHIVE_DEPTH:
            return self._skip(path, f"archives are nested more than {limits.ARCHIVE_DEPTH} deep")
        self._spend(size)
        if not self._archives:
            self._room = min(max(size * limits.UNPACKED_RATIO, limits.FILE_BYTES), limits.UNPACKED_BYTES)
        room, count = self._room, len(self.entries)
        self._archives.append(path)
        try:
            self._listings |= self._folders(path, self._store.archive(path))
            self.folder(path, Scope(None if scope.rules is None else ()))  # Git's rules stop at an archive.
        except _TooLarge:
            if len(self._archives) > 1:
                raise
            while len(self.entries) > count:
                self.entries.popitem()
            self.settings = {each for each in self.settings if not each.startswith(f"{path}/")}
            self._skip(path, f"it unpacks to more than {room // limits.MB:,} MB, the limit for a ZIP of its size")
        except Exception as error:
            self._skip(*notice(path, input_error(path, error, "the archive is damaged or incomplete")))
        finally:
            self._archives.pop()
        return None

    def _folders(self, path: str, archive: Archive | None) -> dict[str, set[Item]]:
        if archive is None:
            raise InputError("the file is no longer there")
        if len(archive.members) > limits.ARCHIVE_MEMBERS:
            raise InputError(f"the archive holds more than {limits.ARCHIVE_MEMBERS:,} files")
        for name in archive.outside:
            self._skip(f"{path}/{name}", "it is a symbolic link, or its path leads outside the archive")
        folders: dict[str, set[Item]] = defaultdict(set, {path: set()})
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
