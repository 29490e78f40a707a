"""DOT, for Graphviz: a node for each page and a cluster for each topic, or a node for each concept."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import wrap

from ..course import Course
from ..course.naming import printable, sections, shorten, titled
from ..course.ownership import SIGNATURE
from ..course.phrases import listed

_NODE_WIDTH, _CLUSTER_WIDTH, _LONGEST_LABEL = 28, 60, 400  # characters
_MOST_NAMES = 12  # in a tooltip


def render(course: Course, target: Path) -> Iterator[str]:
    yield from _opening("course")
    pages = enumerate(course.in_order(), 1)
    for number, (name, ids) in enumerate(sections(course), 1):
        if name:
            yield f"  subgraph cluster_{number} {{\n    label={_label(name, _CLUSTER_WIDTH)};\n"
        for _, (position, page) in zip(ids, pages, strict=False):
            label, outcomes = (
                _label(f"{position}. {titled(page)}", _NODE_WIDTH),
                _label(listed(page.named("outcome"), _MOST_NAMES)),
            )
            yield f"    {_id(page.id)} [label={label}, tooltip={outcomes}];\n"
        if name:
            yield "  }\n"
    for edge in course.edges:
        # `weight` is taken: dot wants a whole number there.
        style = f'strength="{edge.weight}", tooltip={_label(listed(edge.concepts, _MOST_NAMES))}'
        against = ", style=dashed, constraint=false" if edge.reversed else ""
        yield f"  {_id(edge.source)} -> {_id(edge.target)} [{style}{against}];\n"
    yield "}\n"


def render_concepts(course: Course, target: Path) -> Iterator[str]:
    """The concept map. A concept with no edge would only widen the drawing."""
    yield from _opening("concepts")
    yield "  rankdir=LR;\n"
    for name in dict.fromkeys(name for edge in course.concept_edges for name in (edge.source, edge.target)):
        yield f"  {_id(name)} [label={_label(name, _NODE_WIDTH)}];\n"
    for edge in course.concept_edges:
        style = f'strength="{edge.weight}", tooltip={_label(edge.evidence.text)}'
        yield f"  {_id(edge.source)} -> {_id(edge.target)} [{style}];\n"
    yield "}\n"


def _opening(name: str) -> Iterator[str]:
    yield f"// {SIGNATURE}\ndigraph {name} {{\n"
    yield '  graph [fontname="Helvetica", color="gray70", style="rounded", newrank=true];\n'
    yield '  node [fontname="Helvetica", shape=box, style="rounded"];\n  edge [color="gray40"];\n'


def _escaped(text: str) -> str:
    return printable(text).replace("\\", "\\\\").replace('"', '\\"')


def _id(id: str) -> str:
    return f'"{_escaped(id)}"'


def _label(text: str, width: int = _LONGEST_LABEL) -> str:
    """Graphviz decodes entities in a label, as well as backslashes."""
    return (
        '"'
        + "\\n".join(_escaped(line).replace("&", "&amp;") for line in wrap(shorten(text, _LONGEST_LABEL), width))
        + '"'
    )
