"""The audit as the report shows it: each finding with what to do about it, and the comment that dismisses it."""

from pathlib import PurePosixPath
from typing import Any

from ...course import Course, file_of
from ...course.audit.checks import Auditor
from ...course.audit.findings import RULES, Finding
from ...course.audit.ordering import declares_order
from ...course.audit.settings import AuditSettings

# `{other}` is an id, which the script shows as a title.
_ADVICE = {
    "used-before-explained": "Explain it here in a sentence, link to {other}, or move this page after that one.",
    "never-explained": "Explain it where it is first used, or tell readers that they need to know it.",
    "defined-twice": "Keep the definition in {other}, and link to it from here.",
    "circular-pages": "Let the earlier of the two pages explain what it needs, or link to the other.",
    "too-many-new-terms": "Split the page, or move some of its terms to the pages that use them.",
    "unchecked-order": "Add the missing pages to the table of contents, or exclude them.",
}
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
        "findings": [each.to_dict() | {"advice": _advice(each), "comment": _comment(each)} for each in findings],
        "moves": [move.to_dict() | {"message": move.message} for move in auditor.moves(findings)],
    }


def _advice(finding: Finding) -> str:
    other = finding.definition.page if finding.definition else ""
    return finding.advice or _ADVICE.get(finding.rule, "").format(other=other)


def _comment(finding: Finding) -> str:
    """Empty for a format that has no comments. A term that no comment can name leaves the rule to stand alone."""
    form = _COMMENTS.get(PurePosixPath(file_of(finding.page)).suffix[1:].lower(), "")
    is_nameable = finding.rule != "too-many-new-terms" and not set(",<>") & set("".join(finding.concepts))
    return form.format(f"spacy-prereq: ignore {', '.join((finding.rule, *finding.concepts * is_nameable))}")
