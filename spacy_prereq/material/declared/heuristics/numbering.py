"""Order from front-matter positions, numbered titles and numbered names."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from ..claims import Ranking
from ..pages import Files, home, is_file_name, is_index
from .numbers import Number, after_code, is_count, name_number, title_number

Member = TypeVar("Member")
FIRST_CODE = 100  # Courses are numbered from here, and lessons seldom reach it.
CLASH_SHARE = 0.05  # of the numbers that may repeat within one source
CLASHES_LEFT = 0.5  # the most of the clashes that may remain, for a split into sources to be believed
FEWEST_NAMESAKES = 3  # files whose names start with one word, for it to tell a source
_YEAR_OR_MONTH = re.compile(r"(^|/)(19|20)\d\d(/\d\d)?$")  # as in a blog's archive


class Numbered(NamedTuple):
    number: Number
    path: str
    files: Sequence[int]  # one, or all those in a folder


class Folder(NamedTuple):
    opening: list[int]  # its index page, if it has one
    children: dict[str, list[int]]  # by path: a file, or all the files below a subfolder


def _grouped(members: Iterable[Member], key: Callable[[Member], Hashable]) -> list[list[Member]]:
    groups = defaultdict(list)
    for member in members:
        groups[key(member)].append(member)
    return list(groups.values())


def _folders(files: Files) -> dict[str, Folder]:
    folders: dict[str, Folder] = defaultdict(lambda: Folder([], defaultdict(list)))
    for file, path in enumerate(files.ids):
        if is_index(path):
            path = path.rpartition("/")[0]
            folders[path].opening.append(file)
        while path:
            parent = path.rpartition("/")[0]
            folders[parent].children[path].append(file)
            path = parent
    return dict(folders)


def positions(files: Files) -> Iterator[Ranking]:
    """A subfolder stands where its index page says."""
    if all(navigation.position is None for navigation in files.navigation):
        return
    folders = _folders(files)
    for folder in folders.values():
        placed: dict[float, list[int]] = defaultdict(list)
        for path, members in folder.children.items():
            speakers = folders[path].opening if path in folders else members
            position = files.navigation[speakers[0]].position if speakers else None
            if position is not None:
                placed[position] += members
        if len(placed) > 1:
            yield [group for group in (folder.opening, *map(placed.__getitem__, sorted(placed))) if group]


def numbered_names(files: Files, paths: list[list[int]], sources: list[int]) -> Iterator[Ranking]:
    series = _Series(files, paths, sources)
    folders = _folders(files)
    for place, folder in folders.items():
        if _YEAR_OR_MONTH.search(place) and all(path.rpartition("/")[2].isdecimal() for path in folder.children):
            continue
        stems = {
            path: posixpath.basename(path if path in folders else posixpath.splitext(path)[0])
            for path, members in folder.children.items()
            if all(is_file_name(files.ids[member]) for member in members)
        }
        found = [
            Numbered(number, path, folder.children[path])
            for path, number in _name_numbers(stems).items()
            if path not in folders or number.labelled or not number.series.rpartition(" ")[2]
        ]
        rankings = list(series.rankings(found, len(folder.children)))
        yield from ([folder.opening, *rankings[0]],) if folder.opening and len(rankings) == 1 else rankings


def _name_numbers(stems: dict[str, str]) -> dict[str, Number]:
    """The digits of a course's code are no count. It is a code if several names share it, and it is long or alone."""
    numbers = {path: number for path, stem in stems.items() if (number := name_number(stem))}
    coded = {path: found for path, stem in stems.items() if (found := after_code(stem))}
    sharing = Counter(code for code, _ in coded.values())
    firsts = defaultdict(set)
    for number in numbers.values():
        firsts[number.series].add(number.value[0])
    for path, (code, number) in coded.items():
        own = numbers.get(path)
        is_code = not own or len(firsts[own.series]) == 1 or (own.series and own.value[0] >= FIRST_CODE)
        if is_code and sharing[code] > 1 and not (own and own.labelled):
            numbers[path] = number
    return numbers


def numbered_titles(files: Files, paths: list[list[int]], sources: list[int]) -> Iterator[Ranking]:
    """Numbering runs on across folders, if each takes up where another leaves off."""
    series = _Series(files, paths, sources)
    numbers = enumerate(map(title_number, files.titles))
    found = [Numbered(number, files.ids[file], (file,)) for file, number in numbers if number]
    sizes = Counter(map(home, files.ids)) if found else Counter()
    pending = [(found, 0)]
    while pending:
        members, depth = pending.pop()
        homes = {home(member.path) for member in members}
        groups = _grouped(members, partial(_branch, depth=depth))
        if len(homes) > 1 and (len(groups) == 1 or not _run_on(groups)):
            pending += [(group, depth + 1) for group in groups]
        else:
            yield from series.rankings(members, sum(sizes[home] for home in homes))


def _branch(member: Numbered, depth: int) -> tuple[str, ...]:
    return tuple(home(member.path).split("/")[: depth + 1])


def _run_on(folders: list[list[Numbered]]) -> bool:
    values = sorted(sorted(member.number.value for member in folder) for folder in folders)
    places = {(member.number.value, home(member.path)) for folder in folders for member in folder}
    distinct = len({value for value, _ in places}) == len(places)
    alike = len({max(map(len, folder)) > 1 for folder in values if len(folder) > 1}) <= 1
    return distinct and alike and all(before[-1] < after[0] for before, after in pairwise(values))


class _Series:
    """Sorts numbered pages, after telling apart sources whose numbers clash because they share a folder."""

    def __init__(self, files: Files, paths: list[list[int]], sources: list[int]) -> None:
        self._files = files
        self._sources = sources
        self._next = {before: after for path in paths for before, after in pairwise(path)}

    def rankings(self, found: list[Numbered], siblings: int) -> Iterator[Ranking]:
        for members in _grouped(found, lambda member: member.number.series):
            if is_count([member.number for member in members], siblings):
                for source in self._separated(sorted(members, key=_place)):
                    levels = groupby(source, key=lambda member: member.number.value)
                    yield [[file for member in level for file in member.files] for _, level in levels]

    def _intruders(self, members: list[Numbered]) -> int:
        """How many pages the numbers would put between two that link to each other."""
        if not self._next:
            return 0
        places = {member.files[0]: place for place, member in enumerate(sorted(members, key=_place))}
        gaps = (places.get(self._next.get(file, -1), place) - place - 1 for file, place in places.items())
        return min(sum(gap for gap in gaps if gap > 0), len(members))

    def _clashes(self, members: list[Numbered]) -> int:
        return len(members) - len({member.number.value for member in members}) + self._intruders(members)

    def _separated(self, members: list[Numbered]) -> list[list[Numbered]]:
        clashes = self._clashes(members)
        if clashes < max(2, CLASH_SHARE * len(members)):
            return [members]
        most = 1 + max(2, *Counter(member.number.value for member in members).values())
        words = Counter(_first_word(member) for member in members)
        signs: list[Callable[[Numbered], Hashable]] = [
            lambda member: member.number.prefix,
            lambda member: posixpath.splitext(member.path)[1],
            lambda member: bool(self._files.navigation[member.files[0]].menus),
            lambda member: _first_word(member) if words[_first_word(member)] >= FEWEST_NAMESAKES else "",
            lambda member: self._sources[member.files[0]],
            lambda member: len(member.number.value),
        ]
        options = [groups for sign in signs if 1 < len(groups := _grouped(members, sign)) <= most]
        left = [sum(map(self._clashes, groups)) for groups in options]
        if not options or min(left) > CLASHES_LEFT * clashes:
            return [members]
        return [source for group in options[left.index(min(left))] for source in self._separated(group)]


def _place(member: Numbered) -> tuple[tuple[int, ...], str]:
    return member.number.value, member.path


def _first_word(member: Numbered) -> str:
    word = re.search(r"[^\W\d_]+", member.path.rpartition("/")[2])
    return word[0] if word else ""
