"""The books as the experiments use them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy as np

from ...classifiers.default import DefaultClassifier
from ...classifiers.protocol import TAUGHT, Classifier, Example
from ...components.concepts import finder_of
from ...components.examples import Glossary, LabelledCorpus, LabelledPage, LabelledPages
from ...components.scoring import decide_book
from ...pipeline import load
from ...schema import Concept, Document, Evidence, InputError
from ...sequencing.sequencer import Sequencer
from ...text.folding import key_of
from ..books import Unit, by_chapter, read_book
from ..corpus import labelled_docs
from .tagging import tagged

# Our default is fitted afresh on these, since the shipped one has seen the books that the experiments score.
OTHER_BOOKS = ("anthropology", "business", "python", "statistics")
QUICK_CHAPTERS = 4
SHINGLE = 8


@dataclass
class Library:
    folder: Path
    cache: Path = Path("corpus/tagged")
    quick: bool = False

    def __post_init__(self) -> None:
        self.nlp = load()
        self.finder = finder_of(self.nlp)

    def units(self, name: str) -> list[Unit]:
        if not any((self.folder / name).glob("collections/*.collection.xml")):
            raise InputError(f"{self.folder / name}: there is no book here; fetch the books first")
        units = read_book(self.folder / name)
        chapters = [list(members) for _, members in groupby(units, key=lambda unit: unit.labels.topic)]
        return [unit for chapter in chapters[: QUICK_CHAPTERS if self.quick else None] for unit in chapter]

    def sections(self, name: str) -> list[LabelledPage]:
        return tagged(self.units(name), self.cache)

    def chapters(self, name: str) -> list[LabelledPage]:
        return tagged(by_chapter(self.units(name)), self.cache)

    def untagged(self, names: Sequence[str]) -> list[LabelledPage]:
        units = (unit for name in names for unit in self.units(name))
        return LabelledPages.from_docs(labelled_docs(self.nlp, units), self.nlp).pages

    def corpus(self, pages: list[LabelledPage], templates: tuple[str, ...] = ()) -> LabelledCorpus:
        return LabelledCorpus(LabelledPages(pages), self.finder, templates)

    def examples(self, pages: list[LabelledPage], templates: tuple[str, ...] = ()) -> list[Example]:
        return list(self.corpus(pages, templates).examples())

    def fit_default(self) -> Classifier:
        classifier = DefaultClassifier(steps=30 if self.quick else 3000, afresh=True)
        classifier.fit(self.corpus(self.untagged(OTHER_BOOKS), classifier.templates))
        return classifier

    def refined_scores(self, book: list[LabelledPage], classifier: Classifier) -> np.ndarray:
        """A classifier's scores after its corpus step, for the rows that `examples` gives."""
        table = decide_book(book, Glossary(book, self.finder).finder, classifier, Sequencer()).table
        positions = np.array([page.labels.position for page in book])[table.page]
        rows = zip(positions.tolist(), table.keys[table.concept].tolist(), strict=True)
        scores = dict(zip(rows, table.classes[:, TAUGHT].tolist(), strict=True))
        wanted = ((each.position, key) for each in self.examples(book) for key in each.page.mentions.keys.tolist())
        return np.array([scores[row] for row in wanted])


def labels_of(examples: Sequence[Example]) -> np.ndarray:
    return np.concatenate([example.labels for example in examples])


def documents_of(
    book: list[LabelledPage], examples: Sequence[Example], scores: np.ndarray, threshold: float = 0.5
) -> list[Document]:
    """Every page of the book. As in both papers, whatever is not an outcome is a prerequisite."""
    documents = {labels.position: Document(source.id, source.title, []) for source, _, labels in book}
    remaining = iter(scores.astype(float).tolist())
    for example in examples:
        mentions = example.page.mentions
        for name, count, score in zip(mentions.names or (), mentions.groups.sizes.tolist(), remaining, strict=False):
            concept = Concept(name, "outcome" if score >= threshold else "prerequisite", score, count, Evidence("", 1))
            documents[example.position].concepts.append(concept)
    return list(documents.values())


def topics_of(book: list[LabelledPage]) -> list[slice]:
    starts = [n for n, page in enumerate(book) if n == 0 or page.labels.topic != book[n - 1].labels.topic]
    return [slice(start, stop) for start, stop in zip(starts, [*starts[1:], len(book)], strict=True)]


def without_shared(units: list[Unit], others: list[Unit]) -> tuple[list[Unit], float]:
    """The units less each paragraph that is mostly in `others` too, and the share of the text that this drops."""
    known = {shingle for source, _ in others for shingle in _shingles(source.text)}
    result, dropped = [], 0
    for source, labels in units:
        text, gone = source.text, np.zeros(len(source.text) + 1, bool)
        blocks = []
        for block in source.blocks:
            start, end, kind, _ = block
            shared = [shingle in known for shingle in _shingles(text[start:end])]
            gone[start:end] = kind != "heading" and 2 * sum(shared) > len(shared)
            if gone[start]:
                text = text[:start] + "\n" * (end - start) + text[end:]  # Offsets stay true.
            else:
                blocks.append(block)
        runs = [run for run in source.runs if text[run.start] != "\n"]
        undefined = {key_of(source.text[start:end]) for start, end in labels.defining if gone[start]}
        labels = labels._replace(
            outcomes=tuple(name for name in labels.outcomes if key_of(name) not in undefined),
            others=tuple(name for name in labels.outcomes if key_of(name) in undefined),
        )
        result.append(Unit(replace(source, text=text, blocks=blocks, runs=runs), labels))
        dropped += int(gone.sum())
    return result, dropped / sum(len(source.text) for source, _ in units)


def _shingles(text: str) -> Iterator[str]:
    words = re.findall(r"\w+", text.lower())
    return (" ".join(words[start : start + SHINGLE]) for start in range(len(words) - SHINGLE + 1))
