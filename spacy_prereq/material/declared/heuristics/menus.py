"""Tables of contents and sidebars, told apart from indexes, archives and lists of related pages."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ....lang import get_language
from ..pages import Files, home, is_index

Menu = tuple[int, ...]
DATED_SHARE = 0.8  # of the entries of an archive
FEWEST_INITIALS = 3  # in a list that is alphabetical by more than chance
LONG_LIST = 20  # entries, beyond which an index often has a few out of place
RISING_SHARE, LONG_RISING_SHARE = 0.9, 0.8  # of the neighbouring titles in an alphabetical list
SIDEBAR_PAGES = 3  # that show one menu
SIDEBAR_SHARE = 0.75  # of a menu's pages that show it, each with itself unlinked
FEWEST_ENTRIES = 3  # of a list in a lesson that is a table of contents
LISTED_SHARE = 1 / 3  # of their folders' pages that its entries are
_MONTH = rf"({get_language().furniture.months.lower()})[a-z]*\.?"
_DATE = re.compile(
    rf"(?<!\d)(19|20)\d\d([-/_.](0\d|1[0-2])([-/_.][0-3]\d)?|(0\d|1[0-2])[0-3]\d)(?!\d)"
    rf"|\b{_MONTH} (\d\d?,? )?(19|20)\d\d\b",
    re.IGNORECASE,
)
_CONTENTS_NAME = re.compile(r"(^|/)(toc|contents|table.of.contents|syllabus)\.\w+$", re.IGNORECASE)


def is_dated(files: Files, members: Sequence[int]) -> bool:
    """Whether these are posts of different dates, and not lessons in a folder named for its term."""
    enough = members[: math.ceil((1 - DATED_SHARE) * len(members)) + 1]  # An archive has a date among these.
    if not any(_DATE.search(f"{files.titles[file]} {files.ids[file]}") for file in enough):
        return False
    dates = [list(_DATE.finditer(f"{files.titles[file]} {files.ids[file]}")) for file in members]
    if sum(map(bool, dates)) < DATED_SHARE * len(members):
        return False
    return len({tuple(date[0] for date in found) for found in dates if found}) > 1


def is_alphabetical(files: Files, members: Sequence[int]) -> bool:
    titles = [re.sub(r"^\W+", "", files.titles[file].casefold()) for file in members]
    if len({title[:1] for title in titles if title[:1].isalpha()}) < FEWEST_INITIALS:
        return False
    rising = sum(before <= after for before, after in pairwise(titles))
    return rising >= (LONG_RISING_SHARE if len(titles) > LONG_LIST else RISING_SHARE) * (len(titles) - 1)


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
        is_circle = circles[frozenset((file, *menu))] > max(1, SIDEBAR_SHARE * len(menu))
        is_shared = file in menu or counts[menu] >= SIDEBAR_PAGES or is_circle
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
            if len(menu) >= max(FEWEST_ENTRIES, LISTED_SHARE * siblings):
                menus.lists[file] = menu
    return menus
