"""What a file's statements refer to in one course, and which of them no longer fit it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from ...material.globs import is_glob
from ...schema import Document, InputError, Notice
from ..names import Concepts, Pages, hint
from .statements import Statement


def is_pattern(name: str) -> bool:
    """Whether this may stand for several pages, if no page has it as its name."""
    return is_glob(name) or name.endswith(("/", "\\"))


class Reading:
    """The statements, read against some documents. A name that fits nothing adds to `warnings`."""

    def __init__(
        self,
        file: str,
        statements: Sequence[Statement],
        documents: Sequence[Document] = (),
        aliases: Mapping[str, Iterable[str]] | None = None,
    ) -> None:
        self.file, self.statements, self.documents, self.aliases = file, statements, documents, aliases or {}
        self.warnings: list[Notice] = []

    @cached_property
    def concepts(self) -> Concepts:
        return Concepts(self.documents, self.aliases)

    @cached_property
    def index(self) -> Pages:
        return Pages(self.documents)

    def saying(self, *verbs: str) -> Iterator[Statement]:
        return (statement for statement in self.statements if statement.verb in verbs)

    def warn(self, statement: Statement, reason: str) -> None:
        self.warnings.append(Notice(f"{self.file}:{statement.line}", reason))

    def conflict(self, statement: Statement, reason: str) -> InputError:
        return InputError(f"{self.file}:{statement.line}: {reason}")

    def names_one(self, name: str) -> bool:
        """Whether this is one page's own name. With no documents to look in, it is unless it may be a pattern."""
        return len(self.index.matching(name)) == 1 if self.documents else not is_pattern(name)

    def pages(self, statement: Statement, name: str) -> list[str]:
        """The page of this name, or those that match it as a pattern of `--exclude` would, in the documents' order."""
        if self.names_one(name):
            return self.index.matching(name) if self.documents else [name]
        if not is_pattern(name) or self.index.matching(name):
            self.warn(statement, self.index.problem(name))
            return []
        from ...material.patterns import Patterns

        if not (found := list(filter(Patterns(name, "").match, self.index.titles))):
            self.warn(statement, f"no page matches {name!r}{hint(name, self.index.titles.values())}")
        return found

    def concept(self, statement: Statement, name: str) -> str | None:
        """The name that the course shows for this concept."""
        if (found := self.concepts.find(name)) is None:
            remedy = "; for a page, write 'assumes:'" * (statement.verb == "needs" and self.names_one(name))
            self.warn(statement, f"no page has the concept {name!r}{remedy or hint(name, self.concepts.names)}")
        return found
