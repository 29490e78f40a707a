"""reStructuredText, with Sphinx's roles and directives. docutils parses it, and it is read as HTML."""

import copy
import csv
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from html import escape
from operator import itemgetter
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives, states

from ..schema import Figure, InputError, Source
from .aligned import AlignedHtml
from .decoding import decode
from .html import read_page
from .includes.rst import spliced
from .resource import Resource
from .rst_states import parser_with
from .sphinx import (
    OPTION,
    glossary_lines,
    option_lines,
    role_html,
    shown_kind,
    toctree_targets,
    unread_warning,
    with_toctree,
)

LONGEST_LINE = 50_000
LONGEST_STRETCH = 3_000  # characters of a paragraph that are parsed at once
_LONG_RUN = re.compile(r"(?<!\S)(\S{1000,})")
_MARK = re.compile(r"[*`_|\\:@]")  # Text with none of these has no markup, and docutils' patterns are slow to say so.

# Every directive is renamed to one of ours, which leaves docutils' own table as other users of it expect.
_OURS = "spacy-prereq-directive"
_DIRECTIVE = re.compile(r"^([ \t]*+(?:[-*+][ \t]++)?\.\.[ \t]++)(\w[\w:.+-]*?) ?::(?=\s|$)", re.MULTILINE)
_RENAMED = re.compile(rf"{_OURS}:: ([\w:.+-]+)")
_ROLE = re.compile(r":([\w:.+-]+):`(.*)`", re.DOTALL)
_INLINE = {"emphasis": "em", "title_reference": "em", "strong": "strong", "literal": "code"}
_BLOCKS = {
    **dict.fromkeys(("paragraph", "line", "attribution", "field_name", "option_group"), "p"),
    **dict.fromkeys(("bullet_list", "enumerated_list"), "ul"),
    "list_item": "li",
    "definition_list": "dl",
    "term": "dt",
    "definition": "dd",
    "classifier": "div",
    "table": "table",
    "row": "tr",
    "entry": "td",
    "caption": "figcaption",
    "section": "section",
}
_VERSION_NOTES = {"versionadded", "versionchanged", "versionremoved", "deprecated"}
_UNSHOWN = {"citation_reference", "footnote_reference", "image", "label", "raw", "substitution_definition"}


def read(resource: Resource) -> Source:
    whole = spliced(resource, decode(resource.data, resource.id))
    text = whole.text
    if max(map(len, text.split("\n"))) > LONGEST_LINE:
        raise InputError(f"{resource.id}: it has a line of more than {LONGEST_LINE:,} characters")
    document = utils.new_document(resource.id, copy.copy(_settings()))
    try:
        parser_with(_inliner()).parse(_DIRECTIVE.sub(rf"\1{_OURS}:: \2", text.replace("\0", "")), document)
        writer = _Writer(document, text)
    except RecursionError:
        raise InputError(f"{resource.id}: its blocks are nested too deeply") from None
    source = read_page(_RENAMED.sub(r"\1::", str(writer.html)), resource)  # those that were only quoted
    source.navigation = with_toctree(source.navigation, writer.toctree)
    source.warnings += dict.fromkeys(writer.warnings)
    for line, target, description in writer.figures:
        after = bisect_left(source.lines, line, key=itemgetter(1))
        offset = source.lines[after][0] if after < len(source.lines) else len(source.text)
        source.figures.append(Figure(offset, (target.removesuffix(".*"),), description))
    return whole.located(source)


def _inliner() -> states.Inliner:
    """docutils takes quadratic time over a long run without spaces, and over a paragraph of marks that never close."""
    inliner = states.Inliner()  # It reads its patterns from its own class, so a subclass would not work.
    parse, find_addresses = inliner.parse, inliner.implicit_inline

    def parse_around(text: str, *context: Any) -> tuple[list[nodes.Node], list[nodes.Node]]:
        found: list[nodes.Node] = []
        messages: list[nodes.Node] = []
        for part, is_plain in _stretches(text):
            inline, more = parse(part, *context) if not is_plain and _MARK.search(part) else (_plain(part), [])
            found += inline
            messages += more
        return found, messages

    def with_addresses(text: str, line: int) -> list[nodes.Node]:
        return find_addresses(text, line) if ":" in text or "@" in text else _plain(text)

    inliner.parse, inliner.implicit_inline = parse_around, with_addresses
    return inliner


def _plain(text: str) -> list[nodes.Node]:
    return [nodes.Text(text)] if text else []


def _stretches(text: str) -> Iterator[tuple[str, bool]]:
    """A paragraph in pieces, and whether each is a run that stays plain text."""
    for number, part in enumerate(_LONG_RUN.split(text)):
        start = 0
        while not number % 2 and len(part) - start > LONGEST_STRETCH:
            earliest, latest = start + LONGEST_STRETCH // 2, start + LONGEST_STRETCH
            gaps = (at + len(gap) for gap in (".\n", ". ", "\n", " ") if (at := part.rfind(gap, earliest, latest)) >= 0)
            yield part[start : (start := next(gaps, latest))], False
        yield part[start:], bool(number % 2)


@cache
def _settings() -> Any:
    directives.register_directive(_OURS, _AnyDirective)
    settings = frontend.get_default_settings(Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5
    settings.line_length_limit = 2 * LONGEST_LINE
    settings.syntax_highlight = "none"
    return settings


class _AnyDirective(Directive):
    """Its first line is the directive's real name, and its argument."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name, _, argument = self.content[0].partition(" ") if self.content else ("", "", "")
        kind = shown_kind(name, argument)
        lines = list(self.content)
        head = next((number for number, line in enumerate(lines) if not line.strip()), len(lines))
        options = next((number for number in range(1, head) if OPTION.fullmatch(lines[number].strip())), head)
        if kind == "prose" and options > 1 and (not argument or name in _VERSION_NOTES):
            head = 1  # the text starts on the next line
        argument = "\n".join([argument, *lines[1:options]]).strip()
        node = nodes.container(directive=name, argument=argument, body=lines[head:], line=self.lineno)
        node["alt"] = option_lines(lines[options:head]).get("alt", "")
        if kind == "note" and argument:
            content = self.content[:options]
            content.data[0] = content.data[0].partition(" ")[2]
            content.trim_start(0 if content[0] else 1)
            self.state.nested_parse(content, content.offset(0), node)
        elif kind == "titled":
            node += nodes.caption("", "", *self.state.inline_text(argument, self.lineno)[0])
        elif kind == "object":
            node += nodes.term("", "", nodes.literal("", argument))
        elif name in _VERSION_NOTES:
            node += nodes.paragraph("", "", *self.state.inline_text(" ".join(lines[0].split()[2:]), self.lineno)[0])
        if name == "glossary":
            self.content.data[head:] = glossary_lines(lines[head:], ":dfn:")
        if name == "csv-table":
            rows = csv.reader((f"{line}\n" for line in lines[head:]), skipinitialspace=True)
            node += self._table(rows, self.content.offset(head) if head < len(lines) else 0)
        elif kind in ("prose", "note", "titled", "object") and head < len(lines):
            self.state.nested_parse(self.content[head:], self.content.offset(head), node)
        return [node]

    def _table(self, rows: Any, offset: int) -> nodes.table:
        table = nodes.table()
        for cells in rows:
            row = nodes.row()
            for cell in cells:
                paragraph = nodes.paragraph("", "", *self.state.inline_text(" ".join(cell.split()), self.lineno)[0])
                paragraph.line = offset + rows.line_num
                row += nodes.entry("", paragraph)
            table += row
        return table


class _Writer:
    def __init__(self, document: nodes.document, text: str) -> None:
        self.html = AlignedHtml()
        self.toctree: list[str] = []
        self.warnings: list[str] = []
        self.figures: list[tuple[int, str, str]] = []  # line, target and description
        self._document = document
        self._lines = text.split("\n")
        shown = [node for node in document.children if not isinstance(node, nodes.comment | nodes.target)]
        self._metadata = shown[0] if shown and isinstance(shown[0], nodes.field_list) else None
        self._children(document, 0)

    def _children(self, node: nodes.Element, level: int) -> None:
        for child in node.children:
            if isinstance(child, nodes.Element):
                self._element(child, level)
            else:
                self.html.write(escape(child.astext(), quote=False))

    def _element(self, node: nodes.Element, level: int) -> None:
        name, write = node.tagname, self.html.write
        if name in _UNSHOWN or node is self._metadata:
            return
        if name in ("literal_block", "doctest_block"):
            write("<pre>" + escape(node.astext()) + "</pre>")
        elif name == "math":
            write(role_html("math", node.astext()))
        elif name == "problematic":  # docutils does not know Sphinx's roles
            role = _ROLE.fullmatch(node.rawsource)
            write(role_html(role[1], role[2]) if role else escape(node.astext()))
        elif name == "substitution_reference":
            write(escape(self._document.substitution_defs.get(node["refname"], node).astext()[:1000]))
        elif name == "comment":
            if (comment := node.astext()).startswith("spacy-prereq:"):
                write(f"<!--{comment.replace('--', '')}-->", self._comment_line(node.line or 0))
        elif name == "system_message":
            if node["level"] >= 3 and node.next_node(nodes.literal_block):
                problem = node.children[0].astext().partition("\n")[0].rstrip(".:")
                self.warnings.append(f"the block at line {node.get('line')} was not read: {problem}")
        elif "directive" in node.attributes:
            self._directive(node, level)
        else:
            self._tagged(node, level + (name == "section"))

    def _comment_line(self, end: int) -> int:
        """docutils gives a line at or after the end of a comment."""
        lines = range(min(end, len(self._lines)), 0, -1)
        return next((line for line in lines if "spacy-prereq:" in self._lines[line - 1]), end)

    def _tagged(self, node: nodes.Element, level: int) -> None:
        name, attributes, line = node.tagname, "", 0
        tag = _INLINE.get(name) or _BLOCKS.get(name)
        if name == "title":
            tag, line = f"h{min(max(level, 1), 6)}", (node.line or 1) - 1  # docutils gives the underline's
        elif name == "reference" and (target := self._target(node)):
            tag, attributes = "a", f' href="{escape(target)}"'
        elif name in ("paragraph", "term", "line"):
            line = node.line or 0
        self.html.write(f"<{tag}{attributes}>" if tag else "", line)
        self._children(node, level)
        self.html.write(f"</{tag}>" if tag else "")

    def _target(self, reference: nodes.Element) -> str | None:
        named = self._document.ids.get(self._document.nameids.get(reference.get("refname", "")) or "")
        return reference.get("refuri") or (named.get("refuri") if named is not None else None)

    def _directive(self, node: nodes.Element, level: int) -> None:
        name, body = node["directive"], "\n".join(node["body"]).strip("\n")
        kind = shown_kind(name, node["argument"])
        self.html.write("<div>", node["line"])
        if kind == "code":
            self.html.write(f"<pre>{escape(body)}</pre>")
        elif kind == "formula":
            self.html.write(f'<div class="math">{escape(body or node["argument"])}</div>')
        elif name in ("image", "figure"):
            self.figures.append((node["line"], "".join(node["argument"].split("\n")), node["alt"]))
        elif kind == "toctree":
            self.toctree += toctree_targets([*node["argument"].split("\n"), *node["body"]])
        elif name == "raw" and node["argument"] == "html":
            self.html.write(body, node["line"] + 2)
        self.warnings += unread_warning(name, node["argument"])
        self._children(node, level)
        self.html.write("</div>")
