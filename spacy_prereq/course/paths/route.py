"""From the pages that are wanted to all that must be read first. Paths and plans are both made here."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice

from ..index import Index
from ..phrases import listed
from ..reading_time import in_minutes, seconds_of
from .goals import Goal
from .learner import Learner
from .needs import Need
from .results import Step

NAMED_OUTCOMES = 4
NAMED_USERS = 2
OTHER_TEACHERS = 5

Route = dict[str, dict[str, Need]]  # by page in reading order, then by each page that needs it


def follow(index: Index, wanted: Iterable[str], needs: Callable[[str], Iterable[Need]], depth: int | None) -> Route:
    """The wanted pages, what they need, and so on for `depth` rounds or to the end."""
    route: Route = {page: {} for page in wanted}
    newest, rounds = list(route), 0
    while newest:
        found = []
        for page in newest:
            for need in needs(page):
                if need.page not in route and rounds != depth:
                    route[need.page] = {}
                    found.append(need.page)
                if need.page in route:
                    route[need.page][page] = need
        newest, rounds = found, rounds + 1
    return {page: route[page] for page in sorted(route, key=index.rank.__getitem__)}


def within(route: Route, kept: Collection[str]) -> Route:
    return {
        page: {user: need for user, need in users.items() if user in kept}
        for page, users in route.items()
        if page in kept
    }


def gaps_of(index: Index, route: Route, learner: Learner) -> dict[str, tuple[str, ...]]:
    """Every prerequisite of a step that is not known and that no earlier step teaches, with the steps that have it."""
    learnt, gaps = set(learner.known), dict[str, list[str]]()
    for page in route:
        for name in index.documents[page].named("prerequisite"):
            if name not in learnt:
                gaps.setdefault(name, []).append(page)
        learnt.update(index.outcomes[page])
    return {name: tuple(pages) for name, pages in gaps.items()}


def steps_of(index: Index, route: Route, goals: Sequence[Goal], learner: Learner) -> tuple[Step, ...]:
    """With no goals, a page is read for what it is there to teach."""
    goals_at: dict[str, list[Goal]] = {}
    for goal in goals:
        goals_at.setdefault(goal.page, []).append(goal)
    steps = []
    for page, needs in route.items():
        users = sorted(needs, key=index.rank.__getitem__)
        if goals:
            needed = [name for user in users for name in needs[user].concepts if name not in learner.known]
            asked = [goal.concept for goal in goals_at.get(page, ()) if goal.concept]
            reasons = [*_for_goals(goals_at.get(page, [])), *_for_users(index, page, dict.fromkeys(needed), users)]
            concepts = tuple(dict.fromkeys([*asked, *needed]))
        else:
            concepts = tuple(name for name, outcome in index.outcomes[page].items() if outcome.main)
            reasons = [f"teaches {listed(concepts, NAMED_OUTCOMES)}" if concepts else "is covered by no other page"]
        steps.append(step_at(index, page, "; ".join(reasons) or "is on the way to your goal", concepts, users, route))
    return tuple(steps)


def step_at(
    index: Index,
    page: str,
    reason: str,
    concepts: tuple[str, ...],
    users: Sequence[str] = (),
    taken: Collection[str] | None = None,
) -> Step:
    """Where the pages that are `taken` are given, the concepts' other teachers are offered."""
    document, others = index.documents[page], {}
    instead = tuple(each for each in document.alternatives if not index.documents[each].left_out)
    for name in concepts if taken else ():
        best = islice(index.teachers.get(name, ()), OTHER_TEACHERS + 1)
        if found := tuple(each for each in best if each not in (taken or ()) and not index.documents[each].left_out):
            others[name] = found
    seconds = seconds_of(document)
    return Step(page, index.title(page), in_minutes(seconds), reason, concepts, tuple(users), others, instead, seconds)


def _for_goals(goals: list[Goal]) -> list[str]:
    concepts = dict.fromkeys(goal.concept for goal in goals if goal.concept)
    reasons = [f"teaches your goal, {listed(concepts)}"] if concepts else []
    for goal in goals:
        if goal.found_by == "heading":
            reasons.append(f"has your goal in its section “{goal.heading}”")
        elif goal.found_by == "text":
            reasons.append(f"says most about “{goal.asked}”, though no title or heading names all of that")
    return reasons or ["is your goal"] * bool(goals)


def _for_users(index: Index, page: str, needed: Collection[str], users: list[str]) -> list[str]:
    if not users:
        return []
    titles = listed([f"“{index.title(user)}”" for user in users], NAMED_USERS)
    if not needed:
        return [f"is background for {titles}"]
    verb = "teaches" if all(index.teaches(page, name) for name in needed) else "covers"
    return [f"{verb} {listed(needed, NAMED_OUTCOMES)}, needed for {titles}"]
