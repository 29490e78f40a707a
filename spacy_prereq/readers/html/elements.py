"""What each element means for the text: its part in the layout, and the style that it passes on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ...schema import BlockKind, Style
from .computed_style import ComputedStyle, Font, cascade
from .css import Rule, parse_style
from .formulas import names_formula
from .names import names_chrome

Attributes = Mapping[str, str | None]

TELLING_ATTRIBUTES = {"aria-hidden", "aria-level", "class", "color", "face", "hidden", "href", "role", "size", "style"}


class Part(Enum):
    INLINE = auto()
    BLOCK = auto()
    LINK = auto()
    BREAK = auto()
    LISTING = auto()
    FORMULA = auto()
    BUTTON = auto()
    UNSHOWN = auto()


_KINDS: dict[str, tuple[BlockKind, int]] = {
    **{f"h{level}": ("heading", level) for level in range(1, 7)},
    **dict.fromkeys(("li", "dt", "dd"), ("item", 0)),
    **dict.fromkeys(("td", "th"), ("cell", 0)),
    **dict.fromkeys(("caption", "figcaption"), ("caption", 0)),
}
_BLOCKS = (
    *("address", "article", "aside", "blockquote", "body", "center", "details", "dir", "div", "dl", "fieldset"),
    *("figure", "footer", "form", "header", "hgroup", "hr", "html", "legend", "main", "menu", "nav", "ol", "p"),
    *("section", "summary", "table", "tr", "ul", *_KINDS),
)
_UNSHOWN = (
    *("audio", "canvas", "datalist", "del", "dialog", "embed", "head", "iframe", "img", "input", "link", "meta"),
    *("noembed", "noframes", "noscript", "object", "rp", "rt", "script", "search", "select", "style", "svg"),
    *("template", "textarea", "title", "video", "clipboard-copy"),
)
_PARTS = {
    **dict.fromkeys(_BLOCKS, Part.BLOCK),
    **dict.fromkeys(_UNSHOWN, Part.UNSHOWN),
    **dict.fromkeys(("pre", "listing", "plaintext", "xmp"), Part.LISTING),
    "br": Part.BREAK,
    "button": Part.BUTTON,
}
_HEADING_SIZES = {"h1": 2, "h2": 1.5, "h3": 1.17, "h4": 1, "h5": 0.83, "h6": 0.67}
_BROWSER_STYLES = {
    **dict.fromkeys(("b", "strong", "th"), "font-weight: bold"),
    **dict.fromkeys(("address", "cite", "dfn", "em", "i", "var"), "font-style: italic"),
    **dict.fromkeys(("small", "sub", "sup"), "font-size: smaller"),
    **{tag: f"font-weight: bold; font-size: {size}em" for tag, size in _HEADING_SIZES.items()},
    "big": "font-size: larger",
}
_FONT_SIZES = ("x-small", "small", "medium", "large", "x-large", "xx-large", "48px")
_CODE_TAGS = {"code", "kbd", "samp", "tt"}
_TERM_CLASSES = {"dfn", "firstterm"}
# These say "not for the eye" even where the sheet that hides them was not saved.
_UNSHOWN_CLASSES = {
    *("headerlink", "hash-link", "mw-editsection", "linenos", "lineno", "screen-reader-text", "skip-link", "sr-only"),
    *("visually-hidden", "visuallyhidden", "material-icons", "material-symbols-outlined", "mathjax_preview"),
    *("tag_remove-cell", "celltag_remove-cell", "celltag_remove_cell"),
    *("msocomanchor", "msocomtxt", "inline-template", "rouge-gutter"),
    *("copy-btn", "copybtn", "btn-copy", "copy-button", "copy-code", "copy-code-button", "copy-to-clipboard"),
}
# Those of Bootstrap, Tailwind, Bulma and Quarto hide unless a sheet says otherwise. Their sheets are seldom saved.
_HIDING_CLASSES = {"d-none", "hidden", "is-hidden"}
_SHOWN_WHEN_WIDE = re.compile(
    r"\b(?:d-(?:sm|md|lg|x+l)-(?!none)|(?:sm|md|lg|xl):(?:block|contents|flex|grid|inline|table))"
)
# A reader opens these with a click, so they are content although they start hidden.
_FOLDED_CLASSES = {"accordion-collapse", "collapse", "tab-pane", "tabbed-block", "sd-tab-content", "slide"}
_INLINE_DISPLAYS = {"inline", "inline-block", "inline-flex", "contents"}
_BLOCK_DISPLAYS = {"block", "flex", "grid", "list-item", "table", "table-cell", "table-row"}


@dataclass(frozen=True, slots=True, eq=False)
class Context:
    """What the text within an element inherits."""

    computed: ComputedStyle
    body: Font
    meaning: int  # the styles that come from markup, and that CSS cannot undo
    marker: str
    in_link: bool
    block: tuple[BlockKind, int]
    style: int
    shows: bool


@lru_cache(maxsize=8192)
def context_for(
    computed: ComputedStyle,
    body: Font,
    meaning: int = 0,
    marker: str = "",
    in_link: bool = False,
    block: tuple[BlockKind, int] = ("paragraph", 0),
) -> Context:
    """Equal contexts are one object, so that `describe` meets few distinct cases."""
    style = computed.style(body) & ~(Style.COLORED.value * in_link) | meaning
    return Context(computed, body, meaning, marker, in_link, block, style, computed.visible and computed.size > 0)


class Description(NamedTuple):
    part: Part
    context: Context
    hidden: bool
    may_be_chrome: bool


@lru_cache(maxsize=16384)
def describe(tag: str, parent: Context, rules: tuple[Rule, ...], *pairs: tuple[str, str | None]) -> Description:
    """`rules` are those that match the element, weakest first, and `pairs` its `TELLING_ATTRIBUTES`."""
    attributes = dict(pairs)
    class_names = " ".join((attributes.get("class") or "").split())
    classes = set(class_names.lower().split())
    defaults = parse_style(_BROWSER_STYLES.get(tag) or _presentation(tag, attributes))
    if classes & _HIDING_CLASSES and not _SHOWN_WHEN_WIDE.search(class_names):
        defaults += parse_style("display: none")
    from_sheets = [declaration for rule in rules for declaration in rule.declarations]
    own = parse_style(attributes.get("style") or "")
    computed, display = cascade(parent.computed, [*defaults, *from_sheets, *own], is_root=tag == "html")
    part = _part(tag, attributes, classes, display)
    hidden = display == "none" or ("hidden" in attributes and attributes["hidden"] != "until-found")
    if classes & _FOLDED_CLASSES or attributes.get("role") == "tabpanel":
        hidden = False
    if part in (Part.LISTING, Part.FORMULA) and not computed.visible:
        hidden = True

    meaning, marker, block = parent.meaning, parent.marker, parent.block
    if tag in ("dfn", "dt") or classes & _TERM_CLASSES:
        meaning |= Style.TERM.value
    if tag in _CODE_TAGS or classes >= {"docutils", "literal"}:
        meaning |= Style.CODE.value
    if part is Part.BLOCK or meaning & Style.CODE.value:
        marker = ""
    elif class_names and tag != "a":
        marker = class_names
    if part is Part.BLOCK:
        block = _block(tag, attributes, classes, computed.size / (parent.body.size or 1)) or block
    context = context_for(computed, parent.body, meaning, marker, parent.in_link or part is Part.LINK, block)
    return Description(part, context, hidden, part is Part.BLOCK and names_chrome(tag, class_names))


def _part(tag: str, attributes: Attributes, classes: set[str], display: str) -> Part:
    if classes & _UNSHOWN_CLASSES or (tag == "td" and "gutter" in classes):
        return Part.UNSHOWN
    if names_formula(tag, classes):
        return Part.FORMULA
    part = _PARTS.get(tag, Part.INLINE)
    if part is Part.INLINE and attributes.get("aria-hidden") == "true":
        return Part.UNSHOWN
    if tag == "a" and "href" in attributes:
        return Part.LINK
    if part is Part.INLINE and display in _BLOCK_DISPLAYS:
        return Part.LISTING if tag in _CODE_TAGS else Part.BLOCK
    return Part.INLINE if tag == "div" and display in _INLINE_DISPLAYS and not classes else part


def _block(tag: str, attributes: Attributes, classes: set[str], scale: float) -> tuple[BlockKind, int] | None:
    if "msotitle" in classes or (tag == "p" and "title" in classes and scale >= _HEADING_SIZES["h1"]):
        return "heading", 1  # Word's title, and that of Google Docs
    if attributes.get("role") == "heading":
        return _KINDS.get(f"h{attributes.get('aria-level')}", _KINDS["h2"])
    if any(name.startswith("msolist") for name in classes):
        return "item", 0
    if "caption" in classes or "msocaption" in classes:
        return "caption", 0
    return _KINDS.get(tag)


def _presentation(tag: str, attributes: Attributes) -> str:
    """The attributes of `font`, as CSS."""
    if tag != "font":
        return ""
    color, size, face = (attributes.get(name) or "inherit" for name in ("color", "size", "face"))
    if len(size) <= 2 and size.removeprefix("+" if size[0] == "+" else "-").isdecimal():
        size = _FONT_SIZES[min(max(int(size) + 3 * (size[0] in "+-"), 1), 7) - 1]
    if len(color) == 6 and not color.lower().strip("0123456789abcdef"):
        color = f"#{color}"
    return f"color: {color}; font-size: {size}; font-family: {face}"
