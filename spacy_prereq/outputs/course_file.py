"""course.json: everything that the analysis found, one record a line."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..course import Course, is_address
from . import GENERATED


def render(course: Course, target: Path) -> Iterator[str]:
    root = {} if course.root is None else {"root": _relative(course.root, target)}
    return json_lines({"$comment": GENERATED} | course.parts() | root)


def json_lines(members: dict[str, Any]) -> Iterator[str]:
    """A JSON object, in which each iterator becomes an array with one item a line."""
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    for number, (name, value) in enumerate(members.items()):
        yield f"{',' if number else '{'}\n  {encode(name)}: "
        if isinstance(value, Iterator):
            yield "["
            yield from (f"{',' if index else ''}\n    {encode(item)}" for index, item in enumerate(value))
            yield "\n  ]"
        else:
            yield encode(value)
    yield "\n}\n"


def _relative(root: str, target: Path) -> str:
    """Relative, so that the file and the material can move together, and no user's name is given away."""
    if is_address(root):
        return root
    try:
        return Path(os.path.relpath(Path(root).resolve(), target.resolve().parent)).as_posix()
    except ValueError:  # On another Windows drive.
        return Path(root).as_posix()
