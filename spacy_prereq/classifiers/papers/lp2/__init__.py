"""(LP)², as Changuel et al. (2015, section 3.3) adapt it: rules over the first sentence that names a concept."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np

from ....arrays import pack, prefixed, section, unpack
from ....features.page import Page
from ....schema import Style
from ....text.tokens import Tokens
from ....text.words import Kind, Shape
from ...protocol import OUTCOME, Classifier, Corpus, Example, Prediction
from ..common import check_settings, check_tags, examples_of, first_in_sentence, is_tagged, labelled_sample
from .induction import Rules, induce, tuned_error

ATTRIBUTES = {"word": "word", "key": "lemma", "tag": "tag", "class": "class", "shape": "case", "style": "format"}


class Condition(NamedTuple):
    attribute: str
    offset: int  # 0 is the concept itself


class Sentences(NamedTuple):
    """One row for each concept of each page."""

    hashes: np.ndarray
    mentions: list[tuple[Page, int]]

    def of(self, rows: np.ndarray) -> "Sentences":
        return Sentences(self.hashes[rows], [self.mentions[row] for row in rows])


@dataclass(kw_only=True)
class RuleLearner(Classifier):
    threshold = 0.5

    window: int = 3
    best: int = 8
    error: float = 0.5
    least_cover: int = 3
    most_rows: int = 8000
    seed: int = 0

    @property
    def conditions(self) -> list[Condition]:
        offsets = [*range(-self.window, 0), *range(1, self.window + 1)]
        around = [Condition(name, offset) for offset in offsets for name in ATTRIBUTES if name != "style"]
        return [*around, Condition("shape", 0), Condition("style", 0)]

    @property
    def templates(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(f"{name}[{f'{offset:+}' if offset else 'first'}]" for name, offset in self.conditions)

    def fit(self, corpus: Corpus) -> None:
        check_settings(self)
        examples = examples_of(corpus)
        self.fit_rows(self.tabulate(examples), np.concatenate([example.labels for example in examples]))

    def tabulate(self, examples: Sequence[Example]) -> Sentences:
        self.tagged = is_tagged(examples)
        firsts = [(example.page, first_in_sentence(example.page)) for example in examples]
        hashes = np.vstack([page.hashes[mentions] for page, mentions in firsts])
        return Sentences(hashes, [(page, mention) for page, mentions in firsts for mention in mentions])

    def fit_rows(self, rows: Sentences, labels: np.ndarray) -> None:
        drawn = labelled_sample(labels, self.most_rows, self.seed)
        rows, taught, conditions = rows.of(drawn), labels[drawn] == OUTCOME, self.conditions
        unused = "class" if self.tagged else "tag"
        used = np.flatnonzero([condition.attribute != unused for condition in conditions])
        places = np.array([str(conditions[column].offset or conditions[column].attribute) for column in used])
        rules, seeds = induce(rows.hashes[:, used], taught, places, self.best, self.error, self.least_cover)
        rules.columns[:] = used[rules.columns]
        self.final_error = tuned_error(rules, rows.hashes, taught, self.error)
        ranked = np.lexsort((-rules.strengths, ~rules.taught))
        kept = ranked[rules.errors[ranked] <= self.final_error]
        self.rules = rules.only(kept)
        spelt = [
            [_spelt(page, mention, conditions[column]) for column in columns]
            for (page, mention), columns in zip(rows.of(seeds[kept]).mentions, self.rules.columns, strict=True)
        ]
        self.spellings = np.array(spelt, str)

    def predict_rows(self, rows: Sentences) -> Prediction:
        return Prediction(self.rules.scores(self.rules.matches(rows.hashes)))

    def predict(self, page: Page) -> Prediction:
        check_tags(page, self.tagged)
        return self.predict_rows(Sentences(page.hashes[first_in_sentence(page)], []))

    def explain(self, tags: Mapping[int, str] | None = None) -> Iterator[str]:
        """One line a rule, outcomes first and strongest first. `tags` names the tagger's labels by their hashes."""
        rules, conditions = self.rules, self.conditions
        names = {"0": "none"} | {str(key % 2**32): tag for key, tag in (tags or {}).items()}
        for rule, spellings in enumerate(self.spellings.tolist()):
            tests = {conditions[column]: value for column, value in zip(rules.columns[rule], spellings, strict=True)}
            premise = ", ".join(
                f"{ATTRIBUTES[name]}[{offset}]={names.get(value, value) if name == 'tag' else value}"
                for (name, offset), value in tests.items()
            )
            role = "outcome" if rules.taught[rule] else "prerequisite"
            yield f"{premise} => {role} ({rules.right[rule]} of {rules.covered[rule]})"

    def to_bytes(self) -> bytes:
        arrays = {name: np.array(getattr(self, name)) for name in ("window", "tagged", "final_error", "spellings")}
        return pack(arrays | prefixed("rules", asdict(self.rules)))

    def from_bytes(self, data: bytes) -> None:
        arrays = unpack(data)
        self.window, self.tagged, self.final_error = (arrays[n].item() for n in ("window", "tagged", "final_error"))
        self.spellings, self.rules = arrays["spellings"], Rules(**section("rules", arrays))


def _spelt(page: Page, mention: int, condition: Condition) -> str:
    """Hashes cannot be read back, so a rule keeps its seed's words."""
    row = int((page.mentions.last if condition.offset > 0 else page.mentions.first)[mention]) + condition.offset
    return _value(page.tokens, row, condition.attribute) if 0 <= row < len(page.tokens) else "none"


def _value(tokens: Tokens, row: int, attribute: str) -> str:
    kind, word = Kind(tokens["kind"][row]), tokens.text[tokens.start[row] : tokens.end[row]].lower()
    if attribute == "style":
        return (Style(int(tokens.style[row])).name or "plain").lower()
    if attribute == "shape":
        return Shape(tokens["shape"][row]).name.lower()
    if attribute == "tag":
        return str(tokens["tag"][row])
    if tokens.style[row] & Style.FORMULA:
        return "formula"
    if attribute == "key":
        return repr(tokens.language.lemma(word)) if tokens["key"][row] else "none"
    if kind in (Kind.BREAK, Kind.NUMBER):
        return kind.name.lower()
    if attribute == "class" and kind >= Kind.LETTER:
        return tokens.language.word_class(word) or "unknown"
    return repr(word)
