"""Reaches the files that a document includes. The rules of confinement are the same for every markup."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ...schema import InputError, Source
from .. import limits
from ..builder import SourceBuilder
from ..decoding import decode
from ..resource import Resource


class Inclusion(NamedTuple):
    """That one file was read as part of another."""

    parent: str
    path: str
    size: int  # characters, in all of it
    used: int  # those that were asked for
    headings: int = 0  # of the rank that may open a chapter


class File(NamedTuple):
    path: str
    text: str


class Includer:
    """Opens the files that one document includes, and notes what came of each."""

    def __init__(self, resource: Resource) -> None:
        self.inclusions: list[Inclusion] = []
        self.warnings: list[str] = []
        self._resource = resource
        self._read: set[tuple[str, str]] = {(resource.id, "")}
        self._chapters = frozenset(resource.includes.chapters)
        self._requests = self._characters = 0

    def open(self, written: str, paths: Iterable[str], part: str = "", *, quietly: bool = False) -> File | None:
        """The first of `paths` that exists. None if it may not be read, or if that `part` of it has been read already.

        `written` is the name as the author gave it, for a warning.
        """
        self._requests += 1
        limits.check_includes(self._resource.id, self._requests)
        rules, cause = self._resource.includes, "it is missing"
        for tried, path in enumerate(dict.fromkeys(map(posixpath.normpath, paths))):
            try:
                if path.partition("/")[0] in ("", ".."):
                    raise PermissionError(path)
                if (data := self._resource.load(path)) is None:
                    continue
                if (path, part) in self._read or (path in self._chapters and not part):
                    return None
                if path in rules.excluded or any(name.startswith(".") for name in path.split("/")):
                    cause = "it is hidden, unpublished or excluded"
                    break
                text = decode(data, path)
            except PermissionError:
                cause = cause if tried else "it lies outside the material"  # The later paths are only guesses.
                continue
            except InputError as error:
                cause = str(error).removeprefix(f"{path}: ")
                break
            self._read.add((path, part))
            self._characters += len(text)
            limits.check_length(self._resource.id, self._characters)
            return File(path, text)
        if not quietly:
            self.warn(written, cause)
        return None

    def main(self) -> File | None:
        """The main file of the book that the document is a chapter of."""
        path = self._resource.includes.main
        return self.open(path, [path], quietly=True) if path else None

    def restart(self) -> None:
        """Forgets what was included for the main file's sake."""
        self._read, self.warnings, self.inclusions = (
            {(self._resource.id, ""), (self._resource.includes.main, "")},
            [],
            [],
        )

    def warn(self, written: str, cause: str) -> None:
        self.warnings.append(f"the file {written[:200]!r} that it includes was not read: {cause}")

    def note(self, parent: str, file: File, used: int | None = None, headings: int = 0) -> None:
        """Says that `used` characters of the file, or all of it, became prose of the document."""
        size = len(file.text)
        self.inclusions.append(Inclusion(parent, file.path, size, size if used is None else used, headings))


def read_with_includes(resource: Resource, parse: Callable[[Resource, Includer], SourceBuilder]) -> Source:
    """For a markup whose parser opens the included files as it meets them. Those that it could not are warned of."""
    includer = Includer(resource)
    builder = parse(resource, includer)
    builder.source.warnings += dict.fromkeys(includer.warnings)
    return builder.build()


def beside(file: str, name: str) -> str:
    return posixpath.join(posixpath.dirname(file), name.replace("\\", "/"))


def above(file: str, name: str) -> Iterator[str]:
    """`name` in the file's folder and in each above it, for a path from a site's root, which may be any of them."""
    while file:
        yield beside(file, name.lstrip("/"))
        file = posixpath.dirname(file)
