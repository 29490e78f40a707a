"""A Doc's concepts, marked by role through displaCy."""

from spacy import displacy
from spacy.tokens import Doc
from spacy.util import filter_spans

from .schema import InputError

COLORS = {"outcome": "#a7e8c8", "prerequisite": "#bcd7ff", "mention": "#e4e4e7"}


def show(doc: Doc, *, spans_key: str = "concepts", page: bool = False, jupyter: bool | None = None) -> str | None:
    """Display the Doc in a notebook. Elsewhere, return its HTML: a whole page if `page` is set."""
    if spans_key not in doc.spans or not Doc.has_extension("outcomes"):
        raise InputError("the Doc has no concepts: run it through the pipeline first, as in spacy_prereq.load()(doc)")
    roles = dict.fromkeys(doc._.prerequisites or (), "prerequisite") | dict.fromkeys(doc._.outcomes or (), "outcome")
    marks = [
        {"start": span.start_char, "end": span.end_char, "label": roles.get(span.label_, "mention")}
        for span in filter_spans(doc.spans[spans_key])
    ]
    parsed = {"text": doc.text, "ents": marks, "title": None}
    return displacy.render(parsed, style="ent", manual=True, options={"colors": COLORS}, page=page, jupyter=jupyter)
