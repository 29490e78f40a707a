"""The two versions of the pages that `audit --since` compares."""

from argparse import Namespace
from collections.abc import Sequence
from copy import copy
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..classifiers.protocol import Classifier, Spread
from ..course import Course
from ..course.audit.revision import Revision
from ..material import Material
from ..passes import Passes, Steps
from ..pipeline import Recipe
from ..records import Record
from ..schema import Chain, ConceptEdge, InputError, Notice
from ..sequencing.linked import mark_links
from ..sequencing.protocol import Declared, Likeness, Ordered
from ..sequencing.roles import Roles
from ..sequencing.sequencer import Sequencer
from .source import course_from


def versions(arguments: Namespace) -> tuple[Course, Course]:
    """At the revision `arguments.since`, and now."""
    revision, steps = Revision(arguments.since, Path(arguments.sources[0])), _Steps()
    places = [revision.inside(source) for source in arguments.sources]
    now = course_from(arguments, steps=steps)
    with revision.files() as top:

        def there(path: str | PathLike[str]) -> Path | None:
            return top / inside if (inside := revision.inside(path)) is not None else None

        then = copy(arguments)
        then.sources = [str(top / place) for place in places if place is not None and (top / place).exists()]
        if None in places:
            raise InputError(f"--since needs all the sources in one repository, which is {revision.top}")
        for name in ("include", "exclude"):  # A pattern may be a path from the working folder.
            if patterns := getattr(arguments, name):
                setattr(then, name, [*patterns, *map(str, filter(None, map(there, patterns)))])
        then.records, then.strict = None, False
        order = there(arguments.order) if arguments.order else None
        then.order = order if order and order.is_file() else None
        lists = (there(path) for path in (arguments.concepts, arguments.corrections) if path)
        try:
            before = course_from(then, tuple(map(str, filter(None, lists))), is_quiet=True, steps=steps)
        except InputError as error:
            if then.sources and steps.found_twice:
                raise InputError(f"at {arguments.since}: {str(error).replace(f'{top}/', '')}") from error
            before = Course([], [], [])  # There were no pages yet.
    return before, now


class _Steps(Steps):
    """One pipeline serves both versions, and neither gets what only a learner needs."""

    def __init__(self) -> None:
        self._built: tuple[Recipe, Language] | None = None
        self._gathered = 0

    @property
    def found_twice(self) -> bool:
        return self._gathered > 1

    def gather(self, find: Any) -> Material:
        material: Material = find()
        self._gathered += 1
        return material

    def annotate(
        self, passes: Passes, recipe: Recipe, records_to: str | PathLike[str] | None, strict: bool
    ) -> tuple[Language, list[Record], list[Notice]]:
        if not self._built or self._built[0] != recipe:
            self._built = recipe, recipe.build()
        return self._built[1], *passes.annotate(recipe, self._built[1], records_to, strict)

    def sequencer(self, own: Sequencer) -> Sequencer:
        return _RolesOnly(*(getattr(own, each.name) for each in fields(own)))


class _RolesOnly(Sequencer):
    """Where an order is declared, it finds no edges or topics. It never finds alternatives or a concept map."""

    def draft(
        self,
        records: Sequence[Record],
        classifier: Classifier,
        chains: Sequence[Chain],
        authors: Sequence[Chain],
        spread: Spread,
    ) -> tuple[Roles, list[Likeness]]:
        roles = self.decide(records, classifier, chains, spread)
        mark_links(roles)
        return roles, []

    def order(self, roles: Roles, declared: Declared, *others: Any) -> Ordered:  # type: ignore[override]
        ids = [document.id for document in roles.documents]
        if not (chains := sorted(declared(ids))):
            return super().order(roles, declared, *others)
        placed_by = {id: chain.evidence for chain in chains for id in chain.ids}
        return Ordered([*placed_by, *(id for id in ids if id not in placed_by)], [], placed_by=placed_by)

    def concept_map(self, course: Course, roles: Roles) -> list[ConceptEdge]:
        return []
