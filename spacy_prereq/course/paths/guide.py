"""A learner's and a teacher's questions: what to read, in what time, and where a concept is taught."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...schema import ConceptEdge, InputError
from .. import Course
from ..glossary import glossary
from ..index import Index
from ..names import find_source, hint
from ..phrases import listed
from ..places import Place
from ..plan.planner import Planner
from ..reading_time import in_minutes, seconds_of
from .learner import Learner, Names, each_of
from .needs import Needs
from .results import LearningPath, Plan, Step
from .route import NAMED_OUTCOMES, follow, step_at
from .selection import Selection, Standing


@dataclass(frozen=True)
class Usage:
    """Where a concept is taught, assumed and mentioned."""

    concept: str
    taught: tuple[Place, ...]  # best first
    assumed: tuple[Place, ...]
    mentioned: tuple[Place, ...]
    needs: tuple[ConceptEdge, ...] = ()  # the concept map's edges into it, the likeliest first
    needed_by: tuple[ConceptEdge, ...] = ()  # and those out of it

    def to_dict(self) -> dict[str, Any]:
        places = {"taught": self.taught, "assumed": self.assumed, "mentioned": self.mentioned}
        plain = {role: [place._asdict() for place in found] for role, found in places.items()}
        plain["needs"] = [_need(edge.source, edge) for edge in self.needs]
        plain["needed_by"] = [_need(edge.target, edge) for edge in self.needed_by]
        return {"concept": self.concept} | plain


def _need(other: str, edge: ConceptEdge) -> dict[str, Any]:
    place = Place(edge.page, edge.evidence.line, edge.evidence.text)
    return {"concept": other, "weight": edge.weight} | place._asdict()


class Guide:
    """Answers questions about a course.

    `prefer` names the sources to choose from where several teach the same, the best first. An unknown one raises
    InputError. In every method, `known` names concepts that the learner has, and `read` pages, by id or title. Each may
    be one string or several. A known concept that the course lacks is of no account.
    """

    def __init__(self, course: Course, *, prefer: Names = ()) -> None:
        self._index = Index(course)
        self._selection = Selection(self._index, [find_source(course.documents, name) for name in each_of(prefer)])
        self._needs = Needs(self._index, self._selection)

    @cached_property
    def teachers(self) -> dict[str, list[str]]:
        """The pages that teach each concept. A path to the concept ends at the first."""
        return {
            name: list(dict.fromkeys([self._selection.teacher(name) or pages[0], *pages]))
            for name, pages in self._index.teachers.items()
        }

    @cached_property
    def users(self) -> dict[str, list[str]]:
        """The pages that rely on each concept, in reading order."""
        return {name: self._users(name) for name in self._index.occurrences}

    @cached_property
    def glossary(self) -> dict[str, Place]:
        """Each defined term, in alphabetical order, with its definition: from the authors' glossary if it has one."""
        return glossary(self._index)

    def path(self, goals: Names, *, known: Names = (), read: Names = (), depth: int | None = None) -> LearningPath:
        """The goals' pages and all that they need, in reading order.

        A goal is a concept, a page or a few words. One that matches nothing raises InputError, with likely meanings.
        Every prerequisite of every step is known, taught by an earlier step or among the gaps. `depth` stops after so
        many rounds of needs: 1 gives only the pages that the goals themselves need.
        """
        return self._planner(each_of(goals), known, read, depth).path()

    def plan(
        self,
        goals: Names = (),
        *,
        known: Names = (),
        read: Names = (),
        depth: int | None = None,
        minutes: int | None = None,
        weeks: int | None = None,
    ) -> Plan:
        """The course to hand out, and why each other page is left out.

        With goals, it is their `path`. With none, it is the lessons that cover the main outcomes once.
        minutes: keep the most that fits, and never a page without those that it needs.
        weeks: cut it into so many even parts, between topics where that can be.

        Goals and minutes that are not given are those of the course's corrections, if it has any.
        A time that nothing fits in, or more weeks than pages, raises InputError.
        """
        course = self._index.course
        planner = self._planner(each_of(goals) or list(course.goals) or None, known, read, depth)
        return planner.plan(course.minutes if minutes is None else minutes, weeks)

    def ready(self, *, known: Names = (), read: Names = ()) -> list[Step]:
        """Unread lessons that need nothing more. Those that build on what the learner has come first."""
        index, learner = self._index, Learner(self._index, known, read)
        building: list[Step] = []
        fresh: list[Step] = []
        for page, outcomes in index.outcomes.items():
            if self._selection.standing(page) > Standing.COVERED or learner.is_done_with(page):
                continue
            needs = self._needs.of(page)
            if any(map(learner.lacks, needs)) or learner.knows_all(outcomes):
                continue
            concepts = tuple(name for name in outcomes if name not in learner.known)[:NAMED_OUTCOMES]
            basis = [name for need in needs for name in need.concepts or (index.title(need.page),)][:NAMED_OUTCOMES]
            reasons = [f"teaches {listed(concepts)}"] if concepts else []
            reasons.append(f"builds on {listed(basis)}" if basis else "needs no other page")
            (building if needs else fresh).append(step_at(index, page, "; ".join(reasons), concepts))
        return building + fresh

    def where(self, concept: str) -> Usage:
        """The pages that teach, assume and mention a concept, and its neighbours in the concept map.

        An unknown one raises InputError.
        """
        name = self._index.concepts.find(concept)
        if name is None:
            raise InputError(f"no page has the concept {concept!r}{hint(concept, self._index.occurrences)}")
        found = self._index.occurrences[name]
        mentioning = [page for page in found if found[page].role == "mention"]
        groups = self.teachers.get(name, []), self._users(name), mentioning
        taught, assumed, mentioned = (tuple(Place.of(page, found[page]) for page in pages) for pages in groups)
        edges = [edge for edge in self._index.course.concept_edges if name in (edge.source, edge.target)]
        edges.sort(key=lambda edge: -edge.weight)
        needs = tuple(edge for edge in edges if edge.target == name)
        return Usage(name, taught, assumed, mentioned, needs, tuple(edge for edge in edges if edge.source == name))

    def minutes(self, page: str) -> int:
        """How long the page with this id takes to read, with its code and formulas."""
        return in_minutes(seconds_of(self._index.documents[page]))

    def unrecognised(self, known: Names, most: int) -> list[str]:
        """Remarks on each name that is no concept of this course, and so may be a slip."""
        concepts = self._index.concepts
        unknown = [name for name in each_of(known) if not concepts.find(name)]
        if len(unknown) > most:
            return [f"no page has the concepts {listed(map(repr, unknown), most)}"]
        return [f"no page has the concept {name!r}{hint(name, self.teachers)}" for name in unknown]

    def to_dict(self, *, scopes: bool = True) -> dict[str, Any]:
        """All that another program needs to find a path: follow `needs` from the goal.

        A page's `scope` is all the pages that this reaches. They are long in a large course, and can be turned off.
        """
        return {
            "teachers": self.teachers,
            "pages": {page: self._guidance(page, scopes) for page in self._index.documents},
        }

    def _guidance(self, page: str, has_scope: bool) -> dict[str, Any]:
        document, needs = self._index.documents[page], self._needs.of(page)
        supplied = {name for need in needs for name in self._index.outcomes[need.page]}
        return {
            "minutes": self.minutes(page),
            "seconds": seconds_of(document),
            "subjects": self._index.subjects(page),
            "gaps": [name for name in document.named("prerequisite") if name not in supplied],
            "needs": [{"page": need.page, "concepts": list(need.concepts)} for need in needs],
        } | ({"scope": list(follow(self._index, [page], self._needs.of, None))[:-1]} if has_scope else {})

    def _planner(self, goals: list[str] | None, known: Names, read: Names, depth: int | None) -> Planner:
        return Planner(self._index, self._selection, self._needs, Learner(self._index, known, read), goals, depth)

    def _users(self, name: str) -> list[str]:
        uses = self._index.occurrences[name].items()
        return [page for page, use in uses if use.role == "prerequisite" and not self._index.teaches(page, name)]
