"""A Doc's concepts, marked by role through displaCy."""

from collections.abc import Iterable
from html import escape
from typing import Any

from spacy import displacy
from spacy.tokens import Doc
from spacy.util import filter_spans

from .documents import identified
from .schema import InputError

COLORS = {"outcome": "#a7e8c8", "prerequisite": "#bcd7ff", "mention": "#e4e4e7"}


def show(
    doc: Doc | Iterable[Doc], *, spans_key: str = "concepts", page: bool = False, jupyter: bool | None = None
) -> str | None:
    """Display an annotated Doc, or each of several under its id, with the spans of `spans_key` marked by role.

    In a notebook it is shown, unless `jupyter` is False. Elsewhere its HTML is returned: a whole page if `page` is set.
    """
    if isinstance(doc, Doc):
        parsed = [_marked(doc, spans_key, None)]
    else:
        parsed = [_marked(each, spans_key, escape(id)) for id, each in identified(doc)]
    return displacy.render(parsed, style="ent", manual=True, options={"colors": COLORS}, page=page, jupyter=jupyter)


def _marked(doc: Doc, spans_key: str, title: str | None) -> dict[str, Any]:
    if spans_key not in doc.spans:
        raise InputError("the Doc has no concepts: run it through the pipeline first, as in spacy_prereq.load()(doc)")
    marks = [
        {"start": span.start_char, "end": span.end_char, "label": span._.prereq_role or "mention"}
        for span in filter_spans(doc.spans[spans_key])
    ]
    return {"text": doc.text, "ents": marks, "title": title}
