"""From the table's probabilities to each page's concepts, and their names."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Groups
from ..classifiers.protocol import CLASSES, EARLIER, OTHER, TAUGHT
from ..concepts.names import choose_name
from ..course.corrections import Corrections
from ..schema import Document, Notice
from ..text.folding import key_of
from .batches import PageBatch, batches_of, mention_counts
from .evidence import documents_of
from .selection import spellings_of, standing, without_rivals
from .subjects import with_namesakes, with_subjects
from .table import ConceptTable

LEAST_ASSUMED = 0.45  # the mean probability of being a term, for a concept that no page teaches


class Roles(NamedTuple):
    """What was decided, and the table that it was decided from."""

    table: ConceptTable
    documents: list[Document]  # in the order of the table's records
    names: dict[int, str]  # by the table's concept number
    aliases: dict[str, tuple[str, ...]]

    def concept_keys(self) -> dict[str, int]:
        """Each concept's identity, by its name."""
        return dict(zip(self.names.values(), self.table.keys[list(self.names)].tolist(), strict=True))


def assign_roles(table: ConceptTable) -> Roles:
    """Which rows of the table are outcomes, which of the rest stand as concepts, and what they are called."""
    batches = list(batches_of(table))
    taught = table.classes[:, TAUGHT] >= table.threshold  # of shape (rows,)
    if table.listed:
        shown = [batch.mentions() for batch in batches]
        listed = (name for record in table.records for name in record.names or ())
        names = dict(zip(table.concept.tolist(), listed, strict=True))
    else:
        required = {key: name for record in table.records for name, key in record.required}
        forced = np.isin(table.keys, np.array(list(required), np.uint64))
        taught = with_subjects(table, batches, taught)
        shown = _discovered(table, batches, taught, forced)
        names = _names(table, batches, shown)
        names |= {int(concept): required[int(table.keys[concept])] for concept in np.flatnonzero(forced)}
    taught = with_namesakes(table, mention_counts(batches, shown), names, taught)
    ids = {record.id for record in table.records}
    documents = [
        document
        for batch, mentions in zip(batches, shown, strict=True)
        for document in documents_of(table, batch, mentions, taught[batch.rows], names, ids)
    ]
    shorts = ((name, table.short_forms.get(int(table.keys[concept]))) for concept, name in names.items())
    return Roles(table, documents, names, {name: (short,) for name, short in shorts if short and short != name})


def _discovered(
    table: ConceptTable, batches: list[PageBatch], taught: np.ndarray, forced: np.ndarray
) -> list[np.ndarray]:
    """The mentions that stand in each batch: those of what some page teaches, or of what is plainly a term."""
    for batch in batches:
        taught[batch.rows] = without_rivals(batch.mentions(), table.classes[batch.rows, TAUGHT], taught[batch.rows])
    pages = np.bincount(table.concept, minlength=len(table.keys))
    term = np.bincount(table.concept, 1 - table.classes[:, OTHER], len(table.keys)) / pages
    vocabulary = forced | (term >= LEAST_ASSUMED)
    vocabulary[table.concept[taught]] = True
    return [standing(batch.mentions(), vocabulary[table.concept[batch.rows]]) for batch in batches]


def _names(table: ConceptTable, batches: list[PageBatch], shown: list[np.ndarray]) -> dict[int, str]:
    """Each concept is spelt as on the page that is likeliest to teach it, and the one that uses it most."""
    counts = mention_counts(batches, shown)
    naming = np.zeros(len(table.page), bool)
    groups = Groups(table.concept)
    naming[groups.argmax(table.classes[:, TAUGHT] + (counts > 0))] = naming[groups.argmax(counts)] = True
    for start, record in zip(table.starts, table.records, strict=False):
        if record.abbreviations:  # Other pages may have only the short form.
            long_forms = np.array([key for _, key in record.abbreviations], np.uint64)
            naming[start + np.flatnonzero(np.isin(record.keys, long_forms))] = True
    spellings: dict[int, list[tuple[str, bool]]] = {}
    for batch, mentions in zip(batches, shown, strict=True):
        numbers = table.concept[batch.rows]
        for concept, seen in spellings_of(batch.text(), mentions[naming[batch.rows][mentions["concept"]]]).items():
            spellings.setdefault(int(numbers[concept]), []).extend(seen)
    names = {concept: choose_name(seen) for concept, seen in spellings.items()}
    # A word that was only ever shouted must not take the name of the acronym that it looks like.
    times = Counter(names.values())
    return {n: name.lower() if times[name] > 1 and key_of(name) != table.keys[n] else name for n, name in names.items()}


def corrected(roles: Roles, corrections: Corrections | None) -> tuple[Roles, list[Notice]]:
    """The roles as a user has corrected them, with the table brought into line; and the corrections that are stale."""
    if not corrections:
        return roles, []
    table, _, names, aliases = roles
    documents, stale = corrections.correct_documents(roles.documents)
    shown = {concept.name for document in documents for concept in document.concepts}
    classes, certain = table.classes.copy(), np.eye(CLASSES)
    classes[np.isin(table.concept, [number for number, name in names.items() if name not in shown])] = certain[OTHER]
    numbers = {name: number for number, name in names.items() if name in shown}
    for page, document in enumerate(documents):
        rows = table.rows(page)
        for concept in document.concepts:
            if concept.corrected:
                role = {"outcome": TAUGHT, "prerequisite": EARLIER, "mention": OTHER}[concept.role]
                classes[rows][table.concept[rows] == numbers.get(concept.name)] = certain[role]
    names = {number: name for name, number in numbers.items()}
    return Roles(replace(table, classes=classes), documents, names, aliases), stale
