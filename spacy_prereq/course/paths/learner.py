"""What a learner already has."""

from collections.abc import Collection, Iterable

from ...schema import InputError
from ..index import Index
from .needs import Need

Names = str | Iterable[str]


def each_of(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


class Learner:
    """`known` and `read` are as they were typed. An unknown concept is of no account; an unknown page is an error."""

    def __init__(self, index: Index, known: Names, read: Names) -> None:
        self._index = index
        self.stated = {name for typed in each_of(known) if (name := index.concepts.find(typed))}
        self.known = set(self.stated)  # with all that the pages that were read teach
        self.read: dict[str, str] = {}  # by each page that was read, and each of its alternatives: that page
        self.studied: dict[str, set[str]] = {}  # by each main outcome of those pages: their sources
        for typed in each_of(read):
            pages = index.pages.matching(typed)
            if len(pages) != 1:
                raise InputError(index.pages.problem(typed))
            [page] = pages
            self.read[page] = page
            for other in index.documents[page].alternatives:
                self.read.setdefault(other, page)
            self.known.update(index.outcomes[page])
            for name in (name for name, outcome in index.outcomes[page].items() if outcome.main):
                self.studied.setdefault(name, set()).add(index.documents[page].source)

    def knows_all(self, concepts: Collection[str]) -> bool:
        return bool(concepts) and self.known.issuperset(concepts)

    def is_done_with(self, page: str) -> bool:
        return page in self.read or (bool(self.known) and self.knows_all(self._index.subjects(page)))

    def lacks(self, need: Need) -> bool:
        return not (self.knows_all(need.concepts) or self.is_done_with(need.page))
