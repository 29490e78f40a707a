"""All that the report's script shows, worked out here. A page is named by its place in the reading order."""

from pathlib import Path
from typing import Any

from ...course import Course
from ...course.audit.checks import audit, suggest_moves
from ...course.audit.findings import RULES
from ...course.audit.ordering import declares_order
from ...course.audit.settings import AuditSettings
from ...course.naming import course_title, page_links, sections
from ...course.paths.guide import Guide
from ...schema import Document
from ..overview import Part, main_links, outline
from .layout import drawing


def contents(course: Course, target: Path) -> dict[str, Any]:
    place = {id: number for number, id in enumerate(course.order)}
    # The report lists unread files apart, and an order found from content is what its reader asked for.
    unshown = ["unchecked-page", *([] if declares_order(course) else ["unchecked-order"])]
    guiding, links = Guide(course), page_links(course, target)
    guide = guiding.to_dict(scopes=False)
    findings = audit(course, AuditSettings(ignore=unshown))
    topics = sections(course)
    topic_of = {id: number for number, topic in enumerate(topics) for id in topic.documents}
    return {
        "title": course_title(course),
        "topics": [{"name": name, "start": place[ids[0]], "end": place[ids[-1]] + 1} for name, ids in topics],
        "pages": [
            _page(page, guide["pages"][page.id], place) | {"topic": topic_of[page.id], "link": links.get(page.id)}
            for page in course.in_order()
        ],
        "edges": [[place[edge.source], place[edge.target], edge.weight, edge.concepts] for edge in course.edges],
        "groups": _groups(course),
        "teachers": [[name, [place[id] for id in ids]] for name, ids in sorted(guide["teachers"].items())],
        "glossary": [[name, place[id], line, text] for name, (id, line, text) in guiding.glossary.items()],
        "aliases": sorted(course.aliases.items()),
        "rules": {rule: text for rule, text in RULES.items() if rule not in unshown},
        "findings": [finding.to_dict() for finding in findings],
        "moves": [move.message for move in suggest_moves(course, findings)],
        "skipped": course.skipped,
        "warnings": course.warnings,
    }


def _page(page: Document, guidance: dict[str, Any], place: dict[str, int]) -> dict[str, Any]:
    sentences: dict[str, int] = {}  # One sentence is often the evidence for several concepts.
    concepts = [
        [c.name, c.role, round(c.score, 2), c.evidence.line, sentences.setdefault(c.evidence.text, len(sentences))]
        for c in page.concepts
    ]
    return {
        "id": page.id,
        "title": page.title or page.id,
        "unit": page.line_unit,
        "placedBy": page.placed_by,
        "confidence": page.confidence,
        "anywhere": page.anywhere,
        "concepts": concepts,
        "sentences": list(sentences),
        "minutes": guidance["minutes"],
        "seconds": guidance["seconds"],
        "subjects": guidance["subjects"],
        "gaps": guidance["gaps"],
        "needs": [[place[need["page"]], need["concepts"]] for need in guidance["needs"]],
        "alternatives": [place[id] for id in page.alternatives],
    }


def _groups(course: Course) -> list[dict[str, Any]]:
    whole = outline(course)
    links = main_links(course, whole)
    number = {group: index for index, group in enumerate(links)}

    def reference(part: Part) -> dict[str, int]:
        return {"group": number[part]} if part.parts else {"page": part.start}

    return [
        {
            "name": group.name,
            "start": group.start,
            "end": group.end,
            "parts": [reference(part) for part in group.parts],
            "links": [[link.source, link.target] for link in drawn],
            "drawing": drawing(group, drawn),
        }
        for group, drawn in links.items()
    ]
