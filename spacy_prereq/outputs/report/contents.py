"""All that the report's script shows, worked out here. A page is named by its place in the reading order.

`assets/types.d.ts` has the shapes.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...course import Course
from ...course.choice import by_preference, stand_ins
from ...course.naming import course_title, page_links, sections
from ...course.paths.guide import Guide
from ...course.paths.search import weights
from ...schema import Document, InputError
from ..overview import Part, main_links, outline
from .findings import audit_contents
from .vocabulary import vocabulary


def contents(course: Course, target: Path, with_audit: bool = True) -> dict[str, Any]:
    place = {id: number for number, id in enumerate(course.order)}
    guide, links, topics = Guide(course), page_links(course, target), sections(course)
    guidance = guide.to_dict(scopes=False)["pages"]
    topic_of = {id: number for number, topic in enumerate(topics) for id in topic.documents}
    chosen = {id: place[other] for id, other in stand_ins(by_preference(course)).items()}
    return {
        "title": course_title(course),
        "topics": [{"name": name, "start": place[ids[0]], "end": place[ids[-1]] + 1} for name, ids in topics],
        "pages": [
            _page(page, guidance[page.id], place)
            | {"topic": topic_of[page.id], "link": links.get(page.id), "standIn": chosen.get(page.id)}
            for page in course.in_order()
        ],
        "edges": [[place[edge.source], place[edge.target], edge.weight, edge.concepts] for edge in course.edges],
        "conceptEdges": [
            [edge.source, edge.target, edge.weight, place.get(edge.page), edge.evidence.line, edge.evidence.text]
            for edge in course.concept_edges
        ],
        "groups": _groups(course),
        "teachers": [[name, [place[id] for id in ids]] for name, ids in sorted(guide.teachers.items())],
        "glossary": [[name, place[id], line, text] for name, (id, line, text) in guide.glossary.items()],
        "aliases": sorted(course.aliases.items()),
        "vocabulary": vocabulary(course),
        "searchWeights": weights(),
        "plan": _plan(course, guide, place),
        **(audit_contents(course) if with_audit else {"rules": {}, "findings": [], "moves": []}),
        "skipped": course.skipped,
        "warnings": course.warnings,
    }


def _page(page: Document, guidance: dict[str, Any], place: Mapping[str, int]) -> dict[str, Any]:
    sentences: dict[str, int] = {}  # One sentence is often the evidence for several concepts.
    concepts = []
    for each in page.concepts:
        sentence = sentences.setdefault(each.evidence.text, len(sentences))
        use = [each.name, each.role, each.score, each.count, each.evidence.line, sentence]
        concepts.append([*use, each.main, each.defined] if each.role == "outcome" else use)
    return {
        "id": page.id,
        "title": page.title or page.id,
        "kind": page.kind,
        "source": page.source,
        "leftOut": page.left_out,
        "unit": page.line_unit,
        "placedBy": page.placed_by,
        "confidence": page.confidence,
        "anywhere": page.anywhere,
        "headings": [heading.text for heading in page.headings],
        "words": page.words,
        "wordIndex": page.word_index,
        "concepts": concepts,
        "sentences": list(sentences),
        "seconds": guidance["seconds"],
        "subjects": guidance["subjects"],
        "needs": [[place[need["page"]], need["concepts"]] for need in guidance["needs"]],
        "alternatives": [place[id] for id in page.alternatives],
    }


def _plan(course: Course, guide: Guide, place: Mapping[str, int]) -> dict[str, Any]:
    """A goal or a time that a correction sets may no longer fit the course. The rest of the report is still made."""
    asked = {"goals": course.goals, "minutes": course.minutes}
    try:
        plan = guide.plan()
    except InputError as error:
        return asked | {"steps": [], "omissions": [], "unreached": [], "problem": str(error)}
    return asked | {
        "steps": [place[step.page] for step in plan.steps],
        "omissions": [
            {
                "page": place[omission.page],
                "cause": omission.cause,
                "coveredBy": [place[id] for id in omission.covered_by],
                "uncovered": omission.uncovered,
            }
            for omission in plan.left_out
        ],
        "unreached": [goal.asked for goal in plan.unreached],
        "problem": "",
    }


def _groups(course: Course) -> list[dict[str, Any]]:
    links = main_links(course, outline(course))
    number = {group: index for index, group in enumerate(links)}

    def reference(part: Part) -> dict[str, int]:
        return {"group": number[part]} if part.parts else {"page": part.start}

    return [
        {
            "name": group.name,
            "start": group.start,
            "end": group.end,
            "parts": [reference(part) for part in group.parts],
            "links": [[link.source, link.target, next(iter(link.concepts), "")] for link in drawn],
        }
        for group, drawn in links.items()
    ]
