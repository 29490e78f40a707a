"""The two entry points: a whole job, and its corpus step alone."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from os import PathLike
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from . import annotations, registry
from .classifiers.protocol import Spread
from .components.concepts import finder_of
from .components.roles import RoleClassifier
from .course import Course, path_digest
from .course.corrections import Corrections, read_corrections
from .course.garbage import collection_paused
from .course.loading import load_course
from .documents import Given, gather, identified
from .material import read_order, read_terms
from .material.accounting import Reason
from .passes import Passes, Steps, refuse
from .pipeline import Recipe, component
from .preparation import prepare
from .records import Record
from .running import Progress, cluster, pool
from .running.tuning import tuned
from .schema import InputError, Notice, Term
from .sequencing.lists import unmatched, with_aliases, with_corrections

Path = str | PathLike[str]


@tuned()
def analyze(
    paths: Given,
    *,
    concepts: Path | Iterable[str | Term] | None = None,
    method: str | None = None,
    classifier: str | None = None,
    model: Path | None = None,
    matching: str | None = None,
    discover: str | None = None,
    self_fit: bool = False,
    content_only: bool = False,
    order: Path | Iterable[str] | None = None,
    previous: Path | Course | None = None,
    corrections: Path | Corrections | None = None,
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    split: int | None = None,
    ignore: Iterable[Path] = (),
    unpublished: bool = False,
    notes: bool = False,
    strict: bool = False,
    jobs: int | None = 1,
    cache: bool | Path = False,
    client: Any = None,
    records_to: Path | None = None,
    progress: Progress | None = None,
    steps: Steps | None = None,
) -> Course:
    """Find what each document at `paths` teaches and assumes, and the order to read them in.

    What to read:
        paths: a file or folder, or several; JSONL or Parquet files; or texts: a mapping from id to text, Docs, or dicts
            or a DataFrame with `id`, `text` and optionally `title` and `format`.
        include, exclude: patterns of the files to read, and to leave out.
        ignore: paths that are not material.
        unpublished: also read drafts and git-ignored pages. Whatever is not read is named in `course.left_out`.
        notes: also read speaker notes, which any output may then quote.
        split: the level of heading at which to cut files into pages, or 0 for no cuts. By default a lone book is cut.
        strict: raise InputError for a file that cannot be read, where it would be listed in `course.skipped`.

    What is known:
        concepts: a concept list: a file, names and `Term`s, or a mapping from names to aliases. With none, the
            concepts are discovered.
        order: the pages' ids in a known order, or a file of them. By default, what the authors declare is followed.
        previous: an earlier course, or its file. Its pages keep their order and topics, and only new ones are placed.
        content_only: order the pages by their content, whatever is declared.
        corrections: a corrections file, or what `read_corrections` gives.

    Methods, which `spacy-prereq info` lists:
        model: a trained pipeline's folder, or an installed package's name.
        method: the ordering. By default it is the model's, which unless it was trained is "default".
        classifier: the classifier of roles, with the weights that it ships.
        matching: "lemma", the default, or "stem": how the forms of a term are matched.
        discover: the term measure that draws up a concept list, such as "c-value".
        self_fit: fit the classifier to these pages first, with no labels. Only seqmodel and titlemodel can.

    How to run:
        jobs: the number of processes, or None for as many as save time.
        cache: True to keep each page's record in the usual folder, or a folder.
        client: a `distributed.Client`, or a scheduler's address.
        records_to: a folder to write the records to, as Parquet shards.
        progress: a function that is called with the number of files done and their total.
        steps: for the editor, which keeps the work of one call for the next.

    Unusable input raises InputError, whose message names the file and the cause.
    """
    registry.orderings.get(method or "default")
    if isinstance(paths, str | PathLike) and str(paths).lower().endswith(".json"):
        raise InputError(f"{paths}: this is not a page; a saved course opens with load_course()")
    if isinstance(model, Language):
        raise InputError("model= takes a path; with a pipeline, use sequence(nlp.pipe(read(nlp, paths)), nlp=nlp)")
    settings = [each for each in (concepts, order, corrections) if isinstance(each, str | PathLike)]
    earlier = _previous(previous, order)
    steps = steps or Steps()
    find = partial(
        gather,
        paths,
        include=include,
        exclude=exclude,
        split=split,
        ignore=[*ignore, *settings],
        unpublished=unpublished,
        notes=notes,
    )
    material = steps.gather(find)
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
    refuse(material.skipped if strict else [])
    with cluster.connected(client) as client:
        passes = Passes(material, jobs, cache, client, progress)
        recipe = prepare(recipe, passes, discover, self_fit)
        nlp, records, unread = steps.annotate(passes, recipe, records_to, strict)
        skipped = [*material.skipped, *unread]
        if not records:
            refuse(skipped or [Notice(material.root, "there is nothing here but earlier outputs")])
        cores = pool.cores(material.entries, jobs)
        threads: Spread = map if cores == 1 else partial(pool.spread, cores)
        spread = threads if client is None else partial(cluster.spread, client)
        course = _sequence(
            records,
            nlp,
            method,
            order,
            fixes,
            steps,
            previous=earlier,
            content_only=content_only,
            material=material,
            spread=spread,
            threads=threads,
        )
    course.warnings += material.warnings + unmatched(listed, records)
    course.left_out = material.unread([*(record.id for record in records), *(id for id, _ in skipped)])
    course.excluded = tuple(path_digest(id) for id, reason in course.left_out if reason == Reason.EXCLUDED)
    course.texts = None if material.root else material.entries
    return replace(
        course, skipped=sorted(skipped + course.skipped), root=material.root or None, folders=material.folders
    )


def sequence(
    docs: Iterable[Doc],
    *,
    nlp: Language | None = None,
    method: str | None = None,
    content_only: bool = False,
    order: Path | Iterable[str] | None = None,
    previous: Path | Course | None = None,
    corrections: Path | Corrections | None = None,
) -> Course:
    """The corpus step: decide the roles across annotated Docs, build their graph and put them in order.

    docs: as `nlp.pipe` gives them; they may be a stream. One with no `doc._.prereq_id` is `document-1`, and so on.
    nlp: the pipeline that annotated them, if you trained it. Its classifier and its sequencer are used.
    method, content_only, order, previous, corrections: as for `analyze`.

    The Docs are left as they are. `set_roles` writes the course's roles onto them.
    """
    earlier = _previous(previous, order)
    given = identified(docs)
    if (first := next(given, None)) is None:
        raise InputError("no documents were given")
    nlp = nlp or Recipe(classifier=_maker(first[1])[0][0]).build()
    roles, maker, ids = component(nlp, RoleClassifier), _maker(first[1]), []
    if roles.identity != maker[0]:
        raise InputError("these documents were annotated by another model; pass its pipeline as nlp=")

    def alike() -> Iterator[Doc]:
        for id, doc in chain([first], given):
            if _maker(doc) != maker:
                raise InputError("these documents were annotated by different pipelines")
            ids.append(id)
            yield doc

    records = list(roles.records(alike()))
    for id, record in zip(ids, records, strict=True):
        record.id, record.title = id, record.title or id
    if len({record.id for record in records}) < len(records):
        raise InputError("two documents have the same id; read all their paths in one call, or set doc._.prereq_id")
    return _sequence(
        records, nlp, method, order, _corrections(corrections), Steps(), previous=earlier, content_only=content_only
    )


@tuned()
@collection_paused()
def _sequence(
    records: list[Record],
    nlp: Language,
    method: str | None,
    order: Path | Iterable[str] | None,
    corrections: Corrections | None,
    steps: Steps,
    **settings: Any,
) -> Course:
    """Runs the pipeline's sequencer, with `settings` as its further keywords."""
    roles = component(nlp, RoleClassifier)
    sequencer = steps.sequencer(replace(roles.sequencer, method=method or roles.sequencer.method))
    known = None if order is None else read_order(order, [record.id for record in records])
    course = sequencer(records, roles.classifier, order=known, corrections=corrections, **settings)
    course.aliases = with_aliases(course, finder_of(nlp).matcher.terms)
    return course


def _previous(previous: Path | Course | None, order: object) -> Course | None:
    if previous is not None and order is not None:
        raise InputError("give either a previous course or a known order, since each fixes the order")
    return load_course(previous) if isinstance(previous, str | PathLike) else previous


def _corrections(corrections: Path | Corrections | None) -> Corrections | None:
    return read_corrections(corrections) if isinstance(corrections, str | PathLike) else corrections


def _maker(doc: Doc) -> tuple[tuple[str, ...], bool]:
    """The identity of the classifier that annotated it, and whether that had a concept list."""
    model = annotations.require(doc, annotations.PREDICTION)["model"]
    return tuple(model), annotations.require(doc, annotations.MENTIONS)["names"] is not None
