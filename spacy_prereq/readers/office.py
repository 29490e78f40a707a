"""What DOCX and PPTX share: a ZIP of XML parts that name each other, and paragraphs made of styled runs."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ..schema import BlockKind, InputError
from . import limits
from .appearance import BIG, CODE, FORMULA, MONOSPACED, Span, find_body, is_colored
from .builder import SourceBuilder, heading_style
from .resource import Resource
from .targets import resolve
from .xml import Element, parse_xml

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
DELETED = (f"{W}del", f"{W}moveFrom")
_HIDDEN = f"{W}rPr/{W}vanish"
_LONGEST_HEADING = 100  # characters
_TITLE_SCALE = 1.5  # times the body's size
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # how both a locked file and a file of the older formats begin
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_MONOSPACED = re.compile(MONOSPACED, re.IGNORECASE)


class Relation(NamedTuple):
    kind: str  # the last word of its type, such as "styles"
    target: str  # a part's path, or a link as written


class Package:
    def __init__(self, resource: Resource) -> None:
        self.id = resource.id
        if resource.data.startswith(_COMPOUND_FILE):
            raise InputError(f"{self.id}: it is locked with a password, or is in the format of Office 2003")
        self._zip = zipfile.ZipFile(io.BytesIO(resource.data))
        self._members = {member.filename.lower(): member for member in self._zip.infolist()}
        self._unpacked = 0
        self.warnings: list[str] = []

    def part(self, path: str) -> Element | None:
        member = self._members.get(path.lower())
        if member is None:
            return None
        self._unpacked += member.file_size
        limits.check_size(f"{self.id}: unpacked", self._unpacked, limits.FILE_BYTES)
        with self._zip.open(member) as file:
            data = file.read(member.file_size)
        if _STRICT.search(data, 0, 4000):  # "Strict Open XML" is the same vocabulary under other names
            data = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)
        return parse_xml(data, self.id)

    def relations(self, path: str) -> dict[str, Relation]:
        folder, slash, name = path.rpartition("/")
        root = self.part(f"{folder}{slash}_rels/{name}.rels")
        relations = {}
        for item in root.iter("{*}Relationship") if root is not None else ():
            target = item.get("Target", "")
            if item.get("TargetMode") != "External":
                target = resolve(path, target) or ""
            relations[item.get("Id", "")] = Relation(item.get("Type", "").rpartition("/")[2], target)
        return relations

    def related(self, relations: dict[str, Relation], kind: str) -> Element | None:
        return next((self.part(item.target) for item in relations.values() if item.kind == kind), None)

    def main(self, tag: str) -> tuple[Element, dict[str, Relation]]:
        for item in self.relations("").values():
            if item.kind == "officeDocument" and (root := self.part(item.target)) is not None and root.tag == tag:
                return root, self.relations(item.target)
        raise InputError(f"{self.id}: it is damaged, or is not a .{self.id.rpartition('.')[2]} file")


@dataclass(slots=True)
class Paragraph:
    line: int
    kind: BlockKind = "paragraph"
    level: int = 0
    spans: list[Span] = field(default_factory=list)
    listing: str = ""  # "code" or "formula", if the paragraph is marked as one

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def is_monospaced(font: str | None) -> bool:
    return bool(font and _MONOSPACED.search(font))


def is_colored_hex(value: str | None) -> bool:
    return bool(value and re.fullmatch(r"[0-9A-Fa-f]{6}", value) and is_colored(*bytes.fromhex(value)))


def formula(element: Element) -> Span:
    return Span("".join(_shown_math(element)), FORMULA, 0)


def _shown_math(element: Element) -> Iterator[str]:
    """Without what Word hides, or tracks as deleted."""
    if element.tag == f"{MATH}t":
        yield element.text or ""
    elif element.tag not in DELETED and not any(is_on(mark.get(f"{W}val", "1")) for mark in element.iterfind(_HIDDEN)):
        for child in element:
            yield from _shown_math(child)


def add_paragraphs(builder: SourceBuilder, paragraphs: list[Paragraph]) -> None:
    body = find_body(span for paragraph in paragraphs if not paragraph.level for span in paragraph.spans)

    def shared_style(paragraph: Paragraph) -> int:
        shared = -1
        for span in paragraph.spans:
            shared &= body.style(span) if span.text.strip() else -1
        return max(shared, 0)

    def is_code(paragraph: Paragraph) -> bool:
        return paragraph.listing == "code" or (paragraph.kind == "paragraph" and bool(shared_style(paragraph) & CODE))

    for code, group in groupby(paragraphs, key=is_code):
        if code:
            builder.listing("code", "\n".join(paragraph.text for paragraph in group))
            continue
        for paragraph in group:
            text = paragraph.text.strip()
            if paragraph.listing:
                builder.listing("formula", text)
                continue
            # Many people make a heading by enlarging a line, and never use the styles.
            if (
                paragraph.kind == "paragraph"
                and 0 < len(text) < _LONGEST_HEADING
                and text[-1] != "."
                and shared_style(paragraph) & BIG
            ):
                is_title = paragraph.spans[0].size >= _TITLE_SCALE * body.size
                paragraph.kind, paragraph.level = "heading", 1 if is_title else 2
            builder.line = paragraph.line
            builder.block(paragraph.kind, paragraph.level)
            added = heading_style(paragraph.level) if paragraph.level else 0
            for link, spans in groupby(paragraph.spans, key=lambda span: span.link):
                start = builder.offset
                for span in spans:
                    if span.style & FORMULA:
                        builder.formula(span.text)
                    else:
                        builder.add(span.text, body.style(span) | added)
                if link:
                    builder.link(start, link)
