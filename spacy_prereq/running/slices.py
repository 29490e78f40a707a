"""A page that is too long for one Doc, which takes some 60 bytes a character, is annotated a slice at a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np
from spacy.language import Language

from ..arrays import Groups, numbered
from ..components.conversion import scored_page, to_doc
from ..components.merging import join_concepts
from ..components.roles import RoleClassifier
from ..concepts.mentions import Mentions
from ..features.page import Page
from ..pipeline import component
from ..records import Record, make_records
from ..schema import Block, Source
from ..teaching.appraisal import EXPLAINS, TEACHES, Appraisal
from ..text.tokens import Tokens, shifted

SLICE_CHARACTERS = 2_000_000


def annotate_source(nlp: Language, source: Source, most: int = SLICE_CHARACTERS) -> Record:
    """The page's record. On a page of more than `most` characters, a concept has the scores of its best slice."""
    roles = component(nlp, RoleClassifier)
    if len(source.text) <= most:
        return roles.record(nlp(to_doc(nlp, source)))
    offsets, tokens, mentions, predictions, appraisals = [], [], [], [], []
    for start, end in _cuts(source.text, most):
        doc = nlp(to_doc(nlp, _slice(source, start, end)))
        part, page, prediction = scored_page(doc)
        offsets.append(start)
        tokens.append(replace(page.tokens, text=""))  # with none of its cached arrays
        mentions.append(page.mentions)
        predictions.append(prediction)
        appraisals.append(roles.sequencer.appraise([part], page, prediction, roles.classifier))
        doc.user_data.clear()  # A Doc with spans waits for the collector.
        del doc, part, page
    joined, prediction = join_concepts(mentions, predictions, [len(each) for each in tokens])
    appraisal = _join_appraisals(appraisals, mentions)
    del mentions, predictions, appraisals
    whole = Page.featurize(_join_tokens(tokens, offsets, source.text), joined, ())
    return make_records([source], whole, prediction, appraisal)[0]


def _cuts(text: str, most: int) -> Iterator[tuple[int, int]]:
    """Between blocks where that can be, or else between sentences or words."""
    start = 0
    while len(text) - start > most:
        gaps = (at + len(gap) for gap in ("\n\n", ". ", " ") if (at := text.rfind(gap, start, start + most)) >= 0)
        end = next((at for at in gaps if at > start + most // 2), start + most)
        yield start, end
        start = end
    yield start, len(text)


def _slice(source: Source, start: int, end: int) -> Source:
    def clipped(spans: Sequence[Any]) -> list[Any]:
        inside = spans[bisect_right(spans, start, key=itemgetter(1)) : bisect_left(spans, end, key=itemgetter(0))]
        return [span._replace(start=max(span.start - start, 0), end=min(span.end, end) - start) for span in inside]

    opening = [Block(0, 0)] if start else []  # or a heading that comes first would be taken for the title
    blocks, runs, links = opening + clipped(source.blocks), clipped(source.runs), clipped(source.links)
    listings = [each._replace(offset=each.offset - start) for each in source.listings if start <= each.offset <= end]
    return Source(source.id, source.title, source.text[start:end], blocks, runs, links, listings)


def _join_appraisals(parts: list[Appraisal], mentions: list[Mentions]) -> Appraisal:
    """In the order of `join_concepts`. A concept has the row of the slice that is likeliest to teach it."""
    kinds = np.mean([part.kinds for part in parts], axis=0)
    rows = [part.concepts for part in parts if part.concepts is not None]
    if not rows:
        return Appraisal(kinds)
    concepts, evidence = np.concatenate(rows), [part.evidence for part in parts if part.evidence is not None]
    groups = Groups(numbered(np.concatenate([part.keys for part in mentions]))[1])
    best = groups.argmax(concepts[:, [TEACHES, EXPLAINS]].sum(axis=1, dtype=np.float32))
    return Appraisal(kinds, concepts[best], np.concatenate(evidence))


def _join_tokens(parts: list[Tokens], offsets: list[int], text: str) -> Tokens:
    """Empties `parts` as it goes, so that the columns are not held twice."""
    start = np.concatenate([part.start + offset for part, offset in zip(parts, offsets, strict=True)])
    end = np.concatenate([part.end + offset for part, offset in zip(parts, offsets, strict=True)])
    before = np.cumsum([0, *(part.sentence[-1] + 1 for part in parts)], dtype=np.int32)
    sentence = np.concatenate([part.sentence + count for part, count in zip(parts, before, strict=False)])
    runs, language = shifted([part.runs for part in parts], offsets), parts[0].language
    columns = {name: np.empty(len(start), column.dtype) for name, column in parts[0].columns.items()}
    stop = len(start)
    while parts:
        part = parts.pop()
        for name, column in columns.items():
            column[stop - len(part) : stop] = part[name]
        stop -= len(part)
    return Tokens(text, start, end, columns, sentence, runs, language)
