"""What a course shows of each concept, and of a pair of them, as named columns."""

from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from ...arrays import Groups, look_up, rank_within
from ...lang import get_language
from ...schema import Document
from ...text.folding import pieces

BEST_PAGES = 6  # for each concept: those that are most about it, which stand for all that use it
# How much a page is about a concept: this much for using it at all, and for each of these, times the log of its count.
USED, TAUGHT, MAIN, TITLED = 0.05, 0.4, 1.0, 0.6
LONGEST_NAME = 4  # words
_NUMBERS = ("count", "score", "focus", "need", "reliance", "main", "defined")
Columns = dict[str, np.ndarray]


class Profiles:
    """A row is one concept on one page, in the order of the documents and of their concepts."""

    def __init__(self, documents: Sequence[Document], order: Sequence[str]) -> None:
        self.uses = [concept for document in documents for concept in document.concepts]  # for each row
        self.numbers: dict[str, int] = {}  # by each concept's name
        numbered = (self.numbers.setdefault(each.name, len(self.numbers)) for each in self.uses)
        self.concept = np.fromiter(numbered, np.int32, len(self.uses))
        self.names = list(self.numbers)
        self.page = np.repeat(np.arange(len(documents), dtype=np.int32), [len(each.concepts) for each in documents])
        self.rows = {name: np.fromiter(map(attrgetter(name), self.uses), np.float32) for name in _NUMBERS}
        rows, count = self.rows, len(documents)
        codes = self.page.astype(np.int64) * len(self.names) + self.concept
        self._by_code = codes.argsort()
        self._codes = codes[self._by_code]
        self._spelt = [_spelt(name) for name in self.names]
        titles = [_spelt(each.title) + " " for each in documents]
        pairs = zip(self.concept.tolist(), self.page.tolist(), strict=True)
        rows["titled"] = np.fromiter((self._spelt[concept] in titles[page] for concept, page in pairs), np.float32)
        rows["count"], rows["present"] = np.log1p(rows["count"]), np.ones(len(codes), np.float32)
        rows["taught"] = np.maximum(rows.pop("main"), rows["defined"])
        weights = USED + TAUGHT * (rows["taught"] + rows["score"]) / 2 + MAIN * rows["focus"] + TITLED * rows["titled"]
        about = (weights * (rows["count"] + 1)).astype(np.float32)
        rank = rank_within(self.concept, about + rows["taught"] * about.max(initial=0))
        best = np.flatnonzero(rank < BEST_PAGES)
        self.best = np.full((len(self.names), BEST_PAGES), -1)  # rows, the best first
        self.best[self.concept[best], rank[best]] = best
        self.home = self.best[:, 0]  # for each concept, its row on the page that teaches it best
        self._shares = np.where(self.best >= 0, about[self.best], 0)
        self._shares /= self._shares.sum(axis=1, keepdims=True)
        self._definitions = [" " + self.uses[row].evidence.text.lower().replace("-", " ") for row in self.home.tolist()]
        place = {id: index / count for index, id in enumerate(order)}
        self.own = self._own(np.array([place[each.id] for each in documents], np.float32)[self.page], count)
        self._whole = {
            "pages": np.log(count),
            "declared": np.mean([each.placed_by != "content" for each in documents]),
        }

    def row_of(self, page: np.ndarray, concept: np.ndarray) -> np.ndarray:
        """-1 where the page does not have the concept."""
        found = look_up(self._codes, page.astype(np.int64) * len(self.names) + concept)
        return np.where(found >= 0, self._by_code[found], -1)

    def columns(self, first: np.ndarray, second: np.ndarray) -> Columns:
        """For pairs of concepts' numbers, of which the second may need the first."""
        columns = {name: np.full(len(first), value) for name, value in self._whole.items()}
        for name, values in self.own.items():
            columns |= {f"first: {name}": values[first], f"second: {name}": values[second]}
        for name in ("share of pages", "mean place", "home place", "first place"):
            columns[f"{name}, apart"] = self.own[name][second] - self.own[name][first]
        columns["home order"] = np.sign(columns["home place, apart"])
        for name, (used, user) in {"first": (first, second), "second": (second, first)}.items():
            columns |= {f"{name} {what}": values for what, values in self._use(used, user).items()}
        return columns

    def _own(self, place: np.ndarray, pages: int) -> Columns:
        """`place` is how far into the order each row's page stands."""
        groups, rows, usage = Groups(self.concept), self.rows, get_language().usage
        words = [name.split() or [""] for name in self._spelt]
        return {
            "share of pages": np.log(groups.sizes / (pages + 1)),
            "mean count": groups.mean(rows["count"]),
            "mean need": groups.mean(rows["need"]),
            "mean reliance": groups.mean(rows["reliance"]),
            "most need": groups.max(rows["need"]),
            "titles": np.log1p(groups.sum(rows["titled"])),
            "first place": -groups.max(-place),
            "mean place": groups.sum(place * rows["count"]) / (groups.sum(rows["count"]) + 1e-6),
            "home place": place[self.home],
            **{f"home {name}": rows[name][self.home] for name in ("count", "score", "focus", "defined", "titled")},
            "words": np.minimum(list(map(len, words)), LONGEST_NAME),
            "rarity": np.array([max(usage(word).rarity for word in name) for name in words]),
        }

    def _use(self, used: np.ndarray, user: np.ndarray) -> Columns:
        """How the pages that are most about each `user` use the other concept."""
        theirs, shares = self.best[user], self._shares[user]  # (n_pairs, BEST_PAGES)
        rows = self.row_of(self.page[theirs], used[:, None])
        present = (rows >= 0) & (theirs >= 0)
        columns = {"on its pages": present.sum(axis=1) / (theirs >= 0).sum(axis=1)}
        for name in ("count", "need", "taught"):
            values = self.rows[name][rows] * present
            columns |= {f"{name} on its pages": (values * shares).sum(axis=1), f"{name} at its home": values[:, 0]}
        columns["focus at its home"] = self.rows["focus"][rows[:, 0]] * present[:, 0]
        spelt, pairs = self._spelt, list(zip(used.tolist(), user.tolist(), strict=True))
        named = np.array([spelt[one] + " " in spelt[other] + " " for one, other in pairs], bool)
        defining = np.array([spelt[one] in self._definitions[other] for one, other in pairs], bool)
        return columns | {"in its name": named, "in its definition": defining & ~named}


def _spelt(text: str) -> str:
    """In lower case with a space before each word, so that a search finds the starts of words, and so most plurals."""
    return " " + " ".join(pieces(text.lower()))
