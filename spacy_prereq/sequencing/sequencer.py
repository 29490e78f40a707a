"""From records to a course."""

from collections.abc import Callable, Sequence

import numpy as np

from .. import registry
from ..classifiers.protocol import Classifier, Spread
from ..course import Course
from ..course.corrections import Corrections
from ..records import Record
from ..schema import Chain, Notice
from .protocol import Collection, Ordered
from .roles import assign_roles, corrected
from .table import build_table


def build_course(
    records: Sequence[Record],
    classifier: Classifier,
    *,
    method: str = "default",
    declared: Callable[[list[str]], list[Chain]] = lambda order: [],
    content_only: bool = False,
    positions: np.ndarray | None = None,
    corrections: Corrections | None = None,
    spread: Spread = map,
    threads: Spread = map,
) -> Course:
    """`spread` may send work to other machines; `threads` shares this one's memory."""
    table = build_table(records, classifier, positions, spread)
    documents, names, aliases = assign_roles(table)
    warnings = [Notice(record.id, warning) for record in records for warning in record.warnings]
    if corrections:
        documents, stale = corrections.correct_documents(documents)
        table, names = corrected(table, names, documents)
        warnings += stale
    collection = Collection(documents, table, names, threads=threads)
    ordered: Ordered = registry.orderings.get(method)(
        collection if content_only else collection._replace(declared=declared)
    )
    position = {id: index for index, id in enumerate(ordered.order)}
    edges = sorted(ordered.edges, key=lambda edge: (edge.target, -edge.weight, edge.source))
    for edge in edges:
        edge.reversed = position[edge.source] > position[edge.target]
    tied = {id for edge in edges for id in (edge.source, edge.target)}
    for document in documents:
        document.placed_by = ordered.placed_by.get(document.id, document.placed_by)
        document.confidence = ordered.confidence.get(document.id)
        document.anywhere = document.id not in tied and document.id not in ordered.placed_by
    course = Course(documents, ordered.order, edges, warnings=warnings, topics=list(ordered.topics), aliases=aliases)
    return corrections.correct_order(course) if corrections else course
