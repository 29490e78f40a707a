"""From LaTeX's characters to tokens, before any macro is expanded."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

LONGEST_CACHED = 300_000  # characters; a book's chapters all read the same few files of definitions


class Kind:
    """Of a token. An Enum's members are so slow to look up that they would take a third of the reading time."""

    TEXT = "text"
    MACRO = "macro"
    BUILT_IN = "built_in"  # a macro that keeps LaTeX's own meaning, whatever the author has since given its name
    OPEN = "open"
    CLOSE = "close"
    MATH = "math"  # a delimiter
    PARAMETER = "parameter"
    CELL = "cell"
    PARAGRAPH = "paragraph"
    CODE = "code"
    LISTING = "listing"
    COMMENT = "comment"  # only those that are addressed to us
    FILE_END = "file_end"
    ACTION = "action"  # what the typesetter is to do when it gets this far


class Token(NamedTuple):
    kind: str
    text: str = ""
    line: int = 0  # 0 where it comes from a macro or another file, and so stands where that was asked for
    action: Any = None


OPEN, CLOSE, PARAGRAPH = Token(Kind.OPEN, "{"), Token(Kind.CLOSE, "}"), Token(Kind.PARAGRAPH)

_BLANKS = r"[ \t]*+(?:\n[ \t]*+(?!\n))?"  # which TeX drops after a macro's name and after a comment
_LETTER = r"[^\W\d_²³¹¼-¾⁰-₉]"
_TOKEN = re.compile(
    r"(?P<text>[^\\{}$%&#\[\]\n]++|[\[\]])|(?P<open>\{)|(?P<close>\})|(?P<math>\$\$?|\\[\[\]()])"
    rf"|\\(?P<word>{_LETTER}++[a-zA-Z@]*+){_BLANKS}|\\(?P<symbol>@[a-zA-Z@]*+|[\s\S])"  # packages use @ as a letter
    rf"|(?P<paragraph>\n[^\S\n]*+\n\s*+)|(?P<newline>\n\s*+)|%(?P<comment>.*+){_BLANKS}|(?P<cell>&)"
    r"|(?P<parameter>#{1,16}+[1-9])"
    r"|#(?P<code>[^\s#{}\\$][^#\n{}\\$]{0,60}+)#|(?P<hash>#)"  # an error in LaTeX, unless it is set to quote code
)
_MAY_QUOTE = re.compile(r"[vV]erb|lstinline|mintinline|url|href|nolinkurl|path|begin")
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
# The other groups of `_TOKEN` are named after their kinds.
_KINDS = {"newline": Kind.TEXT, "hash": Kind.TEXT, "word": Kind.MACRO, "symbol": Kind.MACRO}
_new = tuple.__new__  # makes a named tuple in a third of the time of its own constructor
_SPACES = {"newline": " ", "paragraph": ""}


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
    """Lines are counted from `line`, unless that is 0."""
    at = 0
    while match := _TOKEN.match(text, at):
        start, at, form = at, match.end(), match.lastgroup or ""
        if form == "word" and _MAY_QUOTE.match(match[form]) and (quoted := _quoted(text, start, line)):
            yield from quoted[0]
            at = quoted[1]
        elif form != "comment" or "spacy-prereq:" in match[form]:
            yield _new(Token, (_KINDS.get(form, form), _SPACES.get(form, match[form]), line, None))
        if line and form != "text":
            line += text.count("\n", start, at)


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
