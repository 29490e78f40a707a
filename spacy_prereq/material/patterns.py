"""The patterns of `--include` and `--exclude`."""

import os
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase, translate
from glob import escape
from pathlib import Path
from unicodedata import normalize

from ..schema import Notice


class Patterns:
    """Shell patterns. One matches a path, any tail of it, or a folder above it; `*` also matches slashes.

    So does a path as the user would type it: from the working folder, or absolute. `root` is what paths are below.
    """

    def __init__(self, patterns: str | os.PathLike[str] | Iterable[str | os.PathLike[str]], root: str) -> None:
        typed = [os.fspath(each) for each in ([patterns] if isinstance(patterns, str | os.PathLike) else patterns)]
        self._unused = {pattern: re.compile("|".join(map(translate, _globs(pattern, root)))) for pattern in typed}
        self.names = {name for pattern in self._unused for name in _plain(pattern).split("/")}
        self._any = re.compile("|".join(each.pattern for each in self._unused.values())) if self._unused else None

    def __bool__(self) -> bool:
        return self._any is not None

    def match(self, path: str) -> bool:
        if not self._any or not self._any.match(path := normalize("NFC", path)):
            return False
        self._unused = {pattern: each for pattern, each in self._unused.items() if not each.match(path)}
        return True

    def unused(self) -> list[str]:
        """Those that have matched nothing so far."""
        return list(self._unused)


def unmatched(include: Patterns, exclude: Patterns) -> list[Notice]:
    """A warning for each pattern that has matched nothing. Reports show them, so none spells out the user's folders."""
    return [
        Notice(_without_folders(pattern), f"this {option} pattern matches nothing")
        for option, patterns in (("--include", include), ("--exclude", exclude))
        for pattern in patterns.unused()
    ]


def _without_folders(pattern: str) -> str:
    path = Path(pattern)
    return path.name if path.is_absolute() or pattern.startswith(("..", "~")) else pattern


def _plain(pattern: str) -> str:
    return normalize("NFC", pattern).replace("\\", "/").removeprefix("./").strip("/")


def _globs(pattern: str, root: str) -> list[str]:
    plain = _plain(pattern)
    starts = [("", plain), ("*/", plain), *(("", rest) for rest in _below(pattern, root))]
    # A name may hold brackets of its own, as `[draft] notes.md` does.
    forms = {above + form for above, glob in starts for form in (glob, glob.replace("**/", ""), escape(glob))}
    return [form + below for form in sorted(forms) for below in ("", "/*")]


def _below(pattern: str, root: str) -> Iterable[str]:
    """What is left of the pattern, as a path, once it has led into the root."""
    if "://" in root:
        pairs = [(pattern.partition("://")[2].strip("/").split("/"), root.partition("://")[2].strip("/").split("/"))]
    else:
        typed = Path(os.path.abspath(os.path.expanduser(pattern.replace("\\", "/"))))  # noqa: PTH100, PTH111
        places = [(typed, Path(root)), (Path(os.path.realpath(typed.parent), typed.name), Path(root).resolve())]
        pairs = [(list(path.parts), list(folder.parts)) for path, folder in places]
    for steps, folders in pairs:
        pairs_match = all(step == name or fnmatchcase(name, step) for step, name in zip(steps, folders, strict=False))
        if pairs_match and len(steps) > len(folders):
            yield _plain("/".join(steps[len(folders) :]))
        elif steps == folders and not os.path.lexists(f"{root}/{_plain(pattern)}"):  # unless it holds a namesake
            yield "*"
