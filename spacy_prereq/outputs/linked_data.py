"""JSON-LD: a schema.org Course whose parts are LearningResources."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..course import Course
from ..course.naming import course_title, page_links, printable
from ..course.paths.guide import Guide
from .course_file import json_lines


def render(course: Course, target: Path) -> Iterator[str]:
    guide = Guide(course)
    whole = {"@id": "#course", "@type": "Course", "name": course_title(course)}
    whole_with_parts = whole | {"hasPart": [{"@id": _id("page", id)} for id in course.order]}
    graph = chain([whole_with_parts], _resources(course, guide, page_links(course, target)), _terms(course, guide))
    # A vocabulary, unlike schema.org's own context, is understood with nothing fetched.
    for piece in json_lines({"@context": {"@vocab": "https://schema.org/", "url": {"@type": "@id"}}, "@graph": graph}):
        yield piece.replace("<", "\\u003c")  # JSON-LD is made to be pasted into a script element.


def _id(kind: str, name: str) -> str:
    return f"#{kind}/{quote(printable(name))}"


def _term(name: str) -> dict[str, Any]:
    return {"@id": _id("concept", name), "@type": "DefinedTerm", "name": name}


def _resources(course: Course, guide: Guide, links: dict[str, str]) -> Iterator[dict[str, Any]]:
    for position, page in enumerate(course.in_order(), 1):
        yield {
            "@id": _id("page", page.id),
            "@type": "LearningResource",
            "identifier": page.id,
            "name": page.title,
            **({"url": links[page.id]} if page.id in links else {}),
            "position": position,
            **({"learningResourceType": page.kind} if page.kind != "lesson" else {}),
            "timeRequired": f"PT{guide.minutes(page.id)}M",
            "teaches": [_term(name) for name in page.named("outcome")],
            "competencyRequired": [_term(name) for name in page.named("prerequisite")],
        }


def _terms(course: Course, guide: Guide) -> Iterator[dict[str, Any]]:
    for name in guide.teachers | guide.glossary:
        described = {"description": guide.glossary[name].sentence} if name in guide.glossary else {}
        yield (
            _term(name)
            | described
            | ({"alternateName": list(course.aliases[name])} if course.aliases.get(name) else {})
        )
