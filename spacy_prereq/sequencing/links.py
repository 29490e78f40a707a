"""Which page of the corpus a link leads to."""

import posixpath
from collections.abc import Container
from functools import lru_cache

from ..readers.targets import resolve


def linked_id(origin: str, target: str, ids: Container[str]) -> str | None:
    """The page that a link leads to, also where a site generator will change the file's extension."""
    for id in _possible(origin, target):
        if id in ids and id != origin:
            return id
    return None


@lru_cache(maxsize=2**14)  # Each step of the sequencer that uses links asks.
def _possible(origin: str, target: str) -> tuple[str, ...]:
    if (path := resolve(origin, target)) is None:
        return ()
    stem, extension = posixpath.splitext(path)[0], posixpath.splitext(origin)[1]
    return path, path + extension, f"{path}/index{extension}", stem + extension
