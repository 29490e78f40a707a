"""What each page offers and what it draws on, through several channels, and what it is like by itself."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import numbered
from ...classifiers.protocol import EARLIER, LATER, TAUGHT
from ...records import CONTENT, HEADED, IDENTIFIER, INLINE_CODE
from ...text.templates import buckets
from .contents import IN_TITLE, Contents
from .matrices import Entries

GUESS_BITS = 17
COMMON = 11  # the rarity up to which a word is everyday English
EDGE_WORDS = 120  # how long a page's opening and its close are


class Channel(NamedTuple):
    """`users() @ providers.T` says how much each page (row) draws on each other (column)."""

    providers: sparse.csr_array
    users: Callable[[], sparse.csr_array]  # made when needed, since each is as large as the corpus


class Profiles:
    def __init__(self, contents: Contents) -> None:
        self.contents, self.lengths, self.size = contents, contents.lengths, len(contents.lengths)
        self.concept, flags = contents.concepts, contents.words["flags"]
        self.concepts = Entries(
            self.concept["unit"].copy(),
            self.concept["number"].copy(),
            self.size,
            self.concept["number"].max(initial=0) + 1,
        )
        self.words, self.word = self._entries(flags & CONTENT > 0)
        self.code, self.identifier = self._entries(flags & (IDENTIFIER | INLINE_CODE) > 0)
        self.in_title = self.word["flags"] & IN_TITLE > 0

    def _entries(self, wanted: np.ndarray) -> tuple[Entries, np.ndarray]:
        words = self.contents.words.compress(wanted)
        keys, item = numbered(words["key"])
        return Entries(self.contents.word_unit[wanted], item, self.size, len(keys)), words

    @cached_property
    def tf_idf(self) -> np.ndarray:
        words = self.words
        weight = np.log1p(self.word["count"], dtype=np.float32) + self.in_title
        return words.unit(
            weight * words.specificity * np.minimum(self.word["rarity"] - 5.0, 8).clip(1).astype(np.float32)
        )

    def channels(self) -> dict[str, Channel]:
        return self._concept_channels() | self._word_channels() | self._code_channels()

    def _concept_channels(self) -> dict[str, Channel]:
        concepts, classes = self.concepts, self.concept["classes"]
        taught, weight = classes[:, TAUGHT], np.log1p(self.concept["count"])
        owners = concepts.providers(taught / np.maximum(concepts.by_item(taught), 1))
        is_title = self.concept["is_title"]
        density = self.concept["count"] ** 2 / self.lengths[concepts.page] * (0.02 + np.sqrt(taught))
        specific = lambda: concepts.users(concepts.unit(weight * concepts.specificity) * (1 - taught))  # noqa: E731
        return {
            "relied on": Channel(owners, lambda: concepts.users(weight * classes[:, EARLIER])),
            "foreshadowed": Channel(owners, lambda: concepts.users(classes[:, LATER])),
            "concepts": Channel(owners, specific),
            "phrases": Channel(concepts.providers((density / (concepts.by_item(density) + 1e-12)) ** 2), specific),
            "whole title": Channel(
                concepts.providers(is_title / concepts.frequency**0.25), lambda: concepts.users(weight * ~is_title)
            ),
        }

    def _word_channels(self) -> dict[str, Channel]:
        words, word, tf_idf = self.words, self.word, self.tf_idf
        count, flags = word["count"].astype(np.float32), word["flags"]
        reach = np.minimum(255 * EDGE_WORDS / self.lengths, 85)[words.page]
        opening, closing = word["first"] <= reach, word["last"] >= 255 - reach
        density = (count + 2 * self.in_title) ** 2 / self.lengths[words.page] ** 0.5
        about, present = words.providers(tf_idf), words.unit(words.specificity)
        title = words.specificity * self.in_title
        title = words.providers(title / (words.by_page(title) + 1e-3)[words.page])
        used = lambda: words.users(np.log1p(count) * ~self.in_title)  # noqa: E731
        opens = lambda: words.users(words.unit(words.specificity * opening))  # noqa: E731
        return {
            "similar": Channel(about, lambda: words.users(tf_idf)),
            "words": Channel(
                words.providers(density / words.by_item(density) * (count > 2)), lambda: words.users(present)
            ),
            "contained": Channel(words.providers(tf_idf**2), lambda: words.users(np.ones(len(count)))),
            "title words": Channel(title, used),
            "title in title": Channel(title, lambda: words.users(self.in_title * 1.0)),
            "heading words": Channel(words.providers(words.unit(words.specificity**2 * (flags & HEADED > 0))), used),
            "opening": Channel(about, opens),
            "closing": Channel(about, lambda: words.users(words.unit(words.specificity * closing * ~opening / count))),
            "end to start": Channel(words.providers(words.unit(words.specificity * closing)), opens),
        }

    def _code_channels(self) -> dict[str, Channel]:
        code, identifier = self.code, self.identifier
        # Prose that sets an identifier in code is likely to be explaining it.
        weight = identifier["count"] * np.where(
            identifier["flags"] & INLINE_CODE, 1 + 2 * (identifier["flags"] & HEADED > 0), 0.2
        )
        shown = lambda: code.users(code.unit(code.specificity * (identifier["flags"] & IDENTIFIER > 0)))  # noqa: E731
        typical = code.unit(np.log1p(identifier["count"]) * code.specificity)
        return {
            "identifiers": Channel(code.providers(weight**2 / code.by_item(weight**2)), shown),
            "code contained": Channel(code.providers(typical**2), lambda: code.users(np.ones(len(weight)))),
        }

    def wording(self) -> sparse.csr_array:
        """Hashed words of the text, of its opening and of its title, from which a page's position is guessed."""
        words, page = self.contents.words, self.contents.word_unit
        prose = words["flags"] & IDENTIFIER == 0
        opening = prose & (words["rarity"] <= COMMON) & (words["first"] <= 255 * EDGE_WORDS / 2 / self.lengths[page])
        title = prose & (words["flags"] & IN_TITLE > 0)
        parts = [
            (page[prose], words["key"][prose], np.log1p(words["count"][prose], dtype=np.float32), 1.0),
            (page[opening], words["key"][opening], np.ones(opening.sum(), np.float32), 0.5),
            (page[title], words["key"][title], np.ones(title.sum(), np.float32), 0.3),
        ]
        matrices = []
        for salt, (rows, keys, values, scale) in enumerate(parts):
            values = values * scale / np.sqrt(np.bincount(rows, values**2, self.size))[rows]
            data = (
                values.astype(np.float32),
                buckets(keys + np.uint32(salt), GUESS_BITS),
                np.searchsorted(rows, np.arange(self.size + 1)),
            )
            matrices.append(sparse.csr_array(data, shape=(self.size, 2**GUESS_BITS)))
        return sum(matrices[1:], matrices[0])

    def traits(self) -> dict[str, np.ndarray]:
        words, word, concepts, classes, code = self.words, self.word, self.concepts, self.concept["classes"], self.code
        count = word["count"].astype(np.float32)

        def mean(values: np.ndarray, weights: np.ndarray, entries: Entries = words) -> np.ndarray:
            overall = (values * weights).sum() / (weights.sum() + 1e-6)
            return (entries.by_page(values * weights) + 0.1 * overall) / (entries.by_page(weights) + 0.1)

        ones, term = np.ones(len(count), np.float32), classes[:, TAUGHT:].sum(axis=1)
        spread = np.log(words.frequency)
        return {
            "length": np.log(self.lengths),
            "rarity": mean(word["rarity"], count),
            "subject rarity": mean(word["rarity"], self.tf_idf**2),
            "title rarity": mean(word["rarity"], self.in_title),
            "title length": np.log1p(words.by_page(self.in_title)),
            "title spread": mean(spread, self.in_title),
            "word spread": mean(spread, ones),
            "subject spread": mean(spread, (count - 1) * (word["rarity"] > 9)),
            "shared jargon": mean((words.frequency > 1) & (word["rarity"] > COMMON), ones),
            "teaching": np.log(concepts.by_page(classes[:, TAUGHT]) + 0.3) - np.log(self.lengths) / 2,
            "relying": mean(classes[:, EARLIER] / (term + 1e-6), term, concepts),
            "foreshadowing": mean(classes[:, LATER] / (term + 1e-6), term, concepts),
            "taught spread": mean(np.log(concepts.frequency), classes[:, TAUGHT], concepts),
            "code": np.log1p(code.by_page(np.ones(len(code.page)))),
            "code spread": mean(np.log(code.frequency), np.ones(len(code.page)), code),
        }
