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
from .prior import PRIORS, prior_places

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
Users = Callable[[], sparse.csr_array]  # made when needed, since each is as large as the corpus


class Channel(NamedTuple):
    """`users() @ providers.T` says how much each page (row) draws on each other (column)."""

    providers: sparse.csr_array
    users: Users


class Profiles:
    """`word` and `concept` have a row for each distinct one of each page, and so have the arrays made from them."""

    def __init__(self, contents: Contents) -> None:
        self.lengths, self.size = contents.lengths, len(contents.lengths)
        self.concept, self.word = contents.concepts, contents.words
        number = self.concept.number
        self.concepts = Entries(self.concept.page, number, self.size, int(number.max(initial=0)) + 1)
        keys, item = numbered(self.word["key"].copy())
        self.words = Entries(contents.word_page, item, self.size, len(keys))
        self._contents = contents
        self.in_title = self.word["flags"] & IN_TITLE > 0

    def concept_weight(self) -> np.ndarray:
        """Keeping it would take much memory."""
        return np.log1p(self.concept.mentions)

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
        return self._word_channels() | self._concept_channels() | self._need_channels()

    def _concept_channels(self) -> dict[str, Channel]:
        concepts, in_class, is_title = self.concepts, self.concept.in_class, self.concept.is_title
        taught, weight = in_class(TAUGHT), self.concept_weight
        owners = concepts.providers(taught / np.maximum(concepts.by_item(taught), 1))
        density = self.concept.mentions**2 / concepts.of_page(self.lengths) * (LEAST_OWNERSHIP + np.sqrt(taught))

        def specific() -> sparse.csr_array:
            return concepts.users(concepts.unit(weight() * concepts.specificity) * (1 - in_class(TAUGHT)))

        return {
            "relied on": Channel(owners, lambda: concepts.users(weight() * in_class(EARLIER))),
            "foreshadowed": Channel(owners, lambda: concepts.users(in_class(LATER))),
            "concepts": Channel(owners, specific),
            "phrases": Channel(concepts.providers((density / (concepts.by_item(density) + 1e-12)) ** 2), specific),
            "whole title": Channel(
                concepts.providers(is_title / concepts.frequency**TITLE_SHARING),
                lambda: concepts.users(weight() * ~is_title),
            ),
        }

    def _need_channels(self) -> dict[str, Channel]:
        concepts, chance, weight = self.concepts, self.concept.chance, self.concept_weight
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
        reach = np.minimum(PAGE_END * EDGE_WORDS / self.lengths, PAGE_END // 3)
        opening, closing = word["first"] <= words.of_page(reach), word["last"] >= words.of_page(PAGE_END - reach)
        about = words.providers(tf_idf)
        title = words.specificity * self.in_title
        title = words.providers(title / words.of_page(words.by_page(title) + 1e-3))
        used = lambda: words.users(np.log1p(count, dtype=np.float32) * ~self.in_title)  # noqa: E731
        opens = lambda: words.users(words.unit(words.specificity * opening))  # noqa: E731
        return {
            "title words": Channel(title, used),
            "title in title": Channel(title, lambda: words.users(self.in_title)),
            "heading words": Channel(words.providers(words.unit(words.specificity**2 * (flags & HEADED > 0))), used),
            "opening": Channel(about, opens),
            "closing": Channel(about, lambda: words.users(words.unit(words.specificity * closing * ~opening / count))),
            "similar": Channel(about, lambda: words.users(tf_idf)),  # The largest is made last, to keep the peak low.
            "end to start": Channel(words.providers(words.unit(words.specificity * closing)), opens),
        }

    def traits(self) -> dict[str, np.ndarray]:
        """For each of TRAITS, an array of shape (pages,)."""
        words, word, concepts, in_class = self.words, self.word, self.concepts, self.concept.in_class

        def mean(values: np.ndarray, weights: np.ndarray, entries: Entries = words) -> np.ndarray:
            sums, totals = entries.by_page(values * weights), entries.by_page(weights)
            return (sums + CORPUS_PRIOR * sums.sum() / (totals.sum() + 1e-6)) / (totals + CORPUS_PRIOR)

        taught = in_class(TAUGHT)
        term = taught + in_class(EARLIER) + in_class(LATER)
        teaches, needs = self.concept.chance("teaches"), self.concept.chance("needs")
        weight = np.log1p(word["count"], dtype=np.float32)
        spread = np.log(concepts.frequency)
        return {
            "length": np.log(self.lengths),
            "title rarity": mean(word["rarity"], self.in_title),
            "title length": np.log1p(words.by_page(self.in_title)),
            "title spread": mean(np.log(words.frequency), self.in_title),
            "teaching": np.log(concepts.by_page(taught) + TEACHING_PRIOR) - np.log(self.lengths) / 2,
            "relying": mean(in_class(EARLIER) / (term + 1e-6), term, concepts),
            "foreshadowing": mean(in_class(LATER) / (term + 1e-6), term, concepts),
            "taught spread": mean(spread, taught, concepts),
            "main spread": mean(spread, teaches**2, concepts),
            "main needed": np.log1p(concepts.by_page(teaches * (concepts.by_item(needs) - needs).clip(0))),
            "needs met": np.log1p(concepts.by_page(needs * (concepts.by_item(teaches) - teaches).clip(0, 1))),
            "needs spread": mean(spread, needs, concepts),
            "word spread": mean(np.log(words.frequency), weight),
            "own words": mean(words.frequency == 1, weight),
            "word rarity": mean(word["rarity"], weight),
        }

    def plain_traits(self, prior: np.ndarray | None) -> np.ndarray:
        """Of shape (pages, PLAIN_TRAITS). `prior` has the weights for `prior.word_features`."""
        contents = self._contents
        places = np.zeros((self.size, len(PRIORS))) if prior is None else prior_places(contents, prior)
        columns = [contents.kinds, contents.cues, contents.sole_cues(), places - places.mean(axis=0)]
        return np.hstack(columns, dtype=np.float32)
