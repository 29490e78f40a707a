"""Puts included text in the place of its directive, for the markups that are parsed as one string."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import repeat
from typing import Literal, NamedTuple

from ...schema import Comment, Source
from .. import limits
from ..resource import Resource
from . import Includer, Inclusion

ShownAs = Literal["prose", "code", "fenced"]  # the last is code whose fence is there already

_MARKER = r"(?:ANCHOR(?P<end>_END)?:\s*+|-8<-++\s*+\[\s*+(?:start|(?P<stop>end))\s*+:\s*+|#(?P<close>end)?region\s++)"
_SECTION = re.compile(rf"{_MARKER}(?P<name>[\w-]++)")  # mdBook, MkDocs and VitePress
_RANGE = re.compile(r"(\d{0,9})(?:([-:])(\d{0,9}))?")
_CHANGE_THE_TEXT = ("start-", "end-", "lines", "section", "include.")  # how those options start
_TEMPLATE = re.compile(r"\{\{\s*+include\.(\w++)\s*+\}\}")


class Directive(NamedTuple):
    """A request for a file, which stands on `line_count` lines from `line`, counted from 0."""

    line: int
    line_count: int
    written: str
    paths: Iterable[str]
    options: Mapping[str, str] = {}  # by the names that docutils and Sphinx give them, and `section`
    indent: str = ""
    before: str = ""  # the text that shares its line
    after: str = ""
    shown_as: ShownAs = "prose"
    quietly: bool = False  # a failure loses no prose


class Markup(NamedTuple):
    directives: Callable[[str, list[str]], Iterator[Directive]]  # of a file's path and lines
    listing: Callable[[list[str]], list[str]]  # lines as a block of code
    body: Callable[[str], str]  # a file's text without its metadata
    title: re.Pattern[str]  # how a file starts that is a page in its own right
    foreign: tuple[str, ...]  # the endings of the files that are in another markup


@dataclass
class Spliced:
    text: str
    lines: list[int] = field(default_factory=list)  # for each line of `text`, its line in the document's own file
    inclusions: list[Inclusion] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def located(self, source: Source) -> Source:
        """Gives what was read from `text` the lines of its own file. Included text stands at its directive."""
        if lines := self.lines:
            source.lines = [(offset, lines[min(line, len(lines)) - 1]) for offset, line in source.lines]
            source.comments = [Comment(lines[min(line, len(lines)) - 1], text) for line, text in source.comments]
        source.warnings += dict.fromkeys(self.warnings)
        return source


def splice(resource: Resource, text: str, markup: Markup) -> Spliced:
    includer = Includer(resource)
    numbered = list(_expanded(includer, markup, resource.id, text.split("\n"), 0))
    text = "\n".join(line for _, line in numbered)
    return Spliced(text, [number + 1 for number, _ in numbered], includer.inclusions, includer.warnings)


def _expanded(includer: Includer, markup: Markup, path: str, lines: list[str], depth: int) -> Iterator[tuple[int, str]]:
    done = 0
    for directive in markup.directives(path, lines):
        yield from enumerate(lines[done : directive.line], done)
        done = directive.line + directive.line_count
        first, *rest = _included(includer, markup, path, directive, depth) or [""]
        indent = directive.indent[: limits.LONGEST_INDENT]
        body = [indent + directive.before + first, *(indent + line for line in rest)]
        body[-1] += directive.after
        yield from zip(repeat(directive.line), body)
    yield from enumerate(lines[done:], done)


def _included(includer: Includer, markup: Markup, parent: str, directive: Directive, depth: int) -> list[str]:
    is_prose, options = directive.shown_as == "prose", directive.options
    if depth >= limits.INCLUDE_DEPTH:
        includer.warn(directive.written, f"includes are nested more than {limits.INCLUDE_DEPTH} deep")
        return []
    if is_prose and directive.written.lower().endswith(markup.foreign):
        includer.warn(directive.written, "it is in another markup")
        return []
    asked = {name: value for name, value in options.items() if name.startswith(_CHANGE_THE_TEXT)}
    part = repr(asked) if asked else "" if is_prose else "code"
    if directive.before or directive.after:  # a phrase, which each of its sentences needs
        part = f"{parent}:{directive.line}"
    file = includer.open(directive.written, directive.paths, part, quietly=directive.quietly or not is_prose)
    if file is None:
        return []
    body = markup.body(file.text) if is_prose else file.text
    lines = _chosen(body, options)
    if lines is None:
        includer.warn(directive.written, "the part that is asked for is not in it")
        return []
    if is_prose and file.path.endswith((".html", ".htm")) and ("{%" in body or "{{" in body):
        return []  # a template of the site's theme
    if is_prose or file.path.endswith(".txt"):  # A lesson that is shown as code is a lesson still.
        is_whole = len(lines) >= len(_chosen(body, {}) or ())
        used = None if is_whole else sum(map(len, lines)) + len(lines)
        includer.note(parent, file, used, headings=bool(is_prose and not part and markup.title.match(file.text)))
    if not is_prose:
        lines = [line for line in lines if not line.lstrip().startswith(("```", "~~~"))]
        return markup.listing(lines) if directive.shown_as == "code" else lines
    lines = [_TEMPLATE.sub(lambda name: options.get(f"include.{name[1]}", "")[:500], line) for line in lines]
    return [line for _, line in _expanded(includer, markup, file.path, lines, depth + 1)]


def _chosen(text: str, options: Mapping[str, str]) -> list[str] | None:
    """The lines that the options ask for, or None if a mark that they name is missing."""
    with suppress(ValueError):
        start, end = (int(options[name]) if name in options else None for name in ("start-line", "end-line"))
        text = "\n".join(text.split("\n")[start:end])
    for name in ("start-after", "start-at", "end-before", "end-at"):
        if mark := options.get(name):
            before, found, after = text.partition(mark)
            if not found:
                return None
            kept = found if name.endswith("-at") else ""
            text = kept + after if name.startswith("start") else before + kept
    lines = text.split("\n")
    if "lines" in options:
        lines = line_ranges(lines, options["lines"].split(","))
    wanted = options.get("section")
    chosen, is_inside, is_found = [], not wanted, not wanted
    for line in lines:
        if not (marker := _SECTION.search(line)):
            chosen += [line] * is_inside
        elif marker["name"] == wanted:
            is_inside, is_found = not (marker["end"] or marker["stop"] or marker["close"]), True
    while chosen and not chosen[-1].strip():
        chosen.pop()
    return chosen if is_found else None


def line_ranges(lines: list[str], ranges: Iterable[str]) -> list[str]:
    """Each range is `3`, `3-7`, `3-` or `-7`, counted from 1. No line is given twice."""
    bounds = [match.groups() for text in ranges if (match := _RANGE.fullmatch(text.strip())) and match[0]]
    spans = sorted((int(first or 1) - 1, int((last if dash else first) or len(lines))) for first, dash, last in bounds)
    chosen, done = [], 0
    for start, end in spans:
        chosen += lines[max(start, done) : end]
        done = max(done, end)
    return chosen
