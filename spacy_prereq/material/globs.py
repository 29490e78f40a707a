"""Patterns in which `*` stays within a folder and `**` crosses any number, as in Git and the site generators."""

import re
from fnmatch import fnmatchcase

_DIGITS = re.compile(r"(\d{1,30})")


def is_glob(text: str) -> bool:
    return any(sign in text for sign in "*?[")


def matches(pattern: str, path: str) -> bool:
    """The time is at most the product of their lengths, however many stars there are."""
    names = path.split("/")
    if not pattern.endswith("**") and not fnmatchcase(names[-1], pattern.rpartition("/")[2]):  # as most do not
        return False
    reached = {0}  # how many of the names the pattern so far can cover
    for step in pattern.split("/"):
        if step == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {count + 1 for count in reached if count < len(names) and fnmatchcase(names[count], step)}
        if not reached:
            return False
    return len(names) in reached


def natural_key(name: str) -> list[str | int]:
    """Sorts `part2` before `part10`."""
    return [int(piece) if place % 2 else piece for place, piece in enumerate(_DIGITS.split(name))]
