"""VitePress: the sidebars of the theme's settings, in `.vitepress/config`."""

import posixpath
from collections.abc import Iterator
from typing import Any

from .javascript import SUFFIXES, exported
from .site import Site, join, listed, mapping


def order(site: Site, path: str) -> Iterator[str]:
    """`path` is the folder `.vitepress`."""
    for config in site.page(path, "config", (*SUFFIXES, *(f"/index{suffix}" for suffix in SUFFIXES))):
        settings = mapping(exported(site, config))
        source = join(posixpath.dirname(path), settings.get("srcDir") or "")
        for locale in (settings, *mapping(settings.get("locales")).values()):
            sidebar = mapping(mapping(locale).get("themeConfig")).get("sidebar")
            for link in _links(list(sidebar.values()) if isinstance(sidebar, dict) else sidebar, ""):
                route = link.partition("#")[0].removesuffix(".html")
                yield from site.page(source, f"{route}index" if route.endswith("/") else route, (".md", "/index.md"))


def _links(items: Any, base: str) -> Iterator[str]:
    for item in listed(items):
        if isinstance(item, list):
            yield from _links(item, base)
        elif isinstance(item, dict):
            if link := item.get("link"):
                yield (item.get("base") or base) + link
            yield from _links(item.get("items"), item.get("base") or base)
