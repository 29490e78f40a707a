"""Words by which a sentence looks back to what the reader has met, or ahead to what is coming."""

import numpy as np

from .tokens import Tokens
from .words import hashed

_BACK = (
    "recall remember previous previously earlier preceding saw seen learned learnt discussed studied already last met"
)
_AHEAD = "next later upcoming soon shortly subsequent future we'll you'll return revisit"
_PROMISE = "we", "will"
_CUES = np.array(sorted((hashed(word), bit) for bit, words in ((1, _BACK), (2, _AHEAD)) for word in words.split())).T
BACK, AHEAD = 1, 2


def sentence_cues(tokens: Tokens) -> np.ndarray:
    """BACK and AHEAD, as bits, for each sentence."""
    word = tokens["word"]
    nearest = np.searchsorted(_CUES[0], word)
    bits = _CUES[1].take(nearest, mode="clip") * (_CUES[0].take(nearest, mode="clip") == word)
    bits[1:] |= AHEAD * ((word[:-1] == hashed(_PROMISE[0])) & (word[1:] == hashed(_PROMISE[1])))
    return np.bitwise_or.reduceat(bits, tokens.sentence_starts[:-1])
