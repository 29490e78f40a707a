"""Tables of contents and sidebars, told apart from indexes, archives and lists of related pages."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from .pages import Files, home, is_index

Menu = tuple[int, ...]
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?<!\d)(19|20)\d\d([-/_.](0\d|1[0-2])([-/_.][0-3]\d)?|(0\d|1[0-2])[0-3]\d)(?!\d)"
    rf"|\b{_MONTH} (\d\d?,? )?(19|20)\d\d\b",
    re.IGNORECASE,
)
_CONTENTS_NAME = re.compile(r"(^|/)(toc|contents|table.of.contents|syllabus)\.\w+$", re.IGNORECASE)


def is_dated(files: Files, members: Sequence[int]) -> bool:
    """Whether these are posts of different dates, and not lessons in a folder named for its term."""
    if not any(_DATE.search(f"{files.titles[file]} {files.ids[file]}") for file in members[: len(members) // 5 + 1]):
        return False
    dates = [list(_DATE.finditer(f"{files.titles[file]} {files.ids[file]}")) for file in members]
    if sum(map(bool, dates)) < 0.8 * len(members):
        return False
    return len({tuple(date[0] for date in found) for found in dates if found}) > 1


def is_alphabetical(files: Files, members: Sequence[int]) -> bool:
    titles = [re.sub(r"^\W+", "", files.titles[file].casefold()) for file in members]
    if len({title[:1] for title in titles if title[:1].isalpha()}) < 3:
        return False
    rising = sum(before <= after for before, after in pairwise(titles))
    return rising >= (0.8 if len(titles) > 20 else 0.9) * (len(titles) - 1)


class Menus(NamedTuple):
    sidebars: list[Menu]  # shown on several pages
    tables: dict[int, Menu]  # by the page that they open, which is plainly a table of contents
    lists: dict[int, Menu]  # by their page, which may be a lesson that merely refers to others


def find_menus(files: Files) -> Menus:
    shown = [
        (file, menu)
        for file, navigation in enumerate(files.navigation)
        for targets in navigation.menus
        if (menu := files.resolve_all(files.ids[file], targets))
    ]
    counts = Counter(menu for _, menu in shown)
    # A sidebar often leaves the current page unlinked, so it differs on each page but for that page itself.
    circles = Counter(frozenset((file, *menu)) for file, menu in shown if counts[menu] == 1)
    unordered = {menu for menu in counts if is_dated(files, menu) or is_alphabetical(files, menu)}
    sidebars: dict[Menu, None] = {}
    own: dict[int, Menu] = {}
    listing: set[int] = set()
    for file, menu in shown:
        is_shared = file in menu or counts[menu] > 2 or circles[frozenset((file, *menu))] > max(1, 0.75 * len(menu))
        if not is_shared:
            listing.add(file)
        if menu in unordered and not files.ids[file].endswith(".rst"):  # a toctree is the order, whatever it spells
            continue
        if is_shared:
            sidebars[menu] = None
        else:
            own[file] = tuple(dict.fromkeys(own.get(file, ()) + menu))
    menus = Menus(list(sidebars), {}, {})
    sizes = Counter(map(home, files.ids))
    for file, menu in own.items():
        id = files.ids[file]
        if id.endswith(".rst") or (len(menu) > 1 and (is_index(id) or _CONTENTS_NAME.search(id))):
            menus.tables[file] = menu
        elif 2 * sum(entry in listing for entry in menu) < len(menu):  # if they have lists too, all are related pages
            siblings = sum(sizes[folder] for folder in {home(files.ids[entry]) for entry in menu})
            if len(menu) >= max(3, siblings / 3):
                menus.lists[file] = menu
    return menus


def largest_first(menus: Iterable[Menu]) -> tuple[list[Menu], list[Menu]]:
    """The largest menus that share no page, and then the others, which yield to them."""
    first, others = [], []
    placed: set[int] = set()
    for menu in sorted(menus, key=len, reverse=True):
        if placed.isdisjoint(menu):
            first.append(menu)
            placed.update(menu)
        else:
            others.append(menu)
    return first, others
