"""The findings that a project has accepted, so that only new ones fail its build."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from unicodedata import normalize

from ...files import atomic_write
from ...schema import InputError
from ..lists import read_text
from ..names import key
from .findings import Entry, Finding

VERSION = 1
Notes = dict[str, Any]  # what a person has added to an entry, such as a reason


def read_baseline(path: Path) -> dict[Entry, Notes]:
    """The accepted entries. Raises InputError for a file that is missing, or is no baseline."""
    if not path.exists():
        raise InputError(f"{path}: there is no such baseline; make it with --update-baseline")
    text = read_text(path)
    try:
        data = json.loads(text)
        if isinstance(data["baseline"], int) and data["baseline"] > VERSION:
            raise InputError(f"{path}: the baseline has version {data['baseline']}, and this reads {VERSION}; upgrade")
        return {Entry(*(entry.pop(field).strip() for field in Entry._fields)): entry for entry in data["accepted"]}
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the baseline is damaged, or is not JSON: {error}") from error
    except (KeyError, TypeError, AttributeError) as error:
        shape = '"baseline" and a list "accepted" of objects with a "rule", a "page" and a "concept"'
        raise InputError(f"{path}: this is not a baseline, which holds {shape}") from error


def write_baseline(path: Path, baseline: Mapping[Entry, Notes]) -> None:
    """One sorted entry a line, which merges well."""
    entries = (json.dumps(entry._asdict() | baseline[entry], ensure_ascii=False) for entry in sorted(baseline))
    lines = ",".join(f"\n  {entry}" for entry in entries)
    with atomic_write(path) as file:
        file.write(f'{{"baseline": {VERSION}, "accepted": [{lines}\n]}}\n'.encode(errors="backslashreplace"))


def updated(baseline: Mapping[Entry, Notes], findings: Iterable[Finding], gone: Iterable[Entry]) -> dict[Entry, Notes]:
    """The baseline without `gone`, and with the findings that it lacks."""
    dropped = set(gone)
    kept = {entry: notes for entry, notes in baseline.items() if entry not in dropped}
    known = set(map(_identity, kept))
    return kept | {entry: {} for each in findings for entry in each.entries if _identity(entry) not in known}


def unaccepted(findings: Iterable[Finding], baseline: Iterable[Entry]) -> list[Finding]:
    accepted = set(map(_identity, baseline))
    return [finding for finding in findings if not (accepted and accepted >= set(map(_identity, finding.entries)))]


def outdated(baseline: Iterable[Entry], findings: Iterable[Finding]) -> list[Entry]:
    """The entries that no finding bears out."""
    current = {_identity(entry) for finding in findings for entry in finding.entries}
    return [entry for entry in baseline if _identity(entry) not in current]


def _identity(entry: Entry) -> tuple[str, str, int]:
    """An edit can change the spelling that a concept is shown under."""
    return entry.rule, normalize("NFC", entry.page), key(entry.concept)
