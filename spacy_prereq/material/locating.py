"""From the paths and addresses that a user gives to the storage that holds them."""

import os
import posixpath
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from ..addresses import parse_address
from ..schema import InputError
from .entries import input_error
from .storage import DrivesStore, Item, LocalStore, RemoteStore, Store, file_system
from .texts import FORMS

_PROSE = re.compile(r"\n|^[^/\\]*+(?<=[a-z][.!?])$|(?: [^\s/\\]++){12}")
_WEB = re.compile(r"(?:^|::)https?://", re.IGNORECASE)


def locate(given: list[str]) -> tuple[Store, list[Item]]:
    """The store, and what was given as items in it."""
    return _remote(given) if any(map(parse_address, given)) else _local(given)


def _local(given: list[str]) -> tuple[Store, list[Item]]:
    drives = defaultdict(list)
    for name in given:
        place = Path(os.path.abspath(os.path.expanduser(name)))  # noqa: PTH100, PTH111 - ids keep the names of links
        if not os.path.exists(place):  # noqa: PTH110 - Path's raises for a name that no file can have
            if _PROSE.search(name):
                raise InputError(f"{name[:40]!r} is no file or folder, and looks like text; {FORMS}")
            raise InputError(f"{name}: no such file or folder")
        drives[drive_of(place)].append(place)
    found = {drive: _on_one_drive(places) for drive, places in sorted(drives.items())}
    if len(found) == 1:
        return found.popitem()[1]
    store = DrivesStore("", frozenset(), tuple((drive, store) for drive, (store, _) in found.items()))
    starts = [(drive, item) for drive, (_, items) in found.items() for item in items]
    return store, [item._replace(name=f"{drive}/{item.name}".rstrip("/")) for drive, item in starts]


def drive_of(place: Path) -> str:
    """`C` for `c:`, and `SERVER-SHARE` for a network's folder. Only Windows has drives."""
    return re.sub(r"[\\/]", "-", place.drive.strip("\\/:?.")).upper()


def _on_one_drive(places: list[Path]) -> tuple[Store, list[Item]]:
    folders = {place if place.is_dir() else place.parent for place in places}
    root = Path(os.path.commonpath(list(folders)))
    links = [place for place in places if place.is_symlink()]
    store = LocalStore(str(root), frozenset(str(place.resolve()) for place in (*folders, *links)))
    return store, [
        Item("/".join(place.relative_to(root).parts), "folder" if place.is_dir() else "file", place.stat().st_size)
        for place in dict.fromkeys(places)
    ]


def _remote(given: list[str]) -> tuple[Store, list[Item]]:
    if web := [name for name in given if _WEB.search(name)]:
        raise InputError(f"{web[0]}: web pages must be saved first, with `spacy-prereq fetch URL -o DIR`")
    addresses = [address for name in given if (address := parse_address(name))]
    if len(addresses) < len(given) or len({(each.before.lower(), each.after) for each in addresses}) > 1:
        raise InputError(f"{', '.join(given)}: these lie in different kinds of storage, so they share no parent")
    places = {}
    for name in given:
        files, path = file_system(name)
        try:  # The top of an archive has no entry of its own.
            found: Any = files.info(path) if path.strip("/") else {"type": "directory", "size": 0}
        except FileNotFoundError as error:
            raise InputError(f"{name}: no such file or folder") from error
        except Exception as error:
            raise input_error(name, error, "it could not be reached") from error
        places[path.rstrip("/")] = Item("", "folder" if found["type"] == "directory" else "file", found["size"] or 0)
    folders = {path if item.kind == "folder" else posixpath.dirname(path) for path, item in places.items()}
    base = posixpath.commonpath(list(folders))
    allowed = frozenset(folder[len(base) :].lstrip("/") for folder in folders)
    starts = [item._replace(name=path[len(base) :].lstrip("/")) for path, item in places.items()]
    root = str(addresses[0]._replace(path=base)) if "::" in given[0] else files.unstrip_protocol(base)
    return RemoteStore(root, allowed), starts
