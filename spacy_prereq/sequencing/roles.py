"""From the table's probabilities to each page's concepts, roles and evidence."""

import posixpath
from collections import Counter
from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from ..arrays import Groups
from ..classifiers.protocol import EARLIER, LATER, OTHER, TAUGHT
from ..concepts.names import choose_name
from ..records import IN_HEADING, Record
from ..schema import Concept, Document, Evidence, Role
from ..text.folding import key_of
from ..text.signposts import PLACED
from .selection import spellings_of, standing, without_rivals
from .subjects import with_subjects
from .table import ConceptTable

LEAST_ASSUMED = 0.45
LEAST_TERM = 0.15
LONGEST_EVIDENCE = 320


class Roles(NamedTuple):
    documents: list[Document]
    names: dict[int, str]  # by the table's concept number
    aliases: dict[str, tuple[str, ...]]


def assign_roles(table: ConceptTable) -> Roles:
    scores = table.classes[:, TAUGHT]
    taught = scores >= table.threshold
    if table.listed:
        shown = [record.mentions for record in table.records]
        listed = (name for record in table.records for name in record.names or ())
        names = dict(zip(table.concept.tolist(), listed, strict=True))
    else:
        required = {key: name for record in table.records for name, key in record.required}
        forced = np.isin(table.keys, np.array(list(required), np.uint64))
        taught = with_subjects(table, taught)
        shown = _discovered(table, taught, forced)
        names = _names(table, shown)
        names |= {int(concept): required[int(table.keys[concept])] for concept in np.flatnonzero(forced)}
    ids = {record.id for record in table.records}
    documents = [
        _document(table, page, mentions, taught[table.rows(page)], names, ids) for page, mentions in enumerate(shown)
    ]
    shorts = ((name, table.short_forms.get(int(table.keys[concept]))) for concept, name in names.items())
    return Roles(documents, names, {name: (short,) for name, short in shorts if short and short != name})


def _discovered(table: ConceptTable, taught: np.ndarray, forced: np.ndarray) -> list[np.ndarray]:
    """The mentions that stand on each page: those of what some page teaches, or of what is plainly a term."""
    for page, record in enumerate(table.records):
        rows = table.rows(page)
        taught[rows] = without_rivals(record.mentions, table.classes[rows, TAUGHT], taught[rows])
    pages = np.bincount(table.concept, minlength=len(table.keys))
    term = np.bincount(table.concept, 1 - table.classes[:, OTHER], len(table.keys)) / pages
    vocabulary = forced | (term >= LEAST_ASSUMED)
    vocabulary[table.concept[taught]] = True
    return [
        standing(record.mentions, vocabulary[table.concept[table.rows(page)]])
        for page, record in enumerate(table.records)
    ]


def _names(table: ConceptTable, shown: list[np.ndarray]) -> dict[int, str]:
    """Each concept is spelt as on the page that is likeliest to teach it, and the one that uses it most."""
    counts = np.zeros(len(table.page), np.int32)
    for start, mentions in zip(table.starts, shown, strict=False):
        np.add.at(counts, start + mentions["concept"], 1)
    naming = np.zeros(len(table.page), bool)
    groups = Groups(table.concept)
    naming[groups.argmax(table.classes[:, TAUGHT] + (counts > 0))] = naming[groups.argmax(counts)] = True
    for start, record in zip(table.starts, table.records, strict=False):
        if record.abbreviations:  # Other pages may have only the short form.
            long_forms = np.array([key for _, key in record.abbreviations], np.uint64)
            naming[start + np.flatnonzero(np.isin(record.keys, long_forms))] = True
    spellings: dict[int, list[tuple[str, bool]]] = {}
    for page, (record, mentions) in enumerate(zip(table.records, shown, strict=True)):
        rows = table.rows(page)
        for concept, seen in spellings_of(record.text.decode(), mentions[naming[rows][mentions["concept"]]]).items():
            spellings.setdefault(int(table.concept[rows.start + concept]), []).extend(seen)
    names = {concept: choose_name(seen) for concept, seen in spellings.items()}
    # A word that was only ever shouted must not take the name of the acronym that it looks like.
    times = Counter(names.values())
    return {n: name.lower() if times[name] > 1 and key_of(name) != table.keys[n] else name for n, name in names.items()}


def _document(
    table: ConceptTable, page: int, mentions: np.ndarray, taught: np.ndarray, names: dict[int, str], ids: Container[str]
) -> Document:
    record, rows = table.records[page], table.rows(page)
    document = Document(
        record.id, record.title, [], record.word_count, line_unit=record.line_unit, comments=record.comments
    )
    if not len(mentions):
        return document
    local, labels = np.unique(mentions["concept"], return_inverse=True)
    groups, classes = Groups(labels), table.classes[rows][local]
    first_use = -1.0 * (mentions["place"] == IN_HEADING)
    best = groups.argmax(np.where(taught[mentions["concept"]], mentions["evidence"], first_use))
    shown = mentions.take(best)
    lines = record.lines[np.maximum(np.searchsorted(record.lines[:, 0], shown["start"], side="right") - 1, 0), 1]
    passing = (classes[:, OTHER] > 1 - LEAST_TERM) | (classes[:, LATER] > 3 * classes[:, EARLIER])
    passing &= groups.sizes < 3
    sentence = record.sentences.searchsorted(mentions["start"], side="right") - 1
    signposts = record.signposts[sentence]
    passing |= (signposts[best] > 0) & (groups.sizes < 3)
    # Away from a term's first use, "we will see" is too little.
    put_off = ((signposts[best] > 0) | groups.max(signposts == PLACED)) & ~taught[local]
    text = record.text.decode()
    bounds = [*record.sentences.tolist(), len(text)]
    links = _links(record, mentions, sentence, ids)
    for concept, number, score, reliance, count, outcome, brief, signposted, index, start, end, line in zip(
        local.tolist(),
        table.concept[rows][local].tolist(),
        classes[:, TAUGHT].astype(float).round(4).tolist(),
        classes[:, EARLIER].astype(float).round(3).tolist(),
        groups.sizes.tolist(),
        taught[local].tolist(),
        passing.tolist(),
        put_off.tolist(),
        sentence[best].tolist(),
        shown["start"].tolist(),
        shown["end"].tolist(),
        lines.tolist(),
        strict=True,
    ):
        role: Role = "outcome" if outcome else "mention" if brief else "prerequisite"
        evidence = Evidence(_excerpt(text, bounds[index], bounds[index + 1], start, end), line)
        document.concepts.append(
            Concept(names[number], role, score, count, evidence, signposted, links.get(concept, ()), reliance)
        )
    rank = {"outcome": 0, "prerequisite": 1, "mention": 2}
    document.concepts.sort(key=lambda c: (rank[c.role], -c.score if c.role == "outcome" else -c.count, c.name))
    return document


def _excerpt(text: str, low: int, high: int, start: int, end: int) -> str:
    """The sentence from `low` to `high` or, of a long one, the part around the mention."""
    if high - low <= LONGEST_EVIDENCE:
        sentence = text[low:high].strip()
        return " ".join(sentence.split()) if "\n" in sentence else sentence
    left = max(low, start - LONGEST_EVIDENCE // 2)
    right = min(high, max(end, left + LONGEST_EVIDENCE))
    words = text[left:right].split()
    return " ".join(["…"] * (left > low) + words[left > low : len(words) - (right < high)] + ["…"] * (right < high))


def linked_id(origin: str, target: str, ids: Container[str]) -> str | None:
    """The page that a link leads to, also where a site generator will change the file's extension."""
    path = unquote(target.partition("#")[0].partition("?")[0])
    if not path or "://" in path:
        return None
    path = posixpath.normpath(posixpath.join(posixpath.dirname(origin), path))
    stem, extension = posixpath.splitext(path)[0], posixpath.splitext(origin)[1]
    return next((id for id in (path, stem + extension, f"{path}/index{extension}") if id in ids and id != origin), None)


def _links(
    record: Record, mentions: np.ndarray, sentence: np.ndarray, ids: Container[str]
) -> dict[int, tuple[str, ...]]:
    """For each concept, the pages that the sentences of its mentions link to."""
    found: dict[int, set[str]] = {}
    for link in record.links:
        if id := linked_id(record.id, link.target, ids):
            index = record.sentences.searchsorted(link.start, side="right") - 1
            for concept in mentions["concept"][slice(*sentence.searchsorted([index, index + 1]))].tolist():
                found.setdefault(concept, set()).add(id)
    return {concept: tuple(sorted(linked)) for concept, linked in found.items()}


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
