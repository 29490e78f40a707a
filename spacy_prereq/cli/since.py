"""The two versions of the pages that `audit --since` compares."""

import os
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import fields, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
from spacy.language import Language

from ..course import Course
from ..course.audit.revision import Revision
from ..passes import Passes, Steps
from ..pipeline import Recipe
from ..records import Record
from ..running.cache import Cache
from ..running.signature import code_digest, digest, settings_digest
from ..schema import Chain, ConceptEdge, InputError, Notice
from ..sequencing.protocol import Declared, Likeness, Ordered
from ..sequencing.roles import Roles
from ..sequencing.sequencer import Sequencer
from .source import analysis_options, course_from


def versions(arguments: Namespace) -> tuple[Course, Course]:
    """At the revision `arguments.since`, and now."""
    revision, steps = Revision(arguments.since, Path(arguments.sources[0])), _Steps()
    if any(revision.inside(source) is None for source in arguments.sources):
        raise InputError(f"--since needs all the sources in one repository, which is {revision.top}")
    now, put_off = course_from(arguments, steps=steps), steps.latest and steps.latest.put_off
    before, pages = _cached_course(revision, arguments, steps), set(now.order)
    if put_off and now.order != [id for id in before.order if id in pages]:  # Pages have come, or have moved.
        ordered = put_off()
        for page in now.documents:
            page.level, page.draws_on = ordered.levels.get(page.id, 0.0), ordered.draws_on.get(page.id, {})
    return before, now


def _cached_course(revision: Revision, arguments: Namespace, steps: "_Steps") -> Course:
    """A commit never changes."""
    if arguments.no_cache or steps.signature is None:
        return _course_at(revision, arguments, steps)
    paths = [path and revision.inside(path) for path in (*arguments.sources, arguments.order, Path())]
    corrections = Path(arguments.corrections).read_bytes() if arguments.corrections else b""
    options = ascii((revision.commit, paths, analysis_options(arguments))).encode()
    cache, key = Cache(arguments.cache), digest(steps.signature, options, corrections)
    if (saved := cache.get(key)) is not None:
        return msgspec.msgpack.decode(saved, type=Course)
    before = _course_at(revision, arguments, steps)
    with suppress(UnicodeEncodeError):  # MessagePack cannot hold half of a surrogate pair.
        cache.put(key, msgspec.msgpack.encode(replace(before, texts=None, root=None)))
    return before


def _course_at(revision: Revision, arguments: Namespace, steps: "_Steps") -> Course:
    """With the order file of that time, but today's concept list and corrections."""
    with revision.files() as top:

        def there(*paths: str | Path | None) -> list[str]:
            places = (revision.inside(path) for path in paths if path)
            return [str(top / place) for place in places if place is not None]

        then = copy(arguments)
        then.sources = list(filter(os.path.exists, there(*arguments.sources)))
        then.order = next(filter(os.path.isfile, there(arguments.order)), None)
        then.records, then.strict, steps.has_pages = None, False, False
        for name in ("include", "exclude"):  # A pattern may be a path from the working folder.
            if patterns := getattr(arguments, name):
                setattr(then, name, [*patterns, *there(*patterns)])
        try:
            lists = tuple(there(arguments.concepts, arguments.corrections))
            return course_from(then, lists, is_quiet=True, steps=steps)
        except InputError as error:
            if steps.has_pages:
                raise InputError(f"at {arguments.since}: {str(error).replace(f'{top}{os.sep}', '')}") from error
            return Course([], [], [])


class _Steps(Steps):
    """One pipeline serves both versions, and neither gets what only a learner needs."""

    def __init__(self) -> None:
        self._built: tuple[Recipe, Language] | None = None
        self.signature: bytes | None = None  # of the code, the weights and the concept list
        self.has_pages = False
        self.latest: _RolesOnly | None = None

    def annotate(
        self, passes: Passes, recipe: Recipe, records_to: str | PathLike[str] | None, strict: bool
    ) -> tuple[Language, list[Record], list[Notice]]:
        if not self._built or self._built[0] != recipe:
            self._built = recipe, recipe.build()
        nlp = self._built[1]
        records, skipped = passes.annotate(recipe, nlp, records_to, strict)
        code = code_digest(nlp, {entry.kind for entry in passes.material.entries})
        self.signature, self.has_pages = code and code + settings_digest(recipe), bool(records)
        return nlp, records, skipped

    def sequencer(self, own: Sequencer) -> Sequencer:
        self.latest = _RolesOnly(*(getattr(own, each.name) for each in fields(own)))
        return self.latest


class _RolesOnly(Sequencer):
    """Where an order is declared, it finds no edges or topics. It never finds alternatives or a concept map."""

    put_off: Callable[[], Ordered] | None = None  # the ordering in full, if it was passed over

    def alternatives(self, roles: Roles, authors: Sequence[Chain]) -> list[Likeness]:
        return []

    def order(self, roles: Roles, declared: Declared, *others: Any) -> Ordered:  # type: ignore[override]
        ids = [document.id for document in roles.documents]
        if not (chains := sorted(declared(ids))):
            return super().order(roles, declared, *others)
        self.put_off = partial(super().order, roles, declared, *others)
        placed_by = {id: chain.evidence for chain in chains for id in chain.ids}
        return Ordered([*placed_by, *(id for id in ids if id not in placed_by)], [], placed_by=placed_by)

    def concept_map(self, course: Course, roles: Roles) -> list[ConceptEdge]:
        return []
