"""What a user says of whole pages: their kinds, which to leave out, which teach the same, and which to prefer."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Any

from ...schema import Document
from ..names import hint, tidy
from .reading import Reading
from .statements import Statement

MOST_ALIKE = 200  # pages in one `same` line, since each of them names all the others


def correct_pages(reading: Reading, documents: Sequence[Document]) -> list[Document]:
    """Of two lines about one page or one pair, the later wins."""
    changes: dict[str, dict[str, Any]] = {}
    for statement in reading.saying("kind"):
        for page in reading.pages(statement, statement.subject):
            changes.setdefault(page, {})["kind"] = statement.names[0].lower()
    for statement in reading.saying("leave-out", "keep"):
        for page in (page for name in statement.names for page in reading.pages(statement, name)):
            changes.setdefault(page, {}).update(left_out=statement.verb == "leave-out", kept=statement.verb == "keep")
    alike = {document.id: dict.fromkeys(document.alternatives) for document in documents}
    for statement in reading.saying("same", "different"):
        groups = [set(reading.pages(statement, name)) for name in statement.names]
        for page in set().union(*groups):
            changes.setdefault(page, {})["kept"] = statement.verb == "different"
        for pair in _pairs(reading, statement, groups, alike):
            for page, other in (pair, pair[::-1]):
                if statement.verb == "same":
                    alike[page][other] = None
                else:
                    alike[page].pop(other, None)
                changes.setdefault(page, {})["alternatives"] = tuple(alike[page])
    return [replace(each, **changes[each.id]) if each.id in changes else each for each in documents]


def _pairs(
    reading: Reading, statement: Statement, groups: list[set[str]], alike: dict[str, dict[str, None]]
) -> list[tuple[str, str]]:
    """Each page of one name, with each page of another."""
    if statement.verb == "different":
        across = combinations(groups, 2)
        return [(page, other) for ours, theirs in across for page in ours for other in theirs & alike[page].keys()]
    if (count := sum(map(len, groups))) > MOST_ALIKE:
        raise reading.conflict(statement, f"this names {count:,} pages, and at most {MOST_ALIKE} can be the same")
    pairs = (pair for ours, theirs in combinations(map(sorted, groups), 2) for pair in product(ours, theirs))
    return [(page, other) for page, other in pairs if page != other]


def preferred(reading: Reading) -> list[str]:
    """The sources and pages to choose, the best first. A later line comes before an earlier one."""
    sources = {tidy(document.source): document.source for document in reading.documents if document.source}
    chosen: list[str] = []
    for statement in reversed(list(reading.saying("prefer"))):
        for name in statement.names:
            if source := sources.get(tidy(name).rstrip("/\\")):
                chosen.append(source)
            elif reading.names_one(name):
                chosen += reading.pages(statement, name)
            else:
                guess = hint(name, [*sources.values(), *reading.index.titles])
                reading.warn(statement, f"there is no source or page {name!r}{guess}")
    return chosen
