"""Which of a page's overlapping candidates stand as its concepts, and under what names."""

import numpy as np

from ..concepts.mentions import longest_matches
from ..concepts.names import choose_name
from ..lang import get_language
from ..records import IN_HEADING, IN_SENTENCE

NAMING_MENTIONS = 12  # of a concept on a page, whose spellings vote on its name
SURE = 0.6  # the score at which an outcome stands even though a likelier one overlaps it


def without_rivals(mentions: np.ndarray, scores: np.ndarray, taught: np.ndarray) -> np.ndarray:
    """`taught`, less each doubtful concept whose best mention overlaps a likelier one's."""
    taught = taught.copy()
    candidates = mentions.compress(taught[mentions["concept"]] & (mentions["place"] != IN_HEADING))
    best: dict[int, tuple[int, int]] = {}
    for start, end, concept, _, _ in candidates[np.argsort(-candidates["evidence"], kind="stable")].tolist():
        best.setdefault(concept, (start, end))
    holder, reach = -1, 0
    for concept, (start, end) in sorted(best.items(), key=lambda item: item[1]):
        if start < reach:
            loser = concept if scores[concept] <= scores[holder] else holder
            taught[loser] = scores[loser] >= SURE
            if loser == concept:
                continue
        holder, reach = concept, end
    return taught


def placeholders(text: str, mentions: np.ndarray, chosen: np.ndarray) -> list[int]:
    """The chosen concepts that are named as the variables of an example are: `my_list`, `foo`."""
    mentions, pattern = mentions.compress(chosen[mentions["concept"]]), get_language().placeholder
    firsts = mentions[np.unique(mentions["concept"], return_index=True)[1]].tolist()
    return [concept for start, end, concept, *_ in firsts if pattern.match(text, start, end)]


def standing(mentions: np.ndarray, wanted: np.ndarray, kept: np.ndarray | None = None) -> np.ndarray:
    """The wanted concepts' mentions, where the longest wins. A `kept` one that would lose all its own keeps them."""
    mentions = mentions.compress(wanted[mentions["concept"]])
    longest = longest_matches(mentions["start"], mentions["end"])
    if kept is None:
        return mentions.take(longest)
    lost = kept.copy()
    lost[mentions["concept"][longest]] = False
    stands = lost[mentions["concept"]]
    stands[longest] = True
    return mentions.compress(stands)


def spellings_of(text: str, mentions: np.ndarray) -> dict[int, list[tuple[str, bool]]]:
    """By concept: its first spellings, each with whether its place forces capitals on it."""
    spellings: dict[int, list[tuple[str, bool]]] = {}
    columns = mentions["start"], mentions["end"], mentions["concept"], mentions["place"] != IN_SENTENCE
    for start, end, concept, forced in zip(*(column.tolist() for column in columns), strict=True):
        if len(seen := spellings.setdefault(concept, [])) < NAMING_MENTIONS:
            seen.append((text[start:end], forced))
    return spellings


def names_of(text: str, mentions: np.ndarray) -> dict[int, str]:
    """A name for each concept, from these mentions alone."""
    return {concept: choose_name(seen) for concept, seen in spellings_of(text, mentions).items()}
