"""How a link is written in Markdown, MyST and reStructuredText, and where none may stand."""

import posixpath
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import quote

from ....material.storage import extension
from ....readers.decoding import decode
from ... import file_of
from ..findings import Target

Linker = Callable[[str], str]  # from a link's text to its markup

MARKDOWN, RST = ("md", "markdown", "mdx", "qmd", "rmd"), ("rst",)
LINE_END = re.compile(r"\r\n|\r|\n")
_SPHINX_FILES, _HUGO_FILES = ("conf.py", "_toc.yml"), ("hugo.toml", "hugo.yaml", "hugo.json", "config/_default")
_LABEL = re.compile(r"\s*(?:\.\. _([^:`]+):|\(([^()\s]+)\)=)\s*")  # reStructuredText's, or MyST's
_OWN_ID = re.compile(r"\{(?::? *|/\* *)#([\w:.-]+)[^{}]*\}\s*$")
_DROPPED = re.compile(r"[?!,.:()'’\"“”`]")
_PLAIN_SLUG = re.compile(r"[a-z]\w*(?:-\w+)*", re.ASCII)  # on which all the site generators agree
# A line that opens a callout, a tab, a directive or a link's definition, whose words are no paragraph.
_OPENER = re.compile(r"[\s>]*(?:!!!|\?\?\?|===|:::|///|\.\. |:[\w-]+:\s|\[[^^\]]+\]:|\[!)")
_ENCLOSED = re.compile(r"\{[^{}]*+\}|<[^<>]*+>|\[[^\[\]]*+\]")  # an expression, a tag or a reference
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_RAW_BLOCK = re.compile(r"\s*<(?:[a-z]+[\s>]|/)")  # in which Markdown is not read


def linker(root: Path, file: str, target: Target) -> Linker | None:
    """For a link from `file`. None where the target is a part of that same file, or of a kind that it cannot name."""
    other = file_of(target.page)
    if other == file:
        return None
    path = posixpath.relpath(other, posixpath.dirname(file) or ".")
    lines = decode((root / other).read_bytes(), other).split("\n") if extension(other) in (*MARKDOWN, *RST) else []
    label = _label(lines, target.line) if target.heading else ""
    if extension(file) in RST:
        if extension(other) not in (*RST, "md", "ipynb") or re.search("[<>`]", path):
            return None
        role, place = ("ref", label) if label else ("doc", posixpath.splitext(path)[0])
        return lambda text: f":{role}:`{text} <{place}>`"
    address = quote(path)
    if label:
        address = f"#{quote(label)}"
    elif not _is_built_by(root, file, _SPHINX_FILES) and (anchor := _anchor(lines, target)):
        address += f"#{anchor}"  # Sphinx knows a heading by its label alone, unless it is told otherwise.
    if _is_built_by(root, file, _HUGO_FILES):  # Hugo does not turn a file's path into its address unasked.
        address = f'{{{{% relref "{path}{address.removeprefix(quote(path))}" %}}}}'
    return lambda text: f"[{text}]({address})"


def is_markup(text: str, start: int, end: int) -> bool:
    """Whether a generator may take this stretch for something other than prose, though our readers show it."""
    line = text.rfind("\n", 0, start) + 1
    low = max((gap.end() for gap in _BLANK_LINE.finditer(text, 0, start)), default=0)
    high = gap.start() if (gap := _BLANK_LINE.search(text, end)) else len(text)
    enclosed = any(each.start() < end and start < each.end() for each in _ENCLOSED.finditer(text, low, high))
    return enclosed or bool(_OPENER.match(text, line) or _RAW_BLOCK.match(text, low)) or text[start - 1 : start] == "!"


def _label(lines: list[str], line: int) -> str:
    """The label that stands just above the heading on this line, or above its overline."""
    above = (each for each in reversed(lines[: line - 1]) if re.search(r"\w", each))
    found = _LABEL.fullmatch(next(above, ""))
    return (found[1] or found[2]) if found else ""


def _anchor(lines: list[str], target: Target) -> str:
    if not target.heading:
        return ""
    if own := _OWN_ID.search("".join(lines[target.line - 1 : target.line])):
        return own[1]
    slug = _DROPPED.sub("", target.heading).lower().replace(" ", "-")
    return slug if _PLAIN_SLUG.fullmatch(slug) else ""


def _is_built_by(root: Path, file: str, names: Iterable[str]) -> bool:
    """Whether one of these files of settings lies above the page, within its repository."""
    for folder in (root / file).parents:
        if any((folder / name).exists() for name in names):
            return True
        if (folder / ".git").exists():
            break
    return False
