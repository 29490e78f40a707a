"""From what the walk meets to the material: takes out drafts and included files, and adds the sites' orders."""

import posixpath
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

from ..schema import Notice
from .accounting import UNPUBLISHED, Reason
from .declared.generators import find_declarations, is_contents_page
from .drafts import find_drafts, with_front_matter
from .entries import Material
from .expansions import Expansion
from .ignoring import is_ignored_with_folders, is_repository, outer_rules
from .inclusion import REQUESTS, resolve_includes
from .patterns import unmatched
from .storage import Item, LocalStore, RemoteStore, Store
from .walking import Choice, Scope, Walk, printable

FOLDERS_ABOVE = 4  # how far up a site's settings are looked for, where no repository shows the top


def survey(store: Store, starts: list[Item], choice: Choice) -> Material:
    """The material at `starts`, which are the files and folders that the user gave."""
    expansion = Expansion(store, starts, choice, _up_from)
    unwanted = expansion.left_out()
    walk, above = _walk(store, [start for start in starts if start.name not in unwanted], choice)
    walk.left_out |= {name + "/" * (kind == "folder"): unwanted[name] for name, kind, _ in starts if name in unwanted}
    pages = with_front_matter(walk.site, walk.entries)
    if isinstance(store, RemoteStore):
        with ThreadPoolExecutor(REQUESTS) as pool:
            list(pool.map(walk.site.fields, pages))
    declared = find_declarations(walk.site, store.root, walk.settings, pages, above)
    named = {start.name for start in starts} - expansion.names
    drafts = () if choice.unpublished else (*find_drafts(walk.site, pages), *declared.drafts)
    unasked = (path for path in drafts if path not in named and posixpath.basename(path) not in choice.include.names)
    _leave(walk, unasked, Reason.DRAFT)
    _leave(walk, [path for path in pages if is_contents_page(walk.site, path)], Reason.SETTINGS)

    entries = sorted(walk.entries.values(), key=lambda entry: entry.id)
    material = Material(store.root, entries, sorted(walk.skipped.union(declared.faults)), declared.contents)
    if entries:
        resolve_includes(material, partial(_is_withheld, walk, choice), walk.site.page_text)
    kept = {entry.path for entry in material.entries}
    _leave(walk, [path for path in walk.entries if path not in kept], Reason.PART)
    kept.update(id for id, _ in material.skipped)
    material.left_out = sorted(
        Notice(printable(path), why.value) for path, why in walk.left_out.items() if path not in kept
    )
    material.warnings = unmatched(choice.include, choice.exclude)
    return material


def _is_withheld(walk: Walk, choice: Choice, path: str) -> bool:
    """Whether no page may include the file. Those in a folder such as `_includes` are there to be included."""
    places = [path, *(path[: at + 1] for at, character in enumerate(path) if character == "/")]
    is_unpublished = any(walk.left_out.get(place) in UNPUBLISHED for place in places)
    return is_unpublished or path in choice.ignore or choice.exclude.match(path)


def _leave(walk: Walk, paths: Iterable[str], reason: Reason) -> None:
    for path in paths:
        if walk.entries.pop(path, None):
            walk.left_out[path] = reason


def _walk(store: Store, starts: list[Item], choice: Choice) -> tuple[Walk, list[Path]]:
    """Also gives the folders above what was given, highest first."""
    walk, root = Walk(store, choice), Path(store.root)
    above: dict[Path, list[Path]] = {}
    for name, kind, size in sorted(starts):
        if (parent := (root / name).parent) not in above:
            above[parent] = _up_from(parent) if isinstance(store, LocalStore) else []
        scope = Scope(None if choice.unpublished else ())
        if kind != "folder":
            walk.file(name, size, scope, is_given=True)
            continue
        if not choice.unpublished:
            scope = Scope(tuple(outer_rules(root, above[parent])))
        count, left = len(walk.entries), len(walk.left_out)
        walk.folder(name, scope, is_given=True)
        # A built site is often ignored twice: by its folder's name, and by `*.html`.
        if len(walk.entries) == count and scope.rules and _is_ignored_itself(root / name, above[parent]):
            walk.left_out = dict(islice(walk.left_out.items(), left))
            walk.folder(name, Scope(), is_given=True)
    tops = {top for name, _, _ in starts if not is_repository(root / name) for top in above[(root / name).parent]}
    return walk, sorted(tops, key=lambda top: (len(top.parts), top))


def _up_from(folder: Path) -> list[Path]:
    """The folder and those above it, highest first, as far as the top of its repository."""
    folders = [folder, *folder.parents]
    count = next((count for count, each in enumerate(folders, 1) if is_repository(each)), FOLDERS_ABOVE)
    return folders[:count][::-1]


def _is_ignored_itself(folder: Path, above: list[Path]) -> bool:
    return is_ignored_with_folders(list(outer_rules(above[0], above)), folder.relative_to(above[0]).as_posix(), True)
