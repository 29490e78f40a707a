"""course.json: everything that the analysis found, one record a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from ..course import Course, is_address
from ..course.naming import is_distant, is_remote, relative_root
from ..course.ownership import SIGNATURE
from ..course.roots import masked


def render(course: Course, target: Path) -> Iterator[str]:
    members = {"$comment": SIGNATURE} | course.parts()
    if course.root is not None:
        members["root"] = _root(course, course.root, target)
    if course.folders:
        members["folders"] = course.folders
    if course.excluded:
        members["excluded"] = course.excluded
    return json_lines(members)


def _root(course: Course, root: str, target: Path) -> str:
    if is_address(root):
        return root
    way = relative_root(root, target)
    return masked(way) if is_remote(target) or is_distant(course, target) else way


def encode(value: Any) -> str:
    try:
        return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
    except UnicodeEncodeError:  # A file name that is not valid Unicode.
        return json.dumps(value, ensure_ascii=False)


def json_lines(members: dict[str, Any]) -> Iterator[str]:
    """A JSON object, in which each iterator becomes an array with one item a line."""
    for number, (name, value) in enumerate(members.items()):
        yield f"{',' if number else '{'}\n  {encode(name)}: "
        if isinstance(value, Iterator):
            yield "["
            yield from (f"{',' if index else ''}\n    {encode(item)}" for index, item in enumerate(value))
            yield "\n  ]"
        else:
            yield encode(value)
    yield "\n}\n"
