"""Quarto: a book's chapters and appendices, or a website's sidebars, in `_quarto.yml`."""

import posixpath
from collections.abc import Iterator
from typing import Any

from ...readers.markdown.front_matter import number
from ..globs import is_glob, matches
from .site import Site, is_on, join, listed, mapping, relative, stem

SUFFIXES = (".qmd", ".md", ".rmd", ".ipynb")


def order(site: Site, path: str) -> Iterator[str]:
    folder, settings = posixpath.dirname(path), mapping(site.settings(path))
    more = filter(site.is_file, (join(folder, name) for name in listed(settings.get("metadata-files"))))
    for part in (settings, *(mapping(site.settings(name)) for name in more)):
        book, website = mapping(part.get("book")), mapping(part.get("website"))
        yield from _pages(site, folder, [book.get("chapters"), book.get("appendices"), website.get("sidebar")])


def drafts(site: Site, path: str) -> Iterator[str]:
    """Those that the website lists, and those below a `_metadata.yml` that makes drafts of a whole folder."""
    folder, website = posixpath.dirname(path), mapping(mapping(site.settings(path)).get("website"))
    yield from (join(folder, name) for name in listed(website.get("drafts")))
    for metadata in site.below(folder, ("/_metadata.yml",)):
        if is_on(mapping(site.settings(metadata)), "draft"):
            pages = site.below(posixpath.dirname(metadata), SUFFIXES)
            yield from (page for page in pages if "draft" not in site.fields(page))


def _pages(site: Site, folder: str, item: Any) -> Iterator[str]:
    if isinstance(item, list):
        for inner in item:
            yield from _pages(site, folder, inner)
    elif isinstance(item, str):
        yield from _automatic(site, folder, item) if is_glob(item) else _page(site, folder, item)
    elif isinstance(item, dict):
        for key in ("part", "section", "href", "file"):  # A part or section is a title, unless it names a file.
            yield from _page(site, folder, item.get(key) or "")
        for pattern in listed(item.get("auto")):
            yield from _automatic(site, folder, "" if is_on(item, "auto") else pattern)
        contents = item.get("contents")
        if isinstance(contents, str):
            yield from _automatic(site, folder, "" if contents == "auto" else contents)
        yield from _pages(site, folder, [item.get("chapters"), contents])


def _page(site: Site, folder: str, target: str) -> list[str]:
    name = target.partition("#")[0]
    if name.endswith(".html"):
        return site.page(folder, name.removesuffix(".html"), (".qmd", ".md", ".Rmd", ".ipynb"))
    return site.page(folder, name, ())


def _automatic(site: Site, folder: str, pattern: str) -> list[str]:
    """The pages that match, or that lie in a folder that does, as the sidebar would list them."""
    pattern = join("", pattern) or "**"
    pages = _sorted(site, folder)
    return [page for page in pages if any(matches(each, relative(page, folder)) for each in (pattern, f"{pattern}/**"))]


def _sorted(site: Site, folder: str) -> list[str]:
    """The index, and then pages and folders by their `order` and their names. A folder's order is its index's."""
    branches = {path: [path] for path in site.files(folder, SUFFIXES)}
    branches |= {path: _sorted(site, path) for path in site.folders(folder)}

    def place(path: str) -> tuple[bool, bool, float, str]:
        first = branches[path][0]
        stated = number(site.fields(first), "order") if first == path or stem(first) == "index" else None
        is_late = stated is None and first != path  # a folder with no order follows the pages
        return stem(path) != "index", stated is None, stated or is_late, stem(path).upper()

    shown = (path for path, pages in branches.items() if pages and not stem(path).startswith(("_", "README")))
    return [page for path in sorted(shown, key=place) for page in branches[path]]
