"""The labels on a reference Doc that a user has made for `initialize` or `evaluate`."""

from typing import get_args

from spacy.tokens import Doc
from spacy.util import filter_spans

from .. import annotations
from ..schema import InputError, Labels, Role
from .spans import name_from_text

BOOK = "examples"
ROLES = get_args(Role)


def gold_labels(reference: Doc, spans_key: str | None, position: int) -> Labels | None:
    """From `doc._.outcomes` and `doc._.prerequisites` if they are set, or else from spans that are labelled by role.

    The labels are complete: whatever is not marked as an outcome is not one. None if the Doc has neither kind.
    """
    if annotations.get(reference, annotations.ROLES):
        outcomes, *others = (annotations.named(role, reference) for role in ROLES)
        return Labels(BOOK, position, tuple(outcomes), tuple(name for names in others for name in names))
    if (spans := reference.spans.get(spans_key or "concepts")) is None:
        return None
    for span in spans:
        if span.label_.lower() not in ROLES:
            raise InputError(
                f"example {position + 1}: the span {span.text!r} has the label {span.label_!r}; "
                f"a gold span's label is its role: {', '.join(ROLES)}"
            )
    defining = [span for span in spans if span.label_.lower() == "outcome"]
    taught = dict.fromkeys(map(name_from_text, defining))
    rest = dict.fromkeys(name for name in map(name_from_text, spans) if name not in taught)
    offsets = tuple((span.start_char, span.end_char) for span in filter_spans(defining))
    return Labels(BOOK, position, tuple(taught), tuple(rest), defining=offsets)
