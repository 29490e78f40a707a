"""Names that a shell may have made of a pattern such as `*.md`. They are judged as their folder's files would be."""

import posixpath
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from ..registry import readers
from .accounting import Reason
from .declared.generators import SETTINGS
from .ignoring import is_ignored_with_folders, outer_rules
from .selection import file_reason, folder_reason, unread_document
from .storage import Item, LocalStore, Store, extension
from .walking import DRAFT_FOLDER, HEAD_BYTES, Choice


class Expansion:
    """`starts` are what the user gave, and `above` gives the folders whose Git rules count for what a folder holds.

    `names` are the starts that may come from a pattern: the files, if there are several, and folders that are given
    with all the others beside them. No pattern matches a hidden name, so those are never among them.
    """

    def __init__(self, store: Store, starts: list[Item], choice: Choice, above: Callable[[Path], list[Path]]) -> None:
        self._store, self._choice, self._root = store, choice, Path(store.root)
        self._items = cache(lambda folder: list(store.items(folder)))
        self._siblings = cache(lambda folder: {item.name for item in self._items(folder)})
        self._rules = cache(lambda folder: list(outer_rules(self._root, above(self._root / folder))))
        self._has_all = cache(self._gives_all)
        self._kinds = {start.name: start.kind for start in starts}
        self.names: set[str] = set()
        if isinstance(store, LocalStore) and len(starts) > 1:
            several = sum(start.kind == "file" for start in starts) > 1
            self.names = {
                name
                for name, kind in self._kinds.items()
                if name and "/." not in f"/{name}"
                if (kind == "file" and several) or self._has_all(posixpath.dirname(name), kind == "folder")
            }

    def left_out(self) -> dict[str, Reason]:
        """A rule that would leave nothing does not count: whoever gives `answers/*.md` wants those."""
        reasons: dict[str, Reason] = {}
        for rule in (self._clutter, self._unpublished):
            found = {name: reason for name in self.names - reasons.keys() if (reason := rule(name))}
            if len(reasons) + len(found) < len(self._kinds):
                reasons |= found
        return reasons

    def _gives_all(self, folder: str, only_folders: bool) -> bool:
        """As `*` does, or `*/`."""
        try:
            items = [item for item in self._items(folder) if item.kind == "folder" or not only_folders]
        except OSError:
            return False
        paths = [posixpath.join(folder, item.name) for item in items if not item.name.startswith(".")]
        is_alone = sum(posixpath.dirname(name) == folder for name in self._kinds) < 2
        return not is_alone and all(path in self._kinds for path in paths)

    def _clutter(self, path: str) -> Reason | None:
        if path in self._choice.ignore:
            return Reason.SETTINGS
        try:
            for above, name in self._folders(path):
                is_environment = "pyvenv.cfg" in self._siblings(posixpath.join(above, name))
                if reason := Reason.TOOL if is_environment else folder_reason(name, self._siblings(above)):
                    return reason
            return self._file_clutter(*posixpath.split(path)) if self._kinds[path] == "file" else None
        except OSError:  # The walk will say so.
            return None

    def _file_clutter(self, folder: str, name: str) -> Reason | None:
        def head(sibling: str) -> bytes:
            with self._store.stream(posixpath.join(folder, sibling)) as file:
                return file.read(HEAD_BYTES)

        if name in self._choice.include.names:
            return None
        if reason := file_reason(name, self._siblings(folder), head):
            return reason
        is_known = extension(name) in readers or extension(name) == "zip" or SETTINGS.fullmatch(name)
        return (
            Reason.OTHER if not is_known and self._has_all(folder, False) and not unread_document(name, head) else None
        )

    def _unpublished(self, path: str) -> Reason | None:
        if self._choice.unpublished or not self._choice.include.names.isdisjoint(path.split("/")):
            return None
        if any(name == DRAFT_FOLDER for _, name in self._folders(path)):
            return Reason.DRAFT
        rules = self._rules(posixpath.dirname(path))
        return Reason.IGNORED if is_ignored_with_folders(rules, path, self._kinds[path] == "folder") else None

    def _folders(self, path: str) -> Iterator[tuple[str, str]]:
        """Each folder on the way from the root that `--include` does not name: the one above it, and its name."""
        steps = path.split("/")
        for count, name in enumerate(steps if self._kinds[path] == "folder" else steps[:-1]):
            if name not in self._choice.include.names:
                yield "/".join(steps[:count]), name
