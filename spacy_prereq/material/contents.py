"""Files that hold a table of contents and nothing else."""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from ..readers.decoding import decode

FILE_NAMES = re.compile(
    r"SUMMARY\.md|_sidebar\.md|(mkdocs|_toc|_quarto)\.ya?ml|_category_\.(json|ya?ml)|(.*\.)?collection\.xml"
)


class Contents(NamedTuple):
    id: str
    targets: tuple[str, ...] = ()  # as links from the file
    position: float | None = None  # of the file's folder, among its siblings


def read_contents(id: str, data: bytes) -> Contents:
    name = posixpath.basename(id)
    if name.endswith(".xml"):
        return Contents(id, tuple(_modules(id, data)))
    text = decode(data, id)
    if name.endswith(".md"):
        return Contents(id, tuple(_links(text)))
    import yaml

    # The base loader runs nothing, and passes over tags such as MkDocs' !ENV.
    settings = (json.loads(text) if name.endswith(".json") else yaml.load(text, yaml.BaseLoader)) or {}
    if name.startswith("_category_"):
        return Contents(id, position=float(settings["position"]) if "position" in settings else None)
    if name.startswith("mkdocs"):
        folder = settings.get("docs_dir", "docs")
        paths = [f"{folder}/{path}" for _, path in _leaves(settings.get("nav") or settings.get("pages"), "", set())]
    elif name.startswith("_toc"):
        leaves = list(_leaves(settings, "", set()))
        paths = [path for wanted in ("root", "file") for key, path in leaves if key == wanted]
    else:
        book, site = settings.get("book", {}), settings.get("website", {})
        lists = [book.get("chapters"), book.get("appendices"), site.get("sidebar")]
        keys = ("chapters", "contents", "part", "href", "file", "")
        paths = [path for key, path in _leaves(lists, "", set()) if key in keys]
    return Contents(id, tuple(map(quote, paths)))


def _leaves(node: Any, key: str, seen: set[int]) -> Iterator[tuple[str, str]]:
    """Each string with the key above it. A node is visited once, however many YAML aliases name it."""
    if isinstance(node, str):
        yield key, node
    elif node and id(node) not in seen:
        seen.add(id(node))
        for name, child in node.items() if isinstance(node, dict) else ((key, item) for item in node):
            yield from _leaves(child, name, seen)


def _links(text: str) -> Iterator[str]:
    import pyromark
    from selectolax.lexbor import LexborHTMLParser

    return (link.attributes["href"] or "" for link in LexborHTMLParser(pyromark.html(text)).css("a[href]"))


def _modules(id: str, data: bytes) -> Iterator[str]:
    """A repository keeps its modules beside its collections; an export keeps them beside `collection.xml`."""
    from ..readers.xml import parse_xml

    folder = "" if posixpath.basename(id) == "collection.xml" else "../modules/"
    for module in parse_xml(data, id).iter("{*}module"):
        yield f"{folder}{module.get('document')}/index.cnxml"
