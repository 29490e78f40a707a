"""Copies pages into a cartridge, with the styles and media that they embed and that lie within the material."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from html import escape

import pyromark
from selectolax.lexbor import LexborHTMLParser

from ...course import Course, file_of
from ...material import Entry
from ...material.storage import extension
from ...readers.decoding import decode, decode_markup
from ...readers.html import read_markup
from ...readers.markdown import to_html
from ...readers.markdown.dialects import to_commonmark
from ...readers.markdown.front_matter import has_heading, split_front_matter
from ...readers.targets import resolve
from ...schema import Document, InputError
from . import plain
from .sources import read_parts

HTML = {"html", "htm"}
MARKDOWN = {"md", "markdown", "mdx", "qmd", "rmd"}
SHOWN_AS_THEY_ARE = {"pdf", "docx", "pptx"}
# A page cannot take any other kind of file along by naming it.
EMBEDDED = re.compile(r"css|js|png|jpe?g|gif|svg|webp|avif|bmp|ico|woff2?|[ot]tf|eot|mp[34]|m4a|webm|og[gv]|wav|vtt")
_EMBEDDERS = {"src": "[src]", "poster": "[poster]", "data": "object[data]", "href": "link[href], image[href]"}
_CSS_TARGET = re.compile(r"""(url\(\s*+|@import\s*+(?=["']))(?:"([^"\n]*+)"|'([^'\n]*+)'|([^\s"'()]++))""", re.I)
_SRCSET_TARGET = re.compile(r"(?:^|(?<=,))\s*+(data:\S++|[^\s,]++)")
_MARKDOWN = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_DEFINITION_LIST
)


class Package:
    """Writes every page. `pages` and `originals` then give their names in the cartridge, and `assets` the rest."""

    def __init__(self, course: Course, entries: dict[str, Entry], write: Callable[[str, bytes], None]) -> None:
        self.pages = {id: _name(id, page=extension(id) not in SHOWN_AS_THEY_ARE) for id in course.order}
        self.originals: dict[str, str] = {}
        self.assets: list[str] = []
        self._write = write
        self._copied: dict[str, bool] = {}
        documents = defaultdict(list)
        for document in course.in_order():
            documents[file_of(document.id)].append(document)
        for id, entry in entries.items():
            self._add(entry, documents[id])

    def _add(self, entry: Entry, documents: list[Document]) -> None:
        resource, kind = entry.resource(), extension(entry.id)
        self._load = resource.load
        whole = documents[0].id == entry.id and kind in HTML | MARKDOWN | SHOWN_AS_THEY_ARE
        if not whole:  # Its text stands in the order, and the file comes along for its figures and layout.
            for part in read_parts(entry, documents):
                self._write(self.pages[part.id], plain.page(part.title, plain.body(part)).encode(errors="replace"))
            self.originals[entry.id] = _name(entry.id, page=kind in MARKDOWN)
        data = resource.data
        if kind in HTML:
            data = self._linked_up(entry.id, decode_markup(data, entry.id))
        elif kind in MARKDOWN:
            (title, *_), text = split_front_matter(decode(data, entry.id))
            body = pyromark.html(to_commonmark(text, kind)[0], options=_MARKDOWN)
            if title and not has_heading(read_markup(to_html(text, kind).text, entry.id), title):
                body = f"<h1>{escape(documents[0].title)}</h1>\n{body}"
            data = self._linked_up(entry.id, plain.page(documents[0].title, body))
        self._write((self.pages if whole else self.originals)[entry.id], data)

    def _linked_up(self, id: str, markup: str) -> bytes:
        """The page in UTF-8, pointing at the cartridge's copies."""
        tree = LexborHTMLParser(markup)
        for attribute, selector in _EMBEDDERS.items():
            for node in tree.css(selector):
                node.attrs[attribute] = self._target(id, node.attrs[attribute] or "")
        for node in tree.css("a[href]"):
            node.attrs["href"] = self._target(id, node.attrs["href"] or "", embeds=False)
        for node in tree.css("[srcset]"):
            node.attrs["srcset"] = _SRCSET_TARGET.sub(lambda m: self._target(id, m[1]), node.attrs["srcset"] or "")
        for node in tree.css("[style]"):
            node.attrs["style"] = self._styles(id, node.attrs["style"] or "")
        for node in tree.css("style"):
            if node.child:
                node.child.replace_with(self._styles(id, node.text()))
        for node in tree.css("meta[charset], meta[http-equiv='content-type' i]"):
            node.decompose()
        html = re.sub(r"<head\b[^>]*>", r'\g<0><meta charset="utf-8">', tree.html or "", count=1)
        return html.encode(errors="replace")

    def _styles(self, path: str, css: str) -> str:
        def replacement(match: re.Match[str]) -> str:
            written = match[2] or match[3] or match[4] or ""
            target = self._target(path, written)
            return match[0] if target == written else f'{match[1]}"{target}"'

        return _CSS_TARGET.sub(replacement, css)

    def _target(self, base: str, target: str, embeds: bool = True) -> str:
        path = resolve(base, target)
        if path is None or not (path in self.pages or (embeds and self._copy(path))):
            return target
        name = posixpath.relpath(self.pages.get(path) or _name(path), posixpath.dirname(_name(base)))
        return name + "".join(target.partition("#")[1:])

    def _copy(self, path: str) -> bool:
        if path not in self._copied:
            data = None
            if EMBEDDED.fullmatch(extension(path)):
                with suppress(OSError, InputError):  # It lies outside the material, or is over the size limit.
                    data = self._load(path)
            self._copied[path] = data is not None
            if data is not None:
                if extension(path) == "css":
                    data = self._styles(path, data.decode(errors="surrogateescape")).encode(errors="surrogateescape")
                self._write(_name(path), data)
                self.assets.append(_name(path))
        return self._copied[path]


def _name(path: str, page: bool = False) -> str:
    """A name that needs no escaping: the specification says that the manifest escapes names, and Moodle does not."""
    parts = [_plain(part) for part in path.split("/")]
    if page and extension(path) not in HTML:
        parts[-1] += f"-{_digest(parts[-1])}.html"  # With no digest, a.md would collide with a.md.html.
    return "/".join(["web_resources", *parts])


def _plain(name: str) -> str:
    plain = re.sub(r"[^A-Za-z0-9._-]+", "_", name)
    if plain == name:
        return name
    stem, suffix = posixpath.splitext(plain)
    return f"{stem}-{_digest(name)}{suffix}"


def _digest(name: str) -> str:
    return sha256(ascii(name).encode()).hexdigest()[:8]
