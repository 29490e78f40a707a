"""The findings that a project has accepted, so that only new ones fail its build."""

import json
from collections.abc import Iterable
from pathlib import Path
from unicodedata import normalize

from ...files import atomic_write
from ...schema import InputError
from ..lists import read_text
from ..names import key
from .findings import Entry, Finding

VERSION = 1


def read_baseline(path: Path) -> set[Entry]:
    if not path.exists():
        raise InputError(f"{path}: there is no such baseline; make it with --update-baseline")
    text = read_text(path)
    try:
        data = json.loads(text)
        if isinstance(data["baseline"], int) and data["baseline"] > VERSION:
            raise InputError(f"{path}: the baseline has version {data['baseline']}, and this reads {VERSION}; upgrade")
        return {Entry(*(entry[field].strip() for field in Entry._fields)) for entry in data["accepted"]}
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the baseline is damaged, or is not JSON: {error}") from error
    except (KeyError, TypeError, AttributeError) as error:
        shape = '"baseline" and a list "accepted" of objects with a "rule", a "page" and a "concept"'
        raise InputError(f"{path}: this is not a baseline, which holds {shape}") from error


def write_baseline(path: Path, findings: Iterable[Finding]) -> None:
    """One sorted entry a line, which merges well. A file that is not a baseline is never replaced."""
    if path.exists() and path.stat().st_size:
        read_baseline(path)
    entries = sorted({entry for finding in findings for entry in finding.entries})
    lines = ",".join(f"\n  {json.dumps(entry._asdict(), ensure_ascii=False)}" for entry in entries)
    with atomic_write(path) as file:
        file.write(f'{{"baseline": {VERSION}, "accepted": [{lines}\n]}}\n'.encode())


def unaccepted(findings: Iterable[Finding], baseline: Iterable[Entry]) -> list[Finding]:
    accepted = set(map(_identity, baseline))
    return [finding for finding in findings if not (accepted and accepted >= set(map(_identity, finding.entries)))]


def outdated(baseline: Iterable[Entry], findings: Iterable[Finding]) -> list[Entry]:
    current = {_identity(entry) for finding in findings for entry in finding.entries}
    return [entry for entry in baseline if _identity(entry) not in current]


def _identity(entry: Entry) -> tuple[str, str, int]:
    """An edit can change the spelling that a concept is shown under."""
    return entry.rule, normalize("NFC", entry.page), key(entry.concept)
