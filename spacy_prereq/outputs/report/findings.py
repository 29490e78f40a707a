"""The audit as the report shows it: each finding with the comment that dismisses it."""

from pathlib import PurePosixPath
from typing import Any

from ...course import Course, file_of
from ...course.audit.checks import Auditor
from ...course.audit.findings import RULES, Finding
from ...course.audit.ordering import declares_order
from ...course.audit.settings import AuditSettings

_MARKUP = ("html", "htm", "xhtml", "md", "markdown", "qmd", "rmd", "ipynb")
_COMMENTS = {
    **dict.fromkeys(_MARKUP, "<!-- {} -->"),
    **dict.fromkeys(("adoc", "asc", "asciidoc"), "// {}"),
    "mdx": "{{/* {} */}}",
    "rst": ".. {}",
    "tex": "% {}",
}


def audit_contents(course: Course) -> dict[str, Any]:
    # The report lists unread files apart, and an order found from content is what its reader asked for.
    unshown = ["unchecked-page", *([] if declares_order(course) else ["unchecked-order"])]
    auditor = Auditor(course, AuditSettings(ignore=unshown))
    findings = auditor.findings()
    return {
        "rules": {rule: text for rule, text in RULES.items() if rule not in unshown},
        "findings": [each.to_dict() | {"comment": _comment(each)} for each in findings],
        "moves": [move.to_dict() | {"message": move.message} for move in auditor.moves(findings)],
    }


def _comment(finding: Finding) -> str:
    """Empty for a format that has no comments. A term that no comment can name leaves the rule to stand alone."""
    form = _COMMENTS.get(PurePosixPath(file_of(finding.page)).suffix[1:].lower(), "")
    is_nameable = finding.rule != "too-many-new-terms" and not set(",<>") & set("".join(finding.concepts))
    return form.format(f"spacy-prereq: ignore {', '.join((finding.rule, *finding.concepts * is_nameable))}")
