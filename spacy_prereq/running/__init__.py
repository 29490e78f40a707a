"""Turn a material's files into records: in this process, in several, or on a Dask cluster."""

import logging
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from os import PathLike
from typing import TYPE_CHECKING, Any

from ..schema import InputError

if TYPE_CHECKING:  # The `cache` command imports this package, and should not wait for spaCy.
    from spacy.language import Language

    from ..material import Material
    from ..pipeline import Recipe
    from .worker import Annotated

Progress = Callable[[int, int], None]  # files done, and files in all
logger = logging.getLogger(__name__)


def annotate(
    material: "Material",
    recipe: "Recipe",
    nlp: "Language",
    *,
    jobs: int | None = 1,
    cache: bool | str | PathLike[str] = False,
    client: Any = None,
    records_to: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Generator["Annotated", None, None]:
    """What became of each entry, in order. `nlp` is what `recipe` builds.

    `jobs=None` uses as many cores as the work is worth. `client` is a `distributed.Client`.
    """
    from ..components.roles import RoleClassifier
    from ..pipeline import component
    from . import cluster, pool
    from .shards import ShardWriter
    from .worker import Annotator, Job

    if jobs is not None and jobs < 1:
        raise InputError(f"cannot run {jobs} jobs: give 1 or more")
    entries, classifier = material.entries, component(nlp, RoleClassifier).classifier
    annotator = Annotator(Job.plan(entries, recipe, cache), nlp)
    with ExitStack() as stack:
        shards = None if records_to is None else stack.enter_context(ShardWriter(records_to, classifier))
        batches = pool.run(annotator, entries, jobs) if client is None else cluster.run(annotator, entries, client)
        results = (annotated for batch in stack.enter_context(closing(batches)) for annotated in batch)
        warned = False
        for done, annotated in enumerate(results, 1):
            if annotated.cache_fault and not warned:
                logger.warning("warning: %s, so the next run will read these pages again", annotated.cache_fault)
                warned = True
            if shards:
                shards.add(annotated.records)
            yield annotated
            if progress:
                progress(done, len(entries))
