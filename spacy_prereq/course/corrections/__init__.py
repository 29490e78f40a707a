"""What a person knows better than the model: checking a file's statements against each other, and applying them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ...schema import Document, Notice, Role, Term
from .. import Course
from ..lists import read_text
from .concepts import Vocabulary, following_roles, with_assumed, with_new_names
from .goals import with_goals
from .moves import move_pages
from .needs import correct_concept_map, stated_needs
from .pages import correct_pages, preferred
from .pins import pin_pages, pins_of
from .reading import Reading
from .statements import ROLES, parse


def read_corrections(path: str | os.PathLike[str]) -> "Corrections":
    """Read a corrections file, for `analyze(corrections=...)`. A line that cannot be read raises InputError."""
    return Corrections(read_text(path), os.fspath(path))


class Corrections:
    """A line that contradicts another raises InputError. One that no longer fits the pages gives a warning.

    `statements` are its lines, each with its `line` number, `verb`, `subject` and `names`.
    """

    def __init__(self, text: str, file: str = "corrections") -> None:
        self.file = file
        self.statements = parse(text, file)
        alone = self._reading()
        self._vocabulary = Vocabulary(alone)
        self._needs = stated_needs(alone, self._vocabulary.canonical)
        self._vocabulary.roles(alone)
        pins_of(alone)

    @property
    def terms(self) -> list[Term]:
        """What the matcher must find, whether or not the model would."""
        return self._vocabulary.terms(self._reading())

    def labels(self) -> list[tuple[str, str, Role]]:
        """(page, concept, role), with each page as the file spells it. A line about a pattern gives none."""
        roles = self._vocabulary.roles(self._reading())
        return [(page, name, ROLES[statement.verb]) for (page, _), (name, statement) in roles.items()]

    def correct_documents(self, documents: Iterable[Document]) -> tuple[list[Document], list[Notice]]:
        """Drop and merge concepts, and set roles, kinds and alternatives, before the pages are put in order."""
        reading = self._reading(list(documents))
        return self._documents(reading, self._vocabulary.renamings(reading, saved=False)), reading.warnings

    def correct_order(self, course: Course) -> Course:
        """Apply the rest to a course whose documents are corrected: to its edges, order, topics and concept map."""
        aliases = dict(course.aliases)
        for name, others in self.terms:
            aliases[name] = (*aliases.get(name, ()), *others)
        reading = self._reading(course.in_order(), aliases)
        course = correct_concept_map(reading, move_pages(reading, replace(course, edges=following_roles(course))))
        moved = self._reading(course.in_order())
        course = with_assumed(pin_pages(course, pins_of(moved)))
        alike = {(document.id, other) for document in course.documents for other in document.alternatives}
        course = replace(
            course,
            edges=[edge for edge in course.edges if (edge.source, edge.target) not in alike],
            preferred=tuple(dict.fromkeys([*preferred(reading), *course.preferred])),
        )
        planned = with_goals(reading, replace(course, aliases=aliases))
        warnings = list(dict.fromkeys([*course.warnings, *reading.warnings, *moved.warnings]))
        return replace(planned, aliases=course.aliases, warnings=warnings)

    def apply(self, course: Course) -> Course:
        """Correct a saved course. Only pins and moves change its order, and only a new analysis can find a new term."""
        reading = self._reading(course.documents, course.aliases)
        renamed = self._vocabulary.renamings(reading, saved=True)
        documents = self._documents(reading, renamed)
        course = replace(course, documents=documents, warnings=[*course.warnings, *reading.warnings])
        return self.correct_order(with_new_names(course, renamed))

    def _reading(
        self, documents: Sequence[Document] = (), aliases: Mapping[str, Iterable[str]] | None = None
    ) -> Reading:
        return Reading(self.file, self.statements, documents, aliases)

    def _documents(self, reading: Reading, renamed: Mapping[str, str]) -> list[Document]:
        return correct_pages(reading, self._vocabulary.correct(reading, renamed, self._needs))
