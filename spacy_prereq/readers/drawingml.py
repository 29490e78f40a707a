"""DrawingML's text, which fills PowerPoint's shapes and the SmartArt of both PowerPoint and Word."""

from collections import defaultdict
from collections.abc import Iterator

from ..schema import BlockKind
from .appearance import BOLD, CODE, COLORED, ITALIC, Span
from .office import MATH, RELATION, Package, Paragraph, Relation, formula, is_colored_hex, is_monospaced, is_on
from .xml import Element

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}"


class DrawingText:
    """Reads the drawings of one part. `line` is the slide or paragraph at which they stand."""

    def __init__(self, package: Package, relations: dict[str, Relation], line: int) -> None:
        self._package, self._relations, self._line = package, relations, line

    def paragraphs(self, parent: Element, kind: BlockKind) -> Iterator[Paragraph]:
        for element in parent.iter(f"{A}p"):
            paragraph = Paragraph(self._line, kind)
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

    def smart_art(self, reference: Element) -> Iterator[Paragraph]:
        """The words that a `relIds` element names, in the order of the diagram's outline."""
        relation = self._relations.get(reference.get(f"{RELATION}dm", ""))
        diagram = self._package.part(relation.target) if relation else None
        if diagram is None:
            self._package.warnings.append("one of its SmartArt diagrams is missing, and was not read")
            return
        for point in _in_outline_order(diagram):
            yield from self.paragraphs(point, "item")

    def _span(self, run: Element, inherited: Element | None) -> Span:
        """Sizes are left out: most come from the layout, and shrink to fit the slide."""
        flags: dict[int, bool] = {}
        link = ""
        for properties in (inherited, run.find(f"{A}rPr")):
            if properties is None:
                continue
            for style, name in ((BOLD, "b"), (ITALIC, "i")):
                if value := properties.get(name):
                    flags[style] = is_on(value)
            for child in properties:
                if child.tag in (f"{A}solidFill", f"{A}highlight"):
                    colors = (color.get("val", "") for color in child)
                    flags[COLORED] = any(color.startswith("accent") or is_colored_hex(color) for color in colors)
                elif child.tag == f"{A}latin":
                    flags[CODE] = is_monospaced(child.get("typeface"))
                elif child.tag == f"{A}hlinkClick" and (relation := self._relations.get(child.get(f"{RELATION}id"))):
                    link, flags[COLORED] = relation.target, False
        return Span(run.findtext(f"{A}t") or "", sum(style for style, is_set in flags.items() if is_set), 0, link)


def _in_outline_order(diagram: Element) -> Iterator[Element]:
    """Points are stored in the order in which they were made. Connections give each its parent and its place."""
    points = {point.get("modelId", str(number)): point for number, point in enumerate(diagram.iter(f"{DIAGRAM}pt"))}
    children: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for connection in diagram.iter(f"{DIAGRAM}cxn"):
        if connection.get("type", "parOf") == "parOf":
            children[connection.get("srcId", "")].append((int(connection.get("srcOrd", 0)), connection.get("destId")))
    stack = sorted(points, key=lambda id: points[id].get("type") != "doc")[::-1]
    while stack:
        if (point := points.pop(id := stack.pop(), None)) is not None:
            yield point
            stack += [child for _, child in sorted(children[id], reverse=True)]
