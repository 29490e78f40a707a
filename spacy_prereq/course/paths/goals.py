"""Which pages a goal means: a page, a concept, a heading or a few words."""

import re
from typing import Literal, NamedTuple

from ...lang import get_language
from ...schema import InputError
from ..index import Index
from ..names import offer, suggest
from .search import WORD, Search
from .selection import Selection


class Goal(NamedTuple):
    """What was asked for, the page that it leads to, and the concept if it named one."""

    asked: str
    page: str
    concept: str | None = None
    found_by: Literal["page", "concept", "words", "heading", "text"] = "page"  # "words" are in a title or outcomes
    heading: str | None = None


def resolve(index: Index, selection: Selection, asked: str) -> list[Goal]:
    """The pages that a goal means. One that means none, or is ambiguous, raises InputError."""
    if page := index.pages.by_path(asked):
        return [_named_page(index, asked, page)]
    concept = index.concepts.find(asked)
    teacher = selection.teacher(concept) if concept else None
    if concept and teacher and index.outcomes[teacher][concept].main:
        return [Goal(asked, teacher, concept, "concept")]
    if pages := index.pages.matching(asked):
        chosen = {selection.stand_ins.get(page, page) for page in pages}
        if len(chosen) == 1:
            return [_named_page(index, asked, next((page for page in pages if page in chosen), pages[0]))]
        if not concept:
            raise InputError(index.pages.problem(asked))
    if concept and teacher:
        return [Goal(asked, teacher, concept, "concept")]
    search = Search(index, asked, concept)
    parts = [index.concepts.find(part) for part in re.split(get_language().list_separator, asked)]
    if search.stems not in search.prominent.values() and all(part and selection.teacher(part) for part in parts):
        return [goal for part in filter(None, parts) for goal in resolve(index, selection, part)]
    if search.complete:
        return [_found(index, selection, search, asked)]
    pages = _cover(search)
    if 2 * len(frozenset[str]().union(*search.prominent.values())) > len(search.stems):
        return [Goal(asked, page, found_by="words") for page in pages]
    titles = index.pages.titles
    words = dict.fromkeys(word for title in titles.values() for word in WORD.findall(title.casefold()))
    near = suggest(asked, [*words, *titles, *titles.values(), *index.occurrences]) or [titles[page] for page in pages]
    raise InputError(f"no concept or page matches the goal {asked!r}{offer(near)}")


def _named_page(index: Index, asked: str, page: str) -> Goal:
    if index.documents[page].left_out:
        raise InputError(f"the goal {asked!r} is the page {page}, which a correction leaves out")
    return Goal(asked, page)


def _found(index: Index, selection: Selection, search: Search, asked: str) -> Goal:
    page = search.best(search.complete)
    if (chosen := selection.stand_ins.get(page)) and search.prominent.get(chosen) == search.stems:
        page = chosen
    title, heading, outcome = search.places(index.documents[page])
    if heading.words == search.stems != title.words:
        return Goal(asked, page, None, "heading", heading.text)
    return Goal(asked, page, None, "words" if title.words | outcome.words == search.stems else "text")


def _cover(search: Search) -> list[str]:
    """A few pages whose titles, headings and outcomes between them have all the words that any page's do."""
    chosen, pages = [], search.prominent
    while pages:
        most = max(map(len, pages.values()))
        chosen.append(search.best([page for page, stems in pages.items() if len(stems) == most]))
        taken = pages[chosen[-1]]
        pages = {page: stems - taken for page, stems in pages.items() if stems - taken}
    return chosen
