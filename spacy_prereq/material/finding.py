"""From the paths that a user gives to the files to read."""

import os
import posixpath
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ..readers import limits
from ..registry import readers
from ..schema import InputError
from .accounting import UNPUBLISHED, count_files
from .entries import Entry, Material, input_error, is_own_output
from .patterns import Patterns
from .storage import Item, LocalStore, RemoteStore, Store, extension, file_system
from .survey import survey
from .walking import Choice

PathLike = str | os.PathLike[str]
_ADDRESS = re.compile(r"([a-z][a-z0-9+]+)://", re.IGNORECASE)


def find(
    paths: PathLike | Iterable[PathLike],
    *,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    split: int | None = None,
    ignore: Iterable[PathLike] = (),
    unpublished: bool = False,
) -> Material:
    """Lists the documents at `paths`. Raises InputError if a path is missing, or if there is nothing to read.

    `split` is the heading level at which every file is split, 0 for none, or None to split books alone. The files in
    `ignore` are passed over where they lie in a folder, and so are drafts and git-ignored files, unless `unpublished`.
    """
    given = [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]
    if not given or not all(given):
        raise InputError("no file or folder was given")
    if split is not None and not 0 <= split <= 6:
        raise InputError(f"cannot split at level {split}: give a heading level from 1 to 6, or 0 for no splitting")
    store, starts = _remote(given) if any(map(_ADDRESS.match, given)) else _local(given)
    patterns = Patterns(include, store.root), Patterns(exclude, store.root)
    choice = Choice(*patterns, _below(store.root, ignore), unpublished, split)
    material = survey(store, starts, choice)
    if not material.entries:
        raise _nothing_found(given, material, bool(choice.include or choice.exclude))
    folders = {start.name if start.kind == "folder" else posixpath.dirname(start.name) for start in starts}
    material.folders = () if "" in folders else tuple(sorted(folders))
    if split is None:
        _mark_sole(material)
    return material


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


def _nothing_found(given: list[str], material: Material, filtered: bool) -> InputError:
    if skipped := material.skipped:
        others = f" (and {len(skipped) - 1} more could not be read)" if len(skipped) > 1 else ""
        return InputError(f"{skipped[0].id}: {skipped[0].reason}{others}")
    if any(reason in UNPUBLISHED for _, reason in material.left_out):
        return InputError(f"{given[0]}: it holds no published page. {count_files((), (), material.left_out)}")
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
