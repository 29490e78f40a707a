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
# The tags that start a block, and any other that hides a line break from the text.
_STAMPED = re.compile(
    r"(<(?=[a-z])(?:(?:p|div|li|h[1-6]|t[dh]|d[dt]|pre|blockquote|figcaption|caption|section|summary|main)(?=[\s>])"
    r"|[a-z0-9]++(?=\s)(?=[^<>\n]*+\n)))([^<>]*+)",
    re.IGNORECASE | re.ASCII,
)
_NEWLINE_AFTER_PRE = re.compile(r"(<pre\b[^<>]*+>\n)")
_SELF_CLOSED = re.compile(r"<([a-zA-Z][\w:-]*+)([^<>]*+)(?<=/)>")
_TAG = re.compile(r"<(/?)([a-z][\w:-]*+)[^<>]*+(?<!/)>")
_SCRIPT = re.compile(r"<script\b.*?(?:</script|\Z)", re.DOTALL)


def parse(markup: str, id: str) -> LexborHTMLParser:
    if markup.count("<") > _FEW_TAGS:
        _check_nesting(markup, id)
    if markup.startswith("<?xml") or id.endswith(".xhtml"):
        markup = expand_empty_tags(markup)
    if not markup.startswith(COUNTED_BODY):
        markup = _stamp_lines(markup)
    # The parser drops a line break that follows <pre>, so give it one to drop.
    return LexborHTMLParser(_NEWLINE_AFTER_PRE.sub("\\1\n", markup))


def expand_empty_tags(xhtml: str) -> str:
    """In XHTML `<title/>` is empty, while in HTML it would swallow the page."""
    return _SELF_CLOSED.sub(lambda tag: tag[0] if tag[1] in _VOID else f"<{tag[1]}{tag[2][:-1]}></{tag[1]}>", xhtml)


def too_deep(id: str) -> InputError:
    return InputError(f"{id}: its elements are nested more than {DEEPEST_NESTING:,} deep")


def _stamp_lines(markup: str) -> str:
    """Gives tags an attribute with the line on which they end. The lines between are counted in the text."""
    parts = _STAMPED.split(markup)  # by turns: what lies between, a tag's name, and its attributes
    lines = islice(accumulate(map(str.count, parts, repeat("\n")), initial=1), 3, None, 3)
    parts[1::3] = [f"{tag} {LINE_ATTRIBUTE}={line} " for tag, line in zip(parts[1::3], lines, strict=True)]
    return "".join(parts)


def _check_nesting(markup: str, id: str) -> None:
    """Parsing takes time in proportion to length times depth, so a long page is measured first."""
    stack: list[str] = []
    opened: Counter[str] = Counter()
    for closes, name in _TAG.findall(_SCRIPT.sub("", markup.lower())):
        if name in _NEEDS_NO_END:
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
