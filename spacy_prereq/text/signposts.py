"""Words by which a sentence says that something is explained later or elsewhere."""

import re

import numpy as np

from ..arrays import look_up
from .tokens import Tokens
from .words import hashed

_EXPLAIN = (
    "address|consider|cover|defin|describ|detail|discuss|examin|explain|explor|introduc|investigat|learn|look at|meet|"
    "present|return to|revisit|see|stud|talk about|tackl|take up|treat"
)
_UNIT = "chapter|section|lesson|module|unit|part|page|tutorial|guide|book|course|appendix"
_COVER = "cover|discuss|describe|explain"
_AHEAD = "next|later|following|upcoming|subsequent|future|another"
_ELSEWHERE = "later|elsewhere|shortly|soon"
_UNITS = f"{_UNIT}|{_UNIT.replace('|', 's|')}"
# Each cue, by the words of which it holds one, as those are much quicker to look for.
_CUES = {
    "will|shall|going|'ll|we'll|you'll|i'll": rf"(?:will|shall|['’]ll|going to) (?:\w+ ){{0,2}}(?:{_EXPLAIN})",
    _ELSEWHERE: rf"(?:{_EXPLAIN})\w* (?:\w+ ){{0,4}}(?:{_ELSEWHERE})",
    _AHEAD: rf"(?:{_AHEAD}) (?:{_UNIT})",
    "later": rf"later (?:on|in (?:this|the) (?:{_UNIT}))",
    "more": r"more (?:on|about) (?:\w+ ){1,4}(?:later|in)",
    "details|information": r"for (?:more )?(?:details|information)",
    _COVER: rf"\bwe (?:{_COVER}) (?:\w+ ){{0,4}}in (?:the )?(?:{_UNIT})",
    "scope": r"beyond the scope",
    _UNITS: rf"(?:is|are|be) (?:{_EXPLAIN})\w*(?: \w+){{0,3}} in (?:the |this )?(?:{_UNIT})",
}
_HINTED = [(hashed(hint), re.compile(cue)) for hints, cue in _CUES.items() for hint in hints.split("|")]
_HINTS = np.array(sorted({hint for hint, _ in _HINTED}), np.uint32)
_CUES_OF = [[cue for hint, cue in _HINTED if hint == each] for each in _HINTS.tolist()]
_PLACE = re.compile(r" (?:later\b|elsewhere|(?:chapter|lesson|section)s? \d|next (?:chapter|lesson))")
VAGUE, PLACED = 1, 2


def find_signposts(tokens: Tokens) -> np.ndarray:
    """For each sentence: zero, VAGUE for such as "we will see", or PLACED if it also says where."""
    hint, starts = look_up(_HINTS, tokens["word"]), tokens.sentence_starts
    rows, signposts = np.flatnonzero(hint >= 0), np.zeros(len(starts) - 1, np.uint8)
    numbers = tokens.sentence[rows]
    bounds = tokens.start[starts[numbers]].tolist(), tokens.end[starts[numbers + 1] - 1].tolist()
    for found, number, start, end in set(zip(hint[rows].tolist(), numbers.tolist(), *bounds, strict=True)):
        sentence = tokens.text[start:end].lower()
        if any(cue.search(sentence) for cue in _CUES_OF[found]):
            signposts[number] = PLACED if _PLACE.search(sentence) else VAGUE
    return signposts
