"""Sentences that say that something is explained later or elsewhere."""

import re
from functools import cache

import numpy as np

from ..arrays import look_up
from ..lang import LanguageData
from .tokens import Tokens
from .words import hashed

VAGUE, PLACED = 1, 2


@cache
def _cues(language: LanguageData) -> tuple[np.ndarray, list[list[re.Pattern[str]]], re.Pattern[str]]:
    """The sorted hashes of the words that hint at a cue, the cues for each, and the pattern for a place."""
    hinted = [(hashed(hint), re.compile(cue)) for hints, cue in language.signposts.items() for hint in hints.split("|")]
    hints = sorted({hint for hint, _ in hinted})
    cues = [[cue for hint, cue in hinted if hint == each] for each in hints]
    return np.array(hints, np.uint32), cues, re.compile(language.signposted_place)


def find_signposts(tokens: Tokens) -> np.ndarray:
    """For each sentence: zero, VAGUE for such as "we will see", or PLACED if it also says where."""
    hints, cues, place = _cues(tokens.language)
    hint, starts = look_up(hints, tokens["word"]), tokens.sentence_starts
    rows, signposts = np.flatnonzero(hint >= 0), np.zeros(len(starts) - 1, np.uint8)
    numbers = tokens.sentence[rows]
    bounds = tokens.start[starts[numbers]].tolist(), tokens.end[starts[numbers + 1] - 1].tolist()
    for found, number, start, end in set(zip(hint[rows].tolist(), numbers.tolist(), *bounds, strict=True)):
        sentence = tokens.text[start:end].lower()
        if any(cue.search(sentence) for cue in cues[found]):
            signposts[number] = PLACED if place.search(sentence) else VAGUE
    return signposts
