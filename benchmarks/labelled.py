"""The model-labelled courses as records, each made by a teaching model that has not seen it."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import spacy_prereq
from spacy_prereq.components import conversion
from spacy_prereq.components.concepts import finder_of
from spacy_prereq.components.examples import LabelledPage
from spacy_prereq.components.scoring import records_of
from spacy_prereq.records import Record
from spacy_prereq.schema import Labels, Source
from spacy_prereq.sequencing.sequencer import Sequencer
from spacy_prereq.sequencing.weights import TEACHING, Weights
from spacy_prereq.training.assets import read_listing
from spacy_prereq.training.teaching.labels import PageLabels, read_courses

MOVES, FURTHEST = 12, 20  # for each course
pipeline = cache(spacy_prereq.load)


@dataclass
class HeldOut:
    name: str
    family: str
    folder: Path
    labels: list[PageLabels]  # in the authors' order, as are the next two
    sources: list[Source]
    records: list[Record]
    sequencer: Sequencer

    def course(self, order: Sequence[str] = ()) -> spacy_prereq.Course:
        """In the authors' order, unless another is given."""
        classifier = pipeline().get_pipe("prereq_roles").classifier
        records = sorted(self.records, key=lambda record: record.id)
        return self.sequencer(records, classifier, order=order or [page.file for page in self.labels])

    def edited(self, source: Source) -> "HeldOut":
        """With this in place of the page that has its id."""
        record = _record(source, self.sequencer)
        return replace(self, records=[record if each.id == source.id else each for each in self.records])


def held_out(assets: Path, teaching: Path) -> Iterator[HeldOut]:
    """`teaching` is a folder with FAMILY.npz: a teaching model that has not seen that family of courses."""
    folders = {row["name"]: assets / row["source"] for row in read_listing(assets / "labels" / "courses.tsv")}
    for course in read_courses(assets, pipeline()):
        sequencer = Sequencer(weights=Weights({TEACHING: (teaching / f"{course.family}.npz").read_bytes()}))
        labels, sources = [each.labels for each in course.lessons], [each.source for each in course.lessons]
        records = [_record(source, sequencer) for source in sources]
        yield HeldOut(course.name, course.family, folders[course.name], labels, sources, records, sequencer)


def misplaced(labels: Sequence[PageLabels], further: bool = False) -> Iterator[tuple[str, list[str]]]:
    """Some pages, each with the order that results when it is moved to just ahead of the page that it needs most.

    With `further`, half as many are moved, each up to FURTHEST pages ahead of that.
    """
    rank, generator = {page.file: place for place, page in enumerate(labels)}, random.Random(further)
    needs = ((page.file, page.read_first[0]) for page in labels if page.read_first)
    moves = [(page, needed) for page, needed in needs if rank.get(needed, len(rank)) < rank[page]]
    for page, needed in generator.sample(moves, min(MOVES, len(moves)))[:: 1 + further]:
        order = [other for other in rank if other != page]
        order.insert(max(order.index(needed) - further * generator.randint(1, FURTHEST), 0), page)
        yield page, order


def _record(source: Source, sequencer: Sequencer) -> Record:
    nlp = pipeline()
    tokens = conversion.read_tokens(nlp.get_pipe("prereq_formatting")(conversion.to_doc(nlp, source)), "lemma")
    classifier = nlp.get_pipe("prereq_roles").classifier
    return records_of([LabelledPage(source, tokens, Labels())], finder_of(nlp), classifier, sequencer)[0]
