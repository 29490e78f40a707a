"""From the table's probabilities to each page's concepts, and their names."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Groups
from ..classifiers.protocol import EARLIER, OTHER, TAUGHT
from ..concepts.names import choose_name
from ..schema import Document
from ..text.folding import key_of
from .evidence import documents_of
from .reams import Ream, reams_of
from .selection import spellings_of, standing, without_rivals
from .subjects import with_subjects
from .table import ConceptTable

LEAST_ASSUMED = 0.45


class Roles(NamedTuple):
    documents: list[Document]
    names: dict[int, str]  # by the table's concept number
    aliases: dict[str, tuple[str, ...]]


def assign_roles(table: ConceptTable) -> Roles:
    reams, taught = list(reams_of(table)), table.classes[:, TAUGHT] >= table.threshold
    if table.listed:
        shown = [ream.mentions() for ream in reams]
        listed = (name for record in table.records for name in record.names or ())
        names = dict(zip(table.concept.tolist(), listed, strict=True))
    else:
        required = {key: name for record in table.records for name, key in record.required}
        forced = np.isin(table.keys, np.array(list(required), np.uint64))
        taught = with_subjects(table, reams, taught)
        shown = _discovered(table, reams, taught, forced)
        names = _names(table, reams, shown)
        names |= {int(concept): required[int(table.keys[concept])] for concept in np.flatnonzero(forced)}
    ids = {record.id for record in table.records}
    documents = [
        document
        for ream, mentions in zip(reams, shown, strict=True)
        for document in documents_of(table, ream, mentions, taught[ream.rows], names, ids)
    ]
    shorts = ((name, table.short_forms.get(int(table.keys[concept]))) for concept, name in names.items())
    return Roles(documents, names, {name: (short,) for name, short in shorts if short and short != name})


def _discovered(table: ConceptTable, reams: list[Ream], taught: np.ndarray, forced: np.ndarray) -> list[np.ndarray]:
    """The mentions that stand in each ream: those of what some page teaches, or of what is plainly a term."""
    for ream in reams:
        taught[ream.rows] = without_rivals(ream.mentions(), table.classes[ream.rows, TAUGHT], taught[ream.rows])
    pages = np.bincount(table.concept, minlength=len(table.keys))
    term = np.bincount(table.concept, 1 - table.classes[:, OTHER], len(table.keys)) / pages
    vocabulary = forced | (term >= LEAST_ASSUMED)
    vocabulary[table.concept[taught]] = True
    return [standing(ream.mentions(), vocabulary[table.concept[ream.rows]]) for ream in reams]


def _names(table: ConceptTable, reams: list[Ream], shown: list[np.ndarray]) -> dict[int, str]:
    """Each concept is spelt as on the page that is likeliest to teach it, and the one that uses it most."""
    counts = np.zeros(len(table.page), np.int32)
    for ream, mentions in zip(reams, shown, strict=True):
        counts[ream.rows] = np.bincount(mentions["concept"], minlength=len(ream.page))
    naming = np.zeros(len(table.page), bool)
    groups = Groups(table.concept)
    naming[groups.argmax(table.classes[:, TAUGHT] + (counts > 0))] = naming[groups.argmax(counts)] = True
    for start, record in zip(table.starts, table.records, strict=False):
        if record.abbreviations:  # Other pages may have only the short form.
            long_forms = np.array([key for _, key in record.abbreviations], np.uint64)
            naming[start + np.flatnonzero(np.isin(record.keys, long_forms))] = True
    spellings: dict[int, list[tuple[str, bool]]] = {}
    for ream, mentions in zip(reams, shown, strict=True):
        numbers = table.concept[ream.rows]
        for concept, seen in spellings_of(ream.text(), mentions[naming[ream.rows][mentions["concept"]]]).items():
            spellings.setdefault(int(numbers[concept]), []).extend(seen)
    names = {concept: choose_name(seen) for concept, seen in spellings.items()}
    # A word that was only ever shouted must not take the name of the acronym that it looks like.
    times = Counter(names.values())
    return {n: name.lower() if times[name] > 1 and key_of(name) != table.keys[n] else name for n, name in names.items()}


def corrected(
    table: ConceptTable, names: dict[int, str], documents: list[Document]
) -> tuple[ConceptTable, dict[int, str]]:
    """The table and its names, brought into line with documents that a user has corrected."""
    shown = {concept.name for document in documents for concept in document.concepts}
    classes, certain = table.classes.copy(), np.eye(4)
    classes[np.isin(table.concept, [number for number, name in names.items() if name not in shown])] = certain[OTHER]
    numbers = {name: number for number, name in names.items() if name in shown}
    for page, document in enumerate(documents):
        rows = table.rows(page)
        for concept in document.concepts:
            if concept.corrected:
                role = {"outcome": TAUGHT, "prerequisite": EARLIER, "mention": OTHER}[concept.role]
                classes[rows][table.concept[rows] == numbers.get(concept.name)] = certain[role]
    return replace(table, classes=classes), {number: name for name, number in numbers.items()}
