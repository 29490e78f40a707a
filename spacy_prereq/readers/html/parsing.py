"""Parses a page so that its elements know their source lines, which lexbor does not record."""

import re
from collections import Counter
from itertools import accumulate, islice, repeat

from selectolax.lexbor import LexborHTMLParser

from ...schema import InputError

LINE_ATTRIBUTE = "data-prereq-line"
DEEPEST_NESTING = 2_000
# Opens a page that we wrote with all its line breaks in its text, where they are counted. It needs no stamps.
COUNTED_BODY = f"<body {LINE_ATTRIBUTE}=1>"

_FEW_TAGS = 20_000  # so few parse quickly however they nest
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
_NEEDS_NO_END = _VOID | {"a", "dd", "dt", "li", "option", "p", "rp", "rt", "tbody", "td", "th", "thead", "tr"}
# An item that follows another on its line, as in a menu of hundreds, has the line that was counted up to there.
_BLOCK_TAGS = "p|div|li(?<!</li><li)|h[1-6]|t[dh]|d[dt]|pre|blockquote|figcaption|caption|section|summary|main"
_BLOCK_START = re.compile(rf"(<(?:{_BLOCK_TAGS}|{_BLOCK_TAGS.upper()})(?=[\s>]))", re.ASCII)
_LAST_LINE_OF_TAG = re.compile(r"\n[^<>\n]*+>")  # or a line of text with a `>`
_TAG_START = re.compile(r"<[a-zA-Z][a-zA-Z0-9]*+(?=\s[^<>]*+\Z)", re.ASCII)
_PRE = re.compile(r"(<pre\b[^<>]*+>)")
_HIGHLIGHTED = re.compile(r'<span(?: style="[^"<>\n]*+"| class="(?![^"]*line)[\w -]*+")?>([^<]*+)</span>')
_SELF_CLOSED = re.compile(r"<([a-zA-Z][\w:-]*+)([^<>]*+)(?<=/)>")
_TAG = re.compile(r"<(/)?([a-z][\w:-]*+)[^<>]*+(?<!/)>(?(1)|(?:[^<]*+(</)\2>)?)")  # or an element with only text
_SCRIPT = re.compile(r"<script\b.*?(?:</script|\Z)", re.DOTALL)


def parse(markup: str, id: str) -> LexborHTMLParser:
    markup = _plain_listings(markup)
    if len(markup) > _FEW_TAGS * len("<b>") and markup.count("<") > _FEW_TAGS:
        _check_nesting(markup, id)
    if markup.startswith("<?xml") or id.endswith(".xhtml"):
        markup = expand_empty_tags(markup)
    if not markup.startswith(COUNTED_BODY):
        markup = _stamp_broken_tags(_stamp_lines(markup))
    return LexborHTMLParser(markup)


def expand_empty_tags(xhtml: str) -> str:
    """In XHTML `<title/>` is empty, while in HTML it would swallow the page."""
    return _SELF_CLOSED.sub(lambda tag: tag[0] if tag[1] in _VOID else f"<{tag[1]}{tag[2][:-1]}></{tag[1]}>", xhtml)


def too_deep(id: str) -> InputError:
    return InputError(f"{id}: its elements are nested more than {DEEPEST_NESTING:,} deep")


def _plain_listings(markup: str) -> str:
    """Takes off the spans that colour code, which may be most of a page's elements and are never looked at."""
    parts = _PRE.split(markup)  # by turns: what follows a `pre` tag, and the next such tag
    for place in range(2, len(parts), 2):
        code, end, rest = parts[place].partition("</pre")
        if end and "</span>" in code:
            parts[place] = "".join([*_HIGHLIGHTED.split(code), end, rest])
        if parts[place].startswith("\n"):
            parts[place - 1] += "&#10;"  # The parser drops a line break that follows <pre>, so give it one to drop.
    return "".join(parts)


def _stamp_lines(markup: str) -> str:
    """Gives the tags that start a block an attribute with their line. The lines between are counted in the text."""
    parts = _BLOCK_START.split(markup)  # by turns: what lies between, and the start of a tag
    lines = islice(accumulate(map(str.count, parts[::2], repeat("\n")), initial=1), 1, None)
    parts[1::2] = [f"{tag} {LINE_ATTRIBUTE}={line} " for tag, line in zip(parts[1::2], lines, strict=False)]
    return "".join(parts)


def _stamp_broken_tags(markup: str) -> str:
    """A line break within a tag is not in the text, so the tag says on which line it ends. A first stamp counts."""
    parts: list[str] = []
    copied, searched, line = 0, 0, 1
    for ending in _LAST_LINE_OF_TAG.finditer(markup):
        start = markup.rfind("<", searched, ending.start())
        line += markup.count("\n", searched, searched := ending.end())
        if start >= 0 and (tag := _TAG_START.match(markup, start, ending.start() + 1)):
            parts += markup[copied : tag.end()], f" {LINE_ATTRIBUTE}={line} "
            copied = tag.end()
    return "".join([*parts, markup[copied:]])


def _check_nesting(markup: str, id: str) -> None:
    """Parsing takes time in proportion to length times depth, so a long page is measured first."""
    stack: list[str] = []
    opened: Counter[str] = Counter()
    for closes, name, is_whole in _TAG.findall(_SCRIPT.sub("", markup.lower())):
        if is_whole or name in _NEEDS_NO_END:
            continue
        if not closes:
            stack.append(name)
            opened[name] += 1
            if len(stack) > DEEPEST_NESTING:
                raise too_deep(id)
        elif opened[name]:
            while (inner := stack.pop()) != name:
                opened[inner] -= 1
            opened[name] -= 1
