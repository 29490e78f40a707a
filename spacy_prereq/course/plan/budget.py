"""The most that can be read in a given time."""

import heapq
from collections.abc import Collection, Mapping, Sequence

PASSED_BACK = 0.5  # of a page's worth, which the pages that it needs share
SETTLING_SECONDS = 120  # which any page is taken to cost besides its reading, or the shortest would always win


def fit(
    needs: Mapping[str, Collection[str]],
    seconds: Mapping[str, int],
    worth: Mapping[str, float],
    goals: Sequence[str],
    budget: int,
) -> set[str]:
    """Pages that take at most `budget` seconds, each with all that it needs. No other could be added.

    `needs` has the pages in reading order. Goals are reached first, the quickest first. Then the next page is always
    the one with most worth for its time, counting some of the worth of the pages that build on it.
    """
    chosen: set[str] = set()
    routes = [_with_needs(goal, needs) for goal in goals]
    while routes:
        cost, quickest = min((sum(seconds[page] for page in route - chosen), n) for n, route in enumerate(routes))
        if cost > budget:
            break
        chosen |= routes.pop(quickest)
        budget -= cost

    total, users = dict(worth), {page: list[str]() for page in needs}
    for page in reversed(list(needs)):
        for needed in needs[page]:
            total[needed] += PASSED_BACK * total[page] / len(needs[page])
            users[needed].append(page)
    entry = {page: (-total[page] / (seconds[page] + SETTLING_SECONDS), n, page) for n, page in enumerate(needs)}
    lacking = {page: sum(each not in chosen for each in needs[page]) for page in needs}
    ready = sorted(entry[page] for page in needs if page not in chosen and not lacking[page])
    while ready:
        *_, page = heapq.heappop(ready)
        if seconds[page] <= budget:
            chosen.add(page)
            budget -= seconds[page]
            for user in users[page]:
                lacking[user] -= 1
                if not lacking[user]:
                    heapq.heappush(ready, entry[user])
    return chosen


def _with_needs(goal: str, needs: Mapping[str, Collection[str]]) -> set[str]:
    found, waiting = {goal}, [goal]
    for page in waiting:
        new = [each for each in needs[page] if each not in found]
        found.update(new)
        waiting += new
    return found
