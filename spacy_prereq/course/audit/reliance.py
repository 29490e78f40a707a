"""The terms that a page uses and its reader has not met, and how surely it needs each."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ...lang import get_language
from ...schema import Concept
from ..index import Index
from .models import log_chance, odds_of
from .reach import Reach, is_news

USUAL_RARITY, MOST_USERS = 12.0, 50
# For a course that was saved with no `need` or `focus`: their usual shares of `reliance` and of `score`.
NEED_SHARE, FOCUS_SHARE = 0.5, 0.7


class Need(NamedTuple):
    """The signs that a page needs a term which another teaches, in any order. Counts and chances are logarithms."""

    need: float
    uses: float
    score: float  # this page's own chance of teaching it, which may be a gloss that the model missed
    phrase: float  # one word is more often meant in its everyday sense
    rarity: float  # of its rarest word, in general English
    in_title: float
    focus: float  # from here on, of the teacher
    in_teacher_title: float
    teachers: float
    pages_using: float


class Use(NamedTuple):
    concept: Concept
    teacher: str
    signs: Need

    @property
    def odds(self) -> float:
        return math.inf if self.concept.corrected else odds_of(self.signs)


class Timeline(NamedTuple):
    """The pages that use one term."""

    ranks: list[float]  # which rise
    needs: list[float]  # how much each needs it


class Reading:
    """A course, read in one order. Readings of one course may share `timelines`, which are for its own order."""

    def __init__(self, index: Index, reach: Reach, timelines: dict[str, Timeline] | None = None) -> None:
        self._index, self.reach = index, reach
        self._timelines = {} if timelines is None else timelines

    @property
    def rank(self) -> Mapping[str, float]:
        return self.reach.rank

    def unmet_uses(self, page: str, only: Callable[[Concept], bool] = bool) -> Iterator[Use]:
        """What only pages that its reader has not met teach, and the page uses with no word of where to look."""
        for concept in self._index.documents[page].concepts:
            if (
                concept.name in self._index.teachers
                and self.is_unmet(page, concept)
                and only(concept)
                and (teacher := self.best_teacher(concept.name))
            ):
                yield self.use(page, concept, teacher)

    def is_unmet(self, page: str, concept: Concept) -> bool:
        if explains(concept) or concept.signposted or concept.linked:
            return False
        if concept.corrected and concept.role == "mention":
            return False
        teachers = (each for each in self._index.teachers.get(concept.name, ()) if each != page)
        return not any(each in concept.links or self.reach.has_met(page, each) for each in teachers)

    def lacks(self, page: str, concept: Concept, teacher: str) -> bool:
        """Whether the use is unmet, and that page explains it."""
        taught = self._index.outcomes[teacher].get(concept.name)
        return taught is not None and explains(taught) and self.is_unmet(page, concept)

    def best_teacher(self, name: str) -> str | None:
        """Nobody is sent to a list of changes, or to a page that only announces the term."""
        for page in self._index.teachers.get(name, ()):
            outcome = self._index.outcomes[page][name]
            is_fit = self._index.documents[page].kind in ("lesson", "reference") or outcome.defined
            if outcome.corrected or (is_fit and explains(outcome) and self.can_teach(page)):
                return page
        return None

    def can_teach(self, page: str) -> bool:
        return self._index.documents[page].kind != "other" and not (self.reach.is_docs and is_news(page))

    def use(self, page: str, concept: Concept, teacher: str) -> Use:
        index, language, name = self._index, get_language(), concept.name
        taught = index.outcomes[teacher][name]
        signs = Need(
            need=log_chance(self.need(concept)),
            uses=math.log(max(concept.count, 1)),
            score=log_chance(concept.score),
            phrase=" " in name,
            rarity=math.log(rarity(name) / USUAL_RARITY),
            in_title=language.title_names(index.documents[page].title, name),
            focus=log_chance(taught.focus or FOCUS_SHARE * taught.score),
            in_teacher_title=language.title_names(index.documents[teacher].title, name),
            teachers=math.log(len(index.teachers[name])),
            pages_using=math.log(len(index.occurrences[name])),
        )
        return Use(concept, teacher, signs)

    def need(self, concept: Concept) -> float:
        return need_of(self._index, concept)

    def earlier_users(self, page: str, name: str) -> int:
        """How many of the pages that its reader has been through use the term, up to MOST_USERS."""
        uses, own, rank = self._index.occurrences[name], self._index.rank, self.rank[page]
        if self.reach.is_docs:
            return sum(self.reach.comes_before(other, page) for other in islice(uses, MOST_USERS))
        ranks = self._own_timeline(name).ranks
        counted = min(len(ranks), MOST_USERS)
        count = bisect_left(ranks, rank, 0, counted)
        for other, new in self.reach.moved.items():
            if other in uses and own[other] <= ranks[counted - 1]:
                count += (new < rank) - (own[other] < rank)
        return count

    def uses_after(self, page: str, name: str) -> Timeline:
        """The uses of the term on the pages after this one."""
        uses, own, rank = self._index.occurrences[name], self._index.rank, self.rank[page]
        ranks, needs = self._own_timeline(name)
        first = bisect_right(ranks, rank)
        ranks, needs = ranks[first:], needs[first:]
        moved = [other for other in self.reach.moved if other in uses]
        for at in sorted((bisect_left(ranks, own[other]) for other in moved if own[other] > rank), reverse=True):
            del ranks[at], needs[at]
        for other in (other for other in moved if self.rank[other] > rank):
            ranks.insert(at := bisect_left(ranks, self.rank[other]), self.rank[other])
            needs.insert(at, self.need(uses[other]))
        return Timeline(ranks, needs)

    def _own_timeline(self, name: str) -> Timeline:
        if name not in self._timelines:
            uses, rank = self._index.occurrences[name], self._index.rank
            self._timelines[name] = Timeline([rank[page] for page in uses], list(map(self.need, uses.values())))
        return self._timelines[name]

    def is_explained_before(self, page: str, name: str) -> bool:
        earlier = (other for other in self._index.teachers.get(name, ()) if self.reach.comes_before(other, page))
        return any(explains(self._index.outcomes[other][name]) for other in earlier)


def need_of(index: Index, concept: Concept) -> float:
    if concept.need or concept.role != "prerequisite":
        return concept.need
    return NEED_SHARE * index.reliance(concept)


def explains(concept: Concept) -> bool:
    """The first page to dwell on a term is apt to pass for its teacher. `need` knows nothing of the order."""
    return concept.role == "outcome" and (concept.defined or concept.corrected or concept.need <= concept.focus)


@lru_cache(maxsize=2**14)
def rarity(name: str) -> float:
    """Of its rarest word: minus the log of that word's probability in general English."""
    return max(get_language().usage(word).rarity for word in name.lower().split() or [name])
