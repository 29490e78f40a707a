"""Going through a job's material, as many times as its method needs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from os import PathLike
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .components.conversion import to_doc
from .material import Material, read_entry
from .pipeline import Recipe
from .records import Record
from .running import Progress, annotate
from .running.spill import SpillFile
from .schema import InputError, Notice
from .sequencing.sequencer import Sequencer


@dataclass
class Passes:
    """Goes through the material, once for the analysis and once for each thing that has to be prepared."""

    material: Material
    jobs: int | None = 1
    cache: bool | str | PathLike[str] = False
    client: Any = None
    progress: Progress | None = None  # It is told of all the passes as one.
    planned: int = 1
    _files_done: int = 0

    def annotate(
        self, recipe: Recipe, nlp: Language, records_to: str | PathLike[str] | None = None, strict: bool = False
    ) -> tuple[list[Record], list[Notice]]:
        """The records that `nlp`, built by `recipe`, makes; and the files that were skipped, unless `strict`."""
        records: list[Record] = []
        skipped: list[Notice] = []
        spill = SpillFile()
        files = annotate(
            self.material, recipe, nlp, jobs=self.jobs, cache=self.cache, client=self.client, records_to=records_to
        )
        with closing(files):
            for annotated in files:
                refuse(annotated.skipped if strict else [])
                records += map(spill.keep, annotated.records)
                skipped += annotated.skipped
                self._advance()
        return records, skipped

    def docs(self, recipe: Recipe) -> Iterator[Doc]:
        """In this process, for what needs more of a page than its record. The analysis reports the unreadable."""
        nlp = recipe.build()
        for entry in self.material.entries:
            sources = []
            with suppress(InputError):
                sources = read_entry(entry)
            yield from (nlp(to_doc(nlp, source)) for source in sources)
            self._advance()

    def _advance(self) -> None:
        self._files_done += 1
        if self.progress:
            self.progress(self._files_done // self.planned, len(self.material.entries))


class Steps:
    """The costly steps of an analysis. The editor's kind keeps their results, and redoes only what an edit changes."""

    def gather(self, find: Callable[[], Material]) -> Material:
        return find()

    def annotate(
        self, passes: Passes, recipe: Recipe, records_to: str | PathLike[str] | None, strict: bool
    ) -> tuple[Language, list[Record], list[Notice]]:
        """The recipe's pipeline, and what `passes.annotate` gives."""
        nlp = recipe.build()
        return nlp, *passes.annotate(recipe, nlp, records_to, strict)

    def sequencer(self, own: Sequencer) -> Sequencer:
        """What stands in for the pipeline's own."""
        return own


def refuse(faults: Sequence[Notice]) -> None:
    """Raise an InputError for the first, if there are any."""
    if faults:
        more = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
        raise InputError(f"{faults[0].id}: {faults[0].reason}{more}")
