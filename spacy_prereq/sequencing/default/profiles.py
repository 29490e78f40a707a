"""What each page offers and what it draws on, through several channels, and what it is like by itself."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import numbered
from ...classifiers.protocol import EARLIER, LATER, TAUGHT
from ...records import HEADED, PAGE_END
from ...teaching.appraisal import KINDS
from .contents import IN_TITLE, TITLE_CUES, Contents
from .matrices import NEGLIGIBLE, Entries
from .prior import PRIORS, word_features

EDGE_WORDS = 120  # how long a page's opening and its close are
# The networks' columns. A new one goes here and into `Profiles`; weights that were trained without it ignore it.
CHANNELS = (
    *("relied on", "foreshadowed", "concepts", "phrases", "whole title"),
    *("similar", "title words", "title in title", "heading words", "opening", "closing", "end to start"),
    *("needed", "most needed", "used", "taught again"),
)
TRAITS = (
    *("length", "title rarity", "title length", "title spread"),
    *("teaching", "relying", "foreshadowing", "taught spread"),
    *("main spread", "main needed", "needs met", "needs spread", "word spread", "own words", "word rarity"),
)
# These mean the same in any corpus, so they are not scaled to this one.
PLAIN_TRAITS = (
    *(f"kind {name}" for name in KINDS),
    *(f"{title} {name}" for title in ("title", "sole title") for name in TITLE_CUES),
    *PRIORS,
)
COMMON_RARITY, RARITY_RANGE = 5.0, 8  # A word weighs by how much rarer than this it is, within that range.
LEAST_OWNERSHIP = 0.02  # of a phrase, by a page that uses it and surely does not teach it
TITLE_SHARING = 0.25  # the power of its number of pages by which a title's concept is discounted
CORPUS_PRIOR = 0.1  # the weight of the corpus's mean in a page's own
EXPLAINS_WORTH, USES_WORTH = 0.25, 0.2  # of a main outcome, and of a need
TEACHING_PRIOR = 0.3  # outcomes that every page is credited with


class Channel(NamedTuple):
    """`users() @ providers.T` says how much each page (row) draws on each other (column)."""

    providers: sparse.csr_array
    users: Callable[[], sparse.csr_array]  # made when needed, since each is as large as the corpus


class Profiles:
    """`word` and `concept` have a row for each distinct one of each page, and so have the arrays made from them."""

    def __init__(self, contents: Contents) -> None:
        self.lengths, self.size = contents.lengths, len(contents.lengths)
        self.concept, self.word = contents.concepts, contents.words
        self.concepts = Entries(
            self.concept["page"].copy(),
            self.concept["number"].copy(),
            self.size,
            self.concept["number"].max(initial=0) + 1,
        )
        keys, item = numbered(self.word["key"].copy())
        self.words = Entries(contents.word_page, item, self.size, len(keys))
        self._contents = contents
        self.in_title = self.word["flags"] & IN_TITLE > 0

    def chance(self, name: str) -> np.ndarray:
        """One of `contents.CHANCES`. As with `concept_weight`, keeping it would take much memory."""
        return self.concept[name].astype(np.float32)

    def concept_weight(self) -> np.ndarray:
        return np.log1p(self.concept["count"])

    @cached_property
    def tf_idf(self) -> np.ndarray:
        words = self.words
        weight = np.log1p(self.word["count"], dtype=np.float32) + self.in_title
        return words.unit(
            weight
            * words.specificity
            * np.minimum(self.word["rarity"] - COMMON_RARITY, RARITY_RANGE).clip(1).astype(np.float32)
        )

    def channels(self) -> dict[str, Channel]:
        """One for each of CHANNELS."""
        return self._concept_channels() | self._need_channels() | self._word_channels()

    def _concept_channels(self) -> dict[str, Channel]:
        concepts, classes = self.concepts, self.concept["classes"]
        taught, weight = classes[:, TAUGHT], self.concept_weight
        owners = concepts.providers(taught / np.maximum(concepts.by_item(taught), 1))
        is_title = self.concept["is_title"]
        density = self.concept["count"] ** 2 / self.lengths[concepts.page] * (LEAST_OWNERSHIP + np.sqrt(taught))
        specific = lambda: concepts.users(concepts.unit(weight() * concepts.specificity) * (1 - taught))  # noqa: E731
        return {
            "relied on": Channel(owners, lambda: concepts.users(weight() * classes[:, EARLIER])),
            "foreshadowed": Channel(owners, lambda: concepts.users(classes[:, LATER])),
            "concepts": Channel(owners, specific),
            "phrases": Channel(concepts.providers((density / (concepts.by_item(density) + 1e-12)) ** 2), specific),
            "whole title": Channel(
                concepts.providers(is_title / concepts.frequency**TITLE_SHARING),
                lambda: concepts.users(weight() * ~is_title),
            ),
        }

    def _need_channels(self) -> dict[str, Channel]:
        concepts, chance, weight = self.concepts, self.chance, self.concept_weight
        taught = chance("teaches") + EXPLAINS_WORTH * chance("explains")
        teachers = concepts.providers(taught)
        chief = concepts.providers(taught**2 / (concepts.by_item(taught**2) + NEGLIGIBLE))
        return {
            "needed": Channel(teachers, lambda: concepts.users(chance("needs") + USES_WORTH * chance("uses"))),
            "most needed": Channel(chief, lambda: concepts.users(concepts.unit(chance("needs")) ** 2)),
            "used": Channel(chief, lambda: concepts.users((chance("needs") + chance("uses")) * weight())),
            "taught again": Channel(chief, lambda: concepts.users(taught)),
        }

    def _word_channels(self) -> dict[str, Channel]:
        words, word, tf_idf = self.words, self.word, self.tf_idf
        count, flags = word["count"], word["flags"]
        reach = np.minimum(PAGE_END * EDGE_WORDS / self.lengths, PAGE_END // 3)[words.page]
        opening, closing = word["first"] <= reach, word["last"] >= PAGE_END - reach
        about = words.providers(tf_idf)
        title = words.specificity * self.in_title
        title = words.providers(title / (words.by_page(title) + 1e-3)[words.page])
        used = lambda: words.users(np.log1p(count, dtype=np.float32) * ~self.in_title)  # noqa: E731
        opens = lambda: words.users(words.unit(words.specificity * opening))  # noqa: E731
        return {
            "similar": Channel(about, lambda: words.users(tf_idf)),
            "title words": Channel(title, used),
            "title in title": Channel(title, lambda: words.users(self.in_title * 1.0)),
            "heading words": Channel(words.providers(words.unit(words.specificity**2 * (flags & HEADED > 0))), used),
            "opening": Channel(about, opens),
            "closing": Channel(about, lambda: words.users(words.unit(words.specificity * closing * ~opening / count))),
            "end to start": Channel(words.providers(words.unit(words.specificity * closing)), opens),
        }

    def traits(self) -> dict[str, np.ndarray]:
        """For each of TRAITS, an array of shape (pages,)."""
        words, word, concepts, classes = self.words, self.word, self.concepts, self.concept["classes"]

        def mean(values: np.ndarray, weights: np.ndarray, entries: Entries = words) -> np.ndarray:
            overall = (values * weights).sum() / (weights.sum() + 1e-6)
            return (entries.by_page(values * weights) + CORPUS_PRIOR * overall) / (
                entries.by_page(weights) + CORPUS_PRIOR
            )

        term = classes[:, TAUGHT:].sum(axis=1)
        teaches, needs = self.chance("teaches"), self.chance("needs")
        weight = np.log1p(word["count"], dtype=np.float32)
        needed_elsewhere, taught_elsewhere = (concepts.by_item(each) - each for each in (needs, teaches))
        return {
            "length": np.log(self.lengths),
            "title rarity": mean(word["rarity"], self.in_title),
            "title length": np.log1p(words.by_page(self.in_title)),
            "title spread": mean(np.log(words.frequency), self.in_title),
            "teaching": np.log(concepts.by_page(classes[:, TAUGHT]) + TEACHING_PRIOR) - np.log(self.lengths) / 2,
            "relying": mean(classes[:, EARLIER] / (term + 1e-6), term, concepts),
            "foreshadowing": mean(classes[:, LATER] / (term + 1e-6), term, concepts),
            "taught spread": mean(np.log(concepts.frequency), classes[:, TAUGHT], concepts),
            "main spread": mean(np.log(concepts.frequency), teaches**2, concepts),
            "main needed": np.log1p(concepts.by_page(teaches * needed_elsewhere.clip(0))),
            "needs met": np.log1p(concepts.by_page(needs * taught_elsewhere.clip(0, 1))),
            "needs spread": mean(np.log(concepts.frequency), needs, concepts),
            "word spread": mean(np.log(words.frequency), weight),
            "own words": mean(words.frequency == 1, weight),
            "word rarity": mean(word["rarity"], weight),
        }

    def plain_traits(self, prior: np.ndarray | None) -> np.ndarray:
        """Of shape (pages, PLAIN_TRAITS). `prior` has the weights for `word_features`."""
        contents = self._contents
        places = np.zeros((self.size, len(PRIORS))) if prior is None else word_features(contents) @ prior
        columns = [contents.kinds, contents.cues, contents.sole_cues(), places - places.mean(axis=0)]
        return np.hstack(columns, dtype=np.float32)
