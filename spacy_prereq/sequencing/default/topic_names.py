"""Names that say what each topic is about."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import chain

from ...lang import get_language
from ...schema import Document, Topic
from .chapters import is_telling, unnumbered

# What a concept weighs for a page: as a main outcome, with its `focus` on top; in the title; and at most by use alone.
MAIN_WEIGHT, TITLE_WEIGHT, USE_WEIGHT = 0.4, 0.7, 0.3
MANY_USES = 8
MOST_NAMES, MOST_CANDIDATES = 3, 12
LEAST_SHARE = 0.4  # of the first name's weight, for another to stand beside it
NAMED_PAGE = 0.3  # what is left of a page's say once one of its main outcomes is in the name


def name_topics(groups: Sequence[Sequence[Document]], titles: Mapping[str, str]) -> Iterator[Topic]:
    """`titles` has the authors' own title for a topic, by its first page. The others are named by what they teach."""
    mains = {concept.name for pages in groups for page in pages for concept in page.concepts if concept.main}
    weights = [[_weights(page, mains) for page in pages] for pages in groups]
    everywhere: defaultdict[str, float] = defaultdict(float)
    for name, weight in chain.from_iterable(page.items() for pages in weights for page in pages):
        everywhere[name] += weight
    used: Counter[str] = Counter()
    for pages, own in zip(groups, weights, strict=True):
        name = titles.get(pages[0].id) or _name(pages, own, everywhere)
        used[name] += 1
        yield Topic(name if used[name] == 1 else f"{name} ({used[name]})", tuple(page.id for page in pages))


def _weights(page: Document, mains: Container[str]) -> dict[str, float]:
    title = page.title.lower()
    return {
        each.name: MAIN_WEIGHT + each.focus + TITLE_WEIGHT * (each.name.lower() in title)
        if each.main
        else USE_WEIGHT * (each.count / MANY_USES if each.count < MANY_USES else 1)
        for each in page.concepts
        if each.name in mains
    }


def _name(pages: Sequence[Document], weights: list[dict[str, float]], everywhere: Mapping[str, float]) -> str:
    """A few main outcomes that run through the topic more than through the rest, and between them cover its pages."""
    title = unnumbered(pages[0].title)
    if len(pages) == 1 and is_telling(title):
        return title
    mains = [{concept.name for concept in page.concepts if concept.main} for page in pages]
    holders: dict[str, list[tuple[int, float]]] = {name: [] for name in sorted(set().union(*mains))}
    for page, own in enumerate(weights):
        for name in own.keys() & holders.keys():
            holders[name].append((page, own[name]))
    typical = {name: math.sqrt(sum([each for _, each in held]) / everywhere[name]) for name, held in holders.items()}
    say = [1.0] * len(pages)

    def worth(name: str) -> float:
        return sum([say[page] * weight for page, weight in holders[name]]) * typical[name]

    candidates = sorted(holders, key=worth, reverse=True)[:MOST_CANDIDATES]
    chosen, least = list[str](), 0.0
    while candidates and len(chosen) < MOST_NAMES and worth(best := max(candidates, key=worth)) >= least:
        least = least or LEAST_SHARE * worth(best)
        chosen.append(best)
        say = [each * (NAMED_PAGE if best in main else 1) for each, main in zip(say, mains, strict=True)]
        candidates = [name for name in candidates if not _overlap(name.lower(), best.lower())]
    name = " and ".join(filter(None, [", ".join(chosen[:-1]), *chosen[-1:]]))
    opening = re.split("[ ,-]", name)[0]  # A name from code, such as dplyr, keeps its case.
    return name[0].upper() + name[1:] if opening.islower() and get_language().is_word(opening) else name or title


def _overlap(first: str, second: str) -> bool:
    return first in second or second in first
