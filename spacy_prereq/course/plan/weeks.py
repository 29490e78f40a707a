"""Cuts a plan into parts of even length, between topics where that can be."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

# A cut within a topic costs as much as two parts that are each this share too long or too short.
WITHIN_TOPIC = 0.25
NEARBY = 2  # cuts of each sort that are tried on either side of the even one


def cut(seconds: Sequence[int], topics: Sequence[str], parts: int) -> list[int]:
    """Where each of `parts` starts, and then the number of pages. There must be a page for each part.

    Dynamic programming finds the cuts whose parts have the least squared difference from the mean.
    """
    pages, elapsed = len(seconds), [0, *accumulate(seconds)]
    mean = elapsed[-1] / parts
    between = [place for place in range(1, pages) if topics[place] != topics[place - 1]]
    # For each cut, and each place that it may be: the least cost up to there, and where the cut before then is.
    layers: list[dict[int, tuple[float, int]]] = [{0: (0.0, 0)}]
    even = 0
    for number in range(1, parts + 1):
        last = pages - (parts - number)
        even = min(max(bisect_left(elapsed, number * mean), even + 1), last)
        near = bisect_left(between, even)
        places = {*range(even - NEARBY, even + NEARBY), *between[max(near - NEARBY, 0) : near + NEARBY]}
        layer = {}
        for place in sorted(places) if number < parts else [pages]:
            if min(layers[-1]) < place <= last:
                penalty = 2 * WITHIN_TOPIC**2 * (place < pages and topics[place] == topics[place - 1])
                layer[place] = min(
                    (cost + ((elapsed[place] - elapsed[start]) / mean - 1) ** 2 + penalty, start)
                    for start, (cost, _) in layers[-1].items()
                    if start < place
                )
        layers.append(layer)
    cuts = [pages]
    for layer in reversed(layers[1:]):
        cuts.append(layer[cuts[-1]][1])
    return cuts[::-1]
