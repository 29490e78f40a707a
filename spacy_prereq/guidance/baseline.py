"""The findings that a project has accepted, so that only new ones fail its build."""

import json
from collections.abc import Iterable
from pathlib import Path

from ..files import atomic_write
from ..schema import InputError
from .findings import Entry, Finding
from .lists import read_text

VERSION = 1


def read_baseline(path: Path) -> set[Entry]:
    if not path.exists():
        raise InputError(f"{path}: there is no such baseline; make it with --update-baseline")
    text = read_text(path)
    try:
        data = json.loads(text)
        version = data["baseline"]
        entries = {Entry(**entry) for entry in data["accepted"]} if version == VERSION else None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the baseline is damaged, or is not JSON: {error}") from error
    except (KeyError, TypeError) as error:
        raise InputError(f'{path}: not a baseline, which has "baseline" and a list of "accepted" findings') from error
    if entries is None:
        raise InputError(f"{path}: the baseline has version {version}, and this one reads {VERSION}; upgrade it")
    return entries


def write_baseline(path: Path, findings: Iterable[Finding]) -> None:
    """One sorted entry a line, which merges well. A file that is not a baseline is never replaced."""
    if path.exists() and path.stat().st_size:
        read_baseline(path)
    entries = sorted({entry for finding in findings for entry in finding.entries})
    lines = ",".join(f"\n  {json.dumps(entry._asdict(), ensure_ascii=False)}" for entry in entries)
    with atomic_write(path) as file:
        file.write(f'{{"baseline": {VERSION}, "accepted": [{lines}\n]}}\n'.encode())


def unaccepted(findings: Iterable[Finding], baseline: set[Entry]) -> list[Finding]:
    return [finding for finding in findings if not baseline.issuperset(finding.entries)]
