"""The way from a course file to its material. Where that is distant, digests stand for the folders on the way."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath

from . import path_digest

DIGEST = re.compile(r"#[0-9a-f]{12}")


def masked(way: str) -> str:
    """With no name but the last, which is the material's own."""
    path = PurePath(way)
    kept = ("..", path.anchor)
    folders = (name if name in kept or DIGEST.fullmatch(name) else _digest(name) for name in path.parent.parts)
    return PurePath(*folders, path.name).as_posix()


def followed(way: str, start: Path) -> str:
    """The absolute path that `way` leads to from the folder `start`. A digest that fits no folder stays as it is."""
    place = start
    for name in PurePath(way).parts:
        if DIGEST.fullmatch(name):
            name = next((each for each in _names_in(place) if _digest(each) == name), name)
        place = Path(os.path.normpath(place / name))
    return str(place)


def _digest(name: str) -> str:
    return f"#{path_digest(name)}"


def _names_in(folder: Path) -> Iterator[str]:
    """A folder of homes often cannot be listed, so the steps to the user's own and to the working one count too."""
    with suppress(OSError):
        yield from (each.name for each in folder.iterdir())
    with suppress(OSError, RuntimeError):
        yield from (*Path.home().resolve().parts, *Path.cwd().parts)
