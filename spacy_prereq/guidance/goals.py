"""Which pages a goal means: a concept, a page or a few words."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..schema import Document, InputError
from .index import Index
from .names import hint

# How strongly a word's place on a page says that the page is about it.
IN_TITLE, IN_OUTCOME, IN_USE = 1.0, 0.7, 0.1
_ASKING = frozenset({"learn", "understand", "want", "use", "using", "know", "work", "works"})
_WORD = re.compile(r"\w+[+#]*")


class Goal(NamedTuple):
    asked: str
    page: str
    concept: str | None = None


def resolve(index: Index, asked: str) -> list[Goal]:
    if page := index.pages.by_path(asked):
        return [Goal(asked, page)]
    concept = index.concepts.find(asked)
    if concept in index.teachers:
        return [Goal(asked, index.teachers[concept][0], concept)]
    if pages := index.pages.matching(asked):
        if len(pages) > 1:
            raise InputError(index.pages.problem(asked))
        return [Goal(asked, pages[0])]
    if pages := _search(index, asked):
        return [Goal(asked, page) for page in pages]
    if concept:
        using = list(index.occurrences[concept])
        raise InputError(f"no page teaches {concept!r}; it is only used, first in {using[0]}")
    choices = [*index.teachers, *index.pages.titles.values(), *index.documents]
    raise InputError(f"no concept or page matches the goal {asked!r}{hint(asked, choices)}")


def _texts(document: Document) -> Iterator[tuple[str, float]]:
    yield document.title, IN_TITLE
    for concept in document.concepts:
        weight = IN_OUTCOME * concept.score if concept.role == "outcome" else IN_USE
        yield concept.name, weight * (1 - 0.5 / max(concept.count, 1))


def _search(index: Index, asked: str) -> list[str]:
    """The fewest pages whose titles and outcomes hold most of the words."""
    from ..text.folding import stem
    from ..text.lexicon import FUNCTION_WORDS

    words = [word for word in _WORD.findall(asked.casefold()) if word not in FUNCTION_WORDS]
    stems = {stem(word) for word in [word for word in words if word not in _ASKING] or words}
    if not stems:
        return []
    # Stemming is slow, so only a word that starts like one of the goal's is stemmed.
    alike = re.compile(rf"\b(?:{'|'.join(re.escape(each[:3]) for each in stems)})\w*[+#]*")
    found: dict[str, dict[str, float]] = {each: {} for each in stems}
    for page, document in index.documents.items():
        for text, weight in _texts(document):
            for word in alike.findall(text.casefold()):
                if (pages := found.get(stem(word))) is not None:
                    share = weight * (0.8 + 0.2 / len(text.split()))
                    pages[page] = (
                        1 - (1 - pages.get(page, 0.0)) * (1 - share)
                        if weight > IN_USE
                        else max(pages.get(page, 0.0), share)
                    )
    left = {each: pages for each, pages in found.items() if max(pages.values(), default=0) > IN_USE}
    if 2 * len(left) <= len(stems):
        return []
    chosen = []
    while left:
        gains = dict.fromkeys(index.documents, 0.0)
        for _, pages in sorted(left.items()):
            rarity = math.log(1 + len(gains) / sum(weight > IN_USE for weight in pages.values()))
            for page, weight in pages.items():
                gains[page] += rarity * weight
        best = max((page for page in gains if any(page in pages for pages in left.values())), key=gains.__getitem__)
        chosen.append(best)
        left = {each: pages for each, pages in left.items() if best not in pages}
    return chosen
