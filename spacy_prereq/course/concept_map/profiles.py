"""What a course shows of each concept, and of a pair of them, as named columns."""

from collections.abc import Sequence
from operator import attrgetter, contains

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
        used = list(map(attrgetter("name"), self.uses))
        self.names = list(dict.fromkeys(used))
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.concept = np.fromiter(map(self.numbers.__getitem__, used), np.int32, len(used))
        self.page = np.repeat(np.arange(len(documents), dtype=np.int32), [len(each.concepts) for each in documents])
        self.rows = {name: np.fromiter(map(attrgetter(name), self.uses), np.float32) for name in _NUMBERS}
        rows, count = self.rows, len(documents)
        codes = self.page.astype(np.int64) * len(self.names) + self.concept
        self._by_code = codes.argsort()
        self._codes = codes[self._by_code]
        self._spelt = np.array([_spelt(name) for name in self.names], object)
        self._whole_words = self._spelt + " "
        titles = np.array([_spelt(each.title) + " " for each in documents], object)
        rows["titled"] = _holds(titles[self.page], self._spelt[self.concept]).astype(np.float32)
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
        sentences = (self.uses[row].evidence.text for row in self.home.tolist())
        self._definitions = np.array([" " + text.lower().replace("-", " ") for text in sentences], object)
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
        rarity = {word: usage(word).rarity for word in set().union(*words)}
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
            "rarity": np.array([max(map(rarity.__getitem__, name)) for name in words]),
        }

    def _use(self, used: np.ndarray, user: np.ndarray) -> Columns:
        """How the pages that are most about each `user` use the other concept."""
        theirs, shares = self.best[user], self._shares[user]  # (n_pairs, BEST_PAGES)
        pair, rank = np.nonzero(theirs >= 0)
        rows, size = self.row_of(self.page[theirs[pair, rank]], used[pair]), len(used)
        at_home, present = rows[rank == 0], np.flatnonzero(rows >= 0)
        held = np.bincount(pair[present], minlength=size)
        columns: Columns = {"on its pages": held / np.bincount(pair, minlength=size)}
        pair, shares, rows = pair[present], shares[pair[present], rank[present]], rows[present]
        for name in ("count", "need", "taught"):
            columns[f"{name} on its pages"] = np.bincount(pair, self.rows[name][rows] * shares, size)
            columns[f"{name} at its home"] = self.rows[name][at_home] * (at_home >= 0)
        columns["focus at its home"] = self.rows["focus"][at_home] * (at_home >= 0)
        named = _holds(self._whole_words[user], self._whole_words[used])
        defining = _holds(self._definitions[user], self._spelt[used])
        return columns | {"in its name": named, "in its definition": defining & ~named}


def _holds(texts: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Whether each text has its part in it."""
    return np.fromiter(map(contains, texts.tolist(), parts.tolist()), bool, len(texts))


def _spelt(text: str) -> str:
    """In lower case with a space before each word, so that a search finds the starts of words, and so most plurals."""
    return " " + " ".join(pieces(text.lower()))
