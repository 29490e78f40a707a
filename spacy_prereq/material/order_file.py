"""An order that the user states."""

import os
from collections.abc import Iterable
from difflib import get_close_matches
from unicodedata import normalize

from ..readers.decoding import decode
from ..schema import InputError
from .terms import read_file


def read_order(order: str | os.PathLike[str] | Iterable[str], ids: Iterable[str]) -> list[str]:
    """The documents that `order` lists, which may be fewer than `ids`. A split file stands for all its parts."""
    if isinstance(order, str | os.PathLike):
        origin, unit = os.fspath(order), "line"
        lines = decode(read_file(origin), origin).split("\n")
    else:
        origin, unit, lines = "the order", "entry", list(order)
    known = _spellings(ids)
    listed: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        name = line if line in known else _plain(line)
        if name not in known and (not name or name.startswith("#")):
            continue
        if name not in known:
            hint = "".join(f"; did you mean {close!r}?" for close in get_close_matches(name, known, 1))
            raise InputError(f"{origin}: {unit} {number}: {name!r} is not among the documents{hint}")
        for id in known[name]:
            if listed.setdefault(id, number) != number:
                raise InputError(f"{origin}: {unit} {number}: {id!r} is already listed, at {unit} {listed[id]}")
    if not listed:
        raise InputError(f"{origin}: it lists no documents")
    return list(listed)


def _plain(name: str) -> str:
    return normalize("NFC", name.strip().strip('"').replace("\\", "/").removeprefix("./"))


def _spellings(ids: Iterable[str]) -> dict[str, list[str]]:
    exact = {id: [id] for id in ids}
    parts: dict[str, list[str]] = {}
    for id in sorted(exact, key=lambda id: (len(id), id)):
        file, _, number = id.rpartition("#")
        if file and number.isdecimal():
            parts.setdefault(_plain(file), []).append(id)
    return parts | {_plain(id): [id] for id in exact} | exact
