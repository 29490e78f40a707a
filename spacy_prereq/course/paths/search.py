"""Finds the page that a few words are about: by its title and outcomes, its headings and its full text."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...lang import get_language
from ...schema import Document
from ...text.folding import key_of
from ...text.word_index import count_words
from ..index import Index

WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # by sign; `benchmarks/fit_goals.py` writes it
WORD = re.compile(r"[^\W_]+(?:[+#]+(?!\w))?")
_STEM_START = 3  # letters, which all the forms of a word share


class Match(NamedTuple):
    """The text that is most like the words."""

    closeness: float = 0.0  # the squared share of the words that it has, less up to half for its other words
    text: str = ""
    words: frozenset[str] = frozenset()  # the stems that it has


class Search:
    """For one phrase. `concept` is the course's name for it, if it has one."""

    def __init__(self, index: Index, asked: str, concept: str | None = None) -> None:
        self._index, self._language = index, get_language()
        self._uses = index.occurrences[concept] if concept else {}
        typed = WORD.findall(asked)
        plain = [word for word in typed if word[1:] and word.casefold() not in self._language.function_words]
        words = [word for word in plain if word.casefold() not in self._language.asking_words] or plain or typed
        self._words = {self._language.stem(word.casefold()): word for word in words}
        self.stems = frozenset(self._words)
        # Stemming is slow, so only a text with a word that starts like one of these is looked into.
        starts = sorted({each[:_STEM_START] for stem, word in self._words.items() for each in (stem, word.casefold())})
        self._alike = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, starts))})", re.IGNORECASE).search
        self._match = cache(self._compare)
        self._pages = [page for page in index.documents.values() if words and not page.left_out]
        self._counts = self._count(asked)

    def _count(self, asked: str) -> np.ndarray:
        """Of shape (n_pages, n_words). A name such as `uv.lock` may be one token, which counts for each word."""
        compounds = re.findall(r"[^\W_]+(?:[./_][^\W_]+)+", asked)
        spellings = [
            {key_of(each, matching) for each in (word, word.lower(), word.upper()) for matching in ("lemma", "stem")}
            | {key_of(each) for each in compounds if word in WORD.findall(each)}
            for word in self._words.values()
        ]
        keys = sorted(set[int]().union(*spellings))
        found = dict(zip(keys, count_words((page.word_index for page in self._pages), keys), strict=True))
        counts = np.zeros((len(self._pages), len(spellings)), np.int32)
        for column, each in enumerate(spellings):
            for uses in map(found.__getitem__, each):
                np.maximum.at(counts[:, column], np.fromiter(uses, np.intp), np.fromiter(uses.values(), np.int32))
        return counts

    def _compare(self, text: str) -> Match:
        if not self._alike(text):
            return Match()
        words = WORD.findall(text.casefold())
        held = self.stems.intersection(map(self._language.stem, words))
        size = sum(word not in self._language.function_words and not word.isdigit() for word in words)
        return Match((len(held) / len(self.stems)) ** 2 * (1 + len(held) / max(size, len(held), 1)) / 2, text, held)

    def _best(self, texts: Iterable[str]) -> Match:
        return max(map(self._match, texts), key=lambda match: match.closeness, default=Match())

    def places(self, page: Document) -> tuple[Match, Match, Match]:
        """The page's title, and the heading and the outcome that are most like the words."""
        headings = (heading.text for heading in page.headings)
        return self._match(page.title), self._best(headings), self._best(self._index.outcomes[page.id])

    @cached_property
    def prominent(self) -> dict[str, frozenset[str]]:
        """By page, the stems that its `places` have between them."""
        found = ((page.id, [each.words for each in self.places(page)]) for page in self._pages)
        return {id: stems[0].union(*stems) for id, stems in found if any(stems)}

    @cached_property
    def complete(self) -> list[str]:
        """The pages that have all the words somewhere, in reading order."""
        rows = set(np.flatnonzero((self._counts > 0).all(axis=1)).tolist())

        def has_rest(row: int, stems: frozenset[str]) -> bool:
            return all(count or stem in stems for stem, count in zip(self._words, self._counts[row], strict=True))

        return [
            page.id
            for row, page in enumerate(self._pages)
            if row in rows
            or page.id in self._uses
            or (page.id in self.prominent and has_rest(row, self.prominent[page.id]))
        ]

    def signs(self, ids: Sequence[str]) -> dict[str, np.ndarray]:
        """What tells whether a page teaches what the words name, each of shape (n_ids,). `ids` are in reading order."""
        row_of = {page.id: row for row, page in enumerate(self._pages)}
        pages, counts = [self._pages[row_of[id]] for id in ids], np.log1p(self._counts[[row_of[id] for id in ids]])
        uses = [self._uses.get(id) for id in ids]
        title, heading, _ = np.array([[each.closeness for each in self.places(page)] for page in pages]).T
        return {
            "title": title,
            "heading": heading,
            "uses_of_rarest_word": counts.min(axis=1),
            "uses_of_words": counts.mean(axis=1),
            "uses_of_concept": np.log1p([use.count if use else 0 for use in uses]),
            "chance_of_outcome": np.array([use.score if use else 0 for use in uses]),
            "length": np.log1p([page.words for page in pages]),
            "is_lesson": np.array([page.kind == "lesson" for page in pages]),
            "earlier_matches": np.log1p(np.arange(len(ids))),
        }

    def best(self, ids: Sequence[str]) -> str:
        """Of these pages, which stand in reading order, the likeliest to teach what the words name."""
        signs = self.signs(ids)
        return ids[int(np.argmax(sum(weight * signs[name] for name, weight in weights().items())))]


@cache
def weights() -> dict[str, float]:
    """What each of `Search.signs` counts for. The report works the signs out too, in `search/phrase.js`."""
    return json.loads(WEIGHTS_FILE.read_bytes())
