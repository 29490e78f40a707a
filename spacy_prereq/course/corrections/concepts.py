"""Dropping and merging concepts, and setting their roles on a page."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar, get_args

from ...lang import get_language
from ...schema import Concept, Document, Edge, Evidence, Role, Term
from .. import Course
from ..index import Index
from ..names import hint, key
from .reading import Reading
from .statements import CONCEPT_VERBS, ROLES, Statement

Value = TypeVar("Value")
_RANK = {role: rank for rank, role in enumerate(get_args(Role))}  # the strongest first
_TERM_VERBS = ("merge", "add", *ROLES, "means", "needs")  # Their concepts must exist.


def concepts_in(statement: Statement) -> tuple[str, ...]:
    """The concepts that a statement names, as typed."""
    if statement.verb in CONCEPT_VERBS:
        return (statement.subject,) if statement.verb == "means" else (statement.subject, *statement.names)
    return statement.names if statement.verb in ("drop", *_TERM_VERBS) else ()


class Vocabulary:
    """What a file says of concepts. Lines that contradict each other raise InputError."""

    def __init__(self, reading: Reading) -> None:
        self._kept: dict[int, tuple[str, int]] = {}  # by the key of each merged name: the name to keep, and its line
        for statement in reading.saying("merge"):
            for name in statement.names:
                kept, line = self._kept.setdefault(key(name), (statement.names[0], statement.line))
                if key(kept) != key(statement.names[0]):
                    advice = "list all of a concept's names on one line"
                    raise reading.conflict(statement, f"line {line} already has {name!r} under {kept!r}; {advice}")
        dropped = {key(name): statement.line for statement in reading.saying("drop") for name in statement.names}
        for statement in reading.saying(*_TERM_VERBS):
            for name in concepts_in(statement):
                if key(name) in dropped:
                    raise reading.conflict(statement, f"{name!r} is used here, but line {dropped[key(name)]} drops it")

    def canonical(self, name: str) -> str:
        """The name to keep, if this one is merged."""
        return self._kept.get(key(name), (name,))[0]

    def terms(self, reading: Reading) -> list[Term]:
        aliases: dict[str, dict[str, None]] = {}
        for statement in reading.saying(*_TERM_VERBS):
            for typed in concepts_in(statement):
                # The list's spelling is shown on every page, and one page's role is no reason for a plural there.
                name = typed if statement.verb in ("merge", "add") else get_language().regular_singular(typed)
                aliases.setdefault(self.canonical(name), {})[name] = None
        return [Term(name, tuple(alias for alias in others if alias != name)) for name, others in aliases.items()]

    def roles(self, reading: Reading) -> dict[tuple[str, int], tuple[str, Statement]]:
        """By page and concept's key: the name as typed, and the statement. A page's own line beats a pattern."""
        own: dict[tuple[str, int], tuple[str, Statement]] = {}
        matched: dict[tuple[str, int], tuple[str, Statement]] = {}
        for statement in reading.saying(*ROLES):
            pages, names = reading.pages(statement, statement.subject), list(map(self.canonical, statement.names))
            if not reading.names_one(statement.subject):
                matched |= {(page, key(name)): (name, statement) for page in pages for name in names}
                continue
            for name in names:
                _, other = own.setdefault((pages[0], key(name)), (name, statement))
                if other.verb != statement.verb:
                    said = f"{pages[0]} {statement.verb} {name!r}, but line {other.line} says that it {other.verb} it"
                    raise reading.conflict(statement, said)
        return matched | own

    def renamings(self, reading: Reading, saved: bool) -> dict[str, str]:
        """The new name of each concept that changes, empty where it is dropped."""
        renamed = {}
        for statement in reading.saying("merge", "add", "drop"):
            found = {name: reading.concepts.find(name) for name in statement.names}
            for name, old in found.items():
                if old and statement.verb != "add":
                    renamed[old] = "" if statement.verb == "drop" else self.canonical(name)
            missing = [name for name, old in found.items() if not old]
            if statement.verb == "merge" and any(found.values()):
                # The name to keep may be a new one, and in a new analysis the matcher has already merged the rest.
                missing = [name for name in missing if saved and name != statement.names[0]]
            for name in missing:
                where = "the saved course has no concept" if saved else "no page has the concept"
                remedy = " (analyze the pages again to find a new one)" if saved and statement.verb != "drop" else ""
                reading.warn(statement, f"{where} {name!r}{remedy}{hint(name, reading.concepts.names)}")
        return renamed

    def correct(self, reading: Reading, renamed: Mapping[str, str], needs: Iterable[tuple[str, str]]) -> list[Document]:
        """The documents, with their concepts renamed and their roles set.

        In each pair of `needs` the second needs the first, so a page that is there to teach it assumes the first.
        """

        def shown(typed: str) -> str:
            old = reading.concepts.find(typed) or typed
            return renamed.get(old) or old

        by_page = {document.id: _rename(document.concepts, renamed) for document in reading.documents}
        roles = self.roles(reading)
        for (page, _), (typed, statement) in roles.items():
            name, concepts = shown(typed), by_page[page]
            if not (name in concepts and concepts[name].count):
                if not reading.names_one(statement.subject):  # A pattern is about the pages that have the concept.
                    continue
                reading.warn(statement, f"{name!r} was not found on {page}{hint(name, concepts.keys() - {name})}")
            concepts[name] = _with_role(concepts, name, statement.verb)
        for needed, needing in ((shown(first), shown(second)) for first, second in needs):
            is_known = needed in reading.concepts.names or needed in renamed.values()
            for page, concepts in by_page.items() if is_known else ():
                is_decided = (page, key(needed)) in roles or (needed in concepts and concepts[needed].role == "outcome")
                if needing in concepts and concepts[needing].main and not is_decided:
                    concepts[needed] = _with_role(concepts, needed, "assumes")
        return [replace(each, concepts=sorted(by_page[each.id].values(), key=_place)) for each in reading.documents]


def _with_role(concepts: Mapping[str, Concept], name: str, verb: str) -> Concept:
    role, is_main = ROLES[verb], verb == "teaches"
    concept = concepts.get(name) or Concept(name, "mention", 0.0, 0, Evidence("", 1))
    return replace(
        concept,
        role=role,
        score=float(role == "outcome"),
        corrected=True,
        main=is_main,
        defined=concept.defined or verb == "explains",
        focus=float(is_main),
        need=float(role == "prerequisite"),
    )


def _place(concept: Concept) -> tuple[int, bool, bool]:
    """Within a role, what a user has named comes first, and the rest keep their order."""
    return _RANK[concept.role], not concept.main, not concept.corrected


def _rename(concepts: list[Concept], renamed: Mapping[str, str]) -> dict[str, Concept]:
    """Where two become one, the stronger role and its evidence stay."""
    result: dict[str, Concept] = {}
    for concept in concepts:
        name = renamed.get(concept.name, concept.name)
        if other := result.get(name):
            best = max(other, concept, key=lambda each: (-_RANK[each.role], each.defined, each.score))
            result[name] = replace(
                best,
                name=name,
                count=other.count + concept.count,
                links=tuple(dict.fromkeys(other.links + concept.links)),
                main=other.main or concept.main,
                focus=max(other.focus, concept.focus),
            )
        elif name:
            result[name] = concept if name == concept.name else replace(concept, name=name)
    return result


def with_new_names(course: Course, renamed: Mapping[str, str]) -> Course:
    """Renames and drops concepts wherever a saved course names them, but for its documents."""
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

    def rekeyed(by_name: Mapping[str, Value]) -> dict[str, Value]:
        """Where two concepts become one, the value is that of the one whose name stays."""
        moved = {new: by_name[old] for old, new in renamed.items() if new and old in by_name}
        return moved | {name: value for name, value in by_name.items() if renamed.get(name, name) == name}

    needs = (
        replace(edge, source=renamed.get(edge.source, edge.source), target=renamed.get(edge.target, edge.target))
        for edge in course.concept_edges
    )
    denied = ((renamed.get(first, first), renamed.get(second, second)) for first, second in course.denied_needs)
    return replace(
        course,
        denied_needs=[pair for pair in denied if all(pair)],
        edges=edges,
        aliases=aliases,
        concept_ids=rekeyed(course.concept_ids),
        definitions=rekeyed(course.definitions),
        concept_edges=[edge for edge in needs if edge.source and edge.target],
    )


def following_roles(course: Course) -> list[Edge]:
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


def with_assumed(course: Course) -> Course:
    """A certain edge for each corrected prerequisite that an earlier page teaches, so that every graph shows it."""
    index, edges = Index(course), {(edge.source, edge.target): edge for edge in course.edges}
    for page, document in index.documents.items():
        for name in (each.name for each in document.concepts if each.corrected and each.role == "prerequisite"):
            if teacher := index.earlier_teacher(page, name):
                others = edges[teacher, page].concepts if (teacher, page) in edges else ()
                edges[teacher, page] = Edge(teacher, page, 1.0, others if name in others else (name, *others))
    return replace(course, edges=list(edges.values()))
