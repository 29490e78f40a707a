"""What tells a lesson from an overview, a reference page, an exercise or a page that is none of those."""

import math
import posixpath
import re
from functools import cache, lru_cache

import numpy as np

from ..concepts.marks import CODE
from ..lang import LanguageData
from ..schema import Source
from ..text.tokens import BLOCK_KINDS, Tokens
from ..text.words import hashed
from .outline import SECTIONS, Outline, words_of

# The values of the features. A larger one is held back less when the weights are fitted.
CUE, PATH_CUE, MEASURE, NAME_WORD, ALL_WORDS = 5.0, 2.5, 1.0, 0.7, 2.5
SHORT_PAGE = 150  # words
_QUESTION = hashed("?")
_PURPOSE_BITS = np.arange(2 ** len(SECTIONS))[:, None] >> np.arange(len(SECTIONS)) & 1  # (n_purposes, len(SECTIONS))


def kind_features(source: Source, tokens: Tokens, outline: Outline) -> tuple[np.ndarray, np.ndarray]:
    """The hashes of the page's features, and their values."""
    title, path = words_of(source.title), words_of(posixpath.splitext(source.id)[0])
    named = {f"name {word}": NAME_WORD for word in (*title[:12], *path[-3:])}
    for name, pattern in _page_patterns(tokens.language).items():
        named[f"title cue {name}"] = CUE * bool(pattern.search(" ".join(title)))
        named[f"path cue {name}"] = PATH_CUE * bool(pattern.search(" ".join(path)))
    size, blocks = len(tokens), np.bincount(tokens["block"], minlength=len(BLOCK_KINDS))
    purposes = np.bincount(outline.purpose[outline.block], minlength=len(_PURPOSE_BITS)) @ _PURPOSE_BITS
    shares = {
        "links": sum(end - start for start, end, _ in source.links) / (len(source.text) + 1),
        "code": np.count_nonzero(tokens.style & CODE) / size,
        "listings": len(source.listings) * 30 / size,
        "questions": np.count_nonzero(tokens["word"] == _QUESTION) * 20 / size,
        **dict(zip(BLOCK_KINDS, (blocks / size).tolist(), strict=False)),
        **dict(zip(SECTIONS, (purposes / size).tolist(), strict=True)),
    }
    # A measure sets each step up to its own, so that near values share most of their weights.
    steps = {name: round(5 * math.sqrt(min(share, 1))) for name, share in shares.items()}
    steps["length"] = min(round(1.5 * math.log2(1 + size / 25)), 12)
    named |= {f"{name} {step}": MEASURE for name, top in steps.items() for step in range(1, top + 1)}
    named["every page"] = CUE
    named["no heading"] = CUE * (outline.section[-1] == 0)
    words = tokens["word"][tokens.same_word[1]]
    hashes = np.concatenate([np.array(list(map(_hashed, named)), np.uint32), words])
    return hashes, np.append(list(named.values()), np.full(len(words), ALL_WORDS / math.sqrt(len(words))))


def only_looks_like_overview(source: Source, tokens: Tokens) -> bool:
    """Any very short page looks like an overview. It is one only if it is called so, or leads to other pages."""
    if tokens.word_count >= SHORT_PAGE or sum("://" not in link.target for link in source.links) > 1:
        return False
    patterns, names = _page_patterns(tokens.language), " ".join(words_of(f"{source.title} {source.id}"))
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
