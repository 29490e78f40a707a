"""Markdown and notebooks as HTML. The readers decide what shows; this adds what they pass over, such as images."""

import json
import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Any

import pyromark
from selectolax.lexbor import LexborHTMLParser

from ...readers.decoding import decode, unix_newlines
from ...readers.html import read_markup
from ...readers.includes.markdown import spliced
from ...readers.markdown import to_html
from ...readers.markdown.dialects import MATH_FENCE, to_commonmark
from ...readers.markdown.front_matter import has_heading, split_front_matter
from ...readers.markdown.hidden import Audience
from ...readers.notebook import shown_cells
from ...readers.resource import Resource
from ...readers.sphinx import role_html
from .folds import folded, marked

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_DEFINITION_LIST
    | pyromark.Options.ENABLE_MATH
)
_FIGURE = re.compile(r"^([ \t]*+)(?:`{3,}+|:{3,}+)\{(?:figure|image)\}[ \t]++(\S++)[ \t]*+$", re.MULTILINE)
_FIGURE_MARK = "Prereqfigure"
_ROLE = re.compile(r"(?:\{([a-z][\w:-]*+)\}|(?<![\w:]):((?:[a-z][\w-]*+:)++))<code>([^<]*+)</code>")
_FORMULA = re.compile(
    r'<span class="math(?: math-inline)?">(?P<inline>[^<]*+)</span>(?P<digit>\d)?'
    r'|(?:<span class="math math-display">|<pre><code class="language-math">)'
    r"(?P<display>[^<]*+)(?:</span>|</code></pre>)"
)
_PICTURES = ("image/png", "image/jpeg", "image/gif")
_NO_INPUT, _NO_OUTPUT = re.compile(r"remove[-_]input"), re.compile(r"remove[-_](?:output|stdout)")


def markdown_body(resource: Resource, kind: str, title: str) -> str:
    """The page with the files that it includes, under `title` if the reader too gave it that heading."""
    written = decode(resource.data, resource.id)
    front_matter, text = split_front_matter(written)
    audience = Audience.of(written.removesuffix(text.lstrip()), text, notes=False)
    text = spliced(resource, text).text
    body = _html(text, kind, audience)
    if front_matter.title and not has_heading(read_markup(to_html(text, kind).text, resource.id), front_matter.title):
        return f"<h1>{escape(title)}</h1>\n{body}"
    return body


def notebook_body(resource: Resource) -> str:
    """The cells that show, with the text and the pictures that they gave."""
    notebook = json.loads(decode(resource.data, resource.id))
    cells = [cell for sheet in notebook.get("worksheets") or [notebook] for cell in sheet["cells"]]
    return "\n".join(piece for number, cell in enumerate(cells) for piece in _cell(cell, is_first=not number))


def _cell(cell: Any, is_first: bool) -> Iterator[str]:
    metadata = cell.get("metadata") or {}
    tags = [str(tag) for tag in metadata.get("tags") or ()]
    for kind, lines in shown_cells({"cells": [cell]}, notes=False):
        source = unix_newlines("".join(lines))
        if is_first and kind != "code":
            front_matter, source = split_front_matter(source)
            yield f"<h1>{escape(front_matter.title)}</h1>" if front_matter.title else ""
        if kind == "markdown":
            for name, bundle in (cell.get("attachments") or {}).items():
                source = source.replace(f"attachment:{name}", _picture(bundle))
            markup = _html(source, "ipynb", Audience())
            yield LexborHTMLParser(f"<section>{markup}").css("section")[0].html or ""  # What it leaves open ends here.
        elif kind == "code" and source.strip():
            listing = f"<pre><code>{escape(source)}</code></pre>"
            is_folded = any(re.fullmatch(r"solution|hide[-_](?:cell|input)", tag) for tag in tags)
            yield f"<details><summary><b>Code</b></summary>{listing}</details>" if is_folded else listing
        elif re.fullmatch(r"h[1-6]", kind):
            yield f"<{kind}>{escape(source)}</{kind}>"
    with_input = cell | {"metadata": metadata | {"tags": [tag for tag in tags if not _NO_INPUT.fullmatch(tag)]}}
    if any(shown_cells({"cells": [with_input]}, notes=False)) and not any(map(_NO_OUTPUT.fullmatch, tags)):
        yield from map(_output, cell.get("outputs") or ())


def _output(output: Any) -> str:
    """Warnings and tracebacks are left out, since they spell out the author's folders."""
    data = output.get("data") or {}
    if address := _picture(data):
        return f'<p><img src="{escape(address)}" alt=""></p>'
    text = "".join(data.get("text/plain") or output.get("text") or "")
    return f"<pre>{escape(text)}</pre>" if text and output.get("name") != "stderr" else ""


def _picture(bundle: Any) -> str:
    found = (f"data:{kind};base64,{''.join(''.join(bundle[kind]).split())}" for kind in _PICTURES if kind in bundle)
    return next(found, "")


def _html(text: str, kind: str, audience: Audience) -> str:
    # A figure's mark ends as an image only where it turns out to stand in prose.
    text = _FIGURE.sub(
        lambda line: f"\n{line[1]}{_FIGURE_MARK}{line[2].encode().hex()}\n\n{line[0]}", marked(text, kind)
    )
    markup = pyromark.html(to_commonmark(text, kind, audience).text, options=_OPTIONS)
    markup = re.sub(rf"<p>{_FIGURE_MARK}(\w++)</p>|\n{_FIGURE_MARK}\w++\n\n", _figure, markup)
    if "}<code>" in markup or ":<code>" in markup:  # The search is slow.
        markup = _ROLE.sub(lambda role: role_html(role[1] or role[2][:-1], unescape(role[3])), markup)
    return folded(_FORMULA.sub(_formula, markup).replace(f"{MATH_FENCE}math", "$$").replace(MATH_FENCE, "$$"))


def _figure(mark: re.Match[str]) -> str:
    return f'<p><img src="{escape(bytes.fromhex(mark[1]).decode())}" alt=""></p>' if mark[1] else ""


def _formula(formula: re.Match[str]) -> str:
    """In the brackets that MathJax looks for."""
    if formula["digit"]:  # prices, as in $5-$10
        return f"${formula['inline']}${formula['digit']}"
    tex = (formula["inline"] or formula["display"] or "").replace("&lt;", "&lt; ")
    return rf"\({tex}\)" if formula["display"] is None else rf"<span>\[{tex}\]</span>"
