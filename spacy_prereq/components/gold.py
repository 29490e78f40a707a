"""The labels on a reference Doc that a user has made for `initialize` or `evaluate`."""

from collections.abc import Iterable, Mapping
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
        return _labels(position, {role: annotations.named(role, reference) for role in ROLES})
    if (spans := reference.spans.get(spans_key or "concepts")) is None:
        return None
    for span in spans:
        if span.label_.lower() not in ROLES:
            raise InputError(
                f"example {position + 1}: the span {span.text!r} has the label {span.label_!r}; "
                f"a gold span's label is its role: {', '.join(ROLES)}"
            )
    by_role = {role: [span for span in spans if span.label_.lower() == role] for role in ROLES}
    offsets = tuple((span.start_char, span.end_char) for span in filter_spans(by_role["outcome"]))
    return _labels(position, {role: map(name_from_text, by_role[role]) for role in ROLES})._replace(defining=offsets)


def _labels(position: int, names: Mapping[str, Iterable[str]]) -> Labels:
    """A name that is given several roles has the first of ROLES."""
    role_of = {name: role for role in ROLES[::-1] for name in names[role]}
    outcomes, needed, mentioned = (tuple(name for name in role_of if role_of[name] == role) for role in ROLES)
    return Labels(BOOK, position, outcomes, needed + mentioned, needed=needed, mentioned=mentioned, glossary=False)
