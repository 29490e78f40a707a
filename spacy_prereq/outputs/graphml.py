"""GraphML, for Gephi, yEd and NetworkX: a node for each page, or for each concept."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from ..course import Course, mapped_concepts
from ..course.naming import printable, sections, shorten
from ..course.ownership import SIGNATURE
from ..course.paths.guide import Guide

_PADDING, _LETTER_WIDTH, _NODE_HEIGHT, _ROW_HEIGHT = 24, 7, 30, 50  # pixels
_LONGEST_LABEL = 100
_KEYS = {
    "node": {
        "label": "string",
        "position": "int",
        "topic": "string",
        "kind": "string",
        "words": "int",
        "outcomes": "string",
        "prerequisites": "string",
    },
    "edge": {"weight": "double", "concepts": "string", "reversed": "boolean"},
}
_CONCEPT_KEYS = {
    "node": {"label": "string", "taught_in": "string", "definition": "string"},
    "edge": {"weight": "double", "evidence": "string", "page": "string", "line": "int"},
}


def render(course: Course, target: Path) -> Iterator[str]:
    yield from _opening("course", _KEYS)
    topic_of = {id: name for name, ids in sections(course) for id in ids}
    for position, page in enumerate(course.in_order(), 1):
        data = _data(
            label=page.title,
            position=position,
            topic=topic_of[page.id],
            kind=page.kind,
            words=page.words,
            outcomes="; ".join(page.named("outcome")),
            prerequisites="; ".join(page.named("prerequisite")),
        )
        yield f'<node id="{_text(page.id)}">{data}{_shape(page.title, position)}</node>\n'
    for edge in course.edges:
        data = _data(weight=edge.weight, concepts="; ".join(edge.concepts), reversed=str(edge.reversed).lower())
        yield f'<edge source="{_text(edge.source)}" target="{_text(edge.target)}">{data}</edge>\n'
    yield "</graph>\n</graphml>\n"


def render_concepts(course: Course, target: Path) -> Iterator[str]:
    """The concept map."""
    yield from _opening("concepts", _CONCEPT_KEYS)
    guide = Guide(course)
    for position, name in enumerate(mapped_concepts(course), 1):
        definition = guide.glossary[name].sentence if name in guide.glossary else ""
        data = _data(label=name, taught_in=next(iter(guide.teachers.get(name, ())), ""), definition=definition)
        yield f'<node id="{_text(name)}">{data}{_shape(name, position)}</node>\n'
    for edge in course.concept_edges:
        data = _data(weight=edge.weight, evidence=edge.evidence.text, page=edge.page, line=edge.evidence.line)
        yield f'<edge source="{_text(edge.source)}" target="{_text(edge.target)}">{data}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _opening(id: str, declared: dict[str, dict[str, str]]) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {SIGNATURE} -->\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">\n'
    for owner, keys in declared.items():
        for name, kind in keys.items():
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield f'<key id="shape" for="node" yfiles.type="nodegraphics"/>\n<graph id="{id}" edgedefault="directed">\n'


def _text(value: object) -> str:
    return escape(printable(str(value)))


def _data(**values: object) -> str:
    return "".join(f'<data key="{name}">{_text(value)}</data>' for name, value in values.items())


def _shape(title: str, position: int) -> str:
    """yEd shows no label but this one, and piles up nodes that have no place."""
    width = _PADDING + _LETTER_WIDTH * len(shorten(title, _LONGEST_LABEL))
    geometry = f'<y:Geometry x="0" y="{_ROW_HEIGHT * position}" width="{width}" height="{_NODE_HEIGHT}"/>'
    return f'<data key="shape"><y:ShapeNode>{geometry}<y:NodeLabel>{_text(title)}</y:NodeLabel></y:ShapeNode></data>'
