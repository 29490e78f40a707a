"""The Carpentries Workbench: the episodes that `config.yaml` lists, after the lesson's summary and setup."""

import posixpath
from collections.abc import Iterator

from .site import Site, join, listed, mapping

SUFFIXES = (".md", ".Rmd")


def order(site: Site, path: str) -> Iterator[str]:
    folder = posixpath.dirname(path)
    if not site.is_folder(join(folder, "episodes")):  # Many programs have a config.yaml.
        return
    settings = mapping(site.settings(path))
    if "episodes" not in settings and "carpentry" not in settings:
        return
    for name in ("index", "learners/setup"):
        yield from site.page(folder, name, SUFFIXES)
    for kind in ("episodes", "learners", "instructors", "profiles"):
        if not settings.get(kind):  # which stands for all the pages of its folder
            yield from site.files(join(folder, kind), (".md", ".rmd"))
        for name in listed(settings.get(kind)):
            yield from site.page(join(folder, kind), name, SUFFIXES)
