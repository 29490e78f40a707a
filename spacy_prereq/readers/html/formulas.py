"""Finds formulas, however they are typeset, and takes one copy of each."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from ..builder import SourceBuilder

_MATHJAX = {"mathjax", "mathjax_chtml", "mathjax_svg", "mathjax_display", "mathjax_svg_display", "mjxc-display"}
_CLASSES = _MATHJAX | {"arithmatex", "displaymath", "katex", "katex-display", "latex", "math", "mwe-math-element"}
_DISPLAY = re.compile(r"display|block", re.IGNORECASE)
_DELIMITED = (  # A doubled backslash opens none, or else a run of them would take quadratic time.
    r"\\\((?<!\\\\\()(?P<inline>(?:[^\\]|\\[^()])*+)\\\)"
    r"|\\\[(?<!\\\\\[)(?P<bracketed>(?:[^\\]|\\[^\[\]])*+)\\\]"
    r"|\$\$(?P<doubled>[^$]++)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>\w++\*?)\}.{0,4000}?\\end\{(?P=name)\})"
)
_TEX = re.compile(_DELIMITED, re.DOTALL)
_TEX_WITH_DOLLARS = re.compile(rf"{_DELIMITED}|\$(?P<dollars>[^\s$][^$]*+)(?<!\s)\$(?!\d)", re.DOTALL)
_DOLLARS_ENABLED = re.compile(r"""(?:inlineMath["']?\s*+:[^;}]{0,80}?|left["']?:\s*+)["']\$["']""")


class Formula(NamedTuple):
    text: str
    display: bool


def tex_pattern(markup: str) -> re.Pattern[str]:
    """Matches the TeX in a page's text. Single dollars are money, unless the page's typesetter is told otherwise."""
    configured = ("inlineMath" in markup or "renderMathInElement" in markup) and _DOLLARS_ENABLED.search(markup)
    return _TEX_WITH_DOLLARS if configured else _TEX


def tex_formula(match: re.Match[str]) -> Formula:
    return Formula(match[match.lastgroup or 0], match.lastgroup not in ("inline", "dollars"))


def add_formula(builder: SourceBuilder, formula: Formula) -> None:
    if formula.display:
        builder.listing("formula", formula.text.strip())
    else:
        builder.formula(formula.text)


def add_with_tex(builder: SourceBuilder, tex: re.Pattern[str], text: str, style: int, marker: str = "") -> int:
    """Adds a text with the formulas that `tex` finds in it. Gives the length of what follows the last."""
    done = 0
    for match in tex.finditer(text):
        builder.add(text[done : match.start()], style, marker)
        add_formula(builder, tex_formula(match))
        builder.line += match[0].count("\n")
        done = match.end()
    builder.add(text[done:], style, marker)
    return len(text) - done


def names_formula(tag: str, classes: set[str]) -> bool:
    if tag in ("math", "m:math", "mml:math", "mjx-container"):
        return True
    if tag == "img" and not classes.isdisjoint(("tex", "equation_image")):
        return True
    return tag in ("span", "div", "img") and not classes.isdisjoint(_CLASSES)


def script_formula(node: LexborNode) -> Formula | None:
    """MathJax 2 keeps each formula's source in a script, after what it typeset."""
    kind = node.attributes.get("type") or ""
    return Formula(node.text(), "display" in kind) if node.tag == "script" and kind.startswith("math/tex") else None


def element_formula(node: LexborNode) -> Formula | None:
    """None for an element that is merely about mathematics, such as `<div class="lesson math">`."""
    attributes = node.attributes
    classes = attributes.get("class") or ""
    if node.tag == "div" and node.css_first("h1, h2, h3, li, p") and not node.css_first("img.math, p > img"):
        return None
    display = node.tag == "div" or attributes.get("display") in ("block", "true") or bool(_DISPLAY.search(classes))
    if not _MATHJAX.isdisjoint(classes.lower().split()) and node.next and script_formula(node.next):
        return Formula("", False)
    child = node.first_child
    if child and not child.next and child.is_text_node:
        text = (child.text_content or "").strip()
        match = _TEX_WITH_DOLLARS.fullmatch(text)
        return (
            Formula(tex_formula(match).text, display or tex_formula(match).display) if match else Formula(text, display)
        )
    if math := node if (node.tag or "").endswith("math") else node.css_first("math"):
        return Formula(_mathml(math), display or math.attributes.get("display") == "block")
    copy = node.css_first("script, img") or node
    return Formula(copy.attributes.get("alt") or copy.text() or "…", display)


def _mathml(math: LexborNode) -> str:
    """Annotations repeat the formula in another notation."""
    for child in math.iter():
        if (child.tag or "").endswith("semantics"):
            return next(child.iter(), child).text(strip=True)
    return "".join(child.text(strip=True) for child in math.iter(True) if "annotation" not in (child.tag or ""))
