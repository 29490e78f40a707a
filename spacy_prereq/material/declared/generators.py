"""Finds the sites in the material, and those that it is part of, and asks each one's generator for its order."""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import NamedTuple

import yaml

from ...readers.markdown.front_matter import split_front_matter
from ...schema import Notice
from ..contents import Contents
from ..entries import input_error, notice
from ..storage import LocalStore
from . import (
    awesome_nav,
    awesome_pages,
    carpentries,
    cnxml,
    docsify,
    docusaurus,
    hugging_face,
    hugo,
    jupyter_book,
    mdbook,
    mkdocs,
    myst,
    quarto,
    sphinx,
    vitepress,
)
from .positioned import positioned_sites
from .site import BadSettings, Site

FRONT_MATTER = "front matter"
_TOCTREE = "table of contents"


class Generator(NamedTuple):
    order: Callable[[Site, str], Iterable[str]]  # the pages' paths, given that of a file of settings
    names: tuple[str, ...]  # of such files, which are also looked for above the material
    others: str = ""  # a pattern for further names, which count only within the material
    evidence: str = ""  # by default, the file's name
    drafts: Callable[[Site, str], Iterable[str]] | None = None


_SIDEBARS = tuple(f"sidebars.{kind}" for kind in ("js", "ts", "json", "mjs", "cjs"))
# Where two list the same pages, the earlier wins.
GENERATORS = (
    Generator(mkdocs.order, ("mkdocs.yml", "mkdocs.yaml"), drafts=mkdocs.drafts),
    Generator(awesome_pages.order, (), r"\.pages"),
    Generator(awesome_nav.order, (), r"\.nav\.yml"),
    Generator(myst.order, ("myst.yml",)),
    Generator(jupyter_book.order, ("_toc.yml", "_toc.yaml")),
    Generator(quarto.order, ("_quarto.yml", "_quarto.yaml"), drafts=quarto.drafts),
    Generator(
        docusaurus.order,
        (*_SIDEBARS, *(f"website/{name}" for name in _SIDEBARS), "sidebar.yml"),
        r"sidebars[-\w]+\.[cm]?[jt]s|version-.+-sidebars\.json|sidebars?\.ya?ml",
    ),
    Generator(vitepress.order, (".vitepress",), evidence="VitePress sidebar"),
    Generator(mdbook.order, ("SUMMARY.md",)),
    Generator(docsify.order, ("_sidebar.md",)),
    Generator(carpentries.order, ("config.yaml",)),
    Generator(hugging_face.order, ("_toctree.yml",)),
    Generator(hugo.order, ("hugo.toml", "hugo.yaml", "hugo.json"), evidence=FRONT_MATTER),
    Generator(cnxml.order, (), r"(.*\.)?collection\.xml", "CNXML collection"),
    Generator(sphinx.order, ("conf.py",), evidence=_TOCTREE),
)
_NAMES = [re.compile("|".join([*map(re.escape, each.names), each.others])) for each in GENERATORS]
SETTINGS = re.compile("|".join([*(names.pattern for names in _NAMES), *map(re.escape, docusaurus.CATEGORY_FILES)]))


class _Place(NamedTuple):
    """A file of settings."""

    site: Site
    path: str
    top: Path | None = None  # the site's root, if it lies above the material


class Declarations(NamedTuple):
    contents: list[Contents]  # the strongest first
    drafts: list[str]  # the pages that a site's settings leave unpublished
    faults: list[Notice]  # the files of settings that could not be read


def find_declarations(
    site: Site, root: str, settings: Collection[str], pages: Sequence[str], above: Sequence[Path]
) -> Declarations:
    """`settings`, and the `pages` that may have front matter or a toctree, are paths in `site`, whose root is `root`.

    `above` has the folders above the material, highest first. From there, only what is said of its own pages is taken.
    """
    found = Declarations([], [], [])
    listed: set[str] = set()
    for generator, (where, path, top) in _places(site, settings, above):
        try:
            if generator.drafts:
                found.drafts.extend(_from_root(generator.drafts(where, path), top, root))
            paths = _from_root(generator.order(where, path), top, root)
        except Exception as error:
            if top is None:  # The faults of what was not given are not this run's.
                found.faults.append(_fault(path, error))
            continue
        if len(paths) > 1 and not listed.issuperset(paths):
            found.contents.append(Contents(path, paths, generator.evidence or posixpath.basename(path)))
            listed.update(paths)
    loose = [page for page in pages if site.has_toctree(page) and page not in listed]
    with suppress(RecursionError):  # of includes, which their reader will report
        for page in sphinx.Project(site, "").roots(loose):
            found.contents.append(Contents(page, tuple(sphinx.page_order(site, page)), _TOCTREE))
            listed.update(found.contents[-1].pages)
    try:
        for folder, ordered in positioned_sites(site, pages, settings):
            if len(paths := tuple(ordered)) > 1 and listed.isdisjoint(paths):
                found.contents.append(Contents(folder, paths, FRONT_MATTER))
                listed.update(paths)
    except BadSettings as error:
        found.faults.append(_fault("", error))
    return found


def is_contents_page(site: Site, path: str) -> bool:
    """Whether this Markdown file only states an order: a table of contents, or a Hugo section's bare front matter."""
    name = posixpath.basename(path)
    if name == "_index.md":
        return bool(site.fields(path)) and not split_front_matter(site.page_text(path))[1].strip()
    return name == "_sidebar.md" or (name == "SUMMARY.md" and mdbook.is_summary(site.page_text(path)))


def _places(site: Site, settings: Iterable[str], above: Sequence[Path]) -> Iterator[tuple[Generator, _Place]]:
    """Each generator's files, from the highest down."""
    outer = {top: Site(LocalStore(str(top), frozenset({str(top.resolve())}))) for top in above}
    inner = sorted(settings, key=lambda path: (path.count("/"), path))
    for generator, names in zip(GENERATORS, _NAMES, strict=True):
        for top, name in product(above, generator.names):
            if os.path.lexists(top / name):
                yield generator, _Place(outer[top], name, top)
        yield from ((generator, _Place(site, path)) for path in inner if names.fullmatch(posixpath.basename(path)))


def _fault(path: str, error: Exception) -> Notice:
    if isinstance(error, BadSettings):
        path, error = error.args
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        error = ValueError(f"line {error.problem_mark.line + 1}: {error.problem}")
    elif isinstance(error, AttributeError | TypeError):
        error = ValueError("a setting that should be text is a list or a mapping")
    return notice(path, input_error(path, error, "the order in it could not be read"))


def _from_root(paths: Iterable[str], top: Path | None, root: str) -> tuple[str, ...]:
    paths = dict.fromkeys(paths)
    if top is None:
        return tuple(paths)
    prefix, base = Path(root).as_posix().rstrip("/") + "/", top.as_posix().rstrip("/")
    return tuple(whole[len(prefix) :] for path in paths if (whole := f"{base}/{path}").startswith(prefix))
