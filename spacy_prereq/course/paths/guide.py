"""A learner's questions: what to read for a goal, what to read next, and where a concept is taught."""

import math
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ...schema import InputError
from .. import Course
from ..index import Index
from ..names import hint
from ..phrases import listed
from ..places import Place
from .goals import Goal, resolve
from .needs import Need, Needs

WORDS_PER_MINUTE = 200
NAMED_OUTCOMES = 4

Names = str | Iterable[str]


@dataclass(frozen=True)
class Step:
    """A page to read, how long it takes, and why."""

    page: str
    title: str
    minutes: int
    reason: str
    concepts: tuple[str, ...] = ()  # what it is read for
    needed_by: tuple[str, ...] = ()
    alternatives: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the other pages that teach each concept

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class LearningPath:
    """The steps to some goals, in reading order."""

    goals: tuple[Goal, ...]
    steps: tuple[Step, ...]
    gaps: dict[str, tuple[str, ...]]  # each concept that no page teaches, and the steps that assume it

    @property
    def minutes(self) -> int:
        return sum(step.minutes for step in self.steps)

    def to_dict(self) -> dict[str, Any]:
        return {
            "goals": [goal._asdict() for goal in self.goals],
            "minutes": self.minutes,
            "steps": [step.to_dict() for step in self.steps],
            "gaps": self.gaps,
        }


@dataclass(frozen=True)
class Usage:
    """Where a concept is taught, assumed and mentioned."""

    concept: str
    taught: tuple[Place, ...]  # best first
    assumed: tuple[Place, ...]
    mentioned: tuple[Place, ...]

    def to_dict(self) -> dict[str, Any]:
        places = {"taught": self.taught, "assumed": self.assumed, "mentioned": self.mentioned}
        return {"concept": self.concept} | {
            role: [place._asdict() for place in found] for role, found in places.items()
        }


class _Learner(NamedTuple):
    known: set[str]
    read: set[str]

    def knows_all(self, concepts: Collection[str]) -> bool:
        return bool(concepts) and self.known.issuperset(concepts)


class Guide:
    """Answers a learner's questions about a course.

    In every method, `known` names concepts that the learner has, and `read` pages, by id or title. Each may be one
    string or several. A known concept that the course lacks is of no account.
    """

    def __init__(self, course: Course) -> None:
        self._index = Index(course)
        self._needs = Needs(self._index)
        self.teachers = self._index.teachers

    @cached_property
    def users(self) -> dict[str, list[str]]:
        """The pages that rely on each concept, in reading order."""
        return {name: self._users(name) for name in self._index.occurrences}

    def path(self, goals: Names, *, known: Names = (), read: Names = ()) -> LearningPath:
        """The fewest pages worth reading to reach the goals, in reading order.

        A goal is a concept, a page or a few words. One that matches nothing raises InputError, with likely meanings.
        """
        learner = self._learner(known, read)
        resolved = tuple(dict.fromkeys(goal for asked in _each(goals) for goal in resolve(self._index, asked)))
        unmet = [goal for goal in resolved if goal.page not in learner.read and goal.concept not in learner.known]
        wanted: dict[str, dict[str, Need]] = {goal.page: {} for goal in unmet}  # by page, then by who needs it
        for goal in unmet:
            scope, waiting = self._needs.scope(goal.page), [goal.page]
            for page in waiting:
                for need in self._needs.of(page):
                    if need.page in scope and self._lacks(learner, need):
                        wanted.setdefault(need.page, {})[page] = need
                        waiting += [] if need.page in waiting else [need.page]
        pages = sorted(wanted, key=self._index.rank.__getitem__)
        steps = [self._step(page, [goal for goal in unmet if goal.page == page], wanted, learner) for page in pages]
        gaps: dict[str, tuple[str, ...]] = {}
        for page in pages:
            gaps |= {name: (*gaps.get(name, ()), page) for name in self._needs.gaps(page) if name not in learner.known}
        return LearningPath(resolved, tuple(steps), gaps)

    def ready(self, *, known: Names = (), read: Names = ()) -> list[Step]:
        """Unread pages that need nothing more. Those that build on what the learner has come first."""
        learner = self._learner(known, read)
        building: list[Step] = []
        fresh: list[Step] = []
        for page, document in self._index.documents.items():
            needs = self._needs.of(page)
            if self._is_done(learner, page) or any(self._lacks(learner, need) for need in needs):
                continue
            outcomes = sorted((each for each in document.concepts if each.role == "outcome"), key=lambda c: -c.count)
            new = [each.name for each in outcomes if each.name not in learner.known]
            if outcomes and not new:
                continue
            concepts = tuple(new[:NAMED_OUTCOMES])
            basis = [name for need in needs for name in need.concepts or (self._title(need.page),)][:NAMED_OUTCOMES]
            reasons = [f"teaches {listed(concepts)}"] if concepts else []
            reasons.append(f"builds on {listed(basis)}" if basis else "needs no other page")
            step = Step(page, document.title, self.minutes(page), "; ".join(reasons), concepts)
            (building if needs else fresh).append(step)
        return building + fresh

    def where(self, concept: str) -> Usage:
        """The pages that teach, assume and mention a concept. An unknown one raises InputError."""
        name = self._index.concepts.find(concept)
        if name is None:
            raise InputError(f"no page has the concept {concept!r}{hint(concept, self._index.occurrences)}")
        found = self._index.occurrences[name]
        mentioning = [page for page in found if found[page].role == "mention"]
        groups = self.teachers.get(name, []), self._users(name), mentioning
        return Usage(name, *(tuple(Place.of(page, found[page]) for page in pages) for pages in groups))

    def minutes(self, page: str) -> int:
        """How long the page with this id takes to read."""
        return max(1, math.ceil(self._index.documents[page].words / WORDS_PER_MINUTE))

    def unrecognised(self, known: Names, most: int) -> list[str]:
        """Remarks on each name that is no concept of this course, and so may be a slip."""
        concepts = self._index.concepts
        unknown = [name for name in _each(known) if not concepts.find(name)]
        if len(unknown) > most:
            return [f"no page has the concepts {listed(map(repr, unknown), most)}"]
        return [f"no page has the concept {name!r}{hint(name, self.teachers)}" for name in unknown]

    def to_dict(self) -> dict[str, Any]:
        """All that another program needs to find a path: follow `needs` from the goal, within its `scope`."""
        return {
            "teachers": self.teachers,
            "pages": {
                page: {
                    "minutes": self.minutes(page),
                    "subjects": self._needs.subjects(page),
                    "gaps": self._needs.gaps(page),
                    "needs": [{"page": need.page, "concepts": list(need.concepts)} for need in self._needs.of(page)],
                    "scope": sorted(self._needs.scope(page), key=self._index.rank.__getitem__),
                }
                for page in self._index.documents
            },
        }

    def _users(self, name: str) -> list[str]:
        uses = self._index.occurrences[name].items()
        return [page for page, use in uses if use.role == "prerequisite" and not self._index.teaches(page, name)]

    def _learner(self, known: Names, read: Names) -> _Learner:
        learner = _Learner({name for typed in _each(known) if (name := self._index.concepts.find(typed))}, set())
        for typed in _each(read):
            pages = self._index.pages.matching(typed)
            if len(pages) != 1:
                raise InputError(self._index.pages.problem(typed))
            learner.read.add(pages[0])
            learner.known.update(self._index.documents[pages[0]].named("outcome"))
        return learner

    def _is_done(self, learner: _Learner, page: str) -> bool:
        return page in learner.read or learner.knows_all(self._needs.subjects(page))

    def _lacks(self, learner: _Learner, need: Need) -> bool:
        return not (learner.knows_all(need.concepts) or self._is_done(learner, need.page))

    def _step(self, page: str, goals: list[Goal], wanted: dict[str, dict[str, Need]], learner: _Learner) -> Step:
        needs = wanted[page]
        users = sorted(needs, key=self._index.rank.__getitem__)
        needed = dict.fromkeys(name for user in users for name in needs[user].concepts if name not in learner.known)
        asked = dict.fromkeys(goal.concept for goal in goals if goal.concept)
        reasons = [f"teaches your goal, {listed(asked)}"] if asked else ["is your goal"] if goals else []
        if users:
            verb = "teaches" if all(self._index.teaches(page, name) for name in needed) else "covers"
            titles = listed([f"“{self._title(user)}”" for user in users], most=2)
            reasons.append(
                f"{verb} {listed(needed, NAMED_OUTCOMES)}, needed for {titles}"
                if needed
                else f"is background for {titles}"
            )
        concepts = tuple(asked | needed)
        others = {name: tuple(each for each in self.teachers.get(name, ()) if each not in wanted) for name in concepts}
        alternatives = {name: pages for name, pages in others.items() if pages}
        return Step(
            page, self._title(page), self.minutes(page), "; ".join(reasons), concepts, tuple(users), alternatives
        )

    def _title(self, page: str) -> str:
        return self._index.documents[page].title or page


def _each(names: Names) -> Iterable[str]:
    return [names] if isinstance(names, str) else names
