"""A page that is too long for one Doc, which takes some 60 bytes a character, is annotated a slice at a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np
from spacy.language import Language

from ..arrays import Groups, numbered
from ..classifiers.protocol import Prediction
from ..components.conversion import page_of, prediction_of, record_of, to_doc
from ..concepts.mentions import Mentions
from ..features.page import Page
from ..records import Record, make_record
from ..schema import Block, Run, Source
from ..text.tokens import Tokens

SLICE_CHARACTERS = 2_000_000


def annotate_source(nlp: Language, source: Source, most: int = SLICE_CHARACTERS) -> Record:
    """The page's record. On a page of more than `most` characters, a concept has the scores of its best slice."""
    if len(source.text) <= most:
        return record_of(nlp(to_doc(nlp, source)))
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
    joined, prediction = _join_concepts(mentions, predictions, [len(each) for each in tokens])
    del mentions, predictions
    return make_record(source, Page.featurize(_join_tokens(tokens, offsets, source.text), joined, ()), prediction)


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


def _join_concepts(
    parts: list[Mentions], predictions: list[Prediction], sizes: list[int]
) -> tuple[Mentions, Prediction]:
    """`sizes` has the number of rows in each slice's tokens."""

    def joined(owners: Sequence[Any], name: str, shifts: Sequence[int] = ()) -> Any:
        """A slice with no concepts has no optional arrays."""
        arrays = [getattr(owner, name) for owner in owners]
        if shifts:
            arrays = [array + shift for array, shift in zip(arrays, shifts, strict=False)]
        given = [array for array in arrays if array is not None]
        return np.concatenate(given) if given else None

    keys, concept = numbered(joined(parts, "keys"))
    best = Groups(concept).argmax(joined(predictions, "scores"))
    rows_before = np.cumsum([0, *sizes]).tolist()
    concepts_before = np.cumsum([0, *(len(part.keys) for part in parts)]).tolist()
    names = [name for part in parts for name in part.names or ()]
    mentions = Mentions(
        first=joined(parts, "first", rows_before),
        last=joined(parts, "last", rows_before),
        concept=concept[joined(parts, "concept", concepts_before)],
        termhood=joined(parts, "termhood"),
        keys=keys,
        names=tuple(names[row] for row in best.tolist()) if parts[0].listed else None,
        abbreviations=tuple(pair for part in parts for pair in part.abbreviations),
        required=tuple(dict.fromkeys(pair for part in parts for pair in part.required)),
    )
    arrays = {name: joined(predictions, name) for name in Prediction._fields}
    evidence = arrays.pop("evidence")  # the only one with a row a mention
    by_concept = {name: array[best] for name, array in arrays.items() if array is not None}
    return mentions, Prediction(evidence=evidence, **by_concept)
