"""The compact record that is kept of each page once its Doc is gone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .arrays import distinct
from .classifiers.protocol import Prediction
from .concepts.code import code_of
from .concepts.marks import find_marks
from .features.page import Page
from .lang import LanguageData
from .material import fingerprint
from .schema import Comment, Heading, Link, Navigation, PageKind, Source, Style
from .teaching.appraisal import KINDS, Appraisal
from .text.signposts import find_signposts
from .text.tokens import HEADING, TITLE, Tokens
from .text.word_index import pack_words
from .text.words import Kind

MENTION = np.dtype([("start", "i4"), ("end", "i4"), ("concept", "i4"), ("evidence", "f2"), ("place", "u1")])
WORD = np.dtype([("key", "u4"), ("count", "u2"), ("rarity", "u1"), ("first", "u1"), ("last", "u1"), ("flags", "u1")])
IN_SENTENCE, OPENS_SENTENCE, IN_HEADING = range(3)
HEADED = 1  # a word's flag
PAGE_END = 255  # A word's `first` and `last` say how far into the page it stands, from 0 to this.
HEADING_PENALTY = 50  # on a mention's evidence, which outweighs any classifier's score
MOST_COUNT = 2**16 - 1
LONGEST_HEADING = 120  # characters
_FORMULA = int(Style.FORMULA)


@dataclass(slots=True)
class Record:
    """All that the corpus step needs of one page. Offsets count the characters of its text."""

    id: str
    title: str
    text: bytes  # UTF-8, which one curly quote does not double in size
    fingerprint: str
    word_count: int
    sentences: np.ndarray  # the offset at which each starts
    signposts: np.ndarray  # for each sentence
    lines: np.ndarray  # rows of (offset, line)
    line_unit: str
    links: tuple[Link, ...]
    comments: tuple[Comment, ...]
    navigation: Navigation
    warnings: tuple[str, ...]
    code: bytes  # its code blocks, as UTF-8
    listings: np.ndarray  # rows of (offset in `code`, offset in the text), one for each of them
    code_keys: np.ndarray  # the low 32 bits of the key of each phrase in `code`
    words: np.ndarray  # of WORD: each distinct content word
    mentions: np.ndarray  # of MENTION
    marks: np.ndarray  # of shape (emphasised stretches, 2): its style's signature, and its concept or -1
    abbreviations: tuple[tuple[str, int], ...]
    required: tuple[tuple[str, int], ...]
    keys: np.ndarray  # from here on, one entry a concept
    names: tuple[str, ...] | None
    scores: np.ndarray
    signals: np.ndarray | None  # of shape (concepts, signals), for the classifier's corpus step
    teaching: np.ndarray | None  # of shape (concepts, outputs): see `Appraisal.concepts`
    kinds: np.ndarray  # the probability of each kind of page
    headings: tuple[Heading, ...] = ()  # from here on, as in `schema.Document`
    code_lines: int = 0
    formulas: int = 0
    inline_formulas: int = 0
    word_index: str = ""

    @property
    def kind(self) -> PageKind:
        return KINDS[self.kinds.argmax()]

    def changed(self, **changes: Any) -> "Record":
        """A copy, which for a record that waits on disk does so too."""
        return replace(self, **changes)


def mention_table(page: Page, evidence: np.ndarray | None) -> np.ndarray:
    """An array of MENTION, whose offsets and concepts count from the start of their own page.

    `evidence`, of shape (mentions,), is how well each shows that the page teaches it.
    """
    tokens, first = page.tokens, page.mentions.first
    table = np.zeros(len(first), MENTION)
    own = tokens.page[first]
    offset = tokens.start[tokens.page_starts[own]]
    table["start"], table["end"] = tokens.start[first] - offset, tokens.end[page.mentions.last] - offset
    table["concept"] = page.mentions.concept - page.concept_starts[own]
    block = tokens["block"][first]
    opens = (tokens.sentence[first - 1] != tokens.sentence[first]) * OPENS_SENTENCE
    table["place"] = np.where((block == HEADING) | (block == TITLE), IN_HEADING, opens)
    # A heading names a concept, and a sentence explains it.
    table["evidence"] = (0 if evidence is None else evidence) - HEADING_PENALTY * (table["place"] == IN_HEADING)
    return table


def make_records(sources: Sequence[Source], page: Page, prediction: Prediction, appraisal: Appraisal) -> list[Record]:
    """The record of each page that a classifier has scored, and the teaching model has appraised."""
    tokens, mentions, scores = page.tokens, page.mentions, prediction.scores.astype(np.float32)
    table = mention_table(page, prediction.evidence if appraisal.evidence is None else appraisal.evidence)
    mention_rows = mentions.first
    if prediction.signals is None and prediction.terms is not None:  # No corpus step will weed the candidates.
        wanted = prediction.terms[mentions.concept] > 0
        table, mention_rows = table[wanted], mention_rows[wanted]
    literal = np.flatnonzero((tokens["kind"] == Kind.NUMBER.value) & (tokens["pieces"] > 1))  # such as a file's name
    opening, marks, mark_rows = tokens.sentence_starts[:-1], page.marks.copy(), find_marks(tokens).first
    marks[:, 1] -= page.concept_starts[tokens.page[mark_rows]] * (marks[:, 1] >= 0)

    def parts(values: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
        return [values[own] for own in tokens.by_page(rows)]

    def of_concepts(values: Any) -> list[Any]:
        return [None if values is None or own.start == own.stop else values[own] for own in page.concepts_by_page]

    by_field: dict[str, Any] = {
        "word_count": tokens.word_counts,
        "sentences": parts(tokens.start[opening] - tokens.start[tokens.page_starts[tokens.page[opening]]], opening),
        "signposts": parts(find_signposts(tokens), opening),
        "words": parts(*_words(tokens)),
        "mentions": parts(table, mention_rows),
        "marks": parts(marks, mark_rows),
        "abbreviations": [tuple(mentions.abbreviations_by_page.get(number, ())) for number in range(len(sources))],
        "required": [mentions.required_among(own) for own in page.concepts_by_page],
        "keys": [mentions.keys[own] for own in page.concepts_by_page],
        "names": [mentions.names and mentions.names[own] for own in page.concepts_by_page],
        "scores": [scores[own] for own in page.concepts_by_page],
        "signals": of_concepts(prediction.signals),
        "teaching": of_concepts(appraisal.concepts),
        "kinds": appraisal.kinds,
    }
    pages = zip(sources, parts(tokens["key"][literal], literal), *by_field.values(), strict=True)
    return [
        _record(source, tokens.language, keys, **dict(zip(by_field, own, strict=True))) for source, keys, *own in pages
    ]


def _record(source: Source, language: LanguageData, literals: np.ndarray, words: np.ndarray, **fields: Any) -> Record:
    """`fields` are those that come from the tokens. `literals` has the keys of such as a file's name."""
    code = code_of(source.listings, language)
    keys = np.concatenate([words["key"], code.words, literals], dtype=np.uint32, casting="unsafe")
    counts = np.ones(len(keys))
    counts[: len(words)] = words["count"]
    return Record(
        id=source.id,
        title=source.title,
        text=source.text.encode(errors="replace"),
        fingerprint=fingerprint(source),
        lines=np.array(source.lines or [(0, 1)], np.int32),
        line_unit=source.line_unit,
        links=tuple(source.links),
        comments=tuple(source.comments),
        navigation=source.navigation,
        warnings=tuple(source.warnings),
        code=code.text.encode(errors="replace"),
        listings=code.places,
        code_keys=distinct(code.phrases.astype(np.uint32)),
        words=words,
        headings=_headings(source),
        code_lines=sum(map(bool, code.text.splitlines())),
        formulas=[listing.kind for listing in source.listings].count("formula"),
        inline_formulas=len([run for run in source.runs if run[2] & _FORMULA]),
        word_index=pack_words(keys, counts),
        **fields,
    )


def _headings(source: Source) -> tuple[Heading, ...]:
    """Each text once, and not the title."""
    found: dict[str, int] = {}
    for start, end, kind, _ in source.blocks:
        if kind == "heading" and (text := source.text[start:end]) != source.title and text not in found:
            found[text] = source.line_at(start)
    return tuple(Heading(text[:LONGEST_HEADING], line) for text, line in found.items())


def _words(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """An array of WORD, a page at a time, and the first row of each."""
    numbers, first, last = tokens.same_word
    content = tokens["kind"][first] > Kind.LETTER.value
    first, last = first[content], last[content]
    words = np.zeros(len(first), WORD)
    words["key"], words["rarity"] = tokens["key"][first], tokens["rarity"][first]
    words["count"] = np.minimum(np.bincount(numbers)[content], MOST_COUNT)
    start, scale = tokens.page_starts[tokens.page[first]], PAGE_END / tokens.page_sizes[tokens.page[first]]
    words["first"], words["last"] = (first - start) * scale, (last - start) * scale
    flags = np.zeros(len(content), np.uint8)
    flags[numbers[(tokens["block"] == HEADING) | (tokens["block"] == TITLE)]] = HEADED
    words["flags"] = flags[content]
    return words, first
