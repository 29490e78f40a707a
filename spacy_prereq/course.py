"""The result of an analysis."""

from dataclasses import dataclass, field

from .schema import Document, Edge, Notice, Topic


@dataclass
class Course:
    documents: list[Document]  # sorted by id
    order: list[str]
    edges: list[Edge]
    skipped: list[Notice] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    topics: list[Topic] = field(default_factory=list)  # in reading order; each document is in one
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)  # other names, by concept
    root: str | None = None  # the folder that ids are below
