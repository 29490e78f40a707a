"""All that the editor's page shows: the report's contents, and what its controls need besides."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from ..course.corrections.statements import split_comment
from ..outputs.report.contents import contents
from ..readers.decoding import unix_newlines
from ..registry import outputs
from .doubts import doubts
from .history import Edit
from .store import text_of
from .workspace import Workspace


def state(workspace: Workspace) -> dict[str, Any]:
    course = workspace.course
    is_audited = not workspace.shown.is_large  # A large course's audit takes longer than its analysis.
    shown = contents(course, Path("editor.html"), is_audited)
    for page in shown["pages"]:
        page["link"] = None  # A lesson's own file is never served.
    shown["editor"] = {
        "version": workspace.version,
        "isPreview": workspace.shown.is_preview,
        "isAudited": is_audited,
        "file": workspace.file.name,
        "lines": _lines(workspace),
        "problem": workspace.problem,
        "undo": _last(workspace.done),
        "redo": _last(workspace.undone),
        "corrected": [[each.name for each in page.concepts if each.corrected] for page in course.in_order()],
        "preferred": course.preferred,
        "definitions": list(course.definitions.items()),
        "doubts": [doubt._asdict() for doubt in doubts(course)],
        "formats": outputs.names(),
    }
    return shown


def _lines(workspace: Workspace) -> list[dict[str, Any]]:
    """Those of the file that are not blank."""
    warnings = defaultdict(list)
    for place, reason in () if workspace.problem else workspace.course.warnings:
        warnings[place].append(reason)
    text = unix_newlines(text_of(workspace.content)) if workspace.content else ""
    return [
        {
            "number": number,
            "text": line,
            "isStatement": bool(split_comment(line)[0]),
            "warnings": warnings.get(f"{workspace.file.name}:{number}", []),
        }
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip()
    ]


def _last(edits: list[Edit]) -> dict[str, Any] | None:
    return {"number": edits[-1].number, "summary": edits[-1].summary} if edits else None
