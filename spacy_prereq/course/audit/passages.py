"""Whether a passage relies on later terms, on a page that may otherwise be in its right place.

Sound writing names things ahead of time on most pages. It does so in lists, and for terms that soon come up again.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..index import Index
from .models import log_chance
from .reliance import Reading, Use

NEARBY_LINES = 3
LEAST_SUM = 0.1
FEWEST_PAGES, MOST_PAGES = 10, 250  # as in the courses that it was fitted on


class EarlyUse(NamedTuple):
    """The signs that one use of a later term is a fault. Counts and chances are logarithms."""

    focus: float  # the chance that its teacher is there to teach it
    phrase: float
    uses: float
    in_title: float
    needed: float  # It is a prerequisite here.
    earlier_users: float
    later_users: float  # after its teacher
    later_need: float  # and how much those need it
    next_use: float  # in pages from here
    distance: float  # to its teacher
    pages: float  # in the course
    commas: float  # in its sentence
    length: float
    unmet_nearby: float  # from here on, of the other terms that are first used within a few lines: their `focus`
    new_nearby: float  # the reliance on those that no earlier page has
    new_next_use: float  # and the furthest next use of one
    old_nearby: float


def early_use(index: Index, reading: Reading, page: str, use: Use, unmet: Sequence[Use]) -> EarlyUse:
    """`unmet` are all of the page's uses that its reader has not met."""
    concept, rank, line = use.concept, reading.rank, use.concept.evidence.line
    later = reading.uses_after(use.teacher, concept.name).needs
    concepts = index.documents[page].concepts
    nearby = {each.name: each for each in concepts if abs(each.evidence.line - line) <= NEARBY_LINES}
    del nearby[concept.name]
    new = [name for name in nearby if len(index.occurrences[name]) > 1 and not reading.earlier_users(page, name)]
    apart = {name for name in nearby if name not in concept.name and concept.name not in name}

    def next_use(name: str) -> float:
        ranks = reading.uses_after(page, name).ranks
        return math.log(max(ranks[0] - rank[page], 1)) if ranks else 0.0

    return EarlyUse(
        focus=use.signs.focus,
        phrase=use.signs.phrase,
        uses=use.signs.uses,
        in_title=use.signs.in_title,
        needed=concept.role == "prerequisite",
        earlier_users=math.log1p(reading.earlier_users(page, concept.name)),
        later_users=math.log1p(len(later)),
        later_need=log_chance(sum(later), LEAST_SUM),
        next_use=next_use(concept.name),
        distance=math.log(max(rank[use.teacher] - rank[page], 1)),
        pages=math.log(min(max(len(index.rank), FEWEST_PAGES), MOST_PAGES)),
        commas=math.log1p(concept.evidence.text.count(",")),
        length=math.log1p(len(concept.evidence.text)),
        unmet_nearby=log_chance(sum(math.exp(u.signs.focus) for u in unmet if u.concept.name in apart), LEAST_SUM),
        new_nearby=log_chance(sum(index.reliance(nearby[name]) for name in new), LEAST_SUM),
        new_next_use=max(map(next_use, new), default=0),
        old_nearby=math.log1p(len(nearby) - len(new)),
    )
