"""An audit as text, JSON, SARIF or GitHub's annotations."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ... import __version__
from ...addresses import joined
from .. import Course, file_of, is_address
from ..naming import position
from ..phrases import counted, printable
from ..places import Place
from .findings import RULES, Entry, Finding, Move
from .unchecked import LIST_PAGES, MEND_FILE

SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


@dataclass
class Report:
    course: Course
    findings: list[Finding]
    moves: list[Move]
    accepted: int = 0  # the findings that a baseline holds back

    def __post_init__(self) -> None:
        self._units = {document.id: document.line_unit for document in self.course.documents}

    def file(self, page: str) -> str:
        """The page's file as seen from the working folder, which is where editors and CI look for it."""
        root, file = self.course.root, file_of(page)
        if root is None or is_address(root):
            return joined(root, file) if root else file
        path = Path(os.path.abspath(Path(root, file)))  # noqa: PTH100 - a link keeps its own name
        return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()

    def line(self, place: Place | Finding) -> int | None:
        """None where a file has pages or slides instead, or was not read."""
        return max(place.line, 1) if self._units.get(place.page) == "line" else None

    def where(self, place: Place | Finding) -> str:
        file, line = self.file(place.page), self.line(place)
        if place.page not in self._units:
            return file
        return f"{file}:{line}" if line else f"{file} ({position(self._units[place.page], place.line)})"

    def details(self, finding: Finding, escape: Callable[[str], str] = str, link: str = "{}") -> Iterator[str]:
        """`link` is the form in which the place of the definition is given."""
        if finding.sentence:
            yield escape(f"“{finding.sentence}”")
        if definition := finding.definition:
            quotation = f": “{definition.sentence}”" if definition.sentence else ""
            lead = "builds on" if finding.rule == "page-too-early" else "defined at"
            yield f"{lead} {link.format(escape(self.where(definition)))}{escape(quotation)}"
        if finding.advice:
            yield escape(finding.advice)

    def summary(self) -> str:
        rules = ", ".join(f"{count} {rule}" for rule, count in Counter(f.rule for f in self.findings).most_common())
        new = "new " if self.accepted else ""
        found = counted(len(self.findings), f"{new}finding") if self.findings else f"No {new}findings"
        accepted = f" The baseline holds {self.accepted}." if self.accepted else ""
        return f"{found} in {counted(len(self.course.order), 'page')}{f': {rules}' if rules else ''}.{accepted}"


def _text(report: Report) -> str:
    lines = []
    for finding in report.findings:
        lines.append(f"{report.where(finding)}: {finding.rule}: {finding.message}")
        lines += [*(f"    {detail}" for detail in report.details(finding)), ""]
    lines += [move.message for move in report.moves]
    return "\n".join(map(printable, [*lines, report.summary()]))


def _json(report: Report) -> str:
    findings = [{"file": report.file(finding.page)} | finding.to_dict() for finding in report.findings]
    data = {"findings": findings, "moves": [move.to_dict() for move in report.moves]}
    return json.dumps(data | {"pages": len(report.course.order), "accepted": report.accepted}, indent=1)


def _github(report: Report) -> str:
    def escaped(text: str, also: str = "") -> str:
        return re.sub(f"[%\r\n{also}]", lambda match: quote(match[0]), text)

    def command(level: str, lines: list[str], **properties: object) -> str:
        settings = ",".join(f"{name}={escaped(str(value), ':,')}" for name, value in properties.items() if value)
        return f"::{level} {settings}::" + escaped("\n".join(map(printable, lines)))

    warnings = [
        command("warning", [f.message, *report.details(f)], file=report.file(f.page), line=report.line(f), title=f.rule)
        for f in report.findings
    ]
    notices = [command("notice", [move.message], file=report.file(move.page), title="move") for move in report.moves]
    return "\n".join([*warnings, *notices, report.summary()])


def _sarif_text(text: str) -> str:
    """SARIF reads square brackets as links, and braces as placeholders."""
    return re.sub(r"[\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")


def _sarif_location(report: Report, place: Place | Finding) -> dict[str, Any]:
    file = report.file(place.page)
    uri = Path(file).as_uri() if Path(file).is_absolute() else quote(file, safe="/:" if is_address(file) else "/")
    physical: dict[str, Any] = {"artifactLocation": {"uri": uri}}
    if line := report.line(place):
        physical["region"] = {"startLine": line}
    return {"physicalLocation": physical, "message": {"text": _sarif_text(place.sentence or report.where(place))}}


def _sarif_result(report: Report, finding: Finding, repeat: int) -> dict[str, Any]:
    """`repeat` counts the earlier findings with the same entries."""
    place = [] if report.line(finding) else [report.where(finding)]
    lines = [*map(_sarif_text, [finding.message, *place]), *report.details(finding, _sarif_text, "[{}](1)")]
    related = [{"id": 1} | _sarif_location(report, finding.definition)] if finding.definition else []
    digest = sha256(json.dumps(sorted(finding.entries)).encode()).hexdigest()
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": "warning",
        # GitHub shows a related location only where the message links to its id.
        "message": {"text": "\n".join(lines)},
        "locations": [_sarif_location(report, finding)],
        "relatedLocations": related,
        # GitHub reads only the first, by which it follows an alert from one commit to the next.
        "partialFingerprints": {"primaryLocationLineHash": f"{digest[:16]}:{repeat + 1}", "concepts/v1": digest},
    }


def _sarif_results(report: Report) -> Iterator[dict[str, Any]]:
    seen: Counter[frozenset[Entry]] = Counter()
    for finding in report.findings:
        yield _sarif_result(report, finding, seen[entries := frozenset(finding.entries)])
        seen[entries] += 1


def _sarif(report: Report) -> str:
    rules = [
        {
            "id": rule,
            "shortDescription": {"text": text},
            "fullDescription": {"text": text},
            "help": {"text": FIXES[rule]},
        }
        for rule, text in RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "spacy-prereq", "version": __version__, "rules": rules}},
        "results": list(_sarif_results(report)),
        "properties": {"moves": [move.to_dict() for move in report.moves]},
    }
    return json.dumps({"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1)


FIXES = {
    "used-before-explained": "Link the use to its definition, say that it comes later, explain it, or move a page.",
    "page-too-early": "Move the page after the one that it builds on.",
    "unlinked-term": "Link the first use to the page that explains the term.",
    "never-explained": "Explain the term, or add it to the list of what the audience knows.",
    "defined-twice": "Keep one definition, and link to it from the other page.",
    "circular-pages": "Move one of the definitions, link to it, or join the pages.",
    "too-many-new-terms": "Split the page, or put some of the terms off until they are needed.",
    "unchecked-page": MEND_FILE,
    "unchecked-order": LIST_PAGES,
}
FORMATS: dict[str, Callable[[Report], str]] = {"text": _text, "json": _json, "sarif": _sarif, "github": _github}
