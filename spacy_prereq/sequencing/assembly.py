"""A course, from its pages' roles and their order."""

from ..course import Course, concept_id
from ..schema import Notice
from .protocol import Ordered
from .roles import Roles


def assemble(roles: Roles, ordered: Ordered, skipped: list[Notice], warnings: list[Notice]) -> Course:
    """Also marks the edges that the order goes against, and says of each page what placed it."""
    position = {id: index for index, id in enumerate(ordered.order)}
    alike = {(document.id, other) for document in roles.documents for other in document.alternatives}
    edges = [edge for edge in ordered.edges if (edge.source, edge.target) not in alike]
    edges.sort(key=lambda edge: (edge.target, -edge.weight, edge.source))
    for edge in edges:
        edge.reversed = position[edge.source] > position[edge.target]
    tied = {id for edge in edges for id in (edge.source, edge.target)} | ordered.placed_by.keys()
    for document in roles.documents:
        document.placed_by = ordered.placed_by.get(document.id, document.placed_by)
        document.confidence = ordered.confidence.get(document.id)
        document.level, document.draws_on = ordered.levels.get(document.id, 0.0), ordered.draws_on.get(document.id, {})
        document.anywhere = (ordered.seeks_edges or bool(edges)) and document.id not in tied
    read = [Notice(record.id, warning) for record in roles.table.records for warning in record.warnings]
    return Course(
        roles.documents,
        ordered.order,
        edges,
        skipped=sorted(skipped),
        warnings=read + warnings,
        topics=list(ordered.topics),
        aliases=roles.aliases,
        concept_ids={name: concept_id(key) for name, key in roles.concept_keys().items()},
    )
