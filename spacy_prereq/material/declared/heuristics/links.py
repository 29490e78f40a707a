"""Follows next and previous links, through pages that are missing too."""

import re
from collections import Counter

from ..pages import Files, is_index
from .menus import is_alphabetical, is_dated

Node = int | str  # a file, or the name of a missing page
LONGEST_CHANCE_ALPHABET = 7
_MISSING_INDEX = re.compile(r"(//[^/]*)?\?")


def link_paths(files: Files) -> list[list[int]]:
    forward: set[tuple[Node, Node]] = set()
    backward: set[tuple[Node, Node]] = set()
    for file, (id, navigation) in enumerate(zip(files.ids, files.navigation, strict=True)):
        if navigation.next and (after := files.resolve(id, navigation.next)) != file:
            forward.add((file, after))
        if navigation.previous and (before := files.resolve(id, navigation.previous)) != file:
            backward.add((before, file))
    mutual = forward & backward
    # A page that several call their next is a home page or a dead end, and not the next of any of them.
    ends = Counter(after for _, after in forward)
    starts = Counter(before for before, _ in backward)
    following: dict[Node, Node] = {}
    preceding: dict[Node, Node] = {}
    for links in (
        mutual,
        [link for link in forward if ends[link[1]] == 1 and not _is_home(files, link[1], link[0])],
        [link for link in backward if starts[link[0]] == 1],
    ):
        for before, after in links:
            if before not in following and after not in preceding:
                following[before], preceding[after] = after, before

    heads = [node for node in following if node not in preceding]
    paths = [_follow(following, head) for head in heads]
    while following:
        ring = _follow(following, following.popitem()[1])
        first = min(range(len(ring)), key=lambda place: _start_rank(files, ring[place - 1], ring[place], mutual))
        paths.append(ring[first:] + ring[:first])
    present = ([node for node in path if isinstance(node, int)] for path in paths)
    return [path for path in present if len(path) > 1 and not _is_mere_list(files, path)]


def _follow(following: dict[Node, Node], node: Node) -> list[Node]:
    path = [node]
    while path[-1] in following:
        path.append(following.pop(path[-1]))
    return path


def _is_home(files: Files, target: Node, origin: Node) -> bool:
    """Whether a last page's next link leads back to the index above it."""
    if isinstance(target, str):
        return bool(_MISSING_INDEX.fullmatch(target))
    path = files.ids[target]
    return is_index(path) and files.ids[int(origin)].startswith(path[: path.rfind("/") + 1])


def _start_rank(files: Files, before: Node, node: Node, mutual: set[tuple[Node, Node]]) -> tuple[object, ...]:
    """Where links go round in a ring, it opens at an index, at a one-way link, or else at the lowest number."""
    if isinstance(node, str):
        return (True,)
    id = files.ids[node]
    number = re.search(r"\d{1,9}", f"{files.titles[node]} {id}")
    depth = id.count("/") if is_index(id) else float("inf")
    return (False, depth, (before, node) in mutual, int(number[0]) if number else float("inf"), id)


def _is_mere_list(files: Files, path: list[int]) -> bool:
    return is_dated(files, path) or (len(path) > LONGEST_CHANCE_ALPHABET and is_alphabetical(files, path))
