"""Makes a path or a plan from a learner's wishes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from ...schema import InputError
from ..index import Index
from ..paths.goals import Goal, resolve
from ..paths.learner import Learner
from ..paths.needs import Need, Needs
from ..paths.results import LearningPath, Plan, Step, Week
from ..paths.route import Route, follow, gaps_of, steps_of, within
from ..paths.selection import Selection, Standing
from ..phrases import counted
from ..reading_time import duration, in_minutes, seconds_of
from .budget import fit
from .omissions import Omissions, is_learnt
from .overlap import worth
from .weeks import cut

NAMED_TOPICS = 2
EXTRA_WORTH = 0.25  # of a page that its authors left out of their order, beside 1 for the others


class Planner:
    """For one learner and their goals. With `asked` as None, the goal is the whole course."""

    def __init__(
        self,
        index: Index,
        selection: Selection,
        needs: Needs,
        learner: Learner,
        asked: Sequence[str] | None,
        depth: int | None,
    ) -> None:
        _check("depth", depth, 0)
        self._index, self._selection, self._needs, self._learner = index, selection, needs, learner
        self._is_whole = asked is None
        self._goals = tuple(dict.fromkeys(goal for each in asked or () for goal in resolve(index, selection, each)))
        self._unmet: list[Goal] = [
            goal for goal in self._goals if goal.page not in learner.read and goal.concept not in learner.known
        ]
        wanted = filter(self._is_lesson, index.documents) if self._is_whole else (goal.page for goal in self._unmet)
        self._route = follow(index, wanted, self._lacking, depth)

    def path(self) -> LearningPath:
        """Every page that is wanted, with all that it needs."""
        return self._path(self._route)

    def plan(self, minutes: int | None, weeks: int | None) -> Plan:
        """The path, cut down to `minutes` and divided into `weeks`, with the reason for each page that it lacks."""
        _check("minutes", minutes, 1)
        _check("weeks", weeks, 1)
        route = self._route if minutes is None or not self._route else self._fitted(minutes)
        path = self._path(route)
        return Plan(
            *(path.goals, path.steps, path.gaps, path.whole),
            left_out=tuple(Omissions(self._index, self._selection, self._learner, route, self._route)),
            weeks=self._weeks(path.steps, weeks) if weeks and route else (),
            unreached=tuple(goal for goal in self._unmet if goal.page not in route),
        )

    def _path(self, route: Route) -> LearningPath:
        steps = steps_of(self._index, route, self._unmet, self._learner)
        return LearningPath(self._goals, steps, gaps_of(self._index, route, self._learner), self._index.course)

    def _is_lesson(self, page: str) -> bool:
        is_chosen = self._selection.standing(page) == Standing.CHOSEN
        return is_chosen and page not in self._learner.read and not is_learnt(self._index, self._learner, page)

    def _lacking(self, page: str) -> list[Need]:
        lacking = filter(self._learner.lacks, self._needs.of(page))
        return [need for need in lacking if need.demanded or not self._is_whole or self._is_taken_back(need.page)]

    def _is_taken_back(self, page: str) -> bool:
        """The whole course takes back a lesson that others cover too late, but no other page that it left out."""
        return self._selection.standing(page) <= Standing.COVERED and page not in self._selection.openings

    def _fitted(self, minutes: int) -> Route:
        documents, route = self._index.documents, self._route
        needs = self._requirements()
        seconds = {page: seconds_of(documents[page]) for page in route}
        # What several sources teach is more likely to be the core of the subject.
        values = {
            page: sum(worth(documents[page]).values()) * (1 + len(documents[page].alternatives)) for page in route
        }
        values |= {page: values[page] * EXTRA_WORTH for page in self._selection.extras if page in values}
        kept = fit(needs, seconds, values, [goal.page for goal in self._unmet], minutes * 60)
        if not kept:
            first = min((page for page in route if not needs[page]), key=seconds.__getitem__)
            raise InputError(
                f"nothing fits in {counted(minutes, 'minute')}: the shortest page to start with, {first}, "
                f"takes {duration(-(-seconds[first] // 60))}"
            )
        return within(route, kept)

    def _requirements(self) -> dict[str, list[str]]:
        """By page, the steps that it cannot do without. Doubtful needs count too, so that a budget opens no gap."""
        needs: dict[str, list[str]] = {page: [] for page in self._route}
        teachers: dict[str, str] = {}
        for page, users in self._route.items():
            for name in self._index.documents[page].named("prerequisite"):
                is_met = name in self._learner.known or any(self._index.teaches(each, name) for each in needs[page])
                if name in teachers and not is_met:
                    needs[page].append(teachers[name])
            for user in users:
                needs[user].append(page)
            for name in self._index.outcomes[page]:
                teachers.setdefault(name, page)
        return needs

    def _weeks(self, steps: Sequence[Step], count: int) -> tuple[Week, ...]:
        if count > len(steps):
            raise InputError(f"the plan has {counted(len(steps), 'page')}, too few for {counted(count, 'week')}")
        topic_of = {id: name for name, ids in self._index.course.topics for id in ids}
        topics = [topic_of.get(step.page, "") for step in steps]
        weeks, has_topics = [], len(set(topics)) > 1
        sizes = Counter(topic_of.get(page, "") for page in self._index.documents if self._is_lesson(page))
        for number, (start, end) in enumerate(pairwise(cut([step.seconds for step in steps], topics, count)), 1):
            own = steps[start:end]
            names = _week_name(own, topics[start:end], sizes) if has_topics else ""
            name, minutes = f"Week {number}{': ' * bool(names)}{names}", in_minutes(sum(step.seconds for step in own))
            weeks.append(Week(name, tuple(step.page for step in own), minutes))
        return tuple(weeks)


def _week_name(steps: Sequence[Step], topics: Sequence[str], sizes: Mapping[str, int]) -> str:
    """Its longest parts. A topic of which it has half or less would promise too much, so the pages' titles stand in."""
    time: Counter[str] = Counter()
    counts = Counter(topics)
    for topic, step in zip(topics, steps, strict=True):
        time[topic if 2 * counts[topic] > sizes[topic] else step.title] += step.seconds
    longest = {name for name, _ in time.most_common(NAMED_TOPICS)}
    return "; ".join(name for name in time if name in longest)


def _check(name: str, value: int | None, least: int) -> None:
    if value is not None and (not isinstance(value, int) or value < least):
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
