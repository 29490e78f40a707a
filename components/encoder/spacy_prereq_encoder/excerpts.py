"""Which passages of a page the reader is given: those that say most about its likeliest concepts."""

from typing import NamedTuple

import numpy as np

from spacy_prereq.arrays import rank_within
from spacy_prereq.features.page import Page
from spacy_prereq.teaching.appraisal import DEFINED, EXPLAINS, NEEDS, TEACHES, USES, Appraisal, logits_of, shifted

from .reader import Excerpt

MOST_CONCEPTS, LEAST_CHANCE = 40, 0.04
USES_WORTH = 0.15
SECOND_LOOK = 0.15  # With this chance of being defined, a concept's two best mentions are read, and not one.
BEFORE, AFTER = 16, 24  # tokens of a sentence, around a mention
PASSAGE_TOKENS, TITLE_CHARACTERS = 90, 100
TRUST = 0.5  # in the reader, which is surer of unseen courses than it should be
SUREST = 8  # log odds


class Choice(NamedTuple):
    excerpt: Excerpt
    concepts: np.ndarray  # the page's number for each of the excerpt's concepts
    mentions: np.ndarray  # and for each of its mentions
    owners: np.ndarray  # the concept of each of the page's mentions


def choose_excerpt(title: str, page: Page, appraisal: Appraisal) -> Choice | None:
    """None if the page has no likely concept. However long the page is, the excerpt is bounded."""
    if appraisal.concepts is None or appraisal.evidence is None:
        return None
    tokens, mentions, chances = page.tokens, page.mentions, appraisal.concepts.astype(np.float32)
    worth = chances[:, [TEACHES, EXPLAINS, NEEDS, DEFINED]].sum(axis=1) + USES_WORTH * chances[:, USES]
    concepts = np.sort(np.argsort(-worth, kind="stable")[: min(MOST_CONCEPTS, (worth >= LEAST_CHANCE).sum())])
    if not len(concepts):
        return None
    chosen, looks = np.isin(mentions.concept, concepts), 1 + (chances[:, DEFINED] >= SECOND_LOOK)
    best = chosen & (rank_within(mentions.concept, appraisal.evidence) < looks[mentions.concept])
    first, last = mentions.first[best], mentions.last[best]
    starts = np.maximum(tokens.sentence_starts[tokens.sentence[first]], first - BEFORE)
    stops = np.maximum(np.minimum(tokens.sentence_starts[tokens.sentence[last] + 1], last + AFTER), last + 1)
    passages, spans, read, length = [""], [], [], 0
    for start, stop in _stretches(starts, stops):
        if length and length + stop - start > PASSAGE_TOKENS:
            passages.append("")
            length = 0
        inside = np.flatnonzero(chosen & (mentions.first >= start) & (mentions.last < stop))
        shift = len(passages[-1]) - tokens.start[start]
        offsets = tokens.start[mentions.first[inside]] + shift, tokens.end[mentions.last[inside]] + shift
        number = np.full(len(inside), len(passages) - 1)
        spans.append(np.column_stack([number, *offsets, concepts.searchsorted(mentions.concept[inside])]))
        read.append(inside)
        passages[-1] += tokens.text[tokens.start[start] : tokens.end[stop - 1]] + " | "
        length += stop - start
    numbers = np.concatenate(read)
    evidence, logits = appraisal.evidence[numbers].clip(-SUREST, SUREST), logits_of(chances[concepts])
    excerpt = Excerpt(title[:TITLE_CHARACTERS], passages, np.vstack(spans), evidence, logits, mentions.listed)
    return Choice(excerpt, concepts, numbers, mentions.concept)


def revised(appraisal: Appraisal, choice: Choice, logits: np.ndarray, evidence: np.ndarray) -> Appraisal:
    """With the reader's changes to the excerpt's `logits` and `evidence`."""
    assert appraisal.concepts is not None and appraisal.evidence is not None
    concepts, by_mention = appraisal.concepts.copy(), appraisal.evidence.copy()
    concepts[choice.concepts] = shifted(concepts[choice.concepts], TRUST * logits)
    unread = np.zeros(len(concepts))  # A mention that was not read stays behind its concept's best, which was.
    np.minimum.at(unread, choice.concepts[choice.excerpt.spans[:, 3]], TRUST * evidence)
    by_mention += unread[choice.owners]
    by_mention[choice.mentions] = appraisal.evidence[choice.mentions] + TRUST * evidence
    return appraisal._replace(concepts=concepts, evidence=by_mention)


def _stretches(starts: np.ndarray, stops: np.ndarray) -> list[tuple[int, int]]:
    """In the page's order. Those that overlap are joined, while they fit in a passage."""
    joined: list[tuple[int, int]] = []
    for start, stop in sorted(zip(starts.tolist(), stops.tolist(), strict=True)):
        if joined and start < joined[-1][1] and stop - joined[-1][0] <= PASSAGE_TOKENS:
            joined[-1] = joined[-1][0], max(stop, joined[-1][1])
        else:
            joined.append((start, stop))
    return joined
