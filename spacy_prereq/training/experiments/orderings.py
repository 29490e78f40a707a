"""Changuel, Labroche and Bouchon-Meunier (2015): Tables 13 to 16, with a book's chapters as topics."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ...classifiers.protocol import Classifier
from ...components.examples import Glossary, LabelledPage
from ...components.scoring import order_distance, records_of
from ...schema import Document
from ...sequencing.papers import SCORINGS, Scoring
from ...sequencing.papers.pairwise import Preference
from ...sequencing.papers.relation import Relation
from ...sequencing.sequencer import Sequencer
from .material import Library, documents_of, topics_of
from .report import Report, Table

SMALLEST_TOPIC = 3


def distance(ideal: Sequence[Document], scoring: Scoring) -> float:
    """Kendall's, with a tie as half a wrong pair: the mean over every way to break the ties."""
    scores = scoring(Relation(ideal)).round(9)
    earlier, later = np.triu_indices(len(scores), 1)
    return float(np.sign(scores[later] - scores[earlier]).mean() + 1) / 2


def _pairwise(topics: list[list[Document]]) -> list[float]:
    """Each topic is ordered by a ranker that learnt from all the others."""
    return [distance(topic, Preference.fit(topics[:n] + topics[n + 1 :]).wins) for n, topic in enumerate(topics)]


def _our_default(library: Library, book: list[LabelledPage], classifier: Classifier) -> Callable[[slice], float]:
    records = records_of(book, Glossary(book, library.finder).finder, classifier, Sequencer())
    return lambda part: order_distance(records[part], classifier, Sequencer())


def report_orderings(
    report: Report,
    library: Library,
    versions: Mapping[str, list[LabelledPage]],
    roles: Mapping[str, np.ndarray],
    default: Classifier,
) -> None:
    """`versions` are the book with its format and without; `roles` are scores for its instances, by their source."""
    book = next(iter(versions.values()))
    parts = [part for part in topics_of(book) if len(book[part]) >= SMALLEST_TOPIC]
    examples = library.examples(book)
    whole = {source: documents_of(book, examples, scores) for source, scores in roles.items()}
    topics = {source: [documents[part] for part in parts] for source, documents in whole.items()}
    ours = {kind: _our_default(library, pages, default) for kind, pages in versions.items()}

    def by_topic(names: Sequence[str]) -> Table:
        return {
            name: {source: [distance(topic, SCORINGS[name]) for topic in each] for source, each in topics.items()}
            for name in names
        }

    report.note(f"Kendall distances over {len(parts)} chapters; chance is 0.5. A column is a source of roles.")
    report.table("Table 13: succession", by_topic(["succession"]))
    report.table("Table 14: matrices", by_topic([name for name in SCORINGS if name != "succession"]))
    report.table("Table 15: pairwise", {"pairwise": {source: _pairwise(each) for source, each in topics.items()}})
    report.table(
        "Table 16: the whole book",
        {
            name: {source: distance(documents, SCORINGS[name]) for source, documents in whole.items()}
            for name in ("vm-leaving", "vm-entering", "vm-net", "succession")
        },
    )
    report.note("Our default ordering runs on our default's roles. Its own shipped weights have seen this book.")
    report.table(
        "Our default ordering",
        {
            "by chapter": {kind: [measure(part) for part in parts] for kind, measure in ours.items()},
            "the whole book": {kind: measure(slice(None)) for kind, measure in ours.items()},
        },
    )
