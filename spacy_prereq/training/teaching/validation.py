"""Score the roles of a labelled course as a reader of its table would: by the first five concepts of each."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from ...classifiers.protocol import Classifier
from ...schema import Chain, Document
from ...sequencing.sequencer import Sequencer
from ...sequencing.weights import TEACHING, Weights
from ...teaching.model import TeachingModel
from .examples import View, label_keys
from .labels import PageLabels, checksums

SHOWN = 5
Figures = dict[str, float]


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


def course_figures(labels: Sequence[PageLabels], documents: Sequence[Document]) -> Figures:
    """Recall is of the main terms. Precision also accepts the lesser ones, and each main term once."""
    counts: Counter[str] = Counter()
    for page, document in zip(labels, documents, strict=True):
        for name, role, main, lesser in (
            ("teaches", "outcome", page.teaches, page.explains),
            ("needs", "prerequisite", page.needs, page.uses),
        ):
            said = [label_keys(each) for each in document.named(role)[:SHOWN]]  # type: ignore[arg-type]
            wanted, accepted = list(map(_keys, main)), _keys(lesser) - _keys(sum(main, []))  # noqa: RUF017
            found = sum(any(keys & term for keys in said) for term in wanted)
            right = min(found + sum(bool(keys & accepted) for keys in said), len(said))
            counts.update(
                {f"{name} {key}": n for key, n in zip("frsw", (found, right, len(said), len(wanted)), strict=True)}
            )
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
    for name in ("teaches", "needs"):
        precision, recall = (counts[f"{name} {hit}"] / max(counts[f"{name} {of}"], 1) for hit, of in ("rs", "fw"))
        f1 = 2 * precision * recall / (precision + recall or 1)
        figures |= {f"{name}_precision": precision, f"{name}_recall": recall, f"{name}_f1": f1}
    return figures


def mean_figures(decided: Sequence[tuple[View, list[Document]]]) -> Figures:
    """Means over courses."""
    rows = [course_figures([each.labels for each in view.course.lessons], documents) for view, documents in decided]
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: round(fmean(row[name] for row in rows if name in row), 3) for name in names}


def _keys(wordings: Sequence[str]) -> frozenset[int]:
    return frozenset().union(*map(label_keys, wordings))
