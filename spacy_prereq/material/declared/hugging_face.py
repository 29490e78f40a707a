"""Hugging Face's doc-builder: `_toctree.yml`."""

import posixpath
from collections.abc import Iterator
from typing import Any

from .site import MARKDOWN, Site, listed, mapping


def order(site: Site, path: str) -> Iterator[str]:
    return _pages(site, posixpath.dirname(path), site.settings(path))


def _pages(site: Site, folder: str, sections: Any) -> Iterator[str]:
    for section in map(mapping, listed(sections)):
        yield from site.page(folder, section.get("local", ""), MARKDOWN)
        yield from _pages(site, folder, section.get("sections"))
