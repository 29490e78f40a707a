"""Finds the toctrees in reStructuredText or MyST without rendering it, since the page may be no document."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...readers.sphinx import OPTION, directive_kind

_RST_MARKUP = re.compile(r"\.\.(?:\s++(?:([\w:.+-]+?) ?::(?!\S))?(.*))?")  # a directive, or else a comment
_FENCE = re.compile(r"(`{3,}+|~{3,}+|:{3,}+)\s*+(?:\{([\w:-]++)\})?(.*)")
_COMMENT = re.compile(r"^[ \t]*+<!--.*?(?:-->|\Z)", re.DOTALL | re.MULTILINE)


class Toctree(NamedTuple):
    entries: list[str]
    glob: bool = False
    reversed: bool = False


def find_toctrees(text: str, path: str) -> Iterator[Toctree | str]:
    """Each toctree, and the path of each included file, which may hold more. Examples in listings are passed over."""
    if path.lower().endswith((".md", ".rmd", ".ipynb")):
        return _in_myst(_COMMENT.sub("", text).split("\n"))
    return _in_rst(text.split("\n"))


def _in_rst(lines: list[str]) -> Iterator[Toctree | str]:
    lines = [line.expandtabs().rstrip() for line in lines]
    place = 0
    while place < len(lines):
        line, place = lines[place], place + 1
        if ".." not in line and "::" not in line:
            continue
        markup = _RST_MARKUP.fullmatch(line.lstrip())
        name = markup and markup[1]
        if markup and name == "include":
            yield markup[2].strip()
        elif (name and directive_kind(name) in ("toctree", "code")) or (not name and (markup or line.endswith("::"))):
            start, margin = place, " " * (len(line) - len(line.lstrip()) + 1)
            while place < len(lines) and (not lines[place] or lines[place].startswith(margin)):
                place += 1
            if markup and name == "toctree":
                yield _toctree([markup[2], *lines[start:place]])


def _in_myst(lines: list[str]) -> Iterator[Toctree | str]:
    containers: list[str] = []  # the fences of the open directives that hold prose
    remaining = iter(lines)
    for line in remaining:
        if not (opening := _FENCE.fullmatch(line.strip())) or "`" in opening[3]:
            continue
        fence, name, argument = opening.groups()
        if containers and _closes(line, containers[-1]):
            containers.pop()
        elif (directive_kind(name) in ("prose", "note", "titled") and name != "eval-rst") if name else fence[0] == ":":
            containers.append(fence)
        else:
            body = []
            while (inner := next(remaining, None)) is not None and not _closes(inner, fence):
                body.append(inner)
            if name == "toctree":
                yield _toctree(body)
            elif name == "eval-rst":
                yield from _in_rst(body)
            elif name == "include":
                yield argument.strip()


def _closes(line: str, fence: str) -> bool:
    return line.strip().startswith(fence) and not line.strip().strip(fence[0])


def _toctree(body: list[str]) -> Toctree:
    lines = [line.strip() for line in body if line.strip()]
    if lines[:1] == ["---"] and "---" in lines[1:]:  # MyST's other way to give options
        end = lines.index("---", 1)
        lines = [*(f":{line}" for line in lines[1:end]), *lines[end + 1 :]]
    options = {line.split(":")[1] for line in lines if OPTION.fullmatch(line)}
    return Toctree([line for line in lines if not OPTION.fullmatch(line)], "glob" in options, "reversed" in options)
