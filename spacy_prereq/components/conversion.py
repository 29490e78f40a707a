"""From a Doc to arrays and back. What is stored counts characters, so merging tokens between components is safe."""

from collections.abc import Mapping

import numpy as np
from spacy.attrs import DEP, IDX, LENGTH, ORTH, SENT_START, TAG
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from .. import annotations
from ..arrays import look_up
from ..classifiers.protocol import Prediction
from ..concepts.mentions import Mentions
from ..features.page import Page
from ..lang import DEFAULT_CODE, LanguageData, get_language
from ..readers.text import layout
from ..records import mention_table
from ..schema import Document, Source
from ..sequencing.selection import standing
from ..text.folding import DEFAULT_LANGUAGE, Matching
from ..text.tokens import Tokenised, Tokens, tabulate
from .merging import with_current_keys
from .spans import MADE_BY, is_unchanged, mentions_from_spans, rows_of, snapshot

_STORED = ("concept", "termhood", "keys", "names", "abbreviations", "required")  # fields of Mentions, as they are


def to_doc(nlp: Language, source: Source) -> Doc:
    """Each block starts a sentence, or a sentencizer would join a heading to the paragraph after it."""
    doc = nlp.tokenizer(source.text)
    annotations.put_source(doc, source)
    starts = np.zeros(len(doc) + 1, np.uint64)
    starts[np.searchsorted(_offsets(doc), [block.start for block in source.blocks])] = 1
    return doc.from_array([SENT_START], starts[:-1])  # type: ignore[arg-type]


def _offsets(doc: Doc) -> np.ndarray:
    return doc.to_array(IDX).astype(np.int32)


def source_of(doc: Doc) -> Source:
    """A Doc made from a bare string has no id, and its layout is read from its text."""
    source = annotations.get_source(doc)
    if source is None:
        blocks = layout(text := doc.text)
        title = text[blocks[0].start : blocks[0].end] if blocks and blocks[0].kind == "heading" else ""
        starts = np.cumsum([0] + [len(line) + 1 for line in text.split("\n")[:-1]]).tolist()
        source = Source(doc._.prereq_id, title, text, blocks, lines=[(start, n) for n, start in enumerate(starts, 1)])
        annotations.put_source(doc, source)
    return source


def read_tokens(doc: Doc, matching: Matching, language: LanguageData = DEFAULT_LANGUAGE) -> Tokens:
    """The Doc's words, blocks and styles as a table."""
    source, runs = source_of(doc), annotations.get(doc, annotations.RUNS, ())
    page = Tokenised(source.text, doc.to_array([ORTH, IDX, LENGTH, TAG, DEP]), source.blocks, runs)
    return tabulate([page], doc.vocab.strings, matching, language)  # type: ignore[arg-type]


def put_mentions(doc: Doc, tokens: Tokens, mentions: Mentions, matching: Matching) -> None:
    """Store the mentions, and drop the features of any earlier ones."""
    stored = {name: getattr(mentions, name) for name in _STORED}
    stored |= {"start": tokens.start[mentions.first], "end": tokens.end[mentions.last], "matching": matching}
    stored["language"] = tokens.language.code
    annotations.put(doc, annotations.MENTIONS, stored, built=(len(doc), tokens, mentions))
    annotations.put(doc, annotations.CONTEXT, {})


def mentions_of(doc: Doc) -> tuple[Tokens, Mentions]:
    """The stored mentions. `follow_spans` brings them into line with the span group."""
    built = annotations.get_built(doc, annotations.MENTIONS)
    if built and built[0] == len(doc):
        _, tokens, mentions = built
    else:
        source_of(doc)  # which drops what belongs to another Doc
        stored = annotations.require(doc, annotations.MENTIONS)
        tokens = read_tokens(doc, stored["matching"], get_language(stored.get("language", DEFAULT_CODE)))
        fields = (stored[name] for name in _STORED)
        mentions = Mentions(*rows_of(tokens, stored["start"], stored["end"]), *fields)
        if "language" not in stored and len(mentions.keys):
            mentions, stored = _migrated(doc, tokens, mentions, stored)
        annotations.put(doc, annotations.MENTIONS, stored, built=(len(doc), tokens, mentions))
    return tokens, mentions


def _migrated(doc: Doc, tokens: Tokens, mentions: Mentions, stored: Mapping) -> tuple[Mentions, dict]:
    """The mentions that version 0.1 stored, and what to store in their place. The prediction is kept in step."""
    predicted = annotations.get(doc, annotations.PREDICTION)
    prediction = Prediction(*predicted["prediction"]) if predicted else Prediction(np.zeros(len(mentions.keys)))
    mentions, prediction = with_current_keys(tokens, mentions, prediction, stored["matching"])
    if predicted:
        annotations.put(doc, annotations.PREDICTION, {**predicted, "prediction": prediction})
    return mentions, {**stored, **{name: getattr(mentions, name) for name in _STORED}, "language": DEFAULT_CODE}


def matching_of(doc: Doc) -> Matching:
    """How the keys of the Doc's mentions were made."""
    return annotations.get(doc, annotations.MENTIONS, {}).get("matching", "lemma")


def follow_spans(doc: Doc, key: str | None) -> None:
    """If anyone but our components has filled or changed `doc.spans[key]`, make the mentions from its spans."""
    stored = annotations.get(doc, annotations.MENTIONS, {})
    written = stored.get("spans", {}).get(key)
    if key is None or (key not in doc.spans and not written):
        return
    group = doc.spans.get(key, SpanGroup(doc))
    if written and is_unchanged(group, written):
        return
    matching = matching_of(doc)
    tokens, earlier = mentions_of(doc) if stored else (read_tokens(doc, matching), None)
    put_mentions(doc, tokens, mentions_from_spans(group, tokens, matching, earlier, written), matching)
    _note_spans(doc, key, group)


def put_spans(doc: Doc, key: str, mentions: np.ndarray, names: Mapping[int, str]) -> None:
    """Show `mentions`, an array of `records.MENTION`, as spans that are labelled with their concepts' names."""
    offsets = _offsets(doc)
    starts = np.searchsorted(offsets, mentions["start"], side="right") - 1
    stops = np.searchsorted(offsets, mentions["end"])
    labels = {concept: doc.vocab.strings.add(name) for concept, name in names.items()}
    stretches = zip(starts.tolist(), stops.tolist(), mentions["concept"].tolist(), strict=True)
    spans = [Span(doc, start, stop, labels[concept]) for start, stop, concept in stretches]
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs={MADE_BY: "spacy-prereq"})
    _note_spans(doc, key, doc.spans[key])


def _note_spans(doc: Doc, key: str, group: SpanGroup) -> None:
    """Record that the stored mentions agree with this group."""
    stored = annotations.get(doc, annotations.MENTIONS)
    stored["spans"] = {**stored.get("spans", {}), key: snapshot(group)}


def put_page(doc: Doc, page: Page) -> None:
    """Store the features of the Doc's mentions."""
    annotations.put(doc, annotations.CONTEXT, {"templates": page.templates, "hashes": page.hashes}, built=page)


def page_of(doc: Doc, templates: tuple[str, ...] = ()) -> Page:
    """The Doc's mentions with these features: the stored ones if they are the same, and otherwise new ones."""
    tokens, mentions = mentions_of(doc)
    stored, page = annotations.get(doc, annotations.CONTEXT), annotations.get_built(doc, annotations.CONTEXT)
    if not stored or (templates and tuple(stored["templates"]) != templates):
        return Page.featurize(tokens, mentions, templates)
    if page is None or page.mentions is not mentions:
        put_page(doc, page := Page(tokens, mentions, tuple(stored["templates"]), stored["hashes"]))
    return page


def put_document(doc: Doc, document: Document, names: Mapping[int, str], spans_key: str) -> None:
    """Write a page's roles and spans onto its Doc. `names` has the page's concepts, by the key of each spelling."""
    page, keys = page_of(doc), sorted(names)
    found = look_up(np.array(keys, np.uint64), page.mentions.keys)
    labels = {concept: names[keys[index]] for concept, index in enumerate(found.tolist()) if index >= 0}
    put_spans(doc, spans_key, standing(mention_table(page, None), found >= 0), labels)
    annotations.put_roles(doc, document)


def prediction_of(doc: Doc) -> Prediction:
    """What the classifier made of the Doc by itself."""
    annotations.require(doc, annotations.PREDICTION)
    mentions_of(doc)  # which may renumber the concepts of a Doc from version 0.1
    return Prediction(*annotations.get(doc, annotations.PREDICTION)["prediction"])


def scored_page(doc: Doc) -> tuple[Source, Page, Prediction]:
    """What a record is made from."""
    source, prediction = source_of(doc), prediction_of(doc)
    source.title = source.title or source.id
    return source, page_of(doc), prediction
