"""Mentions from a span group that a user, or another component, has filled or changed."""

from collections.abc import Iterable, Mapping

import numpy as np
from spacy.tokens import Span, SpanGroup

from ..arrays import look_up
from ..concepts.mentions import Mentions, longest_matches
from ..concepts.names import choose_name
from ..text.folding import Matching, key_of
from ..text.tokens import Tokens

GIVEN_TERMHOOD = 2.0  # the log odds of a term for a span that our ruler did not propose, as for a plain one that it did
MADE_BY = "made_by"  # an attribute of our groups, which tells an empty one from one that a user has emptied
KINDS = ("", "concept", "term", "keyword")  # labels that say what a span is, and not which concept


def _stretches(spans: Iterable[Span]) -> np.ndarray:
    """Of shape (spans, 3): the first character, the end, and the label's hash."""
    return np.array([(span.start_char, span.end_char, span.label) for span in spans], np.uint64).reshape(-1, 3)


def snapshot(group: SpanGroup) -> dict:
    """Plain data from which `is_unchanged` tells. `SpanGroup.to_bytes` would cost as much as classifying a sentence."""
    return {"stretches": _stretches(group), "tokens": len(group.doc), "ours": MADE_BY in group.attrs}


def is_unchanged(group: SpanGroup, noted: Mapping) -> bool:
    """Merging tokens shifts a group's spans, so after that only their number is compared."""
    if len(group) != len(noted["stretches"]) or (MADE_BY in group.attrs) != noted["ours"]:
        return False
    return len(group.doc) != noted["tokens"] or np.array_equal(_stretches(group), noted["stretches"])


def rows_of(tokens: Tokens, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last row of each stretch of characters."""
    return np.searchsorted(tokens.end, start, side="right"), np.searchsorted(tokens.start, end) - 1


def name_from_text(span: Span) -> str:
    """The concept of a span whose label does not name it."""
    return span.id_ or span.kb_id_ or choose_name([(span.text, span.start == 0 or bool(span[0].is_sent_start))])


def mentions_from_spans(
    group: SpanGroup, tokens: Tokens, matching: Matching, earlier: Mentions | None, noted: Mapping | None
) -> Mentions:
    """`earlier` is what our ruler found, if it ran, and `noted` the `snapshot` of the group as we left it.

    Its other candidates stay in the running if spans were only added. If any was removed, the group is all there is.
    """
    spans, stretches = list(group), _stretches(group)
    ours = noted["stretches"] if noted else _stretches(())
    names = _names(spans, set(ours[:, 2].tolist()), matching)
    keys = np.array([key_of(name, matching) for name in names], np.uint64)
    name_of = dict(zip(keys[::-1].tolist(), names[::-1], strict=True))
    first, last = rows_of(tokens, *stretches[:, :2].astype(np.intp).T)
    worded = np.flatnonzero((first <= last) & (keys > 0))
    first, last, keys = first[worded], last[worded], keys[worded]
    abbreviations = earlier.abbreviations if earlier else ()
    if earlier is None or earlier.listed:
        kept = longest_matches(first, last + 1)
        distinct, concept = np.unique(keys[kept], return_inverse=True)
        listed = tuple(name_of[key] for key in distinct.tolist())
        termhood = np.zeros(len(kept), np.float32)
        return Mentions(first[kept], last[kept], concept, termhood, distinct, listed, abbreviations)
    required = tuple((name_of[key], key) for key in np.unique(keys).tolist())
    candidate = look_up(_places(tokens, earlier.first, earlier.last), _places(tokens, first, last))
    termhood = np.append(earlier.termhood, np.float32(GIVEN_TERMHOOD))[candidate]
    if spans and set(map(tuple, ours.tolist())) <= set(map(tuple, stretches.tolist())):
        first, last = np.append(first, earlier.first), np.append(last, earlier.last)
        keys, termhood = np.append(keys, earlier.keys[earlier.concept]), np.append(termhood, earlier.termhood)
    _, kept = np.unique(_places(tokens, first, last), return_index=True)
    distinct, concept = np.unique(keys[kept], return_inverse=True)
    required = tuple((name, key) for name, key in required if key in distinct)
    return Mentions(first[kept], last[kept], concept, termhood[kept], distinct, None, abbreviations, required)


def _places(tokens: Tokens, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """A number for each stretch of rows, which sorts as mentions do: by position, and the longer first."""
    return first * len(tokens) - last


def _names(spans: list[Span], our_labels: set[int], matching: Matching) -> list[str]:
    """A label is the concept's name, unless it is a kind, such as CONCEPT or PHYSICS, that no span spells."""
    spelt = our_labels | {span.label for span in spans if key_of(span.label_, matching) == key_of(span.text, matching)}

    def is_name(span: Span) -> bool:
        is_kind = span.label_.isupper() or span.label_.lower() in KINDS
        return not span.id_ and (span.label in spelt or not is_kind)

    return [span.label_ if is_name(span) else name_from_text(span) for span in spans]
