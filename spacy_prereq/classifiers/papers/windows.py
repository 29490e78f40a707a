"""The features and representations of Changuel et al. (2015, section 3.4), for any learner of binary vectors."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...arrays import Groups, look_up, pack, prefixed, section, unpack
from ...features.page import Page
from ...model import column_names
from ...schema import InputError, Style
from ...text.templates import hash_features
from ...text.words import Shape
from ..protocol import OUTCOME, Classifier, Corpus, Example, Prediction
from .common import check_settings, check_tags, examples_of, first_in_sentence, is_tagged, labelled_sample

REPRESENTATIONS = ("aggregation", "first-sentence", "all-occurrences")
FAMILIES = ("stems", "tags", "local")
FORMATS = {"bold": Style.BOLD, "italic": Style.ITALIC, "colored": Style.COLORED, "big": Style.BIG | Style.HEADING}
# A vector has a column for each n-gram in these dictionaries, for each dependency role, and for each of LOCAL.
DICTIONARIES = ("stems left", "stems right", "tags left", "tags right")
LOCAL = (*FORMATS, "capital")
SMOOTHING = 0.01  # added to the share of the rows that have a feature
LEFT, RIGHT = -1, 1
Arrays = dict[str, np.ndarray]


class Occurrences(NamedTuple):
    """One row a mention, from any number of pages."""

    grams: np.ndarray  # (n_mentions, len(DICTIONARIES), n_places): hashes, or zero past the sentence
    local: np.ndarray  # (n_mentions, len(LOCAL))
    role: np.ndarray  # the dependency label of the last word
    instance: np.ndarray  # which concept of which page it is, numbered from 0
    opening: np.ndarray  # whether it is in that concept's first sentence

    @classmethod
    def join(cls, parts: Sequence["Occurrences"]) -> Self:
        sizes = [part.instance.max() + 1 for part in parts]
        shifts = np.cumsum(sizes) - sizes
        shifted = [part._replace(instance=part.instance + shift) for part, shift in zip(parts, shifts, strict=True)]
        return cls(*map(np.concatenate, zip(*shifted, strict=True)))

    def of(self, instances: np.ndarray) -> "Occurrences":
        """The mentions of these instances, which are sorted."""
        place = look_up(instances, self.instance)
        return Occurrences(*(column[place >= 0] for column in self._replace(instance=place)))


def window_grams(page: Page, attribute: str, side: int, window: int, orders: Sequence[int]) -> np.ndarray:
    """One template slides along the window, so that an n-gram is the same wherever in it it stands."""
    tokens, columns = page.tokens, []
    edge = page.mentions.first if side == LEFT else page.mentions.last
    for order in orders:
        template = " ".join(f"{attribute}[{side * step:+}]" for step in range(1, order + 1))
        shifted = edge[:, None] + side * np.arange(window - order + 1)
        inside = tokens.sentence.take(shifted + side * order, mode="clip") == tokens.sentence[edge][:, None]
        rows = shifted.clip(0, len(tokens) - 1).ravel()
        columns.append(hash_features(tokens, rows, rows, [template]).reshape(shifted.shape) * inside)
    return np.hstack(columns)


@dataclass(kw_only=True)
class WindowClassifier(Classifier):
    """With no tagger, the lexicon's word classes stand in for tags, and there are no dependency roles."""

    templates = ()

    window: int = 3
    orders: Sequence[int] = (2, 3)
    list_size: int = 50
    representation: str = "aggregation"
    features: Sequence[str] = FAMILIES
    most_rows: int = 8000
    threshold: float = 0.5
    seed: int = 0

    @abstractmethod
    def learn(self, vectors: np.ndarray, taught: np.ndarray) -> Arrays:
        """The weights, from a Boolean row for each example."""

    @abstractmethod
    def probabilities(self, vectors: np.ndarray) -> np.ndarray: ...

    def fit(self, corpus: Corpus) -> None:
        check_settings(self)
        examples = examples_of(corpus)
        self.fit_rows(self.tabulate(examples), np.concatenate([example.labels for example in examples]))

    def tabulate(self, examples: Sequence[Example]) -> Occurrences:
        """The first half of `fit`, which cross-validation need do only once."""
        if self.representation not in REPRESENTATIONS:
            raise InputError(
                f"unknown representation {self.representation!r}; choose from {', '.join(REPRESENTATIONS)}"
            )
        if not self.features or set(self.features) - set(FAMILIES):
            raise InputError(f"`features` must be a list of one or more of {', '.join(FAMILIES)}")
        if not self.orders or min(self.orders) < 1 or max(self.orders) > self.window:
            raise InputError(f"`orders` must be a list of n-gram lengths from 1 to the window's, {self.window}")
        self.tagged = is_tagged(examples)
        return Occurrences.join([self._occurrences(example.page) for example in examples])

    def fit_rows(self, rows: Occurrences, labels: np.ndarray) -> None:
        """`labels` has one entry an instance."""
        defined = rows.grams[labels[rows.instance] == OUTCOME]
        wanted = [name.split()[0] in self.features for name in DICTIONARIES]
        self.dictionaries = [_commonest(defined[:, n], self.list_size * used) for n, used in enumerate(wanted)]
        self.roles = _commonest(rows.role, len(rows.role) * ("local" in self.features))
        by_mention = self._vectors(rows)
        vectors, instance = self._represented(rows, by_mention)
        drawn = labelled_sample(labels[instance], self.most_rows, self.seed)
        vectors, taught = vectors[drawn], labels[instance[drawn]] == OUTCOME
        self.weights = self.learn(vectors, taught)
        # How much commoner each feature is among outcomes. This only picks the sentence that is shown as evidence.
        self.telling = np.log((vectors[taught].mean(axis=0) + SMOOTHING) / (vectors[~taught].mean(axis=0) + SMOOTHING))

    def predict_rows(self, rows: Occurrences) -> Prediction:
        by_mention = self._vectors(rows)
        vectors, instance = self._represented(rows, by_mention)
        return Prediction(Groups(instance).mean(self.probabilities(vectors)), by_mention @ self.telling)

    def predict(self, page: Page) -> Prediction:
        return self.predict_batch([page])[0]

    def predict_batch(self, pages: Sequence[Page]) -> list[Prediction]:
        for page in pages:
            check_tags(page, self.tagged)
        scores, evidence, _, _ = self.predict_rows(Occurrences.join(list(map(self._occurrences, pages))))
        assert evidence is not None
        by_page = np.split(scores, np.cumsum([len(page) for page in pages])[:-1])
        by_mention = np.split(evidence, np.cumsum([len(page.mentions.first) for page in pages])[:-1])
        return list(map(Prediction, by_page, by_mention))

    def _occurrences(self, page: Page) -> Occurrences:
        tokens, first, last, concept = page.tokens, page.mentions.first, page.mentions.last, page.mentions.concept
        lists = [
            (attribute, side) for attribute in ("stem", "tag" if self.tagged else "class") for side in (LEFT, RIGHT)
        ]
        grams = np.stack([window_grams(page, name, side, self.window, self.orders) for name, side in lists], axis=1)
        formats = (tokens.style[first] & tokens.style[last])[:, None] & np.array(list(FORMATS.values())) > 0
        capital = np.isin(tokens["shape"][first], (Shape.TITLE, Shape.UPPER))
        sentence = tokens.sentence[first]
        opening = sentence == sentence[first_in_sentence(page)][concept]
        return Occurrences(grams, np.column_stack([formats, capital]), tokens["dep"][last], concept, opening)

    def _vectors(self, rows: Occurrences) -> np.ndarray:
        blocks = [_present(known, rows.grams[:, n]) for n, known in enumerate(self.dictionaries)]
        return np.hstack([*blocks, _present(self.roles, rows.role[:, None]), rows.local & ("local" in self.features)])

    def _represented(self, rows: Occurrences, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows that the learner sees, and the instance of each."""
        if self.representation == "all-occurrences":
            return vectors, rows.instance
        if self.representation == "first-sentence":
            vectors = vectors & rows.opening[:, None]
        groups = Groups(rows.instance)
        merged = np.bitwise_or.reduceat(np.packbits(vectors, axis=1)[groups.order], groups.starts)
        return np.unpackbits(merged, axis=1, count=vectors.shape[1]).view(bool), np.arange(len(groups))

    def to_bytes(self) -> bytes:
        names = ("window", "orders", "representation", "features", "tagged", "roles", "telling")
        arrays = {name: np.array(getattr(self, name)) for name in names} | prefixed("weights", self.weights)
        arrays["columns"] = np.array([*DICTIONARIES, *LOCAL])
        return pack(arrays | prefixed("dictionary", {str(n): known for n, known in enumerate(self.dictionaries)}))

    def from_bytes(self, data: bytes) -> None:
        arrays = unpack(data)
        if column_names(arrays, "columns", "windows") != (*DICTIONARIES, *LOCAL):
            raise InputError("the model was trained on other features than this version computes; train it again")
        for name in ("window", "orders", "representation", "features", "tagged"):
            setattr(self, name, arrays[name].tolist())
        self.roles, self.telling, self.weights = arrays["roles"], arrays["telling"], section("weights", arrays)
        self.dictionaries = list(section("dictionary", arrays).values())


def _commonest(hashes: np.ndarray, most: int) -> np.ndarray:
    values, counts = np.unique(hashes[hashes != 0], return_counts=True)
    return np.sort(values[np.argsort(-counts, kind="stable")[:most]])


def _present(known: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    """A column for each known hash: whether the row holds it."""
    flags = np.zeros((len(hashes), len(known) + 1), bool)
    flags[np.arange(len(hashes))[:, None], look_up(known, hashes.ravel()).reshape(hashes.shape)] = True
    return flags[:, :-1]


def overlaps(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How many features each of `vectors` shares with each of `others`."""
    return vectors.astype(np.float32) @ others.astype(np.float32, copy=False).T
