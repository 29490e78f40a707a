"""PowerPoint decks: each slide that is shown, title first. Speaker notes are read only on request."""

from collections.abc import Iterator

from ..schema import BlockKind, InputError, Source
from .appearance import BOLD, CODE, COLORED, ITALIC, Span
from .builder import SourceBuilder
from .office import (
    COMPATIBILITY,
    MATH,
    RELATION,
    Package,
    Paragraph,
    Relation,
    add_paragraphs,
    formula,
    is_colored_hex,
    is_monospaced,
)
from .resource import Resource
from .xml import Element

P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_TITLE_LEVELS = {"ctrTitle": 1, "title": 2}
_FURNITURE = {"sldNum", "dt", "ftr", "hdr", "sldImg"}


def read(resource: Resource) -> Source:
    package = Package(resource)
    presentation, parts = package.main(f"{P}presentation")
    paragraphs: list[Paragraph] = []
    for number, listed in enumerate(presentation.iterfind(f"{P}sldIdLst/{P}sldId"), 1):
        path = parts.get(listed.get(f"{RELATION}id", ""), Relation("", "")).target
        slide = package.part(path)
        if slide is None:
            raise InputError(f"{resource.id}: it is damaged; slide {number} is missing")
        if slide.get("show") in ("0", "false"):
            continue
        relations = package.relations(path)
        reader = _Slide(package, relations, number)
        paragraphs += sorted(reader.shapes(slide, "item"), key=lambda paragraph: not paragraph.level)
        if resource.notes and (notes := package.related(relations, "notesSlide")) is not None:
            paragraphs += _Slide(package, {}, number).shapes(notes, "paragraph")
    builder = SourceBuilder(resource.id, "slide")
    add_paragraphs(builder, paragraphs)
    return builder.build()


class _Slide:
    def __init__(self, package: Package, relations: dict[str, Relation], number: int) -> None:
        self._package, self._relations, self._number = package, relations, number

    def shapes(self, parent: Element, body_kind: BlockKind) -> Iterator[Paragraph]:
        for child in parent:
            if child.tag == f"{P}sp":
                yield from self._shape(child, body_kind)
            elif child.tag == f"{A}tc":
                if not (child.get("hMerge") or child.get("vMerge")):
                    yield from self._paragraphs(child, "cell")
            elif child.get(f"{RELATION}dm") in self._relations:  # SmartArt keeps its words in a part of its own
                if (diagram := self._package.part(self._relations[child.get(f"{RELATION}dm")].target)) is not None:
                    yield from self._paragraphs(diagram, "item")
            elif child.tag not in (f"{COMPATIBILITY}Fallback", f"{P}timing", f"{P}pic", f"{P}extLst"):
                yield from self.shapes(child, body_kind)

    def _shape(self, shape: Element, body_kind: BlockKind) -> Iterator[Paragraph]:
        placeholder = shape.find(f"{P}nvSpPr/{P}nvPr/{P}ph")
        role = placeholder.get("type", "body") if placeholder is not None else ""
        if role in _FURNITURE or shape.find(f"{P}nvSpPr/{P}cNvPr[@hidden='1']") is not None:
            return
        if role in _TITLE_LEVELS:
            lines = self._paragraphs(shape, "heading")
            spans = [span for line in lines for span in (*line.spans, Span(" ", 0, 0))]
            yield Paragraph(self._number, "heading", _TITLE_LEVELS[role], spans)
        else:
            yield from self._paragraphs(shape, body_kind if role == "body" else "paragraph")

    def _paragraphs(self, parent: Element, kind: BlockKind) -> Iterator[Paragraph]:
        for element in parent.iter(f"{A}p"):
            paragraph = Paragraph(self._number, kind)
            inherited = element.find(f"{A}pPr/{A}defRPr")
            for child in element:
                if child.tag == f"{A}r" or (child.tag == f"{A}fld" and child.get("type") != "slidenum"):
                    paragraph.spans.append(self._span(child, inherited))
                elif child.tag == f"{A}br":
                    paragraph.spans.append(Span("\n", 0, 0))
                elif (math := child.find(f".//{MATH}oMath")) is not None:
                    paragraph.spans.append(formula(math))
            if kind == "item" and element.find(f"{A}pPr/{A}buNone") is not None:
                paragraph.kind = "paragraph"
            if paragraph.spans:
                yield paragraph

    def _span(self, run: Element, inherited: Element | None) -> Span:
        """Sizes are left out: most come from the layout, and shrink to fit the slide."""
        flags: dict[int, bool] = {}
        link = ""
        for properties in (inherited, run.find(f"{A}rPr")):
            if properties is None:
                continue
            for style, name in ((BOLD, "b"), (ITALIC, "i")):
                if value := properties.get(name):
                    flags[style] = value in ("1", "true")
            for child in properties:
                if child.tag in (f"{A}solidFill", f"{A}highlight"):
                    colors = (color.get("val", "") for color in child)
                    flags[COLORED] = any(color.startswith("accent") or is_colored_hex(color) for color in colors)
                elif child.tag == f"{A}latin":
                    flags[CODE] = is_monospaced(child.get("typeface"))
                elif child.tag == f"{A}hlinkClick" and (relation := self._relations.get(child.get(f"{RELATION}id"))):
                    link, flags[COLORED] = relation.target, False
        return Span(run.findtext(f"{A}t") or "", sum(style for style, is_on in flags.items() if is_on), 0, link)
