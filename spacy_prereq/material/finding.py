"""From the paths that a user gives to the files to read."""

import os
import posixpath
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ..readers import limits
from ..registry import readers
from ..schema import InputError
from .accounting import UNPUBLISHED, count_files
from .datasets import dataset_rows, is_dataset
from .entries import Entry, Material, is_own_output
from .locating import locate
from .patterns import Patterns
from .splitting import check_level
from .storage import extension
from .survey import survey
from .texts import from_rows
from .walking import Choice

PathLike = str | os.PathLike[str]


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
    check_level(split)
    store, starts = locate(given)
    if datasets := [path for path in given if is_dataset(path)]:
        if len(datasets) < len(given):
            raise InputError(f"{datasets[0]}: JSONL and Parquet cannot be read together with other files or folders")
        return from_rows(dataset_rows(store, starts), include, exclude, split)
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


def _below(root: str, paths: Iterable[PathLike]) -> set[str]:
    base = Path(root).resolve()
    resolved = (Path(path).expanduser().resolve() for path in paths)
    return {path.relative_to(base).as_posix() for path in resolved if path.is_relative_to(base)}


def _nothing_found(given: list[str], material: Material, filtered: bool) -> InputError:
    if skipped := material.skipped:
        others = f" (and {len(skipped) - 1} more could not be read)" if len(skipped) > 1 else ""
        return InputError(f"{skipped[0].id}: {skipped[0].reason}{others}")
    if any(reason in UNPUBLISHED for _, reason in material.left_out):
        subject = f"{given[0]}: it holds" if len(given) == 1 else f"{given[0]} and the other names given hold"
        return InputError(f"{subject} no published page. {count_files((), (), material.left_out)}")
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
