"""Adds the links that findings advise. Each is tried out first: the page must read just as before, but for the link."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ....files import atomic_write
from ....material.storage import extension
from ....readers.decoding import encoding_of
from ....readers.resource import Resource
from ....registry import readers
from ....schema import InputError, Source, Style
from ... import Course, file_of, is_address
from ...names import key
from ..findings import Finding
from .markup import LINE_END, MARKDOWN, RST, Linker, is_markup, linker

MOST_TRIED = 12  # uses of one term, since each costs a reading of the page
STEM = 3  # letters that all the spellings of a word share


class Fix(NamedTuple):
    """The change to one file."""

    path: Path
    before: bytes
    after: bytes
    findings: list[Finding]  # that it settles

    def diff(self, name: str) -> str:
        """As `git apply` and `patch -p1` take it, for a file in UTF-8."""
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", _text(data)) for data in (self.before, self.after))
        lines = difflib.unified_diff(old, new, f"a/{name}", f"b/{name}")
        return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)

    def write(self) -> None:
        if self.path.read_bytes() != self.before:
            raise InputError(f"{self.path}: the file has changed since it was read, and was left alone")
        with atomic_write(self.path) as file:
            file.write(self.after)


def plan_fixes(course: Course, findings: Iterable[Finding]) -> list[Fix]:
    """One link for each finding that has a `link`, and whose page has a place for it. Nothing is written."""
    if course.root is None or is_address(course.root):
        raise InputError("only pages in a local folder can be fixed")
    root, by_file = Path(course.root), defaultdict(list)
    for finding in findings:
        if finding.link and extension(file := file_of(finding.page)) in (*MARKDOWN, *RST):
            by_file[file].append(finding)
    fixes = []
    for file, wanted in by_file.items():
        if not _lies_in(root, file):
            continue
        data = before = (root / file).read_bytes()
        settled = []
        for finding in wanted:
            assert finding.link
            if _lies_in(root, file_of(finding.link.page)) and (link := linker(root, file, finding.link)):
                spellings = [each for name in finding.concepts for each in (name, *course.aliases.get(name, ()))]
                if linked := _with_link(file, data, finding.line, spellings, link):
                    data = linked
                    settled.append(finding)
        if settled:
            fixes.append(Fix(root / file, before, data, settled))
    return fixes


def _lies_in(root: Path, file: str) -> bool:
    """Not so for a page in an archive, or one that a saved course or a symbolic link puts elsewhere."""
    return (root / file).is_file() and (root / file).resolve().is_relative_to(root.resolve())


def _text(data: bytes) -> str:
    """With its byte order mark, line endings and faulty bytes, so that it encodes to the same bytes."""
    return data.decode(encoding_of(data), "surrogateescape")


def _with_link(file: str, data: bytes, line: int, spellings: list[str], link: Linker) -> bytes | None:
    read, encoding = readers.get(extension(file)), encoding_of(data)
    try:
        text, before = _text(data), read(Resource(file, data))
        if text.encode(encoding, "surrogateescape") != data:
            return None
        start = max((end.end() for end in islice(LINE_END.finditer(text), max(line - 1, 0))), default=0)
        for spelling in spellings:
            uses = [use for use in _uses(text, start, spelling) if not is_markup(text, *use.span())]
            in_prose = [use for use in uses if not use["tick"]]
            for use in (in_prose + [use for use in uses if use["tick"] and extension(file) in MARKDOWN])[:MOST_TRIED]:
                edited = (text[: use.start()] + link(use[0]) + text[use.end() :]).encode(encoding, "surrogateescape")
                if _only_adds_link(before, read(Resource(file, edited)), is_code=bool(use["tick"])):
                    return edited
    except (InputError, UnicodeError):  # It cannot be read now, or its encoding cannot spell the link.
        pass
    return None


def _uses(text: str, start: int, spelling: str) -> Iterator[re.Match[str]]:
    """In any case, number or spelling. A term that is all of a code span comes with its backticks."""
    words = (re.escape(word[:STEM]) + r"[^\s`]{0,30}?" for word in re.split(r"[\s-]+", spelling))
    term = r"(?:-|[ \t]*(?:\r?\n[ \t]*|[ \t]))".join(words)
    pattern = rf"(?<![\w./\\@#$`-])(?=((?P<tick>`?)(?P<term>{term})(?P=tick))(?![\w/`(-]|\.\w))"
    for found in re.compile(pattern, re.IGNORECASE).finditer(text, start):
        if key(found["term"]) == key(spelling):
            whole = re.compile(r"(?P<tick>`?).*", re.DOTALL).match(text, *found.span(1))
            assert whole
            yield whole


def _only_adds_link(before: Source, after: Source, is_code: bool) -> bool:
    def read(source: Source) -> tuple[object, ...]:
        return source.title, source.text, source.blocks, source.runs, source.listings, source.comments, source.warnings

    added = set(after.links) - set(before.links)
    if read(before) != read(after) or len(added) != 1 or len(after.links) != len(before.links) + 1:
        return False
    [(start, end, _)] = added
    closed = [
        *(link[:2] for link in before.links),
        *(block[:2] for block in before.blocks if block.kind == "heading"),
        *(run[:2] for run in before.runs if run.style & (Style.FORMULA | (0 if is_code else Style.CODE))),
    ]
    return not any(low < end and start < high for low, high in closed)
