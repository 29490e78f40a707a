"""CommonMark to HTML, each piece on the line of its source."""

import re
from html import escape
from typing import Any

import pyromark
from pyromark import Options

from ..html.parsing import COUNTED_BODY
from ..sphinx import role_html
from .dialects import CAPTION_CLASS, MATH_FENCE

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_DEFINITION_LIST
)
# The text of an image is its description, which does not show.
_INLINE = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "s", "Image": "template"}
_BLOCKS = {
    "Paragraph": "p",
    "BlockQuote": "blockquote",
    "List": "ul",
    "Item": "li",
    "FootnoteDefinition": "div",
    "DefinitionList": "dl",
    "DefinitionListTitle": "dt",
    "DefinitionListDefinition": "dd",
    "Table": "table",
    "TableHead": "tr",
    "TableRow": "tr",
    "TableCell": "td",
}
_ROLE = re.compile(r"(?:\{([a-z][\w:-]*+)\}|(?<![\w:]):((?:[a-z][\w-]*+:)++))$")
# In prose these are words about HTML, and as tags they would hide the rest of the page.
_SWALLOWING = re.compile(
    r"</?(?:title|textarea|style|xmp|iframe|noembed|noframes|noscript|script|plaintext|template|select|object|main"
    r"|nav|header|footer|aside|button|dialog|search|canvas|pre|listing|frameset)>",
    re.IGNORECASE,
)
_VERBATIM = re.compile(r"</?(?:pre|code|script|style|textarea)\b|<!--|-->", re.IGNORECASE)
_MARKUP = re.compile(r"\]\(|\*\*|`|\$[^$]++\$")
_BARE_TAG = re.compile(r"<(\w++)>")
_END_TAG = re.compile(rb"</(\w++)")
_NEVER_CLOSED = {"br", "hr", "wbr", "p", "li", "dt", "dd", "tr", "td", "th"}


def render(text: str) -> str:
    markup = _Renderer(text.encode(errors="replace")).run()
    # Within raw HTML the parser sees no fence.
    return markup.replace(f"{MATH_FENCE}math", "$$").replace(MATH_FENCE, "$$") if "~" in markup else markup


def _escaped(text: str) -> str:
    return escape(text, quote=False) if "<" in text or "&" in text else text


class _Renderer:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._done: list[str] = []
        self._parts: list[str] = []  # since the last move to a line
        self._offset = 0  # of that move, in the source
        self._lines_behind = 0
        self._is_verbatim = self._in_tag = False  # at the start of the next line of raw HTML
        self._hides_breaks = False  # whether a line break may lie where the HTML reader does not count it
        self._closers: list[str] = []
        self._closed = _NEVER_CLOSED | {name.decode().lower() for name in _END_TAG.findall(data)}

    def run(self) -> str:
        write, closers, text = self._parts.append, self._closers, ""
        events: Any = pyromark.events_with_range(
            self._data.decode(), options=_OPTIONS, merge_text=True, broken_link_callback=self._undefined_link
        )
        value: Any
        for event, span in events:  # pyromark gives a name alone, or a dictionary from the name to its details
            kind, value = (event, None) if type(event) is str else event.popitem()
            if kind == "Text":
                write(_escaped(text := value))
                continue
            if kind == "End":
                write(closers.pop())
            elif kind == "Start":
                self._start(value, span["start"])
            elif kind == "Code":
                self._code(value, text)
            elif kind in ("SoftBreak", "HardBreak"):
                self._hides_breaks |= "</template>" in closers
                self._move_to(span["end"])
                write(" ")
            elif kind == "Html":
                self._hides_breaks = True
                self._move_to(span["start"])
                write(self._raw_line(value))
            elif kind == "InlineHtml":
                self._hides_breaks = True
                write(escape(value) if self._is_word(value) else value)
            elif kind == "InlineMath" and self._data[span["end"] : span["end"] + 1].isdigit():
                write(escape(f"${value}$"))  # prices, as in $5-$10
            elif kind in ("InlineMath", "DisplayMath"):
                write(f'<span class="math{" display" * (kind == "DisplayMath")}">{escape(value)}</span>')
            elif kind == "Rule":
                write("<hr>")
            text = ""
        return "".join(["" if self._hides_breaks else COUNTED_BODY, *self._done, *self._parts])

    def _raw_line(self, line: str) -> str:
        """CommonMark leaves the Markdown in a block of HTML as it is, while its author's tools may well render it."""
        was_verbatim, in_tag = self._is_verbatim, self._in_tag
        marks = _VERBATIM.findall(line)
        self._is_verbatim = not marks[-1].startswith(("</", "--")) if marks else was_verbatim
        self._in_tag = line.rfind("<") > line.rfind(">") or (in_tag and ">" not in line)
        if marks or was_verbatim or in_tag or self._in_tag or not _MARKUP.search(line):
            return line
        paragraph = pyromark.html(f"\u200b{line.strip()}", options=_OPTIONS)  # which keeps it from being a block again
        return paragraph.strip().removeprefix("<p>\u200b").removesuffix("</p>") + "\n"

    def _is_word(self, tag: str) -> bool:
        """A tag that is never closed is a placeholder, a type's parameter or a word about HTML."""
        bare = _BARE_TAG.fullmatch(tag)
        return bool(_SWALLOWING.fullmatch(tag) or (bare and bare[1].lower() not in self._closed))

    def _move_to(self, offset: int) -> None:
        """Goes down to the line of this place in the source. That adds white space, so it must do no harm here."""
        written = "".join(self._parts)
        self._parts.clear()
        self._done.append(written)
        behind = self._lines_behind - written.count("\n")
        if offset > self._offset:
            behind += self._data.count(b"\n", self._offset, offset)
            self._offset = offset
        if behind > 0:
            self._done.append("\n" * behind)
            behind = 0
        self._lines_behind = behind

    def _start(self, element: Any, offset: int) -> None:
        details: Any
        name, details = (element, None) if type(element) is str else element.popitem()
        attributes = ""
        if name in _INLINE:
            tag = _INLINE[name]
        elif name == "Link":
            tag, attributes = "a", f' href="{escape(details["dest_url"])}"'
        else:
            self._move_to(offset)
            if name == "Heading":
                tag = "figcaption" if CAPTION_CLASS in details["classes"] else details["level"].lower()
            elif name == "CodeBlock":
                tag, attributes = ("div", ' class="math"') if details == {"Fenced": "math"} else ("pre", "")
            else:
                tag = _BLOCKS.get(name, "")
        self._parts.append(f"<{tag}{attributes}>" if tag else "")
        self._closers.append(f"</{tag}>" if tag else "")

    def _code(self, code: str, text: str) -> None:
        """`text` was written just before it, and may end in the name of a role."""
        if text.endswith(("}", ":")) and (role := _ROLE.search(text, max(len(text) - 40, 0))):
            before, piece = text[: role.start()], role_html(role[1] or role[2][:-1], code)
            self._parts[-1] = _escaped(before if piece else before.rstrip(" ")) + piece
        else:
            self._parts.append(f"<code>{_escaped(code)}</code>")

    def _undefined_link(self, link: Any) -> tuple[str, str] | None:
        """Sites keep the targets of `[text][label]` in a file of their own; `grid[row][column]` is no link."""
        start = link["span"]["start"]
        before = self._data[max(start - 1, 0) : start]
        is_link = link["link_type"] == "Reference" and not (before.isalnum() or before == b"]")
        return ("", "") if is_link and not link["reference"].isdigit() else None
