"""The result of an analysis, and the file that it is saved in."""

import gc
import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..schema import Comment, Concept, Document, Edge, InputError, Notice, Topic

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
                words=page.words,
                outcomes=page.named("outcome"),
                prerequisites=page.named("prerequisite"),
            )
        for edge in self.edges:
            graph.add_edge(
                edge.source, edge.target, weight=edge.weight, concepts=list(edge.concepts), reversed=edge.reversed
            )
        return graph

    def in_order(self) -> list[Document]:
        by_id = {document.id: document for document in self.documents}
        return [by_id[id] for id in self.order]

    def to_dict(self) -> dict[str, Any]:
        """The plain data that course.schema.json describes. It says nothing of where the pages lie."""
        return {name: list(part) if isinstance(part, Iterator) else part for name, part in self.parts().items()}

    def parts(self) -> dict[str, Any]:
        """`to_dict()` with an iterator for each list, so that a large course can be written piece by piece."""
        return {
            "schema": SCHEMA,
            "documents": map(_document, self.documents),
            "order": iter(self.order),
            "edges": map(_edge, self.edges),
            "skipped": (notice._asdict() for notice in self.skipped),
            "warnings": (notice._asdict() for notice in self.warnings),
            "topics": ({"name": name, "documents": list(ids)} for name, ids in self.topics),
            "aliases": {name: list(self.aliases[name]) for name in sorted(self.aliases)},
        } | ({"concept_ids": dict(sorted(self.concept_ids.items()))} if self.concept_ids else {})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the course in the format that the extension names."""
        from .saving import save

        save(self, path)

    def _repr_html_(self) -> str:
        from .notebook import summary

        return summary(self)

    def __repr__(self) -> str:
        return f"<Course of {len(self.documents)} pages and {len(self.edges)} edges>"


def _document(document: Document) -> dict[str, Any]:
    plain = {item.name: getattr(document, item.name) for item in fields(document)}
    del plain["concepts"]  # The long list reads best at the end.
    plain["comments"] = [comment._asdict() for comment in document.comments]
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
    return plain | {"reversed": True} if edge.reversed else plain


def file_of(id: str) -> str:
    """`book.pdf` for `book.pdf#3`."""
    return re.sub(r"#\d+$", "", id)


def is_address(root: str) -> bool:
    return "://" in root


def load_course(path: str | os.PathLike[str]) -> Course:
    """Read a saved course. One that is damaged, or from a newer version, raises InputError with the cause."""
    path = os.fspath(path).removeprefix("file://")
    collecting = gc.isenabled()
    gc.disable()  # Searching so many new records for cycles would take longer than reading them.
    try:
        course = _from_dict(_parse(_read(path)))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the course file is damaged, or is not JSON: {error}") from error
    finally:
        if collecting:
            gc.enable()
    if course.root is not None and not is_address(course.root):
        course.root = os.path.normpath(Path(path).resolve().parent / course.root)
    return course


def _read(path: str) -> bytes:
    if not is_address(path):
        return Path(path).read_bytes()
    from ..material.storage import file_system

    if path.lower().startswith("http"):
        raise InputError("a course on the web must be downloaded first")
    try:
        files, name = file_system(path)
        return files.cat_file(name)
    except FileNotFoundError as error:
        raise InputError("no such file") from error
    except Exception as error:
        raise InputError(f"it could not be read ({' '.join(str(error).removeprefix(path + ': ').split())})") from error


def _parse(raw: bytes) -> Any:
    import msgspec

    try:
        return msgspec.json.decode(raw)
    except msgspec.DecodeError:
        # At half the speed, json takes a byte order mark or an undecodable file name, and gives a fault's line.
        return json.loads(raw, parse_constant=_refuse_constant)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _from_dict(data: Any) -> Course:
    import msgspec

    version = data.get("schema") if isinstance(data, dict) else None
    if not isinstance(version, int) or version < 1:
        raise InputError('this is not a course file: it has no "schema" number')
    if version > SCHEMA:
        raise InputError(f"the course has schema {version}, and this version reads {SCHEMA}; upgrade spacy-prereq")
    with suppress(AttributeError, KeyError, TypeError):  # The conversion names whatever is out of shape.
        _objects_to_tuples(data)
    try:
        course = msgspec.convert(data, Course)
    except msgspec.ValidationError as error:
        raise InputError(f"the course file is damaged: {error}") from error
    if fault := next(_contradictions(course), None):
        raise InputError(f"the course file is damaged: {fault}")
    return course


def _objects_to_tuples(data: Any) -> None:
    """The file spells out the fields of a named tuple, which msgspec expects as an array."""

    def convert(owner: Any, name: str, keys: tuple[str, ...]) -> None:
        with suppress(AttributeError, KeyError, TypeError):
            owner[name] = [tuple(map(item.get, keys)) for item in owner[name]]

    for name, kind in (("skipped", Notice), ("warnings", Notice), ("topics", Topic)):
        convert(data, name, kind._fields)
    for document in data["documents"]:
        convert(document, "comments", Comment._fields)
        for concept in document["concepts"]:
            concept["evidence"] = concept["evidence"].get("text"), concept["evidence"].get("line")


def _contradictions(course: Course) -> Iterator[str]:
    ids = dict.fromkeys(document.id for document in course.documents)
    listings = {"documents": [document.id for document in course.documents], "order": course.order}
    if course.topics:
        listings["topics"] = [id for topic in course.topics for id in topic.documents]
    for name, listed in listings.items():
        counts = Counter(listed)
        yield from (f'"{name}" names {id!r}, which is not a document' for id in counts if id not in ids)
        yield from (f'"{name}" holds {id!r} {count} times' for id, count in counts.items() if count > 1)
        yield from (f'"{name}" lacks {id!r}' for id in ids if id not in counts)
    for edge in course.edges:
        yield from (
            f"an edge names {id!r}, which is not a document" for id in (edge.source, edge.target) if id not in ids
        )
