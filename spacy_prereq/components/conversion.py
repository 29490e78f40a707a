"""A Doc seen as arrays. What is stored counts characters, so merging tokens between components does no harm."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import DEP, IDX, LENGTH, ORTH, SENT_START, TAG
from spacy.language import Language
from spacy.tokens import Doc, Span

from .. import annotations
from ..classifiers.protocol import Prediction
from ..concepts.mentions import Mentions
from ..features.page import Page
from ..readers.text import layout
from ..records import Record, make_record
from ..schema import Source
from ..text.folding import Matching
from ..text.tokens import Tokens, tabulate


@dataclass
class _View:
    """Saves each component from working out again what the one before it had."""

    offsets: np.ndarray
    text: str
    tokens: Tokens | None = None
    mentions: Mentions | None = None
    page: Page | None = None


_views: WeakKeyDictionary[Doc, _View] = WeakKeyDictionary()


def _view(doc: Doc) -> _View:
    view = _views.get(doc)
    if view is None or len(view.offsets) != len(doc):
        view = _views[doc] = _View(doc.to_array(IDX).astype(np.int32), view.text if view else doc.text)
    return view


def to_doc(nlp: Language, source: Source) -> Doc:
    """Each block starts a sentence, or a sentencizer would join a heading to the paragraph after it."""
    doc = nlp.tokenizer(source.text)
    annotations.put_source(doc, source)
    view = _views[doc] = _View(doc.to_array(IDX).astype(np.int32), source.text)
    starts = np.zeros(len(doc) + 1, np.uint64)
    starts[np.searchsorted(view.offsets, [block.start for block in source.blocks])] = 1
    return doc.from_array([SENT_START], starts[:-1])  # type: ignore[arg-type]


def source_of(doc: Doc) -> Source:
    """A Doc made from a bare string has no id, and its layout is read from its text."""
    text = _view(doc).text
    source = annotations.get_source(doc, text)
    if source is None:
        blocks = layout(text)
        title = text[blocks[0].start : blocks[0].end] if blocks and blocks[0].kind == "heading" else ""
        starts = np.cumsum([0] + [len(line) + 1 for line in text.split("\n")[:-1]]).tolist()
        source = Source(doc._.prereq_id, title, text, blocks, lines=[(start, n) for n, start in enumerate(starts, 1)])
        annotations.put_source(doc, source)
    return source


def read_tokens(doc: Doc, matching: Matching) -> Tokens:
    view, source, runs = _view(doc), source_of(doc), annotations.get(doc, annotations.RUNS, ())
    attributes = doc.to_array([ORTH, IDX, LENGTH, TAG, DEP])
    view.tokens = tabulate(view.text, attributes, doc.vocab.strings, source.blocks, runs, matching)  # type: ignore[arg-type]
    view.mentions = view.page = None
    return view.tokens


def put_mentions(doc: Doc, tokens: Tokens, mentions: Mentions, matching: Matching) -> None:
    view = _view(doc)
    view.tokens, view.mentions, view.page = tokens, mentions, None
    stored = {
        name: getattr(mentions, name) for name in ("concept", "termhood", "keys", "names", "abbreviations", "required")
    }
    stored |= {"start": tokens.start[mentions.first], "end": tokens.end[mentions.last], "matching": matching}
    annotations.put(doc, annotations.MENTIONS, stored)
    annotations.put(doc, annotations.CONTEXT, {})


def mentions_of(doc: Doc) -> tuple[Tokens, Mentions]:
    view, stored = _view(doc), dict(annotations.require(doc, annotations.MENTIONS))
    if view.tokens is None or view.mentions is None:
        tokens = view.tokens = read_tokens(doc, stored.pop("matching"))
        first = np.searchsorted(tokens.end, stored.pop("start"), side="right")
        last = np.searchsorted(tokens.start, stored.pop("end")) - 1
        view.mentions = Mentions(first, last, **stored)
    return view.tokens, view.mentions


def put_page(doc: Doc, page: Page) -> None:
    _view(doc).page = page
    annotations.put(doc, annotations.CONTEXT, {"templates": page.templates, "hashes": page.hashes})


def page_of(doc: Doc, templates: tuple[str, ...] = ()) -> Page:
    """The stored features if they are the ones asked for, and otherwise new ones."""
    view, (tokens, mentions) = _view(doc), mentions_of(doc)
    stored = annotations.get(doc, annotations.CONTEXT, {})
    if view.page is None and "hashes" in stored:
        view.page = Page(tokens, mentions, tuple(stored["templates"]), stored["hashes"])
    if view.page is None or (templates and view.page.templates != templates):
        view.page = Page.featurize(tokens, mentions, templates)
    return view.page


def put_spans(doc: Doc, key: str, mentions: np.ndarray, names: dict[int, str]) -> None:
    offsets = _view(doc).offsets
    starts, stops = (
        np.searchsorted(offsets, mentions["start"], side="right") - 1,
        np.searchsorted(offsets, mentions["end"]),
    )
    labels = {concept: doc.vocab.strings.add(name) for concept, name in names.items()}
    stretches = zip(starts.tolist(), stops.tolist(), mentions["concept"].tolist(), strict=True)
    doc.spans[key] = [Span(doc, start, stop, labels[concept]) for start, stop, concept in stretches]


def record_of(doc: Doc) -> Record:
    stored = annotations.require(doc, annotations.PREDICTION)
    return make_record(source_of(doc), page_of(doc), Prediction(*stored["prediction"]))
