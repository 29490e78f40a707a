"""Copies pages into a cartridge, with the styles and media that they embed and that lie within the material."""

import posixpath
import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from hashlib import sha256
from itertools import product
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser

from ...course import Course
from ...course.sources import read_parts
from ...material import Entry
from ...material.storage import extension
from ...readers.credentials import without_secrets
from ...readers.decoding import decode_markup
from ...readers.html import published
from ...readers.includes import above
from ...readers.resource import Resource
from ...readers.targets import resolve
from ...schema import Document, Figure, InputError
from . import plain
from .folds import MARKDOWN, folded, with_marks
from .markdown import markdown_body, notebook_body
from .members import HTML, packed_name
from .office import shown_copy
from .unseen import remove_unseen

AS_PAGES = HTML | MARKDOWN | {"ipynb"}
AS_FILES = {"pdf", "docx", "pptx"}
SHEETS_KEPT, ADDRESSES_KEPT = 64, 4096
# A page cannot take any other kind of file along by naming it.
EMBEDDED = re.compile(r"css|js|png|jpe?g|gif|svg|webp|avif|bmp|ico|woff2?|[ot]tf|eot|mp[34]|m4a|webm|og[gv]|wav|vtt")
_EMBEDDERS = {"src": "[src]", "poster": "[poster]", "data": "object[data]", "href": "link[href], image[href]"}
_CSS_TARGET = re.compile(r"""(url\(\s*+|@import\s*+(?=["']))(?:"([^"\n]*+)"|'([^'\n]*+)'|([^\s"'()]++))""", re.I)
# Strings and addresses are matched so that they are passed over. A comment that starts with ! is a licence.
_CSS_COMMENT = re.compile(r"""("[^"\n]*+"|'[^'\n]*+'|url\([^()"']*+\))|/\*(?!!)(?:[^*]++|\*(?!/))*+(?:\*/|\Z)""")
_XML_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_SRCSET_TARGET = re.compile(r"(?:^|(?<=,))\s*+(data:\S++|[^\s,]++)")
_DATA_PICTURE = re.compile(r"data:image/(png|jpeg|gif);base64,([^#]*+)")
_PICTURE_ENDINGS = (".svg", ".png", ".jpg", ".jpeg", ".gif")
_FOR_PRINT = re.compile(r"\.(?:pdf|e?ps)$", re.IGNORECASE)
_ON_A_DISK = re.compile(r"\s*+(?:file:|[A-Za-z]:[\\/]|\\\\)", re.IGNORECASE)
_TAG_IN_TEXT = re.compile(r"<(?=[A-Za-z/!?])")
_LESS_THAN = "\ufdd0"  # A noncharacter, which stands for one that is to be wrapped.


class Package:
    """Writes every page. `pages` and `originals` then give their names in the cartridge, and `assets` the rest.

    `entries` gives the file or text that each document came from.
    """

    def __init__(self, course: Course, entries: dict[str, Entry], write: Callable[[str, bytes], None]) -> None:
        self.pages = {
            id: _name(entries[id]) if id == entries[id].id else packed_name(id, "html") for id in course.order
        }
        self.originals: dict[str, str] = {}
        self.assets: list[str] = []
        self._write = write
        self._copied: dict[str, bool] = {}
        # A site's pages repeat their stylesheets and menus.
        self._sheet = lru_cache(maxsize=SHEETS_KEPT)(lambda path: self._load(path))
        self._known_address = lru_cache(maxsize=ADDRESSES_KEPT)(self._address)
        self._stems = {
            posixpath.splitext(id)[0]: id for id in self.pages
        }  # Sites link to a page by any ending, or none.
        documents = defaultdict(list)
        for document in course.in_order():
            documents[entries[document.id].id].append(document)
        for parts in documents.values():
            self._add(entries[parts[0].id], parts)

    def _add(self, entry: Entry, documents: list[Document]) -> None:
        resource, kind = entry.resource(), entry.kind
        self._load = resource.load
        is_copied = kind in AS_PAGES | AS_FILES  # Any other file is source, with its comments and unshown blocks.
        if documents[0].id == entry.id and is_copied:
            self._write(self.pages[entry.id], self._shown(resource, kind, documents[0].title))
            return
        for part in read_parts(entry, documents, with_marks(resource, kind)):
            body = folded(plain.body(part, partial(self._figure, entry.id)))
            self._write(self.pages[part.id], _encoded(LexborHTMLParser(plain.page(part.title, body))))
        if is_copied:  # Its text stands in the order, and the whole comes along for its figures and layout.
            self.originals[entry.id] = _name(entry)
            self._write(_name(entry), self._shown(resource, kind, documents[0].title))

    def _shown(self, resource: Resource, kind: str, title: str) -> bytes:
        if kind == "pdf":
            from .pdf import shown_pdf  # Its libraries are slow to import.

            return shown_pdf(resource)
        if kind in AS_FILES:
            return shown_copy(resource, kind)
        if kind in HTML:
            markup = published(decode_markup(resource.data, resource.id))
        else:
            markup = plain.page(
                title, notebook_body(resource) if kind == "ipynb" else markdown_body(resource, kind, title)
            )
        tree = LexborHTMLParser(markup)
        remove_unseen(tree, markup, replace(resource, load=self._sheet))
        self._link_up(resource.id, tree)
        return _encoded(tree)

    def _figure(self, id: str, figure: Figure) -> str:
        """Its path may start from a book's or a site's folder, and may be that of a PDF, which no page can show."""
        for target in figure.targets:
            if target.startswith(("http://", "https://")):
                return without_secrets(target)
            endings = ("",) if EMBEDDED.fullmatch(extension(target)) else _PICTURE_ENDINGS
            for path, ending in product(above(id, _FOR_PRINT.sub("", target)), endings):
                path = posixpath.normpath(path + ending)
                if not path.startswith("../") and (address := self._target(id, "/" + quote(path, errors="replace"))):
                    return address
        return ""

    def _link_up(self, id: str, tree: LexborHTMLParser) -> None:
        """Points the page at the cartridge's copies."""
        for attribute, selector in (*_EMBEDDERS.items(), ("href", "a[href]")):
            for node in tree.css(selector):
                if target := self._target(id, node.attrs[attribute] or "", embeds=node.tag != "a"):
                    node.attrs[attribute] = target
                else:
                    del node.attrs[attribute]
        for node in tree.css("[srcset]"):
            node.attrs["srcset"] = _SRCSET_TARGET.sub(lambda m: self._target(id, m[1]), node.attrs["srcset"] or "")
        for node in tree.css("[style]"):
            node.attrs["style"] = self._styles(id, node.attrs["style"] or "")
        for node in tree.css("style"):
            if node.child:
                node.child.replace_with(self._styles(id, node.text()) or " ")

    def _styles(self, path: str, css: str) -> str:
        def replacement(match: re.Match[str]) -> str:
            written = match[2] or match[3] or match[4] or ""
            target = self._target(path, written)
            return match[0] if target == written else f'{match[1]}"{target}"'

        return _CSS_TARGET.sub(replacement, _CSS_COMMENT.sub(lambda match: match[1] or "", css))

    def _target(self, base: str, target: str, embeds: bool = True) -> str:
        """Empty for a file that is not packed: the link would be dead, and would spell out its folders."""
        address = self._address if target.startswith("data:") else self._known_address
        return address(base[: base.rfind("/") + 1] + "page", target, embeds)  # Only its folder matters.

    def _address(self, base: str, target: str, embeds: bool) -> str:
        path = (self._unpacked(target) if embeds else None) or resolve(base, target)
        if path is None:
            return "" if _ON_A_DISK.match(target) else without_secrets(target)
        if not embeds and path not in self.pages and extension(path) in ("", *AS_PAGES):
            path = self._stems.get(posixpath.splitext(path)[0]) or self._stems.get(f"{path}/index", path)
        if not (path in self.pages or (embeds and self._copy(path))):
            return ""
        packed, folder = self.pages.get(path) or packed_name(path), posixpath.dirname(packed_name(base))
        name = posixpath.relpath(f"/{packed}", f"/{folder}")  # Without the slashes it asks for the working folder.
        # Moodle replaces each use of a name in turn, and would find a bare one again in its own replacement.
        return ("" if "/" in name else "./") + name + "".join(target.partition("#")[1:])

    def _unpacked(self, target: str) -> str | None:
        """The path of a file that is made of a `data:` picture, which Moodle would drop."""
        if not (picture := _DATA_PICTURE.fullmatch(target)):
            return None
        try:
            data = b64decode(picture[2])
        except ValueError:
            return None
        if (path := f"_pictures/{sha256(data).hexdigest()[:16]}.{picture[1]}") not in self._copied:
            self._add_asset(path, data)
        return path

    def _add_asset(self, path: str, data: bytes) -> None:
        self._copied[path] = True
        self._write(packed_name(path), data)
        self.assets.append(packed_name(path))

    def _copy(self, path: str) -> bool:
        if path not in self._copied:
            data = None
            if EMBEDDED.fullmatch(extension(path)) and not any(name.startswith(".") for name in path.split("/")):
                with suppress(OSError, InputError):  # It lies outside the material, or is over the size limit.
                    data = self._load(path)
            self._copied[path] = data is not None
            if data is not None:
                if extension(path) == "css":
                    data = self._styles(path, data.decode(errors="surrogateescape")).encode(errors="surrogateescape")
                elif extension(path) == "svg":
                    data = _XML_COMMENT.sub(b"", data)
                self._add_asset(path, data)
        return self._copied[path]


def _name(entry: Entry) -> str:
    return packed_name(entry.id, entry.kind if entry.kind in AS_FILES else "html")


def _encoded(tree: LexborHTMLParser) -> bytes:
    """In UTF-8. Moodle unescapes a page once, which would make a tag of `&lt;b>` unless an element parts the two."""
    nodes = tree.body.traverse(include_text=True) if tree.body else ()
    for node in [node for node in nodes if "<" in (node.text_content or "")]:
        text, tag = node.text_content or "", node.parent.tag if node.parent else ""
        is_formula = tag not in ("pre", "code") and ("\\" in text or "$" in text)  # MathJax needs it in one piece.
        if tag not in ("script", "style", "textarea", "option", "title", "text", "xmp", "iframe") and not is_formula:
            node.replace_with(_TAG_IN_TEXT.sub(_LESS_THAN, text))
    for node in tree.css("meta[charset]"):
        node.decompose()
    html = re.sub(r"<head\b[^>]*>", r'\g<0><meta charset="utf-8">', tree.html or "", count=1)
    return html.replace(_LESS_THAN, "<span>&lt;</span>").encode(errors="replace")
