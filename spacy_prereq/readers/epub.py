"""EPUB: the chapters in the order of the spine, with the book's own stylesheets and table of contents."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import cached_property
from io import BytesIO
from itertools import islice
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..lang import get_language
from ..schema import Cut, InputError, Source
from . import limits
from .builder import NoText, SourceBuilder, one_line
from .decoding import decode_markup
from .html import read_page
from .html.nodes import ancestors
from .html.parsing import expand_empty_tags
from .html.walker import Entries
from .resource import Resource
from .targets import resolve
from .xml import Element, parse_xml

_APPARATUS_TITLES = (*get_language().furniture.index_titles, *get_language().furniture.contents_titles)
_DEEPEST_MENU = 40  # elements
_CHAPTER_TYPES = ("application/xhtml+xml", "text/html")
# As EPUB 2's guide, EPUB 3's `epub:type` and, after "doc-", ARIA's roles name them.
_NOT_MATERIAL = {
    *("cover", "title-page", "titlepage", "halftitlepage", "copyright-page", "imprint", "colophon"),
    *("toc", "loi", "lot", "index", "landmarks", "page-list", "pagelist"),
}
_NAMES_APPARATUS = re.compile(rf"""(?:epub:type|role)=["'][^"'<>]*?\b(?:{"|".join(sorted(_NOT_MATERIAL))})\b""")

Contents = dict[str, dict[str, Entries]]  # a file's path, to the entries that point at each anchor in it, or at ""


def read(resource: Resource) -> Source:
    """Text that the table of contents does not name continues the part before."""
    book = _Book(resource)
    builder = SourceBuilder(resource.id, "paragraph")
    contents = book.contents()
    for path in book.spine(contents):
        data = book.load(path)
        if data is None:
            builder.source.warnings.append(f"its chapter {path!r} is missing")
            continue
        entries = contents.get(path, {})
        try:
            markup = _without_apparatus(expand_empty_tags(decode_markup(data, path)))
            anchors = {anchor: named for anchor, named in entries.items() if anchor}
            chapter = read_page(markup, Resource(path, data, book.load, notes=resource.notes), anchors=anchors)
        except NoText:
            continue
        except InputError as error:
            raise InputError(f"{resource.id}/{error}") from error
        if chapter.title.lower() in _APPARATUS_TITLES and _is_apparatus(chapter):
            continue
        # The first entry may name the `body`, or an anchor that is not there.
        opening = next(iter(entries.values()), [(1, "")] if len(contents) < 2 else [])
        found = {(cut.level, cut.title) for cut in chapter.outline}
        chapter.outline[:0] = [
            Cut(0, level, title or chapter.title) for level, title in opening if (level, title) not in found
        ]
        before = len(builder.source.blocks)
        chapter.lines = [(block.start, number) for number, block in enumerate(chapter.blocks, before + 1)]
        builder.append(chapter)
    return builder.build(book.package.findtext("{*}metadata//{*}title") or "")


def _types(node: LexborNode) -> set[str]:
    written = f"{node.attrs.get('epub:type') or ''} {node.attrs.get('role') or ''}"
    return {name.removeprefix("doc-") for name in written.split()}


def _without_apparatus(markup: str) -> str:
    """Without the sections that call themselves a cover, an index or the like."""
    if not _NAMES_APPARATUS.search(markup):
        return markup
    tree = LexborHTMLParser(markup)
    for node in reversed(tree.css("body, section, div, nav, article")):
        if _types(node) & _NOT_MATERIAL:
            if node.tag == "body":
                return ""
            node.decompose(recursive=False)
    return tree.html or ""


def _is_apparatus(chapter: Source) -> bool:
    """Whether it is made of entries and not of sentences, unlike a chapter on the index of a database."""
    return sum(chapter.text[block.end - 1] == "." for block in chapter.blocks) * 4 < len(chapter.blocks)


class _Book:
    def __init__(self, resource: Resource) -> None:
        self._id = resource.id
        try:
            self._archive = zipfile.ZipFile(BytesIO(resource.data))
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise InputError(f"{self._id}: this is not an EPUB, or it is cut short: {error}") from error
        root = self._xml("META-INF/container.xml").find(".//{*}rootfile")
        self._path = root.get("full-path", "") if root is not None else ""
        self.package = self._xml(self._path)
        self._items = {item.get("id"): item for item in self.package.iterfind("{*}manifest/{*}item")}

    def load(self, path: str) -> bytes | None:
        if path.startswith("../"):
            raise PermissionError(path)
        try:
            limits.check_size(f"{self._id}/{path}", self._archive.getinfo(path).file_size, limits.FILE_BYTES)
            return self._archive.read(path)
        except KeyError:
            return None
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
            raise InputError(f"{self._id}: its part {path!r} cannot be unpacked: {error}") from error

    def spine(self, contents: Contents) -> list[str]:
        """Without the cover, the table of contents and the index, which name every term and teach none."""
        left_out = {self._navigation_path()}
        for base, types, target in self._landmarks():
            file, anchor = resolve(base, target), unquote(target.partition("#")[2])
            # An anchor may lie in a file that holds a chapter too.
            if types & _NOT_MATERIAL and (not anchor or contents.get(file or "", {}).keys() == {anchor}):
                left_out.add(file)
        items = [self._items.get(entry.get("idref")) for entry in self.package.iterfind("{*}spine/{*}itemref")]
        chapters = [self._href(item) for item in items if item is not None and item.get("media-type") in _CHAPTER_TYPES]
        paths = list(dict.fromkeys(path for path in chapters if path and not path.startswith("../")))
        if self._encrypted().intersection(paths):
            raise InputError(f"{self._id}: the book is locked by DRM")
        sizes = {entry.filename: entry.file_size for entry in self._archive.infolist()}
        limits.check_size(f"{self._id}, unpacked", sum(sizes.get(path, 0) for path in paths), limits.FILE_BYTES)
        return [path for path in paths if path not in left_out] or paths

    def contents(self) -> Contents:
        """From EPUB 3's navigation document, or else EPUB 2's NCX."""
        entries = []
        if (path := self._navigation_path()) and self._menus:
            menus = [nav for nav in self._menus if "toc" in (nav.attributes.get("epub:type") or "toc")]
            for link in menus[0].css("a[href]") if menus else ():
                level = sum(node.tag == "li" for node in islice(ancestors(link), _DEEPEST_MENU))
                entries.append((link.attributes.get("href") or "", level, link.text()))
        elif (path := self._path_of("media-type", "application/x-dtbncx+xml")) and self.load(path):
            for point in self._xml(path).iterfind(".//{*}navPoint"):
                level = 1 + sum(1 for _ in point.iterancestors("{*}navPoint"))
                for content in point.iterfind("{*}content"):
                    entries.append((content.get("src", ""), level, point.findtext("{*}navLabel/{*}text") or ""))
        contents: Contents = {}
        for target, level, title in entries:
            if file := resolve(path or "", target):
                anchor = unquote(target.partition("#")[2])
                contents.setdefault(file, {}).setdefault(anchor, []).append((max(level, 1), one_line(title)))
        return contents

    @cached_property
    def _menus(self) -> list[LexborNode]:
        """The `nav` elements of EPUB 3's navigation document."""
        if not (path := self._navigation_path()) or not (data := self.load(path)):
            return []
        return LexborHTMLParser(expand_empty_tags(decode_markup(data, f"{self._id}/{path}"))).tags("nav")

    def _landmarks(self) -> Iterator[tuple[str, set[str], str]]:
        """For each, the file that names it, its types and its target."""
        for entry in self.package.iterfind("{*}guide/{*}reference"):
            yield self._path, {entry.get("type", "")}, entry.get("href", "")
        for menu in self._menus:
            for link in menu.css("a[href]") if "landmarks" in _types(menu) else ():
                yield self._navigation_path() or "", _types(link), link.attrs.get("href") or ""

    def _navigation_path(self) -> str | None:
        return self._path_of("properties", "nav")

    def _path_of(self, attribute: str, value: str) -> str | None:
        return next(
            (self._href(item) for item in self._items.values() if value in item.get(attribute, "").split()), None
        )

    def _href(self, element: Element) -> str | None:
        return resolve(self._path, element.get("href", ""))

    def _encrypted(self) -> set[str | None]:
        if not self.load("META-INF/encryption.xml"):
            return set()
        ciphers = self._xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
        return {resolve("", cipher.get("URI", "")) for cipher in ciphers}

    def _xml(self, path: str) -> Element:
        data = None if path.startswith("../") else self.load(path)
        if data is None:
            raise InputError(f"{self._id}: this is not a whole EPUB, as it lacks {path or 'a package file'}")
        return parse_xml(data, f"{self._id}/{path}")
