"""Score the roles of a labelled course as a reader of its table would: by the first five concepts of each."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from msgspec.structs import asdict

from ...classifiers.protocol import Classifier
from ...schema import Chain, Document
from ...sequencing.sequencer import Sequencer
from ...sequencing.weights import TEACHING, Weights
from ...teaching.model import TeachingModel
from .examples import View, label_keys
from .labels import PageLabels, checksums

SHOWN = 5
LESSER = {"teaches": "explains", "needs": "uses"}
Figures = dict[str, float]
Labels = Mapping[str, Any]  # a page's, by the fields of `PageLabels`
Keys = Callable[[str], Iterable[Hashable]]


def decide_view(view: View, classifier: Classifier, sequencer: Sequencer, ordered: bool = True) -> list[Document]:
    records = [sequencer.record(each.source, each.page, each.prediction, classifier) for each in view.examples]
    chains = [Chain(tuple(record.id for record in records), "the labels")] * ordered
    return sequencer.decide(records, classifier, chains).documents


def held_out(
    views: Sequence[View], classifier: Classifier, models: Mapping[int, TeachingModel], fold_of: Mapping[str, int]
) -> Iterator[tuple[View, list[Document]]]:
    """Each course as published, by the model that has not seen its family."""
    sequencers = {fold: Sequencer(weights=Weights({TEACHING: model.to_bytes()})) for fold, model in models.items()}
    for view in views:
        if view.as_published:
            yield view, decide_view(view, classifier, sequencers[fold_of[view.course.family]])


def agreement(labels: Sequence[Labels], said: Sequence[Sequence[str]], main: str, keys: Keys = label_keys) -> Figures:
    """Of the names that are `said` of each page with its labels of the kind `main`. Names match if they share a key.

    Recall is of the main terms. Precision also accepts the lesser ones, and each main term once.
    """
    counts: Counter[str] = Counter()
    for page, names in zip(labels, said, strict=True):
        shown = {frozenset(keys(name)) for name in names[:SHOWN]}
        terms = [{key for wording in term for key in keys(wording)} for term in page[main]]
        of_main, of_lesser = set().union(*terms), {key for name in page[LESSER[main]] for key in keys(name)}
        found = sum(any(each & term for each in shown) for term in terms)
        right = min(found, sum(bool(each & of_main) for each in shown))
        right += sum(bool(each & of_lesser) and not each & of_main for each in shown)
        counts.update(found=found, right=right, shown=len(names[:SHOWN]), wanted=len(terms))
    precision, recall = counts["right"] / max(counts["shown"], 1), counts["found"] / max(counts["wanted"], 1)
    f1 = 2 * precision * recall / (precision + recall or 1)
    return {f"{main}_precision": precision, f"{main}_recall": recall, f"{main}_f1": f1}


def role_agreement(labels: Sequence[Labels], documents: Sequence[Document], keys: Keys = label_keys) -> Figures:
    """`agreement` of the outcomes and of the prerequisites."""
    outcomes = agreement(labels, [each.named("outcome") for each in documents], "teaches", keys)
    return outcomes | agreement(labels, [each.named("prerequisite") for each in documents], "needs", keys)


def course_figures(labels: Sequence[PageLabels], documents: Sequence[Document]) -> Figures:
    """Of the roles, the glossary's entries and the pages' kinds."""
    counts: Counter[str] = Counter()
    for page, document in zip(labels, documents, strict=True):
        entries = [concept for concept in document.concepts if concept.defined]
        sentences = {key: checksum for term, checksum in page.defined.items() for key in label_keys(term)}
        for concept in entries:
            own = [sentences[key] for key in label_keys(concept.name) if key in sentences]
            counts.update(
                entries=1, defined=bool(own), quoted=any(each in checksums(concept.evidence.text) for each in own)
            )
        counts.update(kinds=page.kind == document.kind)
    figures = {"kind_accuracy": counts["kinds"] / len(labels), "entries_a_page": counts["entries"] / len(labels)}
    if counts["entries"]:
        figures |= {f"entries_{name}": counts[name] / counts["entries"] for name in ("defined", "quoted")}
    return figures | role_agreement(list(map(asdict, labels)), documents)


def mean_figures(decided: Sequence[tuple[View, list[Document]]]) -> Figures:
    """Means over courses."""
    rows = [course_figures([each.labels for each in view.course.lessons], documents) for view, documents in decided]
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: round(fmean(row[name] for row in rows if name in row), 3) for name in names}
