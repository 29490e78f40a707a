"""Word documents, read as they stand once every tracked change is accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_letters
from typing import Any

from ..schema import BlockKind, Source
from .appearance import BOLD, CODE, COLORED, ITALIC, TERM, Span
from .builder import SourceBuilder
from .drawingml import DIAGRAM, DrawingText
from .office import (
    COMPATIBILITY,
    DELETED,
    MATH,
    RELATION,
    Package,
    Paragraph,
    W,
    add_paragraphs,
    formula,
    is_colored_hex,
    is_monospaced,
    is_on,
)
from .resource import Resource
from .xml import Element

Properties = dict[str, Any]

_VALUE, _RUN, _TEXT, _RUN_PROPERTIES = f"{W}val", f"{W}r", f"{W}t", f"{W}rPr"
_FIELD_MARK = f"{W}fldChar"
_TOGGLES = {f"{W}b": "bold", f"{W}i": "italic", f"{W}vanish": "hidden"}
_LEFT_OUT = {*DELETED, f"{W}pPr", f"{W}sdtPr", f"{W}rt", f"{COMPATIBILITY}Fallback"}
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
# The Symbol font draws Greek in the places of Latin letters, and Word may store those at U+F000 and up.
_GREEK = {
    base + ord(latin): greek
    for base in (0, 0xF000)
    for latin, greek in zip(ascii_letters, "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)
}
_NOTES = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
_DRAWINGS = {f"{W}drawing", f"{W}pict", f"{COMPATIBILITY}AlternateContent"}
_INVISIBLE_SHAPE = re.compile(r"visibility:\s*hidden")  # in VML, the older kind of drawing
_LISTS_OF_CONTENTS = re.compile(r"(toc|index|contents) ?(\d|heading)|table of figures")
_HYPERLINK = re.compile(r'\s*+HYPERLINK\s++(\\l\s++)?"([^"]*+)"')
_TERM_STYLE = re.compile(r"\b(key ?)?terms?\b|glossary|html definition")
_DEFAULT_SIZE = 10.0  # points
_DEEPEST_FIELD = 20  # as in Word
_CODE_STYLE = re.compile(r"\bcode\b|verbatim|preformatted")


def read(resource: Resource) -> Source:
    package = Package(resource)
    reader = _Reader(package)
    builder = SourceBuilder(resource.id, "paragraph")
    add_paragraphs(builder, reader.paragraphs)
    builder.source.warnings += dict.fromkeys(package.warnings)
    return builder.build(reader.title)


def _properties(element: Element | None) -> Properties:
    """What a `w:rPr` or `w:pPr` sets."""
    found: Properties = {}
    for child in element if element is not None else ():
        tag, value = child.tag, child.get(_VALUE)
        if tag in _TOGGLES:
            found[_TOGGLES[tag]] = value not in ("0", "false", "off")
        elif tag == f"{W}sz" and value and value.isdecimal():
            found["size"] = int(value) / 2
        elif tag == f"{W}color":
            found["colored"] = is_colored_hex(value)
        elif tag == f"{W}highlight":
            found["highlighted"] = value not in ("none", "white")
        elif tag == f"{W}rFonts" and (font := child.get(f"{W}ascii") or child.get(f"{W}asciiTheme")):
            found["code"], found["greek"] = is_monospaced(font), font == "Symbol"
        elif tag in (f"{W}rStyle", f"{W}pStyle"):
            found["style"] = value
        elif tag == f"{W}outlineLvl" and value and value.isdecimal():
            found["level"] = (int(value) + 1) % 10  # 9 means body text
        elif tag == f"{W}framePr":
            found["drop cap"] = child.get(f"{W}dropCap") in ("drop", "margin")
        elif tag == f"{W}numPr":
            found["item"] = all(number.get(_VALUE) != "0" for number in child.iter(f"{W}numId"))
    return found


class _Styles:
    def __init__(self, root: Element | None) -> None:
        styles = list(root.iter(f"{W}style")) if root is not None else []
        self._elements = {style.get(f"{W}styleId"): style for style in styles}
        self._resolved: dict[str | None, Properties] = {}
        self.defaults: Properties = {"size": _DEFAULT_SIZE} | _properties(
            None if root is None else root.find(f".//{W}rPrDefault/{W}rPr")
        )
        usual = (style for style in styles if style.get(f"{W}type") == "paragraph" and style.get(f"{W}default"))
        self.normal = next((style.get(f"{W}styleId") for style in usual), None)

    def get(self, id: str | None) -> Properties:
        """A style's properties, with those it inherits. Built-in styles keep their English names in every language."""
        if id not in self._resolved:
            self._resolved[id] = {}  # in case it is based on itself
            style = self._elements.get(id)
            found = {"name": (id or "").lower()}
            if style is not None:
                parent, name = (style.find(f"{W}{tag}") for tag in ("basedOn", "name"))
                own = _properties(style.find(f"{W}pPr")) | _properties(style.find(_RUN_PROPERTIES))
                found = (self.get(parent.get(_VALUE)) if parent is not None else {}) | own | found
                found["name"] = name.get(_VALUE, "").lower() if name is not None else found["name"]
            self._resolved[id] = found
        return self._resolved[id]

    def of_run(self, own: Properties, paragraph: Properties) -> tuple[Properties, str]:
        """A run's properties, from its own and its paragraph's style's; and the name of its character style."""
        if "style" not in own:
            return self.defaults | paragraph | own, ""
        character = self.get(own["style"])
        # Between styles these switch: emphasis within an italic paragraph is upright.
        switched = {key: paragraph.get(key, False) != character[key] for key in _TOGGLES.values() if key in character}
        return self.defaults | paragraph | character | switched | own, character["name"]


@dataclass(slots=True)
class _Field:
    instruction: str = ""
    has_result: bool = False  # its instruction is over


class _Fields:
    """The fields that are open. Each is an instruction, which does not show and may hold others, and then a result."""

    def __init__(self, document: Element) -> None:
        marks = [mark.get(f"{W}fldCharType") for mark in document.iter(_FIELD_MARK)]
        self._are_closed = marks.count("begin") == marks.count("end")
        self.open: list[_Field] = []

    @property
    def in_instruction(self) -> bool:
        return not all(field.has_result for field in self.open)

    @property
    def link(self) -> str:
        return next(filter(None, (_field_link(field.instruction) for field in self.open)), "")

    def mark(self, kind: str | None) -> None:
        if kind == "begin":
            self.open = [*self.open[-_DEEPEST_FIELD:], _Field()]
        elif self.open and kind == "separate":
            self.open[-1].has_result = True
        elif self.open:
            self.open.pop()

    def end_paragraph(self) -> None:
        """A field that is never closed must not hide the rest of the document."""
        if not self._are_closed:
            self.open = []


def _field_link(instruction: str) -> str:
    link = _HYPERLINK.match(instruction)
    return "#" * bool(link[1]) + link[2] if link else ""


class _Reader:
    def __init__(self, package: Package) -> None:
        document, self._relations = package.main(f"{W}document")
        self._styles = _Styles(package.related(self._relations, "styles"))
        self._notes = {
            (kind, note.get(f"{W}id")): note
            for kind in _NOTES.values()
            if (part := package.related(self._relations, f"{kind}s")) is not None
            for note in part
        }
        self.paragraphs: list[Paragraph] = []
        self.title = ""
        self._package = package
        self._fields = _Fields(document)
        self._count = 0
        self._carried: list[Span] = []  # the text of a paragraph whose end mark was deleted
        self._drop_cap = ""  # which Word keeps as a paragraph of its own
        self._asides: list[Element] = []  # notes, text boxes and SmartArt, which follow their paragraph
        self._blocks(document, "paragraph")

    def _blocks(self, parent: Element, kind: BlockKind, is_aside: bool = False) -> None:
        for child in parent:
            if child.tag == f"{W}p":
                self._paragraph(child, kind, is_aside)
            elif child.tag == f"{W}altChunk":
                self._package.warnings.append(
                    "it embeds another file, which was not read; open and save it in Word first"
                )
            elif child.tag not in _LEFT_OUT and not _is_left_out(child):
                self._blocks(child, "cell" if child.tag == f"{W}tc" else kind, is_aside)

    def _paragraph(self, element: Element, kind: BlockKind, is_aside: bool) -> None:
        own = _properties(element.find(f"{W}pPr"))
        style = self._styles.get(own.get("style", self._styles.normal))
        settings, name = style | own, style["name"]
        paragraph = Paragraph(self._count + (not is_aside), kind, spans=self._carried)
        self._carried = []
        self._inline(element, paragraph, style, "")
        self._fields.end_paragraph()
        if _LISTS_OF_CONTENTS.fullmatch(name):
            return
        if settings.get("drop cap"):
            self._drop_cap = paragraph.text.strip()
            return
        if any(element.find(f"{W}pPr/{W}rPr/{change}") is not None for change in DELETED):
            self._carried = paragraph.spans
            return
        if self._drop_cap and paragraph.spans:
            paragraph.spans[0] = paragraph.spans[0]._replace(text=self._drop_cap + paragraph.spans[0].text)
            self._drop_cap = ""
        heading = re.fullmatch(r"heading ?([1-9])", name)
        if level := int(heading[1]) if heading else 1 if name == "title" else settings.get("level", 0):
            paragraph.kind, paragraph.level = "heading", level
        elif _CODE_STYLE.search(name):
            paragraph.listing = "code"
        elif "caption" in name:
            paragraph.kind = "caption"
        elif settings.get("item", name.startswith(("list bullet", "list number"))):
            paragraph.kind = "item"
        if text := paragraph.text.strip():
            self.paragraphs.append(paragraph)
            self._count += not is_aside
            self.title = self.title or (text if name == "title" else "")
        asides, self._asides = self._asides, []
        for aside in asides:
            if aside.tag == f"{DIAGRAM}relIds":
                self.paragraphs += DrawingText(self._package, self._relations, max(self._count, 1)).smart_art(aside)
            else:
                self._blocks(aside, "paragraph", is_aside=True)

    def _inline(self, parent: Element, paragraph: Paragraph, style: Properties, link: str) -> None:
        for child in parent:
            tag = child.tag
            if tag == _RUN:
                self._run(child, paragraph, style, link)
            elif tag in (f"{MATH}oMath", f"{MATH}oMathPara") and (style.get("hidden") or self._fields.in_instruction):
                continue
            elif tag == f"{MATH}oMath":
                paragraph.spans.append(formula(child))
            elif tag == f"{MATH}oMathPara":
                self.paragraphs.append(Paragraph(paragraph.line, spans=[formula(child)], listing="formula"))
            elif tag == f"{W}hyperlink":
                relation = self._relations.get(child.get(f"{RELATION}id", ""))
                self._inline(child, paragraph, style, relation.target if relation else f"#{child.get(f'{W}anchor')}")
            elif tag == f"{W}fldSimple":
                self._inline(child, paragraph, style, _field_link(child.get(f"{W}instr", "")) or link)
            elif tag not in _LEFT_OUT and not _is_left_out(child):
                self._inline(child, paragraph, style, link)

    def _run(self, run: Element, paragraph: Paragraph, style: Properties, link: str) -> None:
        own: Properties = {}
        text, asides, fields = "", [], self._fields
        for child in run:
            tag = child.tag
            if tag == _RUN_PROPERTIES:
                own = _properties(child)
            elif tag == _FIELD_MARK:
                fields.mark(child.get(f"{W}fldCharType"))
            elif fields.open and fields.in_instruction:
                fields.open[-1].instruction += (child.text or "") if tag == f"{W}instrText" else ""
            elif tag == _TEXT:
                text += child.text or ""
                link = link or (fields.link if fields.open else "")
            elif tag == f"{W}sym" and child.get(f"{W}font") == "Symbol":
                text += _GREEK.get(int(child.get(f"{W}char", "0"), 16), " ")
            elif tag in _CHARACTERS:
                text += _CHARACTERS[tag]
            elif tag in _NOTES and (note := self._notes.pop((_NOTES[tag], child.get(f"{W}id")), None)) is not None:
                asides.append(note)
            elif tag in _DRAWINGS:
                asides += _text_boxes(child)
        settings, name = self._styles.of_run(own, style)
        if settings.get("hidden"):
            return
        self._asides += asides
        if text:
            colored = settings.get("highlighted") or (settings.get("colored") and not link and name != "hyperlink")
            flags = BOLD * settings.get("bold", 0) | ITALIC * settings.get("italic", 0) | COLORED * bool(colored)
            flags |= CODE * settings.get("code", 0)
            if name:
                flags |= TERM * bool(_TERM_STYLE.search(name)) | CODE * bool(_CODE_STYLE.search(name))
            text = text.translate(_GREEK) if settings.get("greek") else text
            paragraph.spans.append(Span(text, flags, settings["size"], link))


def hidden_elements(story: Element, styles_part: Element | None) -> Iterator[Element]:
    """All that is deleted or hidden in the body, a header or the notes, for making a copy without it."""
    styles = _Styles(styles_part)
    yield from story.iter(*DELETED)
    yield from filter(_is_left_out, story.iter(f"{W}tr", f"{W}tc"))
    yield from (each for each in story.iter(f"{W}drawing", f"{W}pict") if any(map(_is_invisible, each)))
    for run in story.iter(_RUN, f"{MATH}r"):
        paragraph = next(run.iterancestors(f"{W}p"), run)
        style = styles.get(_properties(paragraph.find(f"{W}pPr")).get("style", styles.normal))
        if styles.of_run(_properties(run.find(_RUN_PROPERTIES)), style)[0].get("hidden"):
            yield from (child for child in run if child.tag != _FIELD_MARK)  # A field's marks must stay in pairs.


def _is_invisible(shape: Element) -> bool:
    return any(is_on(child.get("hidden")) for child in shape) or bool(_INVISIBLE_SHAPE.search(shape.get("style", "")))


def _is_left_out(element: Element) -> bool:
    """A deleted row or cell, a table of contents, or a form field that still shows its prompt."""
    if element.tag == f"{W}tr":
        return element.find(f"{W}trPr/{W}del") is not None
    if element.tag == f"{W}tc":
        return element.find(f"{W}tcPr/{W}cellDel") is not None
    if element.tag != f"{W}sdt":
        return False
    gallery = element.find(f"{W}sdtPr/{W}docPartObj/{W}docPartGallery")
    is_contents = gallery is not None and gallery.get(_VALUE) == "Table of Contents"
    return is_contents or element.find(f"{W}sdtPr/{W}showingPlcHdr") is not None


def _text_boxes(element: Element) -> list[Element]:
    """The text boxes and SmartArt that show. Word stores each twice, the second time as a fallback."""
    if element.tag in (f"{W}txbxContent", f"{DIAGRAM}relIds"):
        return [element]
    if _is_invisible(element):
        return []
    return [box for child in element if child.tag not in _LEFT_OUT for box in _text_boxes(child)]
