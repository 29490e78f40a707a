"""From the table's probabilities to each page's concepts, and their names."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Groups
from ..classifiers.protocol import EARLIER, OTHER, TAUGHT
from ..concepts.names import choose_name
from ..course.corrections import Corrections
from ..schema import Document, Notice
from ..teaching.appraisal import NEEDS, NO_TERM, TEACHES
from ..text.folding import key_of
from .batches import PageBatch, batches_of, mention_counts
from .decision import by_classifier, by_teaching
from .evidence import MENTION, ROLES, documents_of
from .listings import add_uses_in_listings
from .selection import spellings_of, standing
from .table import ConceptTable
from .teaching import Opinions


class Roles(NamedTuple):
    """What was decided, and the table that it was decided from."""

    table: ConceptTable
    documents: list[Document]  # in the order of the table's records
    names: dict[int, str]  # by the table's concept number
    aliases: dict[str, tuple[str, ...]]

    def concept_keys(self) -> dict[str, int]:
        """Each concept's identity, by its name."""
        return dict(zip(self.names.values(), self.table.keys[list(self.names)].tolist(), strict=True))


def assign_roles(table: ConceptTable, opinions: Opinions | None = None) -> Roles:
    """Which rows of the table are outcomes, which of the rest stand as concepts, and what they are called."""
    batches = list(batches_of(table))
    required = {key: name for record in table.records for name, key in record.required}
    forced = np.isin(table.keys, np.array(list(required), np.uint64)) | table.listed
    decision = by_teaching(table, batches, opinions, forced) if opinions else by_classifier(table, batches, forced)
    if table.listed:
        shown = [batch.mentions() for batch in batches]
        listed = (name for record in table.records for name in record.names or ())
        names = dict(zip(table.concept.tolist(), listed, strict=True))
    else:
        kept = decision.taught | decision.needed if opinions else np.zeros(len(table.page), bool)
        shown = [standing(batch.mentions(), decision.shown[batch.rows], kept[batch.rows]) for batch in batches]
        names = _names(table, batches, shown, decision.score)
        names |= {int(concept): required[int(table.keys[concept])] for concept in np.flatnonzero(forced)}
    ids = {record.id for record in table.records}
    documents = [
        document
        for batch, mentions in zip(batches, shown, strict=True)
        for document in documents_of(table, batch, mentions, decision, names, ids)
    ]
    if opinions:
        add_uses_in_listings(table, decision.taught, names, documents)
    shorts = ((name, table.short_forms.get(int(table.keys[concept]))) for concept, name in names.items())
    return Roles(table, documents, names, {name: (short,) for name, short in shorts if short and short != name})


def _names(
    table: ConceptTable, batches: list[PageBatch], shown: list[np.ndarray], scores: np.ndarray
) -> dict[int, str]:
    """Each concept is spelt as on the page that is likeliest to teach it, and the one that uses it most."""
    counts = mention_counts(batches, shown)
    naming = np.zeros(len(table.page), bool)
    groups = Groups(table.concept)
    naming[groups.argmax(scores + (counts > 0))] = naming[groups.argmax(counts)] = True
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
    # For each row: the number of the role that a correction gives it, or -1.
    given = np.full(len(table.page), -1, np.int8)
    given[np.isin(table.concept, [number for number, name in names.items() if name not in shown])] = MENTION
    numbers = {name: number for number, name in names.items() if name in shown}
    for page, document in enumerate(documents):
        rows = table.rows(page)
        for concept in document.concepts:
            if concept.corrected:
                given[rows][table.concept[rows] == numbers.get(concept.name)] = ROLES.index(concept.role)
    teaching = None if table.teaching is None else _certain(table.teaching, given, [TEACHES, NEEDS, NO_TERM])
    table = replace(table, classes=_certain(table.classes, given, [TAUGHT, EARLIER, OTHER]), teaching=teaching)
    names = {number: name for name, number in numbers.items()}
    return Roles(table, documents, names, aliases), stale


def _certain(chances: np.ndarray, given: np.ndarray, columns: list[int]) -> np.ndarray:
    """A copy, in which a row that is given a role is sure of that role's column."""
    chances, rows = chances.copy(), np.flatnonzero(given >= 0)
    chances[rows] = np.eye(chances.shape[1])[columns][given[rows]]
    return chances
