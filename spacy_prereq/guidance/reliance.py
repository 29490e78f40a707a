"""How sure it is that a page cannot be followed without a later one."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .index import Index


class Reliance(NamedTuple):
    page: str
    teacher: str
    concepts: tuple[str, ...]  # strongest first
    confidence: float


def early_uses(
    index: Index, names: Iterable[str], rank: Mapping[str, float]
) -> dict[tuple[str, str], dict[str, float]]:
    """By page and later teacher, the concepts used too soon, and how much each counts."""
    found: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for name in names:
        teachers = index.teachers.get(name)
        if not teachers:
            continue
        pages = index.occurrences[name]
        first = min(teachers, key=rank.__getitem__)
        early = [page for page in pages if rank[page] < rank[first]]
        for page in early:
            use = pages[page]
            if use.corrected and use.role == "prerequisite":
                found[page, first][name] = math.inf
            elif use.role == "prerequisite" and not use.signposted and not set(use.links) & set(teachers):
                found[page, first][name] = pages[first].score * use.count / len(early)
    return found


def weigh(index: Index, page: str, teacher: str, strengths: Mapping[str, float]) -> Reliance:
    concepts = sorted(strengths, key=lambda name: (-strengths[name], name))
    return Reliance(page, teacher, tuple(concepts), 1 - math.exp(-sum(strengths.values()) / 2))
