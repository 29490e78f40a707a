"""What tells a lesson from an overview, a reference page, an exercise or a page that is none of those."""

import math
import posixpath
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain

import numpy as np

from ..concepts.marks import CODE
from ..lang import LanguageData
from ..schema import Source
from ..text.tokens import BLOCK_KINDS, TITLE, Tokens
from ..text.words import hashed
from .outline import SECTIONS, Outline, words_of

# The values of the features. A larger one is held back less when the weights are fitted.
CUE, PATH_CUE, MEASURE, NAME_WORD, ALL_WORDS = 5.0, 2.5, 1.0, 0.7, 2.5
MEASURES = ("links", "code", "listings", "questions", *BLOCK_KINDS, *SECTIONS, "length")
SHORT_PAGE = 150  # words
_QUESTION = hashed("?")
_PURPOSE_BITS = np.arange(2 ** len(SECTIONS))[:, None] >> np.arange(len(SECTIONS)) & 1  # (n_purposes, len(SECTIONS))


def kind_features(sources: Sequence[Source], tokens: Tokens, outline: Outline) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each page, the hashes of its features, and their values."""
    firsts = tokens.same_word[1]
    words, by_page = tokens["word"][firsts], tokens.by_page(firsts)
    features = []
    for source, steps, headings, own in zip(
        sources, _steps(sources, tokens, outline), outline.headings.tolist(), by_page, strict=True
    ):
        named, count = _cues(source, tokens.language), own.stop - own.start
        measured = [*chain.from_iterable(map(_hashed_steps, MEASURES, steps))]
        hashes = np.array([*map(_hashed, named), *measured, _hashed("every page"), _hashed("no heading")], np.uint32)
        values = np.full(len(hashes) + count, ALL_WORDS / math.sqrt(count))
        values[: len(hashes)] = [*named.values(), *[MEASURE] * len(measured), CUE, CUE * (headings == 0)]
        features.append((np.concatenate([hashes, words[own]]), values))
    return features


def _cues(source: Source, language: LanguageData) -> dict[str, float]:
    title, path = words_of(source.title), words_of(posixpath.splitext(source.id)[0])
    named = {f"name {word}": NAME_WORD for word in (*title[:12], *path[-3:])}
    spaced_title, spaced_path = " ".join(title), " ".join(path)
    for name, pattern in _page_patterns(language).items():
        named[f"title cue {name}"] = CUE * bool(pattern.search(spaced_title))
        named[f"path cue {name}"] = PATH_CUE * bool(pattern.search(spaced_path))
    return named


def _steps(sources: Sequence[Source], tokens: Tokens, outline: Outline) -> list[list[int]]:
    """For each page, how many steps each of MEASURES comes to."""

    def counts(labels: np.ndarray, width: int) -> np.ndarray:
        return np.bincount(tokens.page * width + labels, minlength=len(sources) * width).reshape(-1, width)

    linked = [sum([end - start for start, end, _ in each.links]) / (len(each.text) + 1) for each in sources]
    rows = [
        tokens.count_by_page(tokens.style & CODE > 0),
        np.array([len(source.listings) for source in sources]) * 30,
        tokens.count_by_page(tokens["word"] == _QUESTION) * 20,
        counts(tokens["block"], TITLE + 1)[:, :TITLE],
        counts(outline.purpose[outline.block], len(_PURPOSE_BITS)) @ _PURPOSE_BITS,
    ]
    shares = np.column_stack([np.array(linked), np.column_stack(rows) / tokens.page_sizes[:, None]])
    length = np.minimum(1.5 * np.log2(1 + tokens.page_sizes / 25), 12)
    return np.column_stack([5 * np.sqrt(np.minimum(shares, 1)), length]).round().astype(int).tolist()


@cache
def _hashed_steps(measure: str, top: int) -> list[int]:
    """A measure sets each step up to its own, so that near values share most of their weights."""
    return [_hashed(f"{measure} {step}") for step in range(1, top + 1)]


def only_looks_like_overview(source: Source, word_count: int, language: LanguageData) -> bool:
    """Any very short page looks like an overview. It is one only if it is called so, or leads to other pages."""
    if word_count >= SHORT_PAGE or sum("://" not in link.target for link in source.links) > 1:
        return False
    patterns, names = _page_patterns(language), " ".join(words_of(f"{source.title} {source.id}"))
    return not any(patterns[cue].search(names) for cue in ("overview", "opening"))


def titled_kind(title: str, language: LanguageData) -> str | None:
    """The kind that a title such as "Glossary" or "Instructor notes" states outright."""
    words = " ".join(words_of(title))
    return next((kind for kind, pattern in language.page_titles.items() if re.fullmatch(pattern, words)), None)


@lru_cache(maxsize=2**12)
def _hashed(name: str) -> int:
    return hashed(f"page {name}")


@cache
def _page_patterns(language: LanguageData) -> dict[str, re.Pattern[str]]:
    return {name: re.compile(pattern) for name, pattern in language.page_kinds.items()}
