"""Every phrase that could be a term, and the features by which the likely ones are kept."""

import numpy as np

from ..text.tokens import HYPHENATED, Tokens
from ..text.words import Kind, hashed
from .marks import CODE

LONGEST_PHRASE = 5

TERMHOOD_BITS = 16
# No template names the phrase's own words, so that the model cannot learn its books' glossaries by heart.
TERMHOOD_TEMPLATES = (
    "length class[first] class[last]",
    "length class[second] class[penultimate]",
    "length rarity[first] rarity[last]",
    "cluster[first]",
    "cluster[last]",
    "suffix[first]",
    "suffix[last]",
    "shape[first] shape[last] proper[last] block[first]",
    "word[-1]",
    "word[-2] word[-1]",
    "class[-1] class[first] length",
    "word[+1]",
    "word[+1] word[+2]",
    "class[last] class[+1] length",
)


def phrases(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """The first and last rows of each run of content words, with at most one `of` inside it."""
    kind = tokens["kind"]
    keyword = (kind == Kind.FUNCTION.value) & (tokens.style & CODE > 0)  # as in "a `for` loop"
    kind = np.where(keyword, Kind.NOMINAL.value, kind)
    joined = tokens["link"] == HYPHENATED
    open_ended = np.append(joined[1:], False)
    content = (kind >= Kind.LETTER.value) | ((joined | open_ended) & (kind >= Kind.NUMBER.value))
    of = (kind == Kind.OF.value) & ~content
    inner = content | of
    inner[1:] |= of[:-1] & (tokens["word"][1:] == hashed(tokens.language.linking_words[1]))
    whole = content & ~open_ended
    head = whole & ((kind == Kind.NOMINAL.value) | joined)
    first = np.flatnonzero(content & ~joined)
    single = first[(whole & (kind > Kind.LETTER.value))[first]]
    firsts, lasts = [single], [single]
    ofs = np.cumsum(of)
    for extra in range(1, LONGEST_PHRASE):
        first = first[inner[first + extra]]
        complete = first[head[first + extra] & (ofs[first + extra] - ofs[first] < 2)]
        firsts.append(complete)
        lasts.append(complete + extra)
    first, last = np.concatenate(firsts), np.concatenate(lasts)
    within = tokens.sentence[first] == tokens.sentence[last]
    return first[within], last[within]
