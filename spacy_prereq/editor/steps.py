"""The steps of an analysis, with their results kept for the next edit."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from os import PathLike
from typing import Any

from spacy.language import Language

from ..material import Material
from ..passes import Passes, Steps, refuse
from ..pipeline import Recipe
from ..records import Record
from ..schema import Document, Notice
from ..sequencing.protocol import Likeness, Ordered
from ..sequencing.roles import Roles
from ..sequencing.sequencer import Sequencer
from .pages import Pages


class KeptSteps(Steps):
    """For calls of `analyze` that differ only in their corrections."""

    pages: Pages

    def __init__(self) -> None:
        self._material: Material | None = None
        self._recipe: Recipe | None = None  # with no terms
        self._records: list[Record] = []
        self._sequencer: _KeptSequencer | None = None

    def forget_files(self) -> None:
        """The next analysis will look at the files again."""
        self._material = self._sequencer = None

    def gather(self, find: Callable[[], Material]) -> Material:
        self._material = self._material or find()
        return self._material

    def annotate(
        self, passes: Passes, recipe: Recipe, records_to: str | PathLike[str] | None, strict: bool
    ) -> tuple[Language, list[Record], list[Notice]]:
        if replace(recipe, terms=None) != self._recipe:
            self.pages, self._recipe = Pages(recipe), replace(recipe, terms=None)
        self.pages.update(passes.material, recipe, passes.progress)
        refuse(self.pages.skipped if strict else [])
        records = [page.record for page in self.pages.by_id.values()]
        if list(map(id, records)) != list(map(id, self._records)):
            self._records, self._sequencer = records, None
        return self.pages.nlp, records, self.pages.skipped

    def sequencer(self, own: Sequencer) -> Sequencer:
        self._sequencer = self._sequencer or _KeptSequencer(*(getattr(own, each.name) for each in fields(own)))
        return self._sequencer


@dataclass
class _KeptSequencer(Sequencer):
    """For one set of records. Corrections come after `draft`, and reach `order` only through the documents."""

    _draft: tuple[Roles, list[Likeness]] | None = None
    _ordered: tuple[list[Document], Ordered] | None = None

    def draft(self, *arguments: Any, **keywords: Any) -> tuple[Roles, list[Likeness]]:
        self._draft = self._draft or super().draft(*arguments, **keywords)
        return self._draft

    def order(self, roles: Roles, *arguments: Any, **keywords: Any) -> Ordered:
        if not self._ordered or self._ordered[0] != roles.documents:
            documents = [replace(each) for each in roles.documents]  # as they are now, before they are given places
            self._ordered = documents, super().order(roles, *arguments, **keywords)
        return self._ordered[1]
