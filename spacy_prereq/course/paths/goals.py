"""Which pages a goal means: a concept, a page or a few words."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterator
from functools import cache
from typing import NamedTuple

from ...lang import get_language
from ...schema import Document, InputError
from ..index import Index
from ..names import offer, suggest

# How strongly a word's place on a page says that the page is about it.
IN_TITLE, IN_OUTCOME, IN_USE = 1.0, 0.7, 0.1
LONE_USE_DISCOUNT = 0.5  # for a concept that is named once; it shrinks with each further use
BREVITY_SHARE = 0.2  # of a text's weight, which is shared among its words
_WORD = re.compile(r"\w+[+#]*")


class Goal(NamedTuple):
    """What was asked for, the page that it leads to, and the concept if it named one."""

    asked: str
    page: str
    concept: str | None = None


def resolve(index: Index, asked: str) -> list[Goal]:
    """The pages that a goal means. One that means none, or is ambiguous, raises InputError."""
    if page := index.pages.by_path(asked):
        return [Goal(asked, page)]
    concept = index.concepts.find(asked)
    if concept in index.teachers:
        return [Goal(asked, index.teachers[concept][0], concept)]
    if pages := index.pages.matching(asked):
        if len(pages) > 1:
            raise InputError(index.pages.problem(asked))
        return [Goal(asked, pages[0])]
    places = _places(index, asked)
    held = {stem: pages for stem, pages in places.items() if max(pages.values(), default=0) > IN_USE}
    pages = _cover(index, held)
    if 2 * len(held) > len(places):
        return [Goal(asked, page) for page in pages]
    if concept:
        first = next(iter(index.occurrences[concept]))
        raise InputError(f"no page teaches {concept!r}; it is only used, first in {first}")
    titles = index.pages.titles
    words = dict.fromkeys(word for title in titles.values() for word in _WORD.findall(title.casefold()))
    near = suggest(asked, [*words, *titles, *titles.values(), *index.teachers]) or [titles[page] for page in pages]
    raise InputError(f"no concept or page matches the goal {asked!r}{offer(near)}")


def _texts(document: Document, names: Container[str]) -> Iterator[tuple[str, float]]:
    yield document.title, IN_TITLE
    for concept in [each for each in document.concepts if each.name in names]:
        weight = IN_OUTCOME * concept.score if concept.role == "outcome" else IN_USE
        yield concept.name, weight * (1 - LONE_USE_DISCOUNT / max(concept.count, 1))


def _places(index: Index, asked: str) -> dict[str, dict[str, float]]:
    """For the stem of each word that matters, how much each page is about it."""
    language = get_language()
    stem = language.stem
    words = [word for word in _WORD.findall(asked.casefold()) if word not in language.function_words]
    words = [word for word in words if word not in language.asking_words] or words
    found: dict[str, dict[str, float]] = {stem(word): {} for word in words}
    # Stemming is slow, so only a word that starts like one of the goal's is stemmed.
    starts = sorted({each[:3] for each in (*words, *found)})
    alike = cache(re.compile(rf"\b(?:{'|'.join(map(re.escape, starts))})\w*[+#]*", re.I).findall)
    names = set(filter(alike, index.concepts.names))
    for page, document in index.documents.items() if found else ():
        for text, weight in _texts(document, names):
            for word in alike(text):
                if (pages := found.get(stem(word.casefold()))) is not None:
                    old, share = pages.get(page, 0.0), weight * (1 - BREVITY_SHARE + BREVITY_SHARE / len(text.split()))
                    # Titles and outcomes add up; mere use never comes to more than IN_USE.
                    pages[page] = old + share - old * share if weight > IN_USE else max(old, share)
    return found


def _cover(index: Index, places: dict[str, dict[str, float]]) -> list[str]:
    """The fewest pages that between them hold all the words, the rarest counting most."""
    chosen = []
    while places:
        gains: Counter[str] = Counter()
        for pages in places.values():
            rarity = math.log(1 + len(index.documents) / sum(weight > IN_USE for weight in pages.values()))
            gains.update({page: rarity * weight for page, weight in pages.items()})
        [(best, _)] = gains.most_common(1)
        chosen.append(best)
        places = {stem: pages for stem, pages in places.items() if best not in pages}
    return chosen
