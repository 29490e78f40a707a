"""Each page's concepts as its reader sees them: with a role, and the sentence and line that show it."""

import posixpath
from collections.abc import Container

import numpy as np

from ..arrays import Groups, numbered
from ..classifiers.protocol import EARLIER, LATER, OTHER, TAUGHT
from ..readers.targets import resolve
from ..records import IN_HEADING
from ..schema import Concept, Document, Evidence, Role
from ..text.signposts import PLACED
from .batches import PageBatch
from .table import ConceptTable

# A concept that a page does not teach is a mere mention if it is used less often than this, and is signposted, or
PASSING_USES = 3
LEAST_TERM = 0.15  # is less likely than this to be a term here, or
LATER_ODDS = 3  # is so many times likelier to be taught later than earlier.
LONGEST_EVIDENCE = 320  # characters
_RANK = {"outcome": 0, "prerequisite": 1, "mention": 2}


def documents_of(
    table: ConceptTable,
    batch: PageBatch,
    mentions: np.ndarray,
    taught: np.ndarray,
    names: dict[int, str],
    ids: Container[str],
) -> list[Document]:
    """`mentions` are those that stand, and `taught` is for the batch's rows."""
    documents = [
        Document(record.id, record.title, [], record.word_count, line_unit=record.line_unit, comments=record.comments)
        for record in batch.records
    ]
    if not len(mentions):
        return documents
    local, labels = numbered(mentions["concept"].astype(np.uint32))
    groups, classes = Groups(labels), table.classes[batch.rows][local]
    first_use = -1.0 * (mentions["place"] == IN_HEADING)
    best = groups.argmax(np.where(taught[mentions["concept"]], mentions["evidence"], first_use))
    shown, (lows, highs) = mentions.take(best), batch.sentences()
    sentence = lows.searchsorted(mentions["start"], side="right") - 1
    signposts = np.concatenate([record.signposts for record in batch.records])[sentence]
    passing = (classes[:, OTHER] > 1 - LEAST_TERM) | (classes[:, LATER] > LATER_ODDS * classes[:, EARLIER])
    passing = (passing | (signposts[best] > 0)) & (groups.sizes < PASSING_USES)
    # Away from a term's first use, "we will see" is too little.
    put_off = ((signposts[best] > 0) | groups.max(signposts == PLACED)) & ~taught[local]
    text, links = batch.text(), _links(batch, mentions, sentence, ids)
    for page, concept, number, score, reliance, count, outcome, brief, signposted, low, high, start, end, line in zip(
        batch.page[local].tolist(),
        local.tolist(),
        table.concept[batch.rows][local].tolist(),
        classes[:, TAUGHT].astype(float).round(4).tolist(),
        classes[:, EARLIER].astype(float).round(3).tolist(),
        groups.sizes.tolist(),
        taught[local].tolist(),
        passing.tolist(),
        put_off.tolist(),
        lows[sentence[best]].tolist(),
        highs[sentence[best]].tolist(),
        shown["start"].tolist(),
        shown["end"].tolist(),
        batch.lines_at(shown["start"]).tolist(),
        strict=True,
    ):
        role: Role = "outcome" if outcome else "mention" if brief else "prerequisite"
        evidence = Evidence(_excerpt(text, low, high, start, end), line)
        documents[page].concepts.append(
            Concept(names[number], role, score, count, evidence, signposted, links.get(concept, ()), reliance)
        )
    for document in documents:
        document.concepts.sort(key=lambda c: (_RANK[c.role], -c.score if c.role == "outcome" else -c.count, c.name))
    return documents


def _excerpt(text: str, low: int, high: int, start: int, end: int) -> str:
    """The sentence from `low` to `high` or, of a long one, the part around the mention."""
    if high - low <= LONGEST_EVIDENCE:
        sentence = text[low:high].strip()
        return " ".join(sentence.split()) if "\n" in sentence else sentence
    left = max(low, start - LONGEST_EVIDENCE // 2)
    right = min(high, max(end, left + LONGEST_EVIDENCE))
    # A word that is cut in two goes, unless the mention is part of it.
    if left > low:
        left = max(text.find(" ", left, start), left)
    if right < high and (space := text.rfind(" ", end, right)) >= 0:
        right = space
    return " ".join(["…"] * (left > low) + text[left:right].split() + ["…"] * (right < high))


def linked_id(origin: str, target: str, ids: Container[str]) -> str | None:
    """The page that a link leads to, also where a site generator will change the file's extension."""
    if (path := resolve(origin, target)) is None:
        return None
    stem, extension = posixpath.splitext(path)[0], posixpath.splitext(origin)[1]
    possible = path, path + extension, f"{path}/index{extension}", stem + extension
    return next((id for id in possible if id in ids and id != origin), None)


def _links(
    batch: PageBatch, mentions: np.ndarray, sentence: np.ndarray, ids: Container[str]
) -> dict[int, tuple[str, ...]]:
    """For each concept, the pages that the sentences of its mentions link to."""
    found: dict[int, set[str]] = {}
    before = 0
    for record in batch.records:
        for link in record.links:
            if id := linked_id(record.id, link.target, ids):
                stop = int(record.sentences.searchsorted(link.start, side="right"))
                within = sentence.searchsorted([before + max(stop - 1, 0), before + stop])
                for concept in mentions["concept"][slice(*within)].tolist():
                    found.setdefault(concept, set()).add(id)
        before += len(record.sentences)
    return {concept: tuple(sorted(linked)) for concept, linked in found.items()}
