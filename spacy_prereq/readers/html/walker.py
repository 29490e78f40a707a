"""Goes through a page's content in reading order, and gives what shows to the builder."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborNode

from ...lang import get_language
from ..builder import SourceBuilder
from ..hyphens import Hyphenation
from ..text import add_text
from .chrome import Layout
from .computed_style import ComputedStyle, Font
from .elements import Attributes, Context, Part
from .formulas import add_formula, add_with_tex, element_formula, script_formula
from .nodes import ancestors
from .parsing import DEEPEST_NESTING, LINE_ATTRIBUTE, too_deep
from .styling import Element, Parent, Styling

_PERMALINK = re.compile(r"\s*[¶#§🔗↩↑^\u200b\ufe0e]*\s*")
_NOTE_NUMBER = re.compile(r"\s*[\[(]?(?:\d{1,3}|[*†‡a-z])[\])]?\s*")
_DEEPEST_CHROME = 60  # judging an element reads all of it, which for every level would take quadratic time
_LINE_DIGITS = 9
# Looking up an Enum's member takes as long as reading a node.
_BUTTON, _BREAK, _LISTING, _FORMULA = Part.BUTTON, Part.BREAK, Part.LISTING, Part.FORMULA
_INLINE, _BLOCK, _LINK, _UNSHOWN = Part.INLINE, Part.BLOCK, Part.LINK, Part.UNSHOWN

Entries = list[tuple[int, str]]  # of an outline: levels and titles


@dataclass(frozen=True, slots=True)
class ParsedPage:
    """What is known of a page before its text is read. Elements are named by their `mem_id`."""

    id: str
    layout: Layout
    styling: Styling
    listings: dict[int, str]
    skipped: set[int]  # chrome that its name does not give away
    tex: re.Pattern[str]
    hyphenation: Hyphenation
    is_preformatted: bool = False  # its `pre` elements hold its prose
    cuts: dict[int, Entries] = field(default_factory=dict)


def walk(page: ParsedPage) -> SourceBuilder:
    """Colour and size stand out against the body text, whose font is guessed. A wrong guess reads twice."""
    root = page.layout.root
    guess = _within(page, root.css_first("p") or root, ComputedStyle().font).context.computed.font
    walker = _Walker(page, guess)
    lengths: Counter[Font] = Counter()
    for context, length in walker.lengths.items():
        if not (context.in_link or context.meaning or context.block[1]):
            lengths[context.computed.font] += length
    body = lengths.most_common(1)[0][0] if lengths else guess
    if body != guess and any(
        context.computed.style(body) != context.computed.style(guess) for context in walker.lengths
    ):
        walker = _Walker(page, body)
    return walker.builder


def _within(page: ParsedPage, node: LexborNode, body: Font) -> Parent:
    """A page that is hidden as a whole waits for a script to show it, so here nothing counts as hidden."""
    parent = page.styling.top(body)
    for step in reversed([node, *ancestors(node)]):
        parent = page.styling.element(step, step.attributes, parent).inner
    return page.styling.shown(parent)


class _Walker:
    def __init__(self, page: ParsedPage, body: Font) -> None:
        self.builder = SourceBuilder(page.id)
        self.lengths: defaultdict[Context, int] = defaultdict(int)
        self._page = page
        self._body = body
        self._skipped = set(page.skipped)
        if heading := page.layout.heading:
            self._read(heading)
            self._skipped.add(heading.mem_id)
        self._read(page.layout.root)

    def _read(self, root: LexborNode) -> None:
        """The hot loop. It keeps its own stack, since old pages with unclosed tags nest deeper than Python calls."""
        builder, styled, skipped = self.builder, self._page.styling.element, self._skipped
        add, lengths, cuts = builder.add, self.lengths, self._page.cuts
        parent = _within(self._page, root, self._body)
        context = parent.context
        builder.line = _number(root.attributes.get(LINE_ATTRIBUTE) or "") or 1
        builder.block(*context.block)
        stack: list[tuple[LexborNode, Parent, Part, int]] = []
        node = root.first_child
        while True:
            if node is None:
                if not stack:
                    return
                node, parent, part, start = stack.pop()
                inner, context = context, parent.context
                if part is _BLOCK:
                    if builder.block_start >= 0 or inner.block is not context.block:
                        builder.block(*context.block)
                elif part is _LINK:
                    builder.link(start, node.attrs["href"] or "")
            elif (text := node.text_content) is not None:
                if builder.block_start < 0 and text.isspace():  # between blocks, as half of all text nodes are
                    builder.line += text.count("\n")
                elif not context.shows:
                    add("\n" * text.count("\n"))
                elif ("\\" in text or "$" in text) and not context.meaning:
                    lengths[context] += add_with_tex(builder, self._page.tex, text, context.style, context.marker)
                elif "-\n" in text and not context.meaning:
                    lengths[context] += self._page.hyphenation.add(builder, text, context.style, context.marker)
                else:
                    add(text, context.style, context.marker)
                    lengths[context] += len(text.strip())
            elif not node.is_element_node:
                builder.line += (node.html or "").count("\n")
            else:
                key, attributes = node.mem_id, node.attributes
                if key in cuts:
                    for level, title in cuts[key]:
                        builder.cut(level, title)
                if LINE_ATTRIBUTE in attributes:
                    builder.line = _number(attributes.pop(LINE_ATTRIBUTE) or "") or builder.line
                element = styled(node, attributes, parent)
                part = element.part
                if part is not _INLINE and part is not _BLOCK:
                    part = self._special(node, attributes, element, context)
                if part is _UNSHOWN:
                    pass
                elif (
                    element.hidden
                    or key in skipped
                    or (
                        part is _BLOCK
                        and (element.may_be_chrome or "id" in attributes or "role" in attributes)
                        and len(stack) < _DEEPEST_CHROME
                        and self._page.layout.is_chrome(node)
                    )
                ):
                    self._pass_over(node)
                    if part is _BLOCK and not element.hidden:
                        builder.block(*context.block)
                else:
                    stack.append((node, parent, part, builder.offset))
                    if len(stack) > DEEPEST_NESTING:
                        raise too_deep(self._page.id)
                    node, parent = node.first_child, element.inner
                    outer, context = context, parent.context
                    if part is _BLOCK and (builder.block_start >= 0 or context.block is not outer.block):
                        builder.block(*context.block)
                    continue
            node = node.next

    def _special(self, node: LexborNode, attributes: Attributes, element: Element, context: Context) -> Part:
        """Reads an element that is taken whole, and gives UNSHOWN; or says how to go into it."""
        builder, part, hidden = self.builder, element.part, element.hidden
        if part is _LINK:
            return _UNSHOWN if _is_mark(node, attributes) else part
        if part is _BUTTON and _is_in_text(node):
            return _INLINE
        if part is _BREAK:
            before = node.prev
            before = before.prev if before and before.is_empty_text_node else before
            if before and before.tag == "br" and not context.block[1]:
                builder.block(*context.block)
            builder.add(" ")
            return _UNSHOWN
        if part is _LISTING and not hidden:
            text = self._page.listings.get(node.mem_id) or node.text()
            if self._page.is_preformatted:
                add_text(builder, text)
            else:
                builder.listing("code", text)
                builder.line += text.count("\n")
            builder.block(*context.block)
            return _UNSHOWN
        if part is _FORMULA and not hidden:
            if (formula := element_formula(node)) is None:
                return _BLOCK
            add_formula(builder, formula)
        elif node.tag == "script" and (formula := script_formula(node)):
            add_formula(builder, formula)
        self._pass_over(node)
        return _UNSHOWN

    def _pass_over(self, node: LexborNode) -> None:
        """Counts the lines of an element that was not gone into, unless the next block will say its own."""
        after = node.next
        after = after.next if after and after.is_empty_text_node else after
        if after is None or not after.is_element_node or LINE_ATTRIBUTE not in after.attributes:
            self.builder.line += node.text().count("\n")


@lru_cache(maxsize=8192)
def _number(line: str) -> int:
    return int(line) if line.isdecimal() and len(line) <= _LINE_DIGITS else 0


def _is_mark(link: LexborNode, attributes: Attributes) -> bool:
    """A permalink, a footnote's number or a link that copies code, any of which would stick to the word before it."""
    if "#" not in (attributes["href"] or ""):
        return False
    text = link.text()
    if attributes["href"] == "#" and text.strip().lower() in get_language().furniture.copy_labels:
        return True
    if _PERMALINK.fullmatch(text):
        return bool(text) and not link.css_first("code")
    if not _NOTE_NUMBER.fullmatch(text):
        return False
    names = f"{attributes.get('class')} {attributes.get('role')} {attributes.get('epub:type')}".lower()
    raised = any(node is not None and node.tag == "sup" for node in (link.parent, link.first_child))
    return raised or "note" in names or text.lstrip().startswith("[")


def _is_in_text(button: LexborNode) -> bool:
    """A button that is a word of a sentence, or all of a heading that folds its section."""
    parent, after = button.parent, button.next
    if parent and parent.tag in ("h2", "h3", "h4", "h5", "h6"):
        return parent.text(strip=True) == button.text(strip=True)
    return bool(parent and parent.tag in ("p", "li") and after and after.is_text_node and not after.is_empty_text_node)
