"""Do 50 corrections on some pages of a course help on its other pages?

usage: python benchmarks/corrections.py ASSETS [--write ROOT]

ASSETS is the spaCy project's folder, after its `fetch` step. Each model-labelled course starts from a teaching model
that has not seen its family. A simulated teacher goes through its pages at random, and corrects the first five outcomes
and prerequisites of each by the labels, until there are 50 corrections. The pages that were not opened are scored.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from statistics import fmean, stdev

from tables import markdown_table, publish, table_parser

from spacy_prereq import load
from spacy_prereq.components.adjusting import RoleModel, adjust_roles
from spacy_prereq.components.concepts import finder_of
from spacy_prereq.components.examples import LabelledPage, LabelledPages
from spacy_prereq.components.roles import RoleClassifier
from spacy_prereq.pipeline import component
from spacy_prereq.schema import Document, Labels, Role
from spacy_prereq.sequencing.sequencer import Sequencer
from spacy_prereq.sequencing.weights import TEACHING, Weights
from spacy_prereq.teaching.model import TeachingModel
from spacy_prereq.training.teaching.examples import View, label_keys, views_of
from spacy_prereq.training.teaching.fitting import Settings, fit_models, folds_of
from spacy_prereq.training.teaching.labels import PageLabels, read_courses
from spacy_prereq.training.teaching.validation import SHOWN, course_figures, decide_view

CORRECTIONS, FEWEST_PAGES = 50, 25
FIGURES = {"needs_f1": "What a page needs", "teaches_f1": "What it teaches"}
HEADER = ("F1 of", "Before", "After", "Standard error of the gain", "Courses that gain, and lose")


def corrections_of(labels: PageLabels, document: Document) -> dict[str, Role]:
    """A term that is missing from the page's first five is added, and one that is wrongly there gets its true role."""
    taught, needed = ([wording for term in terms for wording in term] for terms in (labels.teaches, labels.needs))
    corrections: dict[str, Role] = {}
    for role, main, accepted in (
        ("outcome", labels.teaches, [*taught, *labels.explains]),
        ("prerequisite", labels.needs, [*needed, *labels.uses]),
    ):
        shown = document.named(role)[:SHOWN]  # type: ignore[arg-type]
        for name in (name for name in shown if not _among(name, accepted)):
            explained = _among(name, [*taught, *labels.explains])
            corrections[name] = "outcome" if explained else "prerequisite" if _among(name, needed) else "mention"
        for term in (term for term in main if not any(_among(name, term) for name in shown)):
            known = (concept.name for concept in document.concepts if _among(concept.name, term))
            corrections[next(known, term[0])] = role  # type: ignore[assignment]
    return corrections


def _among(name: str, wordings: Sequence[str]) -> bool:
    return any(label_keys(name) & label_keys(wording) for wording in wordings)


def corrected_pages(view: View, documents: Sequence[Document]) -> tuple[LabelledPages, list[int]]:
    """The course with the teacher's corrections for labels, and the numbers of the pages that were not opened."""
    lessons, left, given = view.course.lessons, CORRECTIONS, {}
    unopened = Random(0).sample(range(len(lessons)), len(lessons))
    while left and len(unopened) > len(lessons) // 2:
        number = unopened.pop()
        given[number] = list(corrections_of(lessons[number].labels, documents[number]).items())[:left]
        left -= len(given[number])
    pages = []
    for number, (source, tokens, _) in enumerate(lessons):
        outcomes, needed, mentioned = (
            tuple(name for name, role in given.get(number, ()) if role == wanted)
            for wanted in ("outcome", "prerequisite", "mention")
        )
        labels = Labels(view.course.name, number, outcomes, needed + mentioned, needed=needed, mentioned=mentioned)
        pages.append(LabelledPage(source, tokens, labels._replace(complete=False, glossary=False, placed=True)))
    return LabelledPages(pages), unopened


def figures_on(view: View, numbers: Sequence[int], documents: Sequence[Document]) -> list[float]:
    figures = course_figures([view.course.lessons[n].labels for n in numbers], [documents[n] for n in numbers])
    return [figures[name] for name in FIGURES]


def measure(
    views: Sequence[View], shipped: RoleModel, models: Mapping[int, TeachingModel], fold_of: Mapping[str, int]
) -> Iterator[tuple[str, bool, list[float], list[float]]]:
    """For each course: its name, whether training kept the adjusted weights, and FIGURES before and after."""
    for view in views:
        if view.as_published and len(view.examples) >= FEWEST_PAGES:
            weights = Weights({TEACHING: models[fold_of[view.course.family]].to_bytes()})
            start = shipped._replace(sequencer=Sequencer(weights=weights))
            before = decide_view(view, start.classifier, start.sequencer)
            pages, unopened = corrected_pages(view, before)
            trained, trial = adjust_roles(start, pages)
            after = decide_view(view, trained.classifier, trained.sequencer)
            yield view.course.name, trial.adopted, figures_on(view, unopened, before), figures_on(view, unopened, after)


def report(results: Iterator[tuple[str, bool, list[float], list[float]]]) -> str:
    """Print each course as it comes, and give the table."""
    rows, table = [], []
    for name, adopted, before, after in results:
        rows.append(list(zip(before, after, strict=True)))
        figures = "  ".join(f"{old:.3f} -> {new:.3f}" for old, new in rows[-1])
        print(f"{name:<40}{figures}{'' if adopted else '  not adopted'}", flush=True)
    for name, pairs in zip(FIGURES.values(), zip(*rows, strict=True), strict=True):
        (before, after), gains = zip(*pairs, strict=True), [new - old for old, new in pairs]
        error, up, down = stdev(gains) / len(gains) ** 0.5, sum(g > 0 for g in gains), sum(g < 0 for g in gains)
        table.append([name, f"{fmean(before):.3f}", f"{fmean(after):.3f}", f"{error:.3f}", f"{up}, {down}"])
    return markdown_table(HEADER, table)


if __name__ == "__main__":
    parser = table_parser(__doc__)
    parser.add_argument("assets", type=Path)
    arguments = parser.parse_args()
    nlp = load()
    shipped = RoleModel(finder_of(nlp), component(nlp, RoleClassifier).classifier, Sequencer())
    courses = read_courses(arguments.assets, nlp)
    views = [view for course in courses for view in views_of(course, shipped.finder, shipped.classifier)]
    fold_of = folds_of(views)
    results = measure(views, shipped, fit_models(views, shipped.classifier, fold_of, Settings()), fold_of)
    publish(report(results), arguments.write, "docs/training.md", "corrections")
