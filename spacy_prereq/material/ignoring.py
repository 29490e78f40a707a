"""Git's rules for ignoring files, as gitignore(5) gives them."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import translate
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..readers.decoding import decode
from ..schema import InputError
from .globs import matches

RULE_FILES = (".git/info/exclude", ".gitignore")
_ESCAPED = re.compile(r"\\(.)")
_TRAILING_SPACE = re.compile(r"(?<![\\ ]) ++$")
_ANY_NAME = "\0"  # which only a bare star matches


class Rule(NamedTuple):
    pattern: str  # from the folder of its file
    ignores: bool  # or else it brings back
    only_folders: bool


@dataclass(frozen=True)
class Rules:
    """Those of one file."""

    rules: tuple[Rule, ...]
    folder: str = ""  # the file's, with a final slash, if it lies in the material
    lead: str = ""  # or else the way from there to the material's root, with a final slash

    @cached_property
    def last_names(self) -> re.Pattern[str]:
        """Matches the name of whatever a rule may match. Most files fail it, and are spared the rules one by one."""
        return re.compile("|".join(translate(rule.pattern.rpartition("/")[2]) for rule in self.rules))


def parse_rules(text: str) -> tuple[Rule, ...]:
    rules = []
    for line in (_TRAILING_SPACE.sub("", line) for line in text.split("\n")):
        pattern = line.removeprefix("!").rstrip("/")
        if pattern and not line.startswith("#"):
            pattern = pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}"
            pattern = _ESCAPED.sub(lambda sign: f"[{sign[1]}]" if sign[1] in "*?[" else sign[1], pattern)
            pattern = pattern.replace("[^", "[!") + "/*" * (pattern == "**" or pattern.endswith("/**"))
            rules.append(Rule(pattern, not line.startswith("!"), line.endswith("/")))
    return tuple(rules)


def is_ignored(files: Sequence[Rules], path: str, is_folder: bool) -> bool:
    """The last rule that matches decides, and `files` go from the highest folder down. Folders above are not asked."""
    for file in reversed(files):
        name = file.lead + path.removeprefix(file.folder)
        for rule in reversed(file.rules) if file.last_names.match(path.rpartition("/")[2]) else ():
            if (is_folder or not rule.only_folders) and matches(rule.pattern, name):
                return rule.ignores
    return False


def is_ignored_with_folders(files: Sequence[Rules], path: str, is_folder: bool = False) -> bool:
    """Whether it is ignored, or lies in a folder that is."""
    above = path.rpartition("/")[0]
    own = [each for each in files if path.startswith(each.folder)]
    return is_ignored(own, path, is_folder) or (bool(above) and is_ignored_with_folders(own, above, True))


def without_blankets(file: Rules, start: str) -> Rules:
    """Drops rules such as `site/*`, which ignore the folder `start` itself, unless pages in it are brought back."""
    inside = file.lead + (f"{start}/" if start else "").removeprefix(file.folder)
    kept: list[Rule] = []
    for count, rule in enumerate(file.rules):
        *folders, name = rule.pattern.split("/")
        is_inside = rule.pattern.startswith(inside) or folders == ["**"]
        if len(kept) < count and not rule.ignores and is_inside and not name.startswith("."):
            return file
        if not matches(rule.pattern, inside + _ANY_NAME):
            kept.append(rule)
    return replace(file, rules=tuple(kept))


def is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def outer_rules(root: Path, folders: Sequence[Path]) -> Iterator[Rules]:
    """Those of the `folders` above something that was given. `root` is what the material's paths are below."""
    for folder in folders:
        if str(folder) == os.path.expanduser("~") and not is_repository(folder):  # noqa: PTH111
            continue  # Rules kept there are one person's, for all their repositories.
        if root.is_relative_to(folder):
            place = ("", "".join(f"{step}/" for step in root.relative_to(folder).parts))
        else:
            place = (f"{folder.relative_to(root).as_posix()}/", "")
        for name in RULE_FILES:
            with suppress(OSError, InputError):
                if (folder / name).is_file():
                    yield Rules(parse_rules(decode((folder / name).read_bytes(), name)), *place)
