"""Keeps a solution, a hint or a dropdown folded, where a reader would run it on as text.

Before a file is read, each gets a paragraph of one made-up word at either end. Afterwards those become `<details>`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from html import escape

from ...readers.decoding import decode, decode_markup
from ...readers.resource import Resource

MARKDOWN = {"md", "markdown", "mdx", "qmd", "rmd"}
MARKABLE = MARKDOWN | {"rst", "tex", "cnxml", "adoc", "asc", "asciidoc"}
_START, _END = "Prereqfoldstart", "Prereqfoldend"
_NAMED = re.compile(r"\b(solution|answer|hint)s?\b", re.IGNORECASE)
_FOLDING = re.compile(
    r"""^[{\s.]*+(?:solution|answer|spoiler|dropdown|toggle|details|reveal|collapse)\b|[ {]\.(?:solution|answer)\b"""
    r"""|collapse=["']?true|^\{?admonition\W++(?:solution|answer)""",
    re.IGNORECASE,
)
_FOLDING_OPTION = re.compile(r"\s*+:(?:class:.*\b(?:dropdown|toggle|solution)\b|collapsible:)")
_OPTION_LINES = 4  # in which a directive's class is looked for
_FENCE = re.compile(r"\s*+(:{3,}+|`{3,}+(?=[^`]*+$)|~{3,}+)\s*+(.*)")
_INDENTED = re.compile(r"(\s*+)(?:(\?\?\?) |!!! |\.\. (?=[\w-]++::))(.*)")  # MkDocs and reStructuredText
_KRAMDOWN = re.compile(r"((?:> ?)*+)\{:\s*+(\.(?:solution|answer)\b.*)")
_CALLOUT = re.compile(r"((?:> ?)*)> ?\[!([\w-]++)\](-?)")  # Obsidian
_DELIMITED = {
    "tex": (r"^[ \t]*+\\begin\{(?:solution|answer)\}(?:\[[^\]\n]*+\])?", r"\\end\{(?:solution|answer)\}", "\n\n{}\n\n"),
    "cnxml": (r"<solution\b[^<>]*+(?<!/)>", r"</solution>", "<para>{}</para>"),
}
_OPENED = re.compile(rf"<(p|li)>\s*+{_START}(\w++)\s*+</\1>(?:\s*+<(h\d)[^<>]*+>\2</\3>)?")
_CLOSED = re.compile(rf"<(p|li)>\s*+{_END}\s*+</\1>")
_EMPTY = re.compile(r"<details><summary><b>\w++</b></summary>\s*+</details>")

Fold = tuple[int, int, str, str]  # its first line, the line after it, what its lines start with, and its description


def with_marks(resource: Resource, kind: str) -> Resource:
    """The file as `marked` makes it, if it is of such a kind."""
    if kind in MARKABLE:
        text = (decode_markup if kind == "cnxml" else decode)(resource.data, resource.id)
        if (with_folds := marked(text, kind)).strip() != text.strip():
            return replace(resource, data=re.sub(r"^<\?xml[^>]*>", "", with_folds).encode("utf-8-sig", "replace"))
    return resource


def marked(text: str, kind: str) -> str:
    """`text`, in one of the `MARKABLE` formats, with the words that `folded` looks for."""
    if kind in _DELIMITED:
        opening, closing, paragraph = _DELIMITED[kind]
        text = re.sub(opening, lambda tag: tag[0] + paragraph.format(f"{_START}Solution"), text, flags=re.MULTILINE)
        return re.sub(closing, lambda tag: paragraph.format(_END) + tag[0], text)
    lines = text.split("\n")
    finders = _markdown(lines, kind) if kind in MARKDOWN else _indented(lines) if kind == "rst" else _asciidoc(lines)
    marks = defaultdict[int, list[str]](list)
    for start, end, prefix, description in finders:
        label = named[1].capitalize() if (named := _NAMED.search(description)) else "Details"
        marks[start] += [prefix, prefix + _START + label, prefix]
        marks[end][:0] = [prefix, prefix + _END, prefix]
    return "\n".join(each for number, line in enumerate([*lines, ""]) for each in (*marks.get(number, ()), line))


def folded(markup: str) -> str:
    """The label is bold, so that it still stands out where an importer drops the tags around it."""
    markup = _OPENED.sub(lambda mark: f"<details><summary><b>{escape(mark[2])}</b></summary>", markup)
    return _EMPTY.sub("", re.sub(rf"{_START}\w*+|{_END}", "", _CLOSED.sub("</details>", markup)))


def _is_folding(description: str, lines: list[str], number: int) -> bool:
    options = lines[number + 1 : number + 1 + _OPTION_LINES]
    return bool(_FOLDING.search(description) or any(map(_FOLDING_OPTION.match, options)))


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _markdown(lines: list[str], kind: str) -> Iterator[Fold]:
    opened: list[tuple[str, int, str]] = []  # fences and tags: the mark, its line, and what follows it
    gate = None  # of a solution between `solution-start` and `solution-end`
    prose = [""] * len(lines)
    for number, line in enumerate(lines):
        fence = _FENCE.fullmatch(line)
        mark, start, info = opened[-1] if opened else ("", 0, "")
        in_code = mark.startswith(("`", "~")) and not info.startswith("{")
        if fence and not fence[2] and mark and fence[1].startswith(mark[:3] if mark[0] == ":" else mark):
            opened.pop()
            if info.startswith("{solution-start}"):
                gate = start
            elif info.startswith("{solution-end}") and gate is not None:
                yield gate, number + 1, _indent(line), "solution"
            elif not in_code and _is_folding(info, lines, start):
                yield start, number + 1, _indent(line), info
        elif in_code:
            continue
        elif fence and (fence[2] or fence[1][0] != ":"):
            opened.append((fence[1], number, fence[2]))
        elif line.lstrip().startswith("<details") and "</details>" not in line:
            opened.append(("<", number, line))
        elif mark == "<" and "</details>" in line:
            opened.pop()
            if kind == "mdx" or "markdown" in info:  # The reader drops the tags of these.
                yield start, number + 1, _indent(info), info + lines[start + 1]
        else:
            prose[number] = line
            yield from _quoted(lines, number)
    yield from (fold for fold in _indented(lines) if prose[fold[0]])


def _quoted(lines: list[str], number: int) -> Iterator[Fold]:
    def is_inside(at: int, prefix: str) -> bool:
        return 0 <= at < len(lines) and lines[at].replace(" ", "").startswith(prefix.replace(" ", "") + ">")

    start, end = number, number + 1
    if match := _KRAMDOWN.match(lines[number]):
        while is_inside(start - 1, match[1]):
            start -= 1
        yield start, end, match[1], match[2]
    elif (match := _CALLOUT.match(lines[number])) and (match[3] or _FOLDING.search(match[2])):
        while is_inside(end, match[1]) and not _CALLOUT.match(lines[end]):
            end += 1
        yield start, end, match[1], lines[number]


def _indented(lines: list[str]) -> Iterator[Fold]:
    for number, line in enumerate(lines):
        if (match := _INDENTED.fullmatch(line)) and (match[2] or _is_folding(match[3], lines, number)):
            later = range(number + 1, len(lines))
            outside = (at for at in later if lines[at].strip() and len(_indent(lines[at])) <= len(match[1]))
            yield number, next(outside, len(lines)), match[1], match[3]


def _asciidoc(lines: list[str]) -> Iterator[Fold]:
    start, delimiter = None, ""
    for number, line in enumerate(map(str.rstrip, lines)):
        if start is None and line.startswith("[") and "%collapsible" in line:
            start = number - (number > 0 and lines[number - 1].startswith("."))  # Its title may come first.
        elif start is not None and not delimiter and line.startswith("===="):
            delimiter = line
        elif start is not None and line == delimiter != "":
            yield start, number + 1, "", " ".join(lines[start : start + 2])
            start, delimiter = None, ""
