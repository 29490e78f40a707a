"""The result of an analysis, and the plain data that it is saved as."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import MISSING, dataclass, field, fields
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from ..schema import Concept, ConceptEdge, Document, Edge, InputError, Notice, Topic

if TYPE_CHECKING:
    import networkx

SCHEMA = 1
# Most of a course is its concepts, so theirs are the fields that are left out when they hold their defaults.
_OPTIONAL = [(each.name, each.default) for each in fields(Concept) if each.default is not MISSING]


class Documents(list[Document]):
    """A list that can also be indexed by a document's id."""

    _places: dict[str, int] = {}  # noqa: RUF012

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return super().__getitem__(key)
        place = self._places.get(key, len(self))
        if place >= len(self) or self[place].id != key:  # It is the first time, or the list has changed.
            self._places = {document.id: place for place, document in enumerate(self)}
        return self[self._places[key]]

    def __contains__(self, wanted: object) -> bool:
        return any(each.id == wanted for each in self) if isinstance(wanted, str) else super().__contains__(wanted)


def concept_id(key: int) -> str:
    """A concept's id, from the key that all its spellings share."""
    return f"{key:016x}"


@dataclass(repr=False)
class Course:
    """What each page teaches and assumes, the edges between pages, and the order to read in.

    `order` has every document's id once. `skipped` names the files that could not be read, and `warnings` what else
    a user should know. `analyze` makes a course, `save` writes it, and `load_course` reads it back.
    """

    documents: list[Document]  # sorted by id, and indexed by place or by id
    order: list[str]
    edges: list[Edge]
    skipped: list[Notice] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    topics: list[Topic] = field(default_factory=list)  # in reading order; each document is in one
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)  # other names, by concept
    root: str | None = field(default=None, compare=False)  # the absolute path or address that ids are below
    # Where several paths were given, the folders below `root` that hold the material; nothing else may be exported.
    folders: tuple[str, ...] = field(default=(), compare=False)
    concept_ids: dict[str, str] = field(default_factory=dict)  # by name; see `id_of`
    # The files that were not read on purpose, and why. It is never saved, since it names drafts.
    left_out: list[Notice] = field(default_factory=list, compare=False)
    # The `path_digest` of each file or folder that the user excluded, so that no page takes one into a cartridge.
    excluded: tuple[str, ...] = field(default=(), compare=False)
    # For a cartridge, the entries of material that has no root, such as texts in memory. They are never saved.
    texts: Any = field(default=None, compare=False)
    preferred: tuple[str, ...] = ()  # sources, and ids of pages, to choose among alternatives: the best first
    goals: tuple[str, ...] = ()  # what a plan leads to, unless it is given other goals; set by corrections
    minutes: int | None = None  # the time that a plan has, likewise
    definitions: dict[str, str] = field(default_factory=dict)  # by concept, those that a user wrote
    concept_edges: list[ConceptEdge] = field(default_factory=list)  # which concept needs which; there is no cycle
    denied_needs: list[tuple[str, str]] = field(default_factory=list)  # the concept edges that a user took out

    def __post_init__(self) -> None:
        self.documents = Documents(self.documents)

    def id_of(self, concept: str) -> str:
        """The id of the concept that has this name or alias, in any case or number.

        It stays the same when the concept comes to be shown under another spelling, or is renamed in a saved course.
        """
        from .names import Concepts, hint, key

        if concept not in self.concept_ids:
            concepts = Concepts(self.documents, self.aliases)
            if (name := concepts.find(concept)) is None:
                raise InputError(f"no page has the concept {concept!r}{hint(concept, concepts.names)}")
            concept = name
        return self.concept_ids.get(concept) or concept_id(key(concept))

    @property
    def graph(self) -> "networkx.DiGraph":
        """A new graph with a node for each page, in reading order, and an edge for each of `edges`."""
        import networkx

        graph = networkx.DiGraph()
        topics = {id: topic.name for topic in self.topics for id in topic.documents}
        for position, page in enumerate(self.in_order(), 1):
            graph.add_node(
                page.id,
                title=page.title,
                position=position,
                topic=topics.get(page.id, ""),
                kind=page.kind,
                words=page.words,
                outcomes=page.named("outcome"),
                prerequisites=page.named("prerequisite"),
            )
        for edge in self.edges:
            graph.add_edge(
                edge.source, edge.target, weight=edge.weight, concepts=list(edge.concepts), reversed=edge.reversed
            )
        return graph

    @property
    def concept_graph(self) -> "networkx.DiGraph":
        """A new graph of concept names, without cycles, in which an edge runs to the concept that needs it.

        An edge has its `weight`, a sentence as `evidence`, and that sentence's `page` and `line`.
        """
        import networkx

        graph = networkx.DiGraph()
        graph.add_nodes_from(mapped_concepts(self))
        for edge in self.concept_edges:
            text, line = edge.evidence
            graph.add_edge(edge.source, edge.target, weight=edge.weight, evidence=text, page=edge.page, line=line)
        return graph

    def precedence(self, first: str, second: str) -> float:
        """The probability that the concept `second` needs the concept `first`, directly or through others.

        Names may be aliases, in any case or number. If no page uses one of them, it is the rate among all pairs.
        The first call studies the whole course, and later ones do not notice if its lists are changed in place.
        """
        return self._precedence(first, second)

    @cached_property
    def _precedence(self) -> Callable[[str, str], float]:
        from .concept_map.precedence import Precedence

        return Precedence(self)

    def in_order(self) -> list[Document]:
        """The documents, in reading order."""
        by_id = {document.id: document for document in self.documents}
        return [by_id[id] for id in self.order]

    def to_dict(self) -> dict[str, Any]:
        """The plain data that course.schema.json describes. It says nothing of where the pages lie."""
        return {name: list(part) if isinstance(part, Iterator) else part for name, part in self.parts().items()}

    def parts(self) -> dict[str, Any]:
        """`to_dict()` with an iterator for each list, so that a large course can be written piece by piece."""
        optional = {
            "concept_ids": dict(sorted(self.concept_ids.items())),
            "preferred": list(self.preferred),
            "goals": list(self.goals),
            "minutes": self.minutes,
            "definitions": dict(sorted(self.definitions.items())),
            "concept_edges": self.concept_edges and map(_concept_edge, self.concept_edges),
            "denied_needs": list(map(list, self.denied_needs)),
        }
        return {
            "schema": SCHEMA,
            "documents": map(_document, self.documents),
            "order": iter(self.order),
            "edges": map(_edge, self.edges),
            "skipped": (notice._asdict() for notice in self.skipped),
            "warnings": (notice._asdict() for notice in self.warnings),
            "topics": ({"name": name, "documents": list(ids)} for name, ids in self.topics),
            "aliases": {name: list(self.aliases[name]) for name in sorted(self.aliases)},
        } | {name: part for name, part in optional.items() if part}

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the course in the format that the extension names.

        A file that spacy-prereq did not write, or that was changed since, raises InputError unless `force` is true.
        """
        from .saving import save

        save(self, path, force)

    def _repr_html_(self) -> str:
        from .notebook import summary

        return summary(self)

    def __repr__(self) -> str:
        return f"<Course of {len(self.documents)} pages and {len(self.edges)} edges>"


def mapped_concepts(course: Course) -> list[str]:
    """The nodes of the concept map: what is taught, in reading order, and then what is only needed."""
    taught = (name for page in course.in_order() for name in page.named("outcome"))
    ends = (name for edge in course.concept_edges for name in (edge.source, edge.target))
    return list(dict.fromkeys([*taught, *ends]))


def _document(document: Document) -> dict[str, Any]:
    plain = {item.name: getattr(document, item.name) for item in fields(document)}
    del plain["concepts"]  # The long list reads best at the end.
    plain["alternatives"] = list(document.alternatives)
    plain["links"] = list(document.links)
    plain["comments"] = [comment._asdict() for comment in document.comments]
    plain["headings"] = [heading._asdict() for heading in document.headings]
    plain["concepts"] = [_concept(concept) for concept in document.concepts]
    return plain


def _concept(concept: Concept) -> dict[str, Any]:
    plain = {
        "name": concept.name,
        "role": concept.role,
        "score": concept.score,
        "count": concept.count,
        "evidence": {"text": concept.evidence.text, "line": concept.evidence.line},
    }
    if concept.role == "outcome":
        plain |= {"main": concept.main, "defined": concept.defined}
    for name, default in _OPTIONAL:
        if (value := getattr(concept, name)) != default:
            plain[name] = list(value) if isinstance(value, tuple) else value
    return plain


def _edge(edge: Edge) -> dict[str, Any]:
    plain = {"source": edge.source, "target": edge.target, "weight": edge.weight, "concepts": list(edge.concepts)}
    return plain | {name: value for name in ("reversed", "forward") if (value := getattr(edge, name))}


def _concept_edge(edge: ConceptEdge) -> dict[str, Any]:
    plain = {"source": edge.source, "target": edge.target, "weight": edge.weight, "page": edge.page}
    return plain | {"evidence": edge.evidence._asdict()} | ({"corrected": True} if edge.corrected else {})


def file_of(id: str) -> str:
    """`book.pdf` for `book.pdf#3`."""
    return re.sub(r"#\d+$", "", id)


def path_digest(path: str) -> str:
    """Stands for a path in a saved course without naming it."""
    return sha256(ascii(path.rstrip("/")).encode()).hexdigest()[:12]


def is_address(root: str) -> bool:
    """Whether this is a URL, such as s3://bucket/pages, and no local path."""
    return "://" in root
