"""What a person knows better than the model: checking a file's statements against each other, and applying them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from ...lang import get_language
from ...schema import Concept, Document, Edge, Evidence, InputError, Notice, Role, Term
from .. import Course
from ..index import Index
from ..lists import read_text
from ..names import Concepts, Pages, hint, key
from .pins import Pin, check_pins, pin_pages
from .statements import ROLES, Statement, parse

_STRENGTH = {"outcome": 2, "prerequisite": 1, "mention": 0}


def read_corrections(path: str | os.PathLike[str]) -> "Corrections":
    """Read a corrections file, for `analyze(corrections=...)`. A line that cannot be read raises InputError."""
    return Corrections(read_text(path), os.fspath(path))


class Corrections:
    """A line that contradicts another raises InputError. One that no longer fits the pages gives a warning."""

    def __init__(self, text: str, file: str = "corrections") -> None:
        self.file = file
        self._statements = parse(text, file)
        self._kept: dict[int, tuple[str, int]] = {}  # by the key of each merged name: the name to keep, and its line
        for statement in self._saying("merge"):
            self._merge(statement)
        self._check_drops()
        self._roles(pages=None)
        self._pins(pages=None)

    @property
    def terms(self) -> list[Term]:
        """What the matcher must find, whether or not the model would."""
        aliases: dict[str, dict[str, None]] = {}
        for statement in self._saying("merge", "add", *ROLES):
            for typed in statement.names:
                # The list's spelling is shown on every page, and one page's role is no reason for a plural there.
                name = get_language().regular_singular(typed) if statement.verb in ROLES else typed
                aliases.setdefault(self._canonical(name), {})[name] = None
        return [Term(name, tuple(alias for alias in others if alias != name)) for name, others in aliases.items()]

    def labels(self) -> list[tuple[str, str, Role]]:
        """(page, concept, role), with each page as the file spells it."""
        return [(page, name, ROLES[statement.verb]) for (page, _), (name, statement) in self._roles(None).items()]

    def correct_documents(self, documents: Iterable[Document]) -> tuple[list[Document], list[Notice]]:
        """Drop and merge concepts and set roles, before the pages are put in order."""
        corrected, _, warnings = self._correct(list(documents), {}, saved=False)
        return corrected, warnings

    def correct_order(self, course: Course) -> Course:
        """Make the edges agree with the roles that were set, and the order with the pins."""
        pages = Pages(course.documents)
        warnings = [*course.warnings, *self._stale_pages(pages, "before", "after")]
        course = replace(course, edges=_follow_roles(course), warnings=list(dict.fromkeys(warnings)))
        return _with_assumed(pin_pages(course, self._pins(pages)))

    def apply(self, course: Course) -> Course:
        """Correct a saved course. Only pins change its order, and only a new analysis can find a new term."""
        documents, renamed, warnings = self._correct(course.documents, course.aliases, saved=True)
        edges = []
        for edge in course.edges:
            names = tuple(dict.fromkeys(new for name in edge.concepts if (new := renamed.get(name, name))))
            if names or not edge.concepts:
                edges.append(replace(edge, concepts=names))
        aliases = {name: others for name, others in course.aliases.items() if name not in renamed}
        for old, new in renamed.items():
            if new:
                others = dict.fromkeys([*aliases.get(new, ()), old, *course.aliases.get(old, ())])
                aliases[new] = tuple(alias for alias in others if alias != new)
        warnings = [*course.warnings, *warnings]
        # Where two concepts become one, the id is that of the one whose name stays.
        ids = {new: course.concept_ids[old] for old, new in renamed.items() if new and old in course.concept_ids}
        ids |= {name: id for name, id in course.concept_ids.items() if renamed.get(name, name) == name}
        course = replace(course, documents=documents, edges=edges, aliases=aliases, warnings=warnings, concept_ids=ids)
        return self.correct_order(course)

    def _saying(self, *verbs: str) -> Iterator[Statement]:
        return (statement for statement in self._statements if statement.verb in verbs)

    def _canonical(self, name: str) -> str:
        return self._kept.get(key(name), (name,))[0]

    def _notice(self, statement: Statement, reason: str) -> Notice:
        return Notice(f"{self.file}:{statement.line}", reason)

    def _conflict(self, statement: Statement, reason: str) -> InputError:
        return InputError(f"{self.file}:{statement.line}: {reason}")

    def _merge(self, statement: Statement) -> None:
        for name in statement.names:
            kept, line = self._kept.setdefault(key(name), (statement.names[0], statement.line))
            if key(kept) != key(statement.names[0]):
                reason = f"line {line} already has {name!r} under {kept!r}; list all of a concept's names on one line"
                raise self._conflict(statement, reason)

    def _check_drops(self) -> None:
        dropped = {key(name): statement.line for statement in self._saying("drop") for name in statement.names}
        for statement in self._saying("add", "merge", *ROLES):
            for name in statement.names:
                if key(name) in dropped:
                    raise self._conflict(statement, f"{name!r} is used here, but line {dropped[key(name)]} drops it")

    def _roles(self, pages: Pages | None) -> dict[tuple[str, int], tuple[str, Statement]]:
        roles: dict[tuple[str, int], tuple[str, Statement]] = {}
        for statement in self._saying(*ROLES):
            if page := _page(statement.page, pages):
                for name in map(self._canonical, statement.names):
                    _, other = roles.setdefault((page, key(name)), (name, statement))
                    if other.verb != statement.verb:
                        said = f"{page} {statement.verb} {name!r}, but line {other.line} says that it {other.verb} it"
                        raise self._conflict(statement, said)
        return roles

    def _pins(self, pages: Pages | None) -> list[Pin]:
        pins = []
        for statement in self._saying("before", "after"):
            for name in statement.names:
                if (page := _page(statement.page, pages)) and (other := _page(name, pages)):
                    first, second = (page, other) if statement.verb == "before" else (other, page)
                    pins.append(Pin(first, second, page, statement.line))
        check_pins(pins, self.file)
        return pins

    def _stale_pages(self, pages: Pages, *verbs: str) -> Iterator[Notice]:
        for statement in self._saying(*verbs):
            for name in (statement.page, *(() if statement.verb in ROLES else statement.names)):
                if not _page(name, pages):
                    yield self._notice(statement, pages.problem(name))

    def _renamings(self, concepts: Concepts, saved: bool) -> tuple[dict[str, str], list[Notice]]:
        """The new name of each concept that changes, empty where it is dropped."""
        renamed, warnings = {}, []
        for statement in self._saying("merge", "add", "drop"):
            found = {name: concepts.find(name) for name in statement.names}
            for name, old in found.items():
                if old and statement.verb != "add":
                    renamed[old] = "" if statement.verb == "drop" else self._canonical(name)
            missing = [name for name, old in found.items() if not old]
            if statement.verb == "merge" and any(found.values()):
                # The name to keep may be a new one, and in a new analysis the matcher has already merged the rest.
                missing = [name for name in missing if saved and name != statement.names[0]]
            for name in missing:
                where = "the saved course has no concept" if saved else "no page has the concept"
                remedy = " (analyze the pages again to find a new one)" if saved and statement.verb != "drop" else ""
                warnings.append(self._notice(statement, f"{where} {name!r}{remedy}{hint(name, concepts.names)}"))
        return renamed, warnings

    def _correct(
        self, documents: list[Document], aliases: Mapping[str, Iterable[str]], saved: bool
    ) -> tuple[list[Document], dict[str, str], list[Notice]]:
        concepts, pages = Concepts(documents, aliases), Pages(documents)
        renamed, warnings = self._renamings(concepts, saved)
        warnings += self._stale_pages(pages, *ROLES)
        by_page = {document.id: _rename(document.concepts, renamed) for document in documents}
        for (page, _), (typed, statement) in self._roles(pages).items():
            old = concepts.find(typed) or typed
            name, role = renamed.get(old) or old, ROLES[statement.verb]
            concept = by_page[page].get(name) or Concept(name, role, 0.0, 0, Evidence("", 1))
            if not concept.count:
                reason = f"{name!r} was not found on {page}{hint(name, by_page[page].keys() - {name})}"
                warnings.append(self._notice(statement, reason))
            by_page[page][name] = replace(concept, role=role, score=float(role == "outcome"), corrected=True)
        corrected = [replace(document, concepts=list(by_page[document.id].values())) for document in documents]
        return corrected, renamed, warnings


def _page(name: str, pages: Pages | None) -> str | None:
    """With no pages to look in, a name stands for itself."""
    found = pages.matching(name) if pages else [name]
    return found[0] if len(found) == 1 else None


def _rename(concepts: list[Concept], renamed: Mapping[str, str]) -> dict[str, Concept]:
    """Where two become one, the stronger role and its evidence stay."""
    result: dict[str, Concept] = {}
    for concept in concepts:
        name = renamed.get(concept.name, concept.name)
        if other := result.get(name):
            best = max(other, concept, key=lambda each: (_STRENGTH[each.role], each.score))
            links = tuple(dict.fromkeys(other.links + concept.links))
            result[name] = replace(best, name=name, count=other.count + concept.count, links=links)
        elif name:
            result[name] = concept if name == concept.name else replace(concept, name=name)
    return result


def _follow_roles(course: Course) -> list[Edge]:
    """The edges, less the reasons that a correction denies."""
    set_to = {
        (document.id, concept.name): concept.role
        for document in course.documents
        for concept in document.concepts
        if concept.corrected
    }
    edges = []
    for edge in course.edges:
        names = tuple(
            name
            for name in edge.concepts
            if set_to.get((edge.source, name), "outcome") == "outcome"
            and set_to.get((edge.target, name), "prerequisite") == "prerequisite"
        )
        if names or not edge.concepts:
            edges.append(replace(edge, concepts=names))
    return edges


def _with_assumed(course: Course) -> Course:
    """A certain edge for each corrected prerequisite that an earlier page teaches, so that every graph shows it."""
    index, edges = Index(course), {(edge.source, edge.target): edge for edge in course.edges}
    for page, document in index.documents.items():
        for name in (each.name for each in document.concepts if each.corrected and each.role == "prerequisite"):
            if teacher := index.earlier_teacher(page, name):
                others = edges[teacher, page].concepts if (teacher, page) in edges else ()
                edges[teacher, page] = Edge(teacher, page, 1.0, others if name in others else (name, *others))
    return replace(course, edges=list(edges.values()))
