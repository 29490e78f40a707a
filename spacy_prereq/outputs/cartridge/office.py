"""A copy of a Word file or a deck that holds only what its reader shows, with its pictures and layout."""

import io
import posixpath
import re
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from lxml import etree

from ...readers import limits
from ...readers.credentials import without_secrets
from ...readers.docx import hidden_elements
from ...readers.office import RELATION, Package, W
from ...readers.pptx import P, is_hidden, unshown_shapes
from ...readers.resource import Resource
from ...readers.xml import Element, local_name
from .members import member

# Kinds of part, by the end of their relation's type. The properties name authors, and list hidden slides' titles.
_PRIVATE = re.compile(
    r"comments\w*|commentAuthors|authors|people|notesSlide|\w+-?properties|thumbnail|customXml|attachedTemplate|"
    r"glossaryDocument|revisionInfo|changesInfo|tags",
    re.IGNORECASE,
)
# Whole files behind a chart or an object. A chart has its own copy of what it shows, and an object a picture.
_EMBEDDED = {"package", "oleObject"}
_CHUNK = "aFChunk"  # a file that Word shows in its place, as part of the text
_EQUATION = "Equation."  # how the program's name starts, for the objects that hold no more than they show
_WORD_STORIES = {"officeDocument", "header", "footer", "footnotes", "endnotes"}
_REWRITTEN = _WORD_STORIES | {"slide", "settings", "viewProps", "slideLayout", "slideMaster", "chart"}
_REVIEW_MARKS = re.compile(r"comment(?:Range\w+|Reference)|move(?:From|To)Range\w+|\w+PrChange|docVars|dataBinding")
_TRANSITIONAL = re.compile(rb"http://schemas\.openxmlformats\.org/(?!package)(\w+)/2006/")
_LOCAL_PATH = re.compile(r"file:|[A-Za-z]:[\\/]|[\\/]", re.IGNORECASE)
_TYPES = "[Content_Types].xml"


def shown_copy(resource: Resource, kind: str, is_inner: bool = False) -> bytes:
    """`kind` is docx or pptx. Only the parts that something shown still refers to are kept."""
    copy = _Copy(resource, kind, is_inner)
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in copy.members():
            archive.writestr(member(name), data, ZIP_DEFLATED)
    return buffer.getvalue()


class _Copy:
    def __init__(self, resource: Resource, kind: str, is_inner: bool) -> None:
        self._embedded_kinds = _EMBEDDED | {_CHUNK} if is_inner else _EMBEDDED
        self._chunks: set[str] = set()
        self._resource, self._package = resource, Package(resource)
        self._rewritten: dict[str, Element] = {}  # by the part's name in lower case, as are those in `_kept`
        self._kept: set[str] = set()
        self._notes: set[tuple[str, str | None]] = set()  # the footnotes and endnotes that the text refers to
        self._main, relations = self._package.main(f"{W}document" if kind == "docx" else f"{P}presentation")
        self._styles = self._package.related(relations, "styles")
        queue = deque([("", "")])
        while queue:
            part_kind, path = queue.popleft()
            if path.lower() not in self._kept:
                self._kept.add(path.lower())
                queue += self._visit(part_kind, path)

    def members(self) -> Iterable[tuple[str, bytes]]:
        if (types := self._package.part(_TYPES)) is not None:
            overrides = types.iter("{*}Override")
            _remove(each for each in overrides if each.get("PartName", "").lstrip("/").lower() not in self._kept)
            self._rewritten[_TYPES.lower()] = types
        with ZipFile(io.BytesIO(self._resource.data)) as archive:
            kept = [each for each in archive.infolist() if each.filename.lower() in self._kept | self._rewritten.keys()]
            size = sum(each.file_size for each in kept)
            limits.check_size(f"{self._resource.id}: unpacked", size, limits.PACKAGE_BYTES)
            for each in kept:
                with archive.open(each) as file:
                    data = file.read(each.file_size)
                if (root := self._rewritten.get(each.filename.lower())) is not None:
                    is_strict = b"http://purl.oclc.org/ooxml/" in data[:4000]
                    data = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
                    data = _TRANSITIONAL.sub(rb"http://purl.oclc.org/ooxml/\1/", data) if is_strict else data
                elif each.filename.lower() in self._chunks and is_zipfile(io.BytesIO(data)):
                    data = shown_copy(replace(self._resource, data=data), "docx", is_inner=True)
                yield each.filename, data

    def _visit(self, kind: str, path: str) -> list[tuple[str, str]]:
        """Cleans one part, and gives the kinds and paths of those that it still needs."""
        relations = self._package.relations(path)
        dropped = {id for id, each in relations.items() if _PRIVATE.fullmatch(each.kind) or self._is_hidden(*each)}
        embedded = {id for id, each in relations.items() if each.kind in self._embedded_kinds}
        self._chunks |= {each.target.lower() for each in relations.values() if each.kind == _CHUNK}
        if (embedded or kind in _REWRITTEN) and (root := self._package.part(path)) is not None:
            self._rewritten[path.lower()] = root
            used = set(_references(root))
            dropped |= embedded - {id for id, element in used if _is_equation(element)}
            _show_pictures([element for id, element in used if id in dropped and element.tag == f"{P}oleObj"])
            _remove(element for id, element in _references(root) if id in dropped)
            self._clean(root)
            dropped |= {id for id, _ in used} - {id for id, _ in _references(root)}
        folder, name = posixpath.split(path)
        listing_path = posixpath.join(folder, "_rels", f"{name}.rels")
        if (listing := self._package.part(listing_path)) is not None:
            self._rewritten[listing_path.lower()] = listing
            _remove(item for item in listing if item.get("Id") in dropped)
            for item in listing.iterfind("*[@TargetMode='External']"):
                target = without_secrets(item.get("Target", ""))
                item.set("Target", re.split(r"[\\/]", target)[-1] or "." if _LOCAL_PATH.match(target) else target)
        return [relation for id, relation in relations.items() if id not in dropped]

    def _is_hidden(self, kind: str, path: str) -> bool:
        return kind == "slide" and (slide := self._package.part(path)) is not None and is_hidden(slide)

    def _clean(self, root: Element) -> None:
        if root.tag.startswith(W):
            self._clean_story(root)
        elif root.tag == f"{P}presentation":  # Its sections list the slides again, by their numbers.
            shown = {each.get("id") for each in root.iter(f"{P}sldId")}
            _remove(each for each in root.iter("{*}sldId") if each.get("id") not in shown)
        elif root.tag == f"{P}sld":
            _remove(unshown_shapes(self._main, root))
            shapes = {each.get("id") for each in root.iter(f"{P}cNvPr")}
            if any(each.get("spid") not in shapes for each in root.iterfind(f"{P}timing//*[@spid]")):
                _remove(root.iterfind(f"{P}timing"))  # PowerPoint calls a deck damaged if it animates a missing shape.
        elif local_name(root) == "chartSpace":  # It keeps the series that its filter hides.
            _remove(each for each in root.iterfind(".//{*}ext/*") if local_name(each).startswith("filtered"))
        _remove(each for each in root.iter("{*}ext") if each.get("uri") and not len(each))

    def _clean_story(self, root: Element) -> None:
        _remove(hidden_elements(root, self._styles))
        _remove(each for each in root.iter(f"{W}*") if _REVIEW_MARKS.fullmatch(local_name(each)))
        _remove(table for table in root.iter(f"{W}tbl") if table.find(f".//{W}tr") is None)
        etree.strip_tags(root, f"{W}ins", f"{W}moveTo")
        for kind in ("footnote", "endnote"):
            self._notes |= {(kind, each.get(f"{W}id")) for each in root.iter(f"{W}{kind}Reference")}
            notes = root.iterfind(f"{W}{kind}")  # One with a type is a separator.
            _remove(
                each for each in notes if not each.get(f"{W}type") and (kind, each.get(f"{W}id")) not in self._notes
            )


def _is_equation(element: Element) -> bool:
    return (element.get("progId") or element.get("ProgID") or "").startswith(_EQUATION)


def _show_pictures(objects: Iterable[Element]) -> None:
    """Puts each object's picture in the place of its frame on the slide, under the frame's number and name."""
    for frame in dict.fromkeys(frame for each in objects for frame in each.iterancestors(f"{P}graphicFrame")):
        if (picture := frame.find(f".//{P}pic")) is not None:
            own, frames = picture.find(f".//{P}cNvPr"), frame.find(f".//{P}cNvPr")
            if own is not None and frames is not None:
                own.attrib.update(dict(frames.attrib))
            frame.addprevious(picture)
        _remove([frame])


def _references(root: Element) -> Iterable[tuple[str, Element]]:
    """The id of each relation that the part uses, and where."""
    elements = root.iter(etree.Element)
    return ((id, each) for each in elements for name, id in each.attrib.items() if name.startswith(RELATION))


def _remove(elements: Iterable[Element]) -> None:
    for element in list(elements):
        if (parent := element.getparent()) is not None:
            parent.remove(element)
