"""The two entry points: a whole job, and its corpus step alone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from . import annotations, registry
from .classifiers.protocol import Spread
from .components.concepts import ConceptRuler
from .components.conversion import record_of, to_doc
from .components.roles import RoleClassifier
from .course import Course
from .course.corrections import Corrections, read_corrections
from .documents import Paths
from .material import Material, declared_chains, find, read_entry, read_order, read_terms
from .pipeline import Recipe, component
from .preparation import prepare
from .records import Record
from .running import Progress, annotate, cluster, pool
from .running.spill import SpillFile
from .running.tuning import tuned
from .schema import Chain, InputError, Notice, Term
from .sequencing.copies import without_copies
from .sequencing.lists import unmatched, with_aliases, with_corrections
from .sequencing.sequencer import build_course

Path = str | PathLike[str]


@tuned()
def analyze(
    paths: Paths,
    *,
    concepts: Path | Iterable[str | Term] | None = None,
    method: str = "default",
    classifier: str | None = None,
    model: Path | None = None,
    matching: str | None = None,
    discover: str | None = None,
    self_fit: bool = False,
    content_only: bool = False,
    order: Path | Iterable[str] | None = None,
    corrections: Path | Corrections | None = None,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    split: int | None = None,
    ignore: Iterable[Path] = (),
    strict: bool = False,
    jobs: int | None = 1,
    cache: bool | Path = False,
    client: Any = None,
    records_to: Path | None = None,
    progress: Progress | None = None,
) -> Course:
    """Find what each document at `paths` teaches and assumes, and the order to read them in."""
    registry.orderings.get(method)
    if isinstance(paths, str | PathLike) and str(paths).lower().endswith(".json"):
        raise InputError(f"{paths}: this is not a page; a saved course opens with load_course()")
    if isinstance(model, Language):
        raise InputError("model= takes a path; with a pipeline, use sequence(nlp.pipe(read(nlp, paths)), nlp=nlp)")
    settings = [each for each in (concepts, order, corrections) if isinstance(each, str | PathLike)]
    material = find(paths, include=include, exclude=exclude, split=split, ignore=[*ignore, *settings])
    fixes = _corrections(corrections)
    listed = [] if concepts is None else read_terms(concepts)
    recipe = Recipe(
        model=None if model is None else str(model),
        classifier=classifier,
        terms=with_corrections(listed, fixes.terms if fixes else ()) or None,
        discover=concepts is None,
        matching=matching,
        spans=False,
    )
    records: list[Record] = []
    skipped = list(material.skipped)
    _refuse(skipped if strict else [])
    recipe = prepare(recipe, partial(_docs, material), discover, self_fit)
    nlp = recipe.build()
    with cluster.connected(client) as client:
        files = annotate(
            material, recipe, nlp, jobs=jobs, cache=cache, client=client, records_to=records_to, progress=progress
        )
        with closing(files):
            spill = SpillFile()
            for annotated in files:
                _refuse(annotated.skipped if strict else [])
                records += map(spill.keep, annotated.records)
                skipped += annotated.skipped
        if not records:
            _refuse(skipped or [Notice(material.root, "there is nothing here but earlier outputs")])
        cores = pool.cores(material.entries, jobs)
        threads: Spread = map if cores == 1 else partial(pool.spread, cores)
        spread = threads if client is None else partial(cluster.spread, client)
        roles = component(nlp, RoleClassifier)
        course = _sequence(records, roles, material, method, content_only, order, fixes, spread, threads)
    course.aliases = with_aliases(course, component(nlp, ConceptRuler).terms)
    course.warnings += unmatched(listed, records)
    return replace(course, skipped=sorted(skipped + course.skipped), root=material.root, folders=material.folders)


def sequence(
    docs: Iterable[Doc],
    *,
    nlp: Language | None = None,
    method: str = "default",
    content_only: bool = False,
    order: Path | Iterable[str] | None = None,
    corrections: Path | Corrections | None = None,
) -> Course:
    """The corpus step. `nlp` is needed only where the Docs were annotated by a model that you trained."""
    records, models = [], set()
    for number, doc in enumerate(docs, 1):
        if not isinstance(doc, Doc):
            raise InputError(
                f"sequence takes annotated Docs, as nlp.pipe gives them, and was given a {type(doc).__name__}"
            )
        record = record_of(doc)
        record.id = record.id or f"document-{number}"
        record.title = record.title or record.id
        records.append(record)
        models.add((tuple(annotations.require(doc, annotations.PREDICTION)["model"]), record.names is None))
    if not records:
        raise InputError("no documents were given")
    if len({record.id for record in records}) < len(records):
        raise InputError("two documents have the same id; read all their paths in one call, or set doc._.prereq_id")
    if len(models) > 1:
        raise InputError("these documents were annotated by different pipelines")
    identity, _ = models.pop()
    nlp = nlp or Recipe(classifier=identity[0]).build()
    roles = component(nlp, RoleClassifier)
    if roles.identity != identity:
        raise InputError("these documents were annotated by another model; pass its pipeline as nlp=")
    course = _sequence(records, roles, None, method, content_only, order, _corrections(corrections))
    return replace(course, aliases=with_aliases(course, component(nlp, ConceptRuler).terms))


def _docs(material: Material, recipe: Recipe) -> Iterator[Doc]:
    """The analysis that follows reports the files that cannot be read."""
    nlp = recipe.build()
    for entry in material.entries:
        sources = []
        with suppress(InputError):
            sources = read_entry(entry)
        yield from (nlp(to_doc(nlp, source)) for source in sources)


@tuned()
def _sequence(
    records: list[Record],
    roles: RoleClassifier,
    material: Material | None,
    method: str,
    content_only: bool,
    order: Path | Iterable[str] | None,
    corrections: Corrections | None,
    spread: Spread = map,
    threads: Spread = map,
) -> Course:
    known = None if order is None else read_order(order, [record.id for record in records])
    records, copies = without_copies(records)
    declared = _declarations(records, material, known)
    positions = None
    if getattr(roles.classifier, "needs_order", False) and (known or not content_only):
        positions = _positions(records, declared([record.id for record in records]))
    course = build_course(
        records,
        roles.classifier,
        method=method,
        declared=declared,
        content_only=content_only,
        positions=positions,
        corrections=corrections,
        spread=spread,
        threads=threads,
    )
    return replace(course, skipped=sorted(copies))


def _declarations(
    records: Sequence[Record], material: Material | None, known: list[str] | None
) -> Callable[[list[str]], list[Chain]]:
    by_id = {record.id: record for record in records}
    if known is not None:
        return lambda order: [Chain(tuple(id for id in known if id in by_id), "the given order")]
    return lambda order: declared_chains(material, [by_id[id] for id in order])


def _positions(records: Sequence[Record], chains: list[Chain]) -> np.ndarray | None:
    if not chains:
        return None
    position = {id: index for index, id in enumerate(max(chains, key=lambda chain: len(chain.ids)).ids)}
    if unplaced := [record.id for record in records if record.id not in position]:
        raise InputError(f"{unplaced[0]}: this classifier needs the place of every page; give them all in --order FILE")
    return np.array([position[record.id] for record in records])


def _corrections(corrections: Path | Corrections | None) -> Corrections | None:
    return read_corrections(corrections) if isinstance(corrections, str | PathLike) else corrections


def _refuse(faults: Sequence[Notice]) -> None:
    if faults:
        more = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
        raise InputError(f"{faults[0].id}: {faults[0].reason}{more}")
