"""What is timed inside a process. Times are CPU seconds; imports are left out, and loading a model is not."""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from random import Random
from time import process_time
from typing import Any

import spacy

import spacy_prereq
from spacy_prereq import api, registry
from spacy_prereq.components.roles import RoleClassifier
from spacy_prereq.concepts.finder import ConceptFinder
from spacy_prereq.material import find, read_entry
from spacy_prereq.material.storage import extension
from spacy_prereq.pipeline import COMPONENTS, Recipe
from spacy_prereq.running import annotating, worker
from spacy_prereq.schema import InputError
from spacy_prereq.sequencing import sequencer

PEER_WORDS = 30_000  # en_core_web_sm is timed on the book's first pages alone
KINDS = {"html": "Book in HTML", "md": "Markdown", "mdx": "Markdown", "rst": "reStructuredText"}
spent: Counter[str] = Counter()


@contextmanager
def stage(name: str) -> Iterator[None]:
    start = process_time()
    try:
        yield
    finally:
        spent[name] += process_time() - start


def timed(name: str, function: Callable) -> Callable:
    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        with stage(name):
            return function(*arguments, **keywords)

    return call


def texts(book: str, most: float = float("inf")) -> list[str]:
    found, words = [], 0
    for entry in find(book).entries:
        with suppress(InputError):
            for source in read_entry(entry):
                found.append(source.text)
                if (words := words + len(source.text.split())) >= most:
                    return found
    return found


def word_count(pages: list[str]) -> int:
    return sum(len(page.split()) for page in pages)


def whole_job(book: str, output: str = "") -> dict[str, Any]:
    """From the files to the order, and then to `output` if one is given."""
    formats = Counter(extension(entry.id) for entry in find(book).entries)
    for kind in formats:
        registry.readers.get(kind)
    Recipe().build()  # which imports the components
    for name, owner, function in (
        ("building the pipeline", Recipe, "build"),
        ("reading", worker, "read_entry"),
        ("tokenising", annotating.SourceAnnotator, "_tokens"),
        ("finding concepts", ConceptFinder, "__call__"),
        ("the classifier", RoleClassifier, "predict_pages"),
        ("teaching model", sequencer.Sequencer, "appraise"),
        ("making records", sequencer, "make_records"),
        ("corpus: refining scores", sequencer.Sequencer, "weigh"),
        ("corpus: concepts and evidence", sequencer, "assign_roles"),
        ("corpus: alternatives", sequencer, "mark_alternatives"),
        ("corpus: concept map", sequencer, "concept_edges"),
    ):
        setattr(owner, function, timed(name, getattr(owner, function)))
    registry.orderings.register("default")(timed("corpus: ordering", registry.orderings.get("default")))
    start = process_time()
    course = api.analyze(book)
    if output:
        timed("saving", course.save)(output)
    seconds = process_time() - start
    spent["the rest"] = seconds - spent.total()
    return {
        "seconds": seconds,
        "kind": kind_of(book, formats.most_common(1)[0][0]),
        "stages": spent,
        "pages": len(course.order),
        "words": sum(page.words for page in course.documents),
        "concepts": len({name for page in course.documents for name in page.named("outcome")}),
    }


def kind_of(book: str, format: str) -> str:
    """A saved site is HTML that came with its stylesheets."""
    return "Saved site" if format == "html" and any(Path(book).rglob("*.css")) else KINDS.get(format, format)


def yake(book: str) -> dict[str, Any]:
    from yake import KeywordExtractor

    pages = texts(book)
    with stage("seconds"):
        extractor = KeywordExtractor(lan="en")
        for page in pages:
            extractor.extract_keywords(page)
    return {**spent, "words": word_count(pages)}


def pytextrank(book: str) -> dict[str, Any]:
    import pytextrank  # noqa: F401

    pages, nlp = texts(book, PEER_WORDS), spacy.load("en_core_web_sm")
    nlp.add_pipe("textrank")
    with stage("seconds"):
        phrases = sum(len(nlp(page)._.phrases) for page in pages)
    return {**spent, "words": word_count(pages), "phrases": phrases}


def components(book: str) -> dict[str, Any]:
    pages, nlp = texts(book, PEER_WORDS), spacy.load("en_core_web_sm")
    ours = [nlp.add_pipe(name) for name in COMPONENTS]
    nlp("This sentence loads the weights of every component.")
    with stage("theirs"):
        docs = list(nlp.pipe(pages, disable=COMPONENTS))
    with stage("ours"):
        for component in ours:
            docs = list(component.pipe(docs))
    return {**spent, "words": word_count(pages)}


def calls(book: str) -> dict[str, Any]:
    """What is done in Python alone."""
    pages = {f"{number}.txt": text for number, text in enumerate(texts(book))}
    sequencer.concept_edges = timed("The concept map, within an analysis", sequencer.concept_edges)
    with stage("`analyze()`, of the pages' texts in memory"):
        course = api.analyze(pages)
    with stage("`concept_graph`, and 100 calls of `precedence`"):
        names, random = list(course.concept_graph) or ["nothing"], Random(0)
        for _ in range(100):
            course.precedence(*random.choices(names, k=2))
    with stage("`nlp.pipe`"):
        nlp = spacy_prereq.load()
        for _ in nlp.pipe(spacy_prereq.read(nlp, book)):
            pass
    return dict(spent)


def outputs(saved: str) -> dict[str, Any]:
    """One that refuses the course, as too large for it, has no time."""
    with stage("`load_course`"):
        course = spacy_prereq.load_course(saved)
    with tempfile.TemporaryDirectory() as folder:
        for name in registry.outputs.names():
            registry.outputs.get(name)
            with attempt(f"Saving as `.{name}`"):
                course.save(Path(folder, f"course.{name}"))
    return dict(spent)


def plug_ins(book: str) -> dict[str, Any]:
    """Every classifier and ordering."""
    for name in registry.classifiers.names():
        with attempt(f"analyze(), classifier {name}"):
            api.analyze(book, classifier=name)
    default = registry.orderings.get("default")

    def every_ordering(collection: Any) -> Any:
        for name in set(registry.orderings.names()) - {"every"}:
            ordering = registry.orderings.get(name)
            with attempt(f"ordering {name}"):
                ordering(collection)
        return default(collection)

    registry.orderings.register("every")(every_ordering)
    api.analyze(book, method="every")
    return dict(spent)


@contextmanager
def attempt(name: str) -> Iterator[None]:
    try:
        with stage(name):
            yield
    except InputError:
        del spent[name]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
