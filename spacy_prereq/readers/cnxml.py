"""OpenStax's CNXML, read as its publisher shows it."""

from collections.abc import Callable

from lxml import etree

from ..schema import BlockKind, InputError, Source, Style
from .builder import SourceBuilder, heading_style
from .resource import Resource
from .xml import Element, local_name, parse_xml

_BLOCKS: dict[str, BlockKind] = {"item": "item", "entry": "cell", "caption": "caption", "meaning": "item"}
_CONTAINERS = {
    *("abstract", "commentary", "content", "definition", "example", "exercise", "figure", "glossary", "list", "note"),
    *("para", "problem", "proof", "quote", "rule", "section", "solution", "statement", "subfigure", "table"),
}
_UNSHOWN = {"", "media", "image", "iframe", "label", "colspec", "content-id", "uuid"}
_CAPTIONED = {"figure", "subfigure", "table", "list", "equation"}
_TERM = Style.BOLD | Style.TERM
_EFFECTS = {"bold": Style.BOLD, "strong": Style.BOLD, "underline": 0, "smallcaps": 0, "normal": 0}


def read(resource: Resource, skip: Callable[[Element], bool] | None = None) -> Source:
    """`skip` is asked about each element, and leaves out those that it is true of."""
    root = parse_xml(resource.data, resource.id)
    if local_name(root) != "document":
        raise InputError(f"{resource.id}: this is not a CNXML module: its root element is {local_name(root)!r}")
    walker = _Walker(SourceBuilder(resource.id), skip)
    walker.children(root, 0, "")
    walker.add_footnotes()
    return walker.builder.build()


class _Walker:
    def __init__(self, builder: SourceBuilder, skip: Callable[[Element], bool] | None) -> None:
        self.builder = builder
        self._skip = skip
        self._block: tuple[BlockKind, int] = ("paragraph", 0)
        self._footnotes: list[Element] = []

    def children(self, element: Element, style: int, marker: str) -> None:
        builder = self.builder
        builder.line = element.sourceline
        if element.text:
            builder.add(element.text, style, marker)
        for child in element:
            if not self._descend(child, style, marker):
                builder.line += _text(child).count("\n")
            if child.tail:
                builder.add(child.tail, style, marker)

    def add_footnotes(self) -> None:
        """They go last, so that none breaks its sentence."""
        for footnote in self._footnotes:
            self._as_block(footnote, "paragraph")

    def _descend(self, element: Element, style: int, marker: str) -> bool:
        """Reads one element, and says whether that went through its text line by line."""
        name, builder = local_name(element), self.builder
        if self._skip and self._skip(element):
            return False
        if name == "media" and (paths := [image.get("src", "") for image in element.iterchildren("{*}image")]):
            builder.figure(*paths, description=element.get("alt", ""))
        if name in _UNSHOWN:
            return False
        if name == "math":
            if element.get("display") == "block":
                builder.listing("formula", _formula(element))
            else:
                builder.formula(_formula(element))
            return False
        if name == "equation":
            builder.listing("formula", _formula(element))
            return False
        if name == "preformat" or (name == "code" and _is_code_block(element)):
            builder.listing("code", _text(element))
            return False
        if name == "footnote" or (name == "note" and element.get("display") == "inline"):
            self._footnotes.append(element)
            return False
        if name == "metadata":
            for abstract in element.iterchildren("{*}abstract"):
                self._descend(abstract, style, marker)
        elif name == "title":
            self._title(element)
        elif name in _BLOCKS:
            self._as_block(element, _BLOCKS[name])
        elif name in _CONTAINERS:
            self._as_block(element, *self._block)
        elif name == "link":
            self._link(element, style, marker)
        elif name in ("newline", "space"):
            builder.add(" ")
        else:
            self.children(element, style | _inline_style(element, name), _marker(element, name) or marker)
            if name == "span" and element.get("class") == "token":
                builder.add(" ")
        return True

    def _as_block(self, element: Element, kind: BlockKind, level: int = 0) -> None:
        outer, self._block = self._block, (kind, level)
        self.builder.block(kind, level)
        self.children(element, heading_style(level) if level else 0, "")
        self._block = outer
        self.builder.block(*outer)

    def _title(self, element: Element) -> None:
        owner = local_name(element.getparent())
        if owner in _CAPTIONED:
            self._as_block(element, "caption")
        else:
            sections = sum(1 for _ in element.iterancestors("{*}section"))
            self._as_block(element, "heading", sections + (1 if owner in ("document", "section") else 3))

    def _link(self, element: Element, style: int, marker: str) -> None:
        builder = self.builder
        start, module = builder.offset, element.get("document")
        self.children(element, style, marker)
        if builder.offset == start and not element.get("url"):
            # The publisher fills in the title or number of whatever is linked.
            builder.add("this section" if module else "this figure")
        if target := f"../{module}/index.cnxml" if module else element.get("url"):
            builder.link(start, target)


def _inline_style(element: Element, name: str) -> int:
    if name == "term":
        return 0 if "no-emphasis" in element.get("class", "") else _TERM
    if name == "emphasis":
        return _EFFECTS.get(element.get("effect", "bold"), Style.ITALIC)
    if name in ("foreign", "cite-title"):
        return Style.ITALIC
    return Style.CODE if name == "code" else 0


def _marker(element: Element, name: str) -> str:
    return element.get("class", "") if name in ("span", "emphasis") else ""


def _is_code_block(element: Element) -> bool:
    if display := element.get("display"):
        return display == "block"
    return "inline" not in element.get("class", "") and "\n" in _text(element)


def _formula(element: Element) -> str:
    for semantics in element.iter("{*}semantics"):
        del semantics[1:]  # the other children are copies, in other notations
    return "".join(piece.strip() for piece in element.itertext())


def _text(element: Element) -> str:
    if not isinstance(element.tag, str):
        return element.text or ""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)
