"""Finds the sites that are known by their pages' front matter alone: just-the-docs, Docusaurus and Hugo."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from types import ModuleType

from . import docusaurus, hugo, just_the_docs
from .site import Site


def positioned_sites(site: Site, pages: Sequence[str], settings: Iterable[str]) -> Iterator[tuple[str, Iterable[str]]]:
    """Each one's folder, and its pages in order."""
    jekyll_sites = defaultdict(list)
    if any("nav_order" in site.fields(page) for page in pages):
        for page in filter(site.fields, pages):
            homes = (folder for folder in _folders_of(page) if site.first(folder, ["_config.yml"]))
            jekyll_sites[next(homes, "")].append(page)
    for folder, members in jekyll_sites.items():
        yield folder, just_the_docs.folder_order(site, folder, members)
    categories = [path for path in settings if posixpath.basename(path) in docusaurus.CATEGORY_FILES]
    for generator, field, files in ((docusaurus, "sidebar_position", categories), (hugo, "weight", [])):
        signs = [*files, *(page for page in pages if field in site.fields(page))]
        taken: set[str] = set()
        for folder in sorted({folder for path in signs for folder in _folders_of(path)}):
            if taken.isdisjoint(_folders_of(folder)) and _is_site(generator, site, folder):
                taken.add(folder)
                yield folder, generator.folder_order(site, folder)


def _is_site(generator: ModuleType, site: Site, folder: str) -> bool:
    """A few positions in a pile of other pages do not make it a site, to be read alphabetically."""
    positions = generator.stated_positions(site, folder)
    stated = [position for position in positions if position is not None]
    return len(set(stated)) > 1 and (2 * len(stated) >= len(positions) or generator.is_marked(site, folder))


def _folders_of(path: str) -> Iterator[str]:
    """From the nearest to the root."""
    while path:
        yield (path := posixpath.dirname(path))
