"""PowerPoint decks: each slide that is shown, title first. Speaker notes are read only on request."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from ..schema import BlockKind, InputError, Source
from .appearance import Span
from .builder import SourceBuilder
from .drawingml import DIAGRAM, A, DrawingText
from .office import COMPATIBILITY, RELATION, Package, Paragraph, Relation, add_paragraphs, is_on
from .resource import Resource
from .xml import Element
from .xy_cut import Box, reading_order

P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
_TITLE_LEVELS = {"ctrTitle": 1, "title": 2}
_FURNITURE = {"sldNum", "dt", "ftr", "hdr", "sldImg"}
_SHAPES = (f"{P}sp", f"{P}grpSp", f"{P}graphicFrame")

Frame = tuple[tuple[float, float], tuple[float, float]]  # a shape's corner and its size
Placeholders = dict[str, Frame]  # of a layout and its master, by index and by type


def read(resource: Resource) -> Source:
    package = Package(resource)
    presentation, parts = package.main(f"{P}presentation")

    @cache
    def inherited(path: str) -> Placeholders:
        layout, master = package.part(path), package.related(package.relations(path), "slideMaster")
        return _placeholders(layout, _placeholders(master, {}))

    paragraphs: list[Paragraph] = []
    for number, listed in enumerate(presentation.iterfind(f"{P}sldIdLst/{P}sldId"), 1):
        path = parts.get(listed.get(f"{RELATION}id", ""), Relation("", "")).target
        slide = package.part(path)
        if slide is None:
            raise InputError(f"{resource.id}: it is damaged; slide {number} is missing")
        if is_hidden(slide):
            continue
        relations = package.relations(path)
        layout = next((item.target for item in relations.values() if item.kind == "slideLayout"), "")
        reader = _Slide(DrawingText(package, relations, number), inherited(layout) if layout else {}, "item")
        shown = reader.group(slide.find(f"{P}cSld/{P}spTree"), _extent(presentation, slide))
        paragraphs += sorted(shown, key=lambda paragraph: not paragraph.level)
        if resource.notes and (notes := package.related(relations, "notesSlide")) is not None:
            reader = _Slide(DrawingText(package, {}, number), {}, "paragraph")
            paragraphs += reader.group(notes.find(f"{P}cSld/{P}spTree"))
    builder = SourceBuilder(resource.id, "slide")
    add_paragraphs(builder, paragraphs)
    builder.source.warnings += dict.fromkeys(package.warnings)
    return builder.build()


def is_hidden(element: Element) -> bool:
    """Whether a slide or a shape is marked so."""
    if element.tag == f"{P}sld":
        return not is_on(element.get("show", "1"))
    return any(is_on(name.get("hidden")) for name in element.iterfind(f"*/{P}cNvPr"))


def unshown_shapes(presentation: Element, slide: Element) -> Iterator[Element]:
    """Those that are hidden or lie beside the slide, for making a copy without them."""
    yield from filter(is_hidden, slide.iter(*_SHAPES, f"{P}pic", f"{P}cxnSp"))
    extent = _extent(presentation, slide)
    for shape in slide.iterfind(f"{P}cSld/{P}spTree/*"):
        if (frame := _frame(shape, {})) and not _is_within(frame, extent):
            yield shape


def _extent(presentation: Element, slide: Element) -> tuple[float, float] | None:
    """The slide's width and height. None if a shape moves, since it may then come in from outside."""
    size = presentation.find(f"{P}sldSz")
    if size is None or slide.find(f"{P}timing//{P}animMotion") is not None:
        return None
    width, height = size.get("cx", ""), size.get("cy", "")
    return (int(width), int(height)) if width.isdecimal() and height.isdecimal() else None


def _is_within(frame: Frame, extent: tuple[float, float] | None) -> bool:
    return extent is None or all(-size <= at < most for at, size, most in zip(*frame, extent, strict=True))


def _placeholders(layout: Element | None, inherited: Placeholders) -> Placeholders:
    found = dict(inherited)
    for shape in layout.iter(f"{P}sp") if layout is not None else ():
        if (placeholder := _placeholder(shape)) is not None and (frame := _frame(shape, inherited)):
            found[placeholder.get("type", "body")] = found[placeholder.get("idx", "0")] = frame
    return found


def _placeholder(shape: Element) -> Element | None:
    return shape.find(f"*/{P}nvPr/{P}ph")


def _frame(shape: Element, placeholders: Placeholders) -> Frame | None:
    """Where it stands in its group. A placeholder that was never moved stands where the layout has it."""
    transform = next(shape.iterfind(f"*/{A}xfrm"), None) if shape.tag != f"{P}graphicFrame" else shape.find(f"{P}xfrm")
    corner, size = (None if transform is None else transform.find(f"{A}{tag}") for tag in ("off", "ext"))
    if corner is not None and size is not None:
        with suppress(TypeError, ValueError):
            return (int(corner.get("x")), int(corner.get("y"))), (int(size.get("cx")), int(size.get("cy")))
    if (placeholder := _placeholder(shape)) is None:
        return None
    return placeholders.get(placeholder.get("idx", "0")) or placeholders.get(placeholder.get("type", "body"))


def _shapes(group: Element) -> Iterator[Element]:
    for child in group:
        if child.tag == f"{COMPATIBILITY}AlternateContent":
            yield from (shape for choice in child[:1] for shape in _shapes(choice))
        elif child.tag in _SHAPES and not is_hidden(child):
            yield child


class _Slide:
    def __init__(self, text: DrawingText, placeholders: Placeholders, body_kind: BlockKind) -> None:
        self._text, self._placeholders, self._body_kind = text, placeholders, body_kind

    def group(self, group: Element | None, extent: tuple[float, float] | None = None) -> list[Paragraph]:
        """Its shapes as they stand, and not as they were drawn, without those that lie outside the slide's `extent`."""
        unplaced, boxes = [], []
        for shape in _shapes(group) if group is not None else ():
            if not (paragraphs := list(self._shape(shape))):
                continue
            if paragraphs[0].level or (frame := _frame(shape, self._placeholders)) is None:
                unplaced += paragraphs
            elif _is_within(frame, extent):
                boxes.append(Box(*frame, sum(len(paragraph.text) for paragraph in paragraphs), paragraphs))
        return unplaced + [paragraph for box in reading_order(boxes) for paragraph in box.content]

    def _shape(self, shape: Element) -> Iterator[Paragraph]:
        text = self._text
        placeholder = _placeholder(shape)
        role = placeholder.get("type", "body") if placeholder is not None else ""
        if shape.tag == f"{P}grpSp":
            yield from self.group(shape)
        elif shape.tag == f"{P}graphicFrame":
            for cell in shape.iter(f"{A}tc"):
                if not (is_on(cell.get("hMerge")) or is_on(cell.get("vMerge"))):
                    yield from text.paragraphs(cell, "cell")
            for reference in shape.iter(f"{DIAGRAM}relIds"):
                yield from text.smart_art(reference)
        elif role in _TITLE_LEVELS:
            if lines := list(text.paragraphs(shape, "heading")):
                spans = [span for line in lines for span in (*line.spans, Span(" ", 0, 0))]
                yield Paragraph(lines[0].line, "heading", _TITLE_LEVELS[role], spans)
        elif role not in _FURNITURE:
            yield from text.paragraphs(shape, self._body_kind if role == "body" else "paragraph")
