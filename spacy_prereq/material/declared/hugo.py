"""Hugo: each section's page, and then its pages and sections in the default order of `.Pages`."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from ...readers.markdown.front_matter import number
from .site import Site, join

SUFFIXES = (".md", ".markdown", ".rmd", ".ipynb", ".adoc", ".rst")


class _Item(NamedTuple):
    """A page, or a section."""

    path: str
    page: str | None  # A top-level folder is a section even with no page of its own.
    is_section: bool = False


def order(site: Site, path: str) -> list[str]:
    """`path` is the site's settings. With no weight at its top, it may be a blog with a weighted section or two."""
    content = join(posixpath.dirname(path), "content")
    return list(_section(site, content, is_home=True)) if any(stated_positions(site, content)) else []


def is_marked(site: Site, folder: str) -> bool:
    """Whether the folder is plainly Hugo's, with no settings to say so."""
    return any(_index(site, inner, "_index") for inner in (folder, *site.folders(folder)))


def stated_positions(site: Site, folder: str) -> list[float | None]:
    """The weight of each page and section in it."""
    return [number(site.fields(item.page), "weight") if item.page else None for item in _items(site, folder, True)]


def folder_order(site: Site, folder: str) -> list[str]:
    """The folder is taken for the site's home, unless it has a weight, as a section does.

    It may be a pile, in which a page with no front matter and no section is from some other source.
    """
    own = _index(site, folder, "_index")
    pages = _section(site, folder, is_home=not (own and "weight" in site.fields(own)))
    return [page for page in pages if site.fields(page) or _index(site, posixpath.dirname(page), "_index")]


def _section(site: Site, folder: str, is_home: bool = False) -> Iterator[str]:
    if own := _index(site, folder, "_index") or _index(site, folder, "index"):
        yield own
    items = list(_items(site, folder, is_home))
    fields = {item: site.fields(item.page) if item.page else {} for item in items}
    weights = {item: number(fields[item], "weight") or 0 for item in items}
    if not any(weights.values()) and len({fields[item].get("date") for item in items} - {None}) > 1:
        items = [item for item in items if item.is_section]  # Posts, newest first, are in no order to read in.
    names = {item: fields[item].get("linktitle") or fields[item].get("title") or "" for item in items}
    items.sort(key=lambda item: ((names[item] if item.page else posixpath.basename(item.path)).casefold(), item.path))
    items.sort(key=lambda item: _date(site, item), reverse=True)
    items.sort(key=lambda item: (not weights[item], weights[item]))  # A weight of 0 is none, and comes last.
    for item in items:
        yield from _section(site, item.path) if item.is_section else [item.page or item.path]


def _date(site: Site, item: _Item) -> str:
    """A section with no date of its own has that of its newest page."""
    own = site.fields(item.page).get("date", "") if item.page else ""
    inner = site.below(item.path, SUFFIXES) if item.is_section and not own else ()
    return max((site.fields(page).get("date", "") for page in inner), default=own)


def _items(site: Site, folder: str, is_home: bool) -> Iterator[_Item]:
    """Below the top, a folder with no `_index` is no section, and its pages are those of the section above."""
    yield from (_Item(page, page) for page in site.files(folder, SUFFIXES) if _name(page) not in ("_index", "index"))
    for inner in site.folders(folder):
        if page := _index(site, inner, "_index"):
            yield _Item(inner, page, is_section=True)
        elif page := _index(site, inner, "index"):  # a leaf bundle, whose other files are not pages
            yield _Item(inner, page)
        elif not is_home:
            yield from _items(site, inner, False)
        elif any(site.below(inner, SUFFIXES)):
            yield _Item(inner, None, is_section=True)


def _index(site: Site, folder: str, name: str) -> str | None:
    return site.first(folder, (f"{name}{language}{suffix}" for language in ("", ".en") for suffix in (".md", ".Rmd")))


def _name(page: str) -> str:
    return posixpath.basename(page).partition(".")[0]
