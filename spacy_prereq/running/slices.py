"""A page that is too long for one Doc, which takes some 60 bytes a character, is annotated a slice at a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np
from spacy.language import Language

from ..components.conversion import page_of, prediction_of, to_doc
from ..components.merging import join_concepts
from ..components.roles import RoleClassifier
from ..features.page import Page
from ..pipeline import component
from ..records import Record
from ..schema import Block, Run, Source
from ..text.tokens import Tokens

SLICE_CHARACTERS = 2_000_000


def annotate_source(nlp: Language, source: Source, most: int = SLICE_CHARACTERS) -> Record:
    """The page's record. On a page of more than `most` characters, a concept has the scores of its best slice."""
    roles = component(nlp, RoleClassifier)
    if len(source.text) <= most:
        return roles.record(nlp(to_doc(nlp, source)))
    offsets, tokens, mentions, predictions = [], [], [], []
    for start, end in _cuts(source.text, most):
        doc = nlp(to_doc(nlp, _slice(source, start, end)))
        page = page_of(doc)
        offsets.append(start)
        tokens.append(replace(page.tokens, text=""))  # with none of its cached arrays
        mentions.append(page.mentions)
        predictions.append(prediction_of(doc))
        doc.user_data.clear()  # A Doc with spans waits for the collector.
        del doc, page
    joined, prediction = join_concepts(mentions, predictions, [len(each) for each in tokens])
    del mentions, predictions
    whole = Page.featurize(_join_tokens(tokens, offsets, source.text), joined, ())
    return roles.sequencer.record(source, whole, prediction, roles.classifier)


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
    return Source(
        source.id, source.title, source.text[start:end], opening + clipped(source.blocks), clipped(source.runs)
    )


def _join_tokens(parts: list[Tokens], offsets: list[int], text: str) -> Tokens:
    """Empties `parts` as it goes, so that the columns are not held twice."""
    start = np.concatenate([part.start + offset for part, offset in zip(parts, offsets, strict=True)])
    end = np.concatenate([part.end + offset for part, offset in zip(parts, offsets, strict=True)])
    before = np.cumsum([0, *(part.sentence[-1] + 1 for part in parts)], dtype=np.int32)
    sentence = np.concatenate([part.sentence + count for part, count in zip(parts, before, strict=False)])
    runs = [
        Run(run[0] + offset, run[1] + offset, *run[2:])
        for part, offset in zip(parts, offsets, strict=True)
        for run in part.runs
    ]
    language = parts[0].language
    columns = {name: np.empty(len(start), column.dtype) for name, column in parts[0].columns.items()}
    stop = len(start)
    while parts:
        part = parts.pop()
        for name, column in columns.items():
            column[stop - len(part) : stop] = part[name]
        stop -= len(part)
    return Tokens(text, start, end, columns, sentence, runs, language)
