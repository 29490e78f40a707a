"""Tutorials as labelled pages: their order, their links and their `dependsOn` lists are free labels."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path, PurePosixPath

from ..material import declared_chains, find, read_entry
from ..material.splitting import split
from ..schema import InputError, Labels, Source
from .assets import Listing, lesson_files
from .books import SHORTEST_PAGE, Unit, with_references

# These state no order of their pages, or none but in macros. The model-labelled courses have the last three.
UNORDERED = ("bioimage", "qiskit", "elixir-school", "hugo", "openlogic")
# These have a file of contents in a format of their own, which names the lessons in turn.
OWN_CONTENTS = ("forallx-yyc", "open-data-structures", "plfa", "react", "swift-book")
BY_FILE_NAME = ("neuromatch",)
FOLDER_CONTENTS = "index.md"  # as a listing's `order`, it says that each folder lists its own parts
_DEPENDS_ON = re.compile(r"^dependsOn:\s*\[(.*?)\]", re.MULTILINE | re.DOTALL)


def read_tutorial(tutorial: Listing, folder: Path) -> Iterator[list[Unit]]:
    """The courses of a listed tutorial, each in its authors' order. There are none if its files state no order."""
    if tutorial["name"] in UNORDERED:
        return
    root = folder / tutorial["name"]
    files = {path.relative_to(root).as_posix() for path in lesson_files(tutorial, root)}
    material = find(root, include=sorted(files), split=0, unpublished=True)
    sources: dict[str, Source] = {}
    for entry in (entry for entry in material.entries if entry.id in files):
        with suppress(InputError):
            sources |= {source.id: source for source in read_entry(entry)}
    name, family = tutorial["name"], tutorial["family"]
    if tutorial["order"] == FOLDER_CONTENTS:
        for theme, ids in groupby(_by_folder_contents(root, sorted(sources)), key=lambda id: id.partition("/")[0]):
            units = _units([sources[id] for id in ids], f"{name}/{theme}", family)
            yield [Unit(source, labels._replace(requires=_depends_on(root / source.id))) for source, labels in units]
        return
    if name in OWN_CONTENTS:
        places = {id: _first_named(root / tutorial["order"], PurePosixPath(id).name.split(".")[0]) for id in sources}
        order = [id for id in sorted(places, key=places.__getitem__) if places[id] >= 0]
    elif name in BY_FILE_NAME:
        order = sorted(sources)
    else:
        order = list(max(declared_chains(material, list(sources.values())), key=lambda chain: len(chain.ids)).ids)
    pages = [part for id in order for part in (_sections(sources[id]) if id.endswith(".tex") else [sources[id]])]
    yield with_references(_units(pages, name, family))


def _sections(source: Source) -> list[Source]:
    """Cut at the highest level that has more than one heading."""
    levels = Counter(block.level for block in source.blocks if block.level)
    return split(source, min((level for level, count in levels.items() if count > 1), default=0))


def _first_named(contents: Path, name: str) -> int:
    """Where a file of contents first names a lesson or a folder, or -1."""
    text = contents.read_text(encoding="utf-8") if contents.is_file() else ""
    match = re.search(rf"(?<![\w-]){re.escape(name)}(?=\.\w|-lang|[\"',>}}\]]|\s*$)", text, re.MULTILINE)
    return match.start() if match else -1


def _by_folder_contents(root: Path, ids: list[str]) -> list[str]:
    places = {}
    for id in ids:
        parts = PurePosixPath(id).parts
        places[id] = [_first_named(root.joinpath(*parts[:n], FOLDER_CONTENTS), part) for n, part in enumerate(parts)]
    return sorted((id for id in ids if min(places[id]) >= 0), key=places.__getitem__)


def _depends_on(path: Path) -> tuple[str, ...]:
    """`theme.course.lesson` names a page."""
    match = _DEPENDS_ON.search(path.read_text(encoding="utf-8"))
    return tuple(f"{name.replace('.', '/')}.md" for name in re.findall(r"[\w.-]+", match[1] if match else ""))


def chapters_of(ids: list[str]) -> list[str]:
    """A page's chapter is the file that it was cut from, the folder that it heads, or the nearest that it shares."""
    sizes = Counter(str(folder) for id in ids for folder in PurePosixPath(id).parents)

    def chapter(id: str) -> str:
        if "#" in id or (stem := posixpath.splitext(id)[0]) not in sizes:
            shared = (str(folder) for folder in PurePosixPath(id).parents if sizes[str(folder)] > 1)
            return id.partition("#")[0] if "#" in id else next(shared, "")
        return stem

    return list(map(chapter, ids))


def _units(pages: list[Source], name: str, family: str) -> list[Unit]:
    pages = [page for page in pages if len(page.text) >= SHORTEST_PAGE]
    chapters = chapters_of([page.id for page in pages])
    return [
        Unit(page, Labels(name, position, complete=False, family=family, topic=chapter))
        for position, (page, chapter) in enumerate(zip(pages, chapters, strict=True))
    ]
