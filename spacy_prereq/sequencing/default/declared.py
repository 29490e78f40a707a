"""Join the orders that authors declare into one, with content deciding what they leave open."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from ...schema import Chain, Edge
from ..alternatives.weaving import weave
from ..protocol import Likeness

STRONG = 0.3  # the weight of an edge that is worth interrupting a source for


def follow_chains(
    order: Sequence[str], chains: Sequence[Chain], edges: Sequence[Edge], likenesses: Sequence[Likeness] = ()
) -> list[str]:
    """Sources that teach the same are woven into one. The rest are read one after another.

    One is interrupted only for a page that its next page needs. An unplaced page that has no alternative follows the
    last placed page that it needs, unless something needs it sooner.
    """
    rank = {id: index for index, id in enumerate(order)}
    sources = weave([chain.ids for chain in chains if chain.ids], order, likenesses, edges)
    placed = {id for ids in sources for id in ids}
    sources += ([id] for id in order if id not in placed)
    sources.sort(key=lambda ids: fmean(rank[id] for id in ids))
    where = {id: (number, index) for number, ids in enumerate(sources) for index, id in enumerate(ids)}
    needs: dict[str, list[str]] = {}
    for edge in sorted(edges, key=lambda edge: (-edge.weight, edge.source)):
        across = where[edge.source][0] != where[edge.target][0] and rank[edge.source] < rank[edge.target]
        if across and (edge.weight >= STRONG or (edge.target not in placed and edge.target not in needs)):
            needs.setdefault(edge.target, []).append(edge.source)
    followers: dict[str, list[str]] = {}
    for id in order:
        if id not in placed and id in needs:
            followers.setdefault(max(needs[id], key=where.__getitem__), []).append(id)
    twins = {frozenset(pair[:2]) for pair in likenesses if pair.same}
    for page, after in (pair for ids in sources for pair in pairwise(ids) if twins):
        if page in followers and frozenset((page, after)) in twins:  # Either may be the one that is read.
            followers[after] = followers.pop(page) + followers.get(after, [])

    result: list[str] = []
    read = [0] * len(sources)
    waiting: set[int] = set()
    following = {id for ids in followers.values() for id in ids}
    for goal in (ids[-1] for ids in sorted(sources, key=lambda ids: ids[0] in following)):
        stack = [goal]
        while stack:
            number, index = where[stack[-1]]
            if read[number] > index:
                waiting.discard(number)
                stack.pop()
                continue
            waiting.add(number)
            page = sources[number][read[number]]
            unread = (
                id for id in needs.get(page, ()) if where[id][0] not in waiting and read[where[id][0]] <= where[id][1]
            )
            if need := next(unread, None):
                stack.append(need)
                continue
            result.append(page)
            read[number] += 1
            stack += (id for id in reversed(followers.get(page, ())) if where[id][0] not in waiting)
    return result
