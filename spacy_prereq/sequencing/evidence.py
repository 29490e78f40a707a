"""Each page's concepts as its reader sees them: with a role, and the sentence and line that show it."""

from collections.abc import Container
from functools import cache
from typing import get_args

import numpy as np

from ..arrays import Groups, numbered
from ..lang import get_language
from ..records import IN_HEADING, Record
from ..schema import Concept, Document, Evidence, Role
from ..text.signposts import PLACED
from .batches import PageBatch
from .decision import Decision
from .links import linked_id
from .table import ConceptTable

LONGEST_EVIDENCE = 320  # characters
SHORT_SENTENCE = 100
FEW_USES = 2
LABEL_SLACK = 8  # the characters beside a term, such as its abbreviation, in a line that only names it
# The fields that a document has from its record.
CARRIED = ("line_unit", "comments", "kind", "headings", "code_lines", "formulas", "inline_formulas", "word_index")
ROLES: tuple[Role, ...] = get_args(Role)
OUTCOME, PREREQUISITE, MENTION = range(len(ROLES))


def documents_of(
    table: ConceptTable,
    batch: PageBatch,
    mentions: np.ndarray,
    decision: Decision,
    names: dict[int, str],
    ids: Container[str],
) -> list[Document]:
    """`mentions` are those that stand. Within each role, a page's concepts come in order of importance."""
    documents = list(map(_document, batch.records))
    if not len(mentions):
        return documents
    local, labels = numbered(mentions["concept"].astype(np.uint32))
    groups, row = Groups(labels), Decision(*(column[batch.rows][local] for column in decision))
    first_use = -1.0 * (mentions["place"] == IN_HEADING)
    best = groups.argmax(np.where(row.taught[labels], mentions["evidence"], first_use))
    shown, (lows, highs) = mentions.take(best), batch.sentences()
    sentence = lows.searchsorted(mentions["start"], side="right") - 1
    signposts = np.concatenate([record.signposts for record in batch.records])[sentence]
    needed = row.needed & ~((row.passing | (signposts[best] > 0)) & (groups.sizes <= FEW_USES))
    role = np.where(row.taught, OUTCOME, np.where(needed, PREREQUISITE, MENTION))
    # Away from a term's first use, "we will see" is too little.
    put_off = ((signposts[best] > 0) | groups.max(signposts == PLACED)) & ~row.taught
    text, links, page = batch.text(), _links(batch, mentions, sentence, ids), batch.page[local]
    # For each concept: where its evidence starts and ends, and where the mention in it does.
    stretches = np.column_stack([lows[sentence[best]], highs[sentence[best]], shown["start"], shown["end"]])
    for index in np.flatnonzero(row.defined).tolist():
        within = slice(*lows.searchsorted(batch.starts[page[index] : page[index] + 2]))
        stretches[index, :2] = _definition(text, lows[within], highs[within], *stretches[index, 2:].tolist())
    order = np.lexsort((shown["start"], -groups.sizes, -row.importance, ~row.main, role, page))
    columns = (
        *(page, local, table.concept[batch.rows][local], role, _rounded(row.score, 4), groups.sizes, stretches),
        *(batch.lines_at(shown["start"]), put_off, _rounded(row.reliance), row.main, row.defined),
        *(_rounded(row.focus * row.taught), _rounded(row.need)),
    )
    quoted = cache(Evidence)  # The concepts of one sentence share it.
    for at, concept, number, code, score, count, stretch, line, signposted, reliance, *rest in zip(
        *(column[order].tolist() for column in columns), strict=True
    ):
        evidence, linked = quoted(excerpt(text, *stretch), line), links.get(concept, ())
        documents[at].concepts.append(
            Concept(names[number], ROLES[code], score, count, evidence, signposted, linked, reliance, False, *rest)
        )
    return documents


def _document(record: Record) -> Document:
    return Document(record.id, record.title, [], record.word_count, **{name: getattr(record, name) for name in CARRIED})


def _rounded(probabilities: np.ndarray, places: int = 3) -> np.ndarray:
    """An array of Python's floats, in which equal ones are one object: a large course has tens of millions."""
    return _fractions(10**places)[(probabilities.astype(float).clip(0, 1) * 10**places).round().astype(np.intp)]


@cache
def _fractions(denominator: int) -> np.ndarray:
    return (np.arange(denominator + 1) / denominator).astype(object)


def _definition(text: str, lows: np.ndarray, highs: np.ndarray, start: int, end: int) -> tuple[int, int]:
    """The bounds of a mention's sentence: with the one before if it points back, or the next if it only announces.

    `lows` and `highs` are the bounds of the page's sentences, among which the gaps between its blocks count.
    """
    number, language = int(lows.searchsorted(start, side="right")) - 1, get_language()
    low, high = lows[number], highs[number]

    def beside(step: int) -> tuple[int, int]:
        near = (n for n in (number + step, number + 2 * step) if 0 <= n < len(lows))
        return next(((lows[n], highs[n]) for n in near if text[lows[n] : highs[n]].strip()), (low, high))

    sentence, (before, _), (after, stop) = text[low:high].strip(), beside(-1), beside(1)
    if len(sentence.strip(":.")) <= end - start + LABEL_SLACK:
        return low, stop
    if language.points_back.match(text[low:start]) and high - before <= LONGEST_EVIDENCE:
        return before if text[before:low].rstrip()[-1:] in ".:?" else low, high  # A heading has no stop.
    if sentence[-1:].isalpha() and stop - low <= LONGEST_EVIDENCE and text[after : after + 1].islower():
        return low, stop  # It runs on into a list, or past a formula.
    announces = len(sentence) < SHORT_SENTENCE and not language.defines(sentence, text[start:end])
    return low, stop if announces and "\n\n" not in text[low:after] and stop - low <= LONGEST_EVIDENCE else high


def excerpt(text: str, low: int, high: int, start: int, end: int) -> str:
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
