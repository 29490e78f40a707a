"""Which sentences of a page the encoder reads: those that the default classifier takes for possible definitions."""

import numpy as np

from spacy_prereq.arrays import Groups, rank_within
from spacy_prereq.classifiers.default.signals import SIGNAL
from spacy_prereq.classifiers.protocol import Prediction
from spacy_prereq.features.page import Page

from .spans import Sentence

LEAST_ODDS = -4.5
BEST_MENTIONS = 2  # of each concept
STRETCH, MARGIN = 60, 16  # tokens; a longer sentence is read a stretch at a time


def possible(prediction: Prediction) -> np.ndarray:
    """The concepts that the page may teach."""
    assert prediction.signals is not None
    return prediction.signals[:, SIGNAL["taught_odds"]] > LEAST_ODDS


def promising(page: Page, prediction: Prediction) -> np.ndarray:
    """The mentions that are worth a second opinion."""
    assert prediction.evidence is not None
    concept = page.mentions.concept
    return possible(prediction)[concept] & (rank_within(concept, prediction.evidence) < BEST_MENTIONS)


def sentences_with(
    page: Page, wanted: np.ndarray, labels: np.ndarray | None = None
) -> tuple[list[Sentence], np.ndarray]:
    """Each sentence that holds a wanted mention, with all its mentions; and those mentions' numbers, in turn."""
    tokens, mentions = page.tokens, page.mentions
    sentence = tokens.sentence[mentions.first]
    opening, closing = tokens.sentence_starts[sentence], tokens.sentence_starts[sentence + 1]
    stretch = mentions.first - (mentions.first - opening) % STRETCH
    read = np.flatnonzero(np.isin(stretch, stretch[wanted]))
    groups, sentences = Groups(np.unique(stretch[read], return_inverse=True)[1]), []
    for index in range(len(groups)):
        chosen = read[groups.rows(index)]
        start = tokens.start[max(opening[chosen[0]], stretch[chosen[0]] - MARGIN)]
        end = tokens.end[min(closing[chosen[0]], stretch[chosen[0]] + STRETCH + MARGIN) - 1]
        offsets = tokens.start[mentions.first[chosen]] - start, tokens.end[mentions.last[chosen]] - start
        spans = np.column_stack([*offsets, np.full(len(chosen), mentions.listed)])
        sentences.append(Sentence(tokens.text[start:end], spans, np.zeros(0) if labels is None else labels[chosen]))
    return sentences, read[groups.order]
