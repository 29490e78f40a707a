"""The audit's settings, and the files that hold them."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...schema import InputError
from ..lists import read_text
from ..names import hint
from .findings import OFF_BY_DEFAULT, RULES

OWN_FILE, SHARED_FILE, TABLE = "spacy-prereq.toml", "pyproject.toml", "spacy-prereq"
READINGS = ("book", "docs")
_PATH, _LIST, _NUMBER, _WORD = "a file name", "a list of strings", "a number", "a string"
_KINDS = {
    "known": _LIST,
    "known-file": _PATH,
    "ignore": _LIST,
    "enable": _LIST,
    "read-as": _WORD,
    "confidence": _NUMBER,
    "max-new-terms": _NUMBER,
    "baseline": _PATH,
    "order": _PATH,
    "concepts": _PATH,
    "corrections": _PATH,
    "include": _LIST,
    "exclude": _LIST,
}


@dataclass(frozen=True)
class AuditSettings:
    """What `audit` reports.

    `known` names the concepts that the audience already has, `ignore` the rules to leave out, and `enable` those to
    add to the default ones. `confidence`, from 0 to 1, is the least at which a term used too soon is reported.
    `max_new_terms` is how many a page may bring in, and turns that rule on. `read_as` is "book" for pages that are read
    from end to end, or "docs" for a site of sections; with None, the names of its folders decide. A value out of range
    raises InputError.
    """

    known: Sequence[str] = ()
    ignore: Sequence[str] = ()
    confidence: float = 0.8
    max_new_terms: int | None = None
    enable: Sequence[str] = ()
    read_as: str | None = None

    def __post_init__(self) -> None:
        for name in ("known", "ignore", "enable"):
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, (value,))
        for rule in (*self.ignore, *self.enable):
            if rule not in RULES:
                raise InputError(f"unknown rule {rule!r}{hint(rule, RULES) or '; choose from ' + ', '.join(RULES)}")
        if not 0 <= self.confidence <= 1:
            raise InputError(f"confidence must lie between 0 and 1, not {self.confidence}")
        if self.max_new_terms is not None and not self.max_new_terms >= 1:
            raise InputError(f"max-new-terms must be 1 or more, not {self.max_new_terms}")
        if self.read_as not in (None, *READINGS):
            raise InputError(f"read-as must be {' or '.join(READINGS)}, not {self.read_as!r}")

    def is_sure(self, odds: float) -> bool:
        """Whether a finding with these odds is reported."""
        return odds > 0 and 1 - 1 / (1 + odds) >= self.confidence

    @property
    def unasked(self) -> list[str]:
        """The rules that are off by default, and that nothing here turns on."""
        asked = {*self.enable, *(["too-many-new-terms"] if self.max_new_terms else [])}
        return [rule for rule in OFF_BY_DEFAULT if rule not in asked]


def find_settings(starts: Iterable[Path]) -> Path | None:
    """The nearest file with settings for this tool, in or above each start in turn, within its repository."""
    for start in map(Path.resolve, starts):
        for folder in (start, *start.parents):
            if (folder / OWN_FILE).is_file():
                return folder / OWN_FILE
            if (folder / SHARED_FILE).is_file() and _table(folder / SHARED_FILE):
                return folder / SHARED_FILE
            if (folder / ".git").exists():
                break
    return None


def _table(path: Path) -> Any:
    try:
        data = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error
    tools = data.get("tool")
    if isinstance(tools, dict) and (name := next((name for name in tools if name.replace("_", "-") == TABLE), None)):
        return tools[name]
    return {} if path.name == SHARED_FILE else data


def read_settings(path: Path) -> dict[str, Any]:
    """The checked values, under the names of the command's options. A file name is relative to `path`."""
    table, values = _table(path), {}
    if not isinstance(table, dict):
        raise InputError(f"{path}: tool.{TABLE} must be a table")
    for typed, value in table.items():
        name = typed.replace("_", "-")
        if name not in _KINDS:
            raise InputError(
                f"{path}: unknown setting {typed!r}{hint(name, _KINDS) or '; choose from ' + ', '.join(_KINDS)}"
            )
        fits = {
            _PATH: isinstance(value, str) and bool(value),
            _WORD: isinstance(value, str),
            _NUMBER: type(value) in (int, float),
            _LIST: isinstance(value, list) and all(isinstance(item, str) for item in value),
        }
        if not fits[_KINDS[name]]:
            raise InputError(f"{path}: {typed} must be {_KINDS[name]}, not {value!r}")
        values[name.replace("-", "_")] = path.parent / value if _KINDS[name] == _PATH else value
    try:
        AuditSettings(**{name: value for name, value in values.items() if name in AuditSettings.__dataclass_fields__})
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return values
