"""What a user says of a concept itself: its definition, and which others it needs."""

from collections.abc import Callable
from dataclasses import replace

from ...schema import ConceptEdge
from .. import Course
from ..concept_map.graph import without_cycles
from ..names import key
from .pins import refuse_cycle
from .reading import Reading


def stated_needs(reading: Reading, canonical: Callable[[str], str]) -> list[tuple[str, str]]:
    """Pairs of a concept and one that needs it, as typed. A cycle raises InputError."""
    spelt: dict[int, str] = {}
    lines: dict[tuple[str, str], int] = {}
    for statement in reading.saying("needs", "does-not-need"):
        needing, *names = (spelt.setdefault(key(n), n) for n in map(canonical, (statement.subject, *statement.names)))
        for needed in names:
            if statement.verb == "needs":
                lines[needed, needing] = statement.line
            else:
                lines.pop((needed, needing), None)
    refuse_cycle(lines, reading.file)
    return list(lines)


def correct_concept_map(reading: Reading, course: Course) -> Course:
    """Of two lines about one definition or one pair, the later wins. The model's edges give way to the user's."""
    definitions = dict(course.definitions)
    for statement in reading.saying("means"):
        if name := reading.concept(statement, statement.subject):
            definitions[name] = statement.names[0]
    edges = {(edge.source, edge.target): edge for edge in course.concept_edges}
    edges |= {pair: ConceptEdge(*pair, 0.0) for pair in course.denied_needs}
    for statement in reading.saying("needs", "does-not-need"):
        needing, *names = (reading.concept(statement, name) for name in (statement.subject, *statement.names))
        for needed in names:
            if needed and needing:
                edge = edges.get((needed, needing)) or ConceptEdge(needed, needing, 0.0)
                edges[needed, needing] = replace(edge, weight=float(statement.verb == "needs"), corrected=True)
    denied = [pair for pair, edge in edges.items() if not edge.weight]
    kept = without_cycles(edge for edge in edges.values() if edge.weight)
    return replace(course, definitions=definitions, concept_edges=kept, denied_needs=denied)
