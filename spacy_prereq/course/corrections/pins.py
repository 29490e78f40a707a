"""Putting one page before another, and moving as little else as possible."""

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise, product
from typing import NamedTuple

from ...schema import Edge, InputError, Topic
from .. import Course
from .reading import Reading
from .statements import PINS

PLACED_BY = "corrections"


class Pin(NamedTuple):
    """A line which says that the page `first` comes before the page `second`."""

    first: str
    second: str
    moves: str  # the one of the two that the line is about
    line: int


def pins_of(reading: Reading) -> list[Pin]:
    """The documents are in reading order. Pins that make a cycle raise InputError."""
    pins = []
    for statement in reading.saying(*PINS):
        pages, is_before = reading.pages(statement, statement.subject), statement.verb == "before"
        for name in statement.names:
            others, subjects = reading.pages(statement, name), pages
            if not reading.names_one(name):  # Of a pattern's pages, only the nearest bounds the move.
                moving = set(pages)
                others = [page for page in others if page not in moving][:: 1 if is_before else -1][:1]
            if not reading.names_one(statement.subject):  # These land one by one, and must keep their order.
                subjects = [page for page in pages if page not in others][:: 1 if is_before else -1]
            for other, page in product(others, subjects):
                first, second = (page, other) if is_before else (other, page)
                pins.append(Pin(first, second, page, statement.line))
    refuse_cycle({(pin.first, pin.second): pin.line for pin in pins}, reading.file)
    return pins


def refuse_cycle(lines: Mapping[tuple[str, str], int], file: str) -> None:
    """`lines` has the number of the line that puts the first of a pair before the second."""
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for first, second in lines:
        sorter.add(second, first)
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = error.args[1]
        *earlier, last = sorted({lines[pair] for pair in pairwise(cycle)})
        others = f" (with line {', '.join(map(str, earlier))})" if earlier else ""
        raise InputError(f"{file}:{last}: no order has {' before '.join(cycle)}{others}") from error


def _reorder(order: list[str], pins: list[Pin]) -> tuple[list[str], set[str]]:
    """The order in which every pin holds, and the pages that moved."""
    order, moved = list(order), set()
    for pin in pins:
        first, second = order.index(pin.first), order.index(pin.second)
        if first > second:
            order.remove(pin.moves)
            order.insert(second if pin.moves == pin.first else first, pin.moves)
            moved.add(pin.moves)
    # One move can undo another, so a page that is still late is drawn up to the first page that waits for it.
    rank = {page: place for place, page in enumerate(order)}
    earlier: dict[str, list[str]] = {}
    for pin in sorted(pins, key=lambda pin: -rank[pin.first]):
        earlier.setdefault(pin.second, []).append(pin.first)
    placed: dict[str, None] = {}
    for page in order:
        waiting = [page]
        while waiting:
            if late := [other for other in earlier.get(waiting[-1], ()) if other not in placed]:
                waiting += late
                moved.update(late)
            else:
                placed[waiting.pop()] = None
    return list(placed), moved


def _topics(topics: list[Topic], order: list[str], moved: set[str]) -> list[Topic]:
    """A page that moved joins the topic in which it landed, unless it still borders on its own."""
    number = {page: index for index, topic in enumerate(topics) for page in topic.documents}
    before = None
    for has_moved, run in groupby(enumerate(order), key=lambda item: item[1] in moved):
        places, pages = zip(*run, strict=True)
        after = number[order[places[-1] + 1]] if places[-1] + 1 < len(order) else None
        for page in pages:
            if has_moved and number[page] != after:
                number[page] = next(topic for topic in (before, after, number[page]) if topic is not None)
            before = number[page]
    members: dict[int, list[str]] = {}
    for page in order:
        members.setdefault(number[page], []).append(page)
    return [Topic(topics[index].name, tuple(pages)) for index, pages in members.items()]


def pin_pages(course: Course, pins: list[Pin]) -> Course:
    """Each pin also becomes a certain edge, in place of any edge that opposes it."""
    order, moved = _reorder(course.order, pins)
    pinned = {page for pin in pins for page in (pin.first, pin.second)}
    documents = [
        replace(document, anywhere=False, placed_by=PLACED_BY if document.id in moved else document.placed_by)
        if document.id in pinned
        else document
        for document in course.documents
    ]
    edges = {(edge.source, edge.target): edge for edge in course.edges}
    for pin in pins:
        edges.pop((pin.second, pin.first), None)
        found = edges.get((pin.first, pin.second))
        edges[pin.first, pin.second] = Edge(pin.first, pin.second, 1.0, found.concepts if found else ())
    rank = {page: place for place, page in enumerate(order)}
    return replace(
        course,
        documents=documents,
        order=order,
        edges=[replace(edge, reversed=rank[edge.source] > rank[edge.target]) for edge in edges.values()],
        topics=_topics(course.topics, order, moved) if moved and course.topics else course.topics,
    )
