"""Software manuals as labelled pages: their order and their links are free labels, and so is any defining markup."""

import posixpath
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..material import declared_chains, find, read_entry
from ..schema import InputError, Labels, Source
from .assets import Listing
from .books import SHORTEST_PAGE, Unit, with_references, with_terms

_NOT_LESSONS = ("generated/", "doc-index.html", "users_guide.html", "classes.html", "/index.html")
_NUMBER = re.compile(r"(\d+(?:\.\d+)*)\.? ")
# Scribble marks a defined term with an anchor before it, which no reader would show.
_SCRIBBLE_TERM = re.compile(rb'<a name="\(tech\._[^"]*"></a><span style="font-style: italic">(.*?)</span>', re.DOTALL)


def read_manual(manual: Listing, packages: Path) -> list[Unit]:
    """One unit for each page of a listed manual, in its authors' order."""
    folder = packages / manual["package"] / "usr/share/doc" / manual["folder"]
    material = find(folder, include=["*.html"], exclude=_NOT_LESSONS, split=0)
    sources: dict[str, Source] = {}
    for entry in material.entries:
        resource = entry.resource()
        with suppress(InputError):
            marked = replace(resource, data=_SCRIBBLE_TERM.sub(rb"<dfn>\1</dfn>", resource.data))
            sources |= {source.id: source for source in read_entry(entry, marked)}
    chain = max(declared_chains(material, list(sources.values())), key=lambda chain: len(chain.ids))
    pages = [sources[id] for id in chain.ids if len(sources[id].text) >= SHORTEST_PAGE]
    units = []
    for position, (source, topic) in enumerate(zip(pages, _topics(pages), strict=True)):
        labels = Labels(
            manual["name"], position, complete=manual["terms"] == "yes", family=manual["family"], topic=topic
        )
        units.append(with_terms(source, labels) if labels.complete else Unit(source, labels))
    return with_references(units)


def _topics(pages: list[Source]) -> list[str]:
    """A page's chapter is the first part of its number in which the pages differ, or else its folder."""
    numbers = [match[1].split(".") if (match := _NUMBER.match(page.title)) else [] for page in pages]
    depth = 1 if len({number[0] for number in numbers if number}) > 1 else 2
    if any(len(number) > depth for number in numbers):
        return [".".join(number[:depth]) for number in numbers]
    return [posixpath.dirname(page.id) for page in pages]
