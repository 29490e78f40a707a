"""From LaTeX's characters to tokens, before any macro is expanded."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

LONGEST_CACHED = 300_000  # characters; a book's chapters all read the same few files of definitions


class Kind(Enum):
    TEXT = auto()
    MACRO = auto()
    BUILT_IN = auto()  # a macro that keeps LaTeX's own meaning, whatever the author has since given its name
    OPEN = auto()
    CLOSE = auto()
    MATH = auto()  # a delimiter
    PARAMETER = auto()
    CELL = auto()
    PARAGRAPH = auto()
    CODE = auto()
    LISTING = auto()
    COMMENT = auto()  # only those that are addressed to us
    FILE_END = auto()
    ACTION = auto()  # what the typesetter is to do when it gets this far


class Token(NamedTuple):
    kind: Kind
    text: str = ""
    line: int = 0  # 0 where it comes from a macro or another file, and so stands where that was asked for
    action: Any = None


OPEN, CLOSE, PARAGRAPH = Token(Kind.OPEN, "{"), Token(Kind.CLOSE, "}"), Token(Kind.PARAGRAPH)

# What pylatexenc would take one character at a time, or does not take as TeX does.
_PLAIN = re.compile(
    r"(?P<text>[\[\]]|[^\\{}$%&#\[\]\n]++)|(?P<newline>\n\s*+)|(?P<cell>&)|(?P<parameter>#++[1-9])"
    r"|#(?P<code>[^\s#{}\\$][^#\n{}\\$]{0,60}+)#|#"  # a bare # is an error in LaTeX, unless it is set to quote code
)
_REST_OF_NAME = re.compile(r"[a-zA-Z@]*+")
_BLANKS = re.compile(r"[ \t]*+(?:\n[ \t]*+(?!\n))?")
_INLINE_CODE = re.compile(
    r"\\(?:verb\*?|Verb|lstinline(?:\[[^\[\]\n]*+\])?|mintinline(?:\[[^\[\]\n]*+\])?\{\w++\})(?![a-zA-Z])"
    r"(?:\{(?P<braced>(?:[^{}\n]|\{[^{}\n]*+\}){0,300}+)\}|(?P<mark>\S)(?P<code>.{0,300}?)(?P=mark))"
)
_ADDRESS = re.compile(r"\\(url|href|nolinkurl|path)\s*+\{([^{}\n\\]*+)\}")
_VERBATIM = re.compile(
    r"\\begin\s*+\{(\w*?(?:[vV]erbatim|lstlisting|minted|alltt|pycode|comment|filecontents)\*?)\}"
    r"(?:\[[^\[\]]*+\])?(?:\{\w++\}(?=[ \t]*+\n))?"
)
_NAME = re.compile(r"%.*+|\\(?:begin\s*+\{([\w*]++)|([a-zA-Z@]++)|.)")
_KINDS = {
    "macro": Kind.MACRO,
    "brace_open": Kind.OPEN,
    "brace_close": Kind.CLOSE,
    "mathmode_inline": Kind.MATH,
    "mathmode_display": Kind.MATH,
    "comment": Kind.COMMENT,
}


def macro_names(text: str) -> set[str]:
    """Those outside comments, found without making tokens. An environment `x` is `{x`."""
    return {name or "{" + environment for environment, name in _NAME.findall(text) if name or environment}


def own_tokens(text: str) -> list[Token]:
    return list(_tokens(text, 1))


def included_tokens(text: str) -> list[Token]:
    return _cached(text) if len(text) <= LONGEST_CACHED else list(_tokens(text, 0))


@lru_cache(maxsize=16)
def _cached(text: str) -> list[Token]:
    return list(_tokens(text, 0))


def _tokens(text: str, line: int) -> Iterator[Token]:
    walker = LatexWalker(text, latex_context=LatexContextDb())
    state, counts_lines, at = walker.make_parsing_state(), bool(line), 0
    while at < len(text):
        start = at
        if plain := _PLAIN.match(text, at):
            at = plain.end()
            if plain.lastgroup == "text":
                yield Token(Kind.TEXT, plain[0], line)
                continue
            yield _mark(plain, line)
        elif text[at] == "\\" and (quoted := _quoted(text, at, line)):
            yield from quoted[0]
            at = quoted[1]
        else:
            try:
                found = walker.get_token(at, environments=False, parsing_state=state)
            except LatexWalkerEndOfStream:
                return
            kind, name = _KINDS.get(found.tok, Kind.TEXT), found.arg
            at += found.len - len(found.post_space)
            if kind is Kind.MACRO and (name.isalpha() or name == "@"):
                at = _end(_REST_OF_NAME, text, at)  # packages use @ as a letter
                name = text[start + 1 : at] if text[start + 1 : at] != "@" else name
            if kind is Kind.COMMENT or (kind is Kind.MACRO and name[0].isalpha()):
                at = _end(_BLANKS, text, at)
            if kind is not Kind.COMMENT or "spacy-prereq:" in name:
                yield Token(kind, name, line)
        if counts_lines:
            line += text.count("\n", start, at)


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _mark(match: re.Match[str], line: int) -> Token:
    if match.lastgroup == "newline":
        return Token(Kind.PARAGRAPH, "", line) if match[0].count("\n") > 1 else Token(Kind.TEXT, " ", line)
    if match.lastgroup == "code":
        return Token(Kind.CODE, match["code"], line)
    return Token({"cell": Kind.CELL, "parameter": Kind.PARAMETER}.get(match.lastgroup or "", Kind.TEXT), match[0], line)


def _quoted(text: str, at: int, line: int) -> tuple[list[Token], int] | None:
    """The tokens and the end of a stretch in which no character is special, if one starts here."""
    if code := _INLINE_CODE.match(text, at):
        return [Token(Kind.CODE, code["braced"] or code["code"] or "", line)], code.end()
    if (address := _ADDRESS.match(text, at)) and not address[2].startswith("#"):
        return [Token(Kind.MACRO, address[1], line), OPEN, Token(Kind.TEXT, address[2], line), CLOSE], address.end()
    if (block := _VERBATIM.match(text, at)) and text[at - 1 : at] != "{":  # which would be in a definition
        closing = f"\\end{{{block[1]}}}"
        end = text.find(closing, at) % (len(text) + 1)
        is_shown = not block[1].startswith(("comment", "filecontents"))
        return [Token(Kind.LISTING, text[block.end() : end], line)] * is_shown, end + len(closing)
    return None
