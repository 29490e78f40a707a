"""The concept map as a SKOS concept scheme, in Turtle.

SKOS has no word for a need, and `broader` means "is a kind of". So a need is `dct:requires`, and also `skos:related`.
"""

from collections.abc import Iterator
from pathlib import Path

from ..course import Course, mapped_concepts
from ..course.concept_map.graph import needs_of
from ..course.naming import course_title, printable
from ..course.ownership import SIGNATURE
from ..course.paths.guide import Guide
from ..lang import DEFAULT_CODE

_PREFIXES = {
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "dct": "http://purl.org/dc/terms/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
}


def render(course: Course, target: Path) -> Iterator[str]:
    yield f"# {SIGNATURE}\n"
    yield from (f"@prefix {name}: <{address}> .\n" for name, address in _PREFIXES.items())
    yield _subject("<#concepts>", "skos:ConceptScheme", {"skos:prefLabel": [_words(course_title(course))]})
    guide, needs = Guide(course), needs_of(course.concept_edges)
    iris = {
        name: f"<#concept-{course.concept_ids.get(name) or course.id_of(name)}>" for name in mapped_concepts(course)
    }
    for name, iri in iris.items():
        needed = [iris[other] for other in needs.get(name, ())]
        properties = {
            "skos:inScheme": ["<#concepts>"],
            "skos:prefLabel": [_words(name)],
            "skos:altLabel": [_words(alias) for alias in course.aliases.get(name, ()) if alias != name],
            "skos:definition": [_words(guide.glossary[name].sentence)] if name in guide.glossary else [],
            "dct:source": [_string(page) for page in guide.teachers.get(name, ())[:1]],
            "dct:requires": needed,
            "skos:related": needed,
        }
        yield _subject(iri, "skos:Concept", properties)
    for edge in (edge for edge in course.concept_edges if edge.page):
        properties = {
            "rdf:subject": [iris[edge.target]],
            "rdf:predicate": ["dct:requires"],
            "rdf:object": [iris[edge.source]],
            "skos:note": [_words(edge.evidence.text)],
            "dct:source": [_string(edge.page)],
        }
        yield _subject("[]", "rdf:Statement", properties)


def _subject(iri: str, kind: str, properties: dict[str, list[str]]) -> str:
    lines = (f" ;\n  {name} {', '.join(values)}" for name, values in properties.items() if values)
    return f"\n{iri} a {kind}{''.join(lines)} .\n"


def _string(text: str) -> str:
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _words(text: str) -> str:
    return f"{_string(text)}@{DEFAULT_CODE}"
