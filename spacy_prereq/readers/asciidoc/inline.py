"""The markup within a paragraph. Each substitution leaves a numbered mark, which later ones cannot take for text."""

import html
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple

from ...schema import Style
from ..appearance import CODE
from .attributes import Attributes


class Piece(NamedTuple):
    kind: Literal["text", "formula", "footnote", "open", "close", "link", "end link"]
    text: str = ""
    style: int = 0


_MARK = re.compile(r"\0(\d++)\x01")
_BRACKETS = r"\[((?:[^\[\]\\]|\\.|\[[^\[\]]*+\]){0,2000}+)\]"
_LITERAL = re.compile(
    r"(?=[\\+$pmsla])(?:\\(?P<escaped>\*\*?|__?|``?|##?|[+^~\[]|<<|\.\.\.|[-=]>|--|\(\(+|\w{2,10}:(?=\S))"
    r"|\+\+\+(?P<raw>(?:[^+]|\+(?!\+\+)){0,2000}+)\+\+\+|(?<!\w)\+\+(?P<double>[^+\s][^+]*+)\+\+"
    r"|(?<![\w+])\+(?P<single>[^+\s][^+]*+)(?<!\s)\+(?![\w+])|\$\$(?P<dollars>[^$]++)\$\$"
    rf"|\b(?P<macro>pass:[a-z,]{{0,40}}+|stem:|latexmath:|asciimath:){_BRACKETS})",
    re.DOTALL,
)
_MACRO = re.compile(
    r"\b(?P<name>link|xref|mailto|image|icon|kbd|btn|menu|footnote|footnoteref|indexterm2?|anchor|https?|ftp):"
    rf"(?P<target>[^\s\[\]]{{0,500}}+){_BRACKETS}"
    r"|(?P<address>\bhttps?://[^\s\[\]<>\0]{1,500}(?<![.,;:)*_`]))"
    r"|<<(?P<reference>[\w#/.:][^<>,]*+)(?:,\s*+(?P<label>[^<>]*+))?>>"
    r"|(?P<hidden> ?\(\(\((?:[^()]|\([^()]*+\)){1,300}+\)\)\)|\[\[\[?[a-zA-Z_:][\w:.-]*+(?:,[^\[\]]*+)?\]\]\]?)"
    r"|\(\((?P<indexed>[^\W\d][^()]*+)\)\)",
    re.DOTALL,
)
# One is in every match of those, and takes a tenth of the time to look for.
_LITERAL_SIGN, _MACRO_SIGN = re.compile(r"[\\+$\[]"), re.compile(r"\[|://|<<|\(\(")
_ROLE = r"(?:\[(?P<role>[\w.# -]{1,100}+)\])?"
_QUOTES = [
    (sign, re.compile(pattern), int(style))
    for mark, style in (("*", Style.BOLD), ("`", Style.CODE), ("_", Style.ITALIC), ("#", Style.COLORED))
    for each in [re.escape(mark)]
    for sign, pattern in {
        mark * 2: rf"{_ROLE}{each}{each}(?P<text>(?:[^{each}]|{each}(?!{each})){{1,2000}}+){each}{each}",
        mark: rf"(?<![\w;:}}&]){_ROLE}{each}"
        rf"(?P<text>[^\s{each}](?:[^{each}]|{each}(?=[^\W_])){{0,1000}}+)(?<!\s){each}(?!\w)",
    }.items()
]
_RAISED = re.compile(r"\^([^\s^]++)\^|~([^\s~]++)~")
_CURLED = re.compile(r""""`(?=\S)([^`]*+)`"|'`(?=\S)([^`]*+)`'|`'(?=s\b|\s)""")
_REPLACEMENTS = {"(C)": "©", "(R)": "®", "(TM)": "™", "...": "…", "->": "→", "=>": "⇒", "<-": "←", "<=": "⇐"}
_REPLACED = re.compile(
    "|".join(map(re.escape, _REPLACEMENTS)) + r"|--(?:(?<=\w--)(?=\w)|(?<=\s--)(?=\s))| \+$", re.MULTILINE
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,10}|#\d{2,6}|#x[\da-fA-F]{2,5});")
_TAG = re.compile(r"<[^<>]*+>")
_SIGNS = re.compile(r"[\\+$:<(\[*`_#^~{&=>\0\x01]|--|\.\.\.")
_TERM_ROLES = {"term", "firstterm", "dfn", "keyword", "glossterm"}


def pieces(text: str, attributes: Attributes) -> Iterator[Piece]:
    if not _SIGNS.search(text):
        return iter([Piece("text", text)])
    return _Substitutions().run(text, attributes)


class _Substitutions:
    def __init__(self) -> None:
        self._pieces: list[Piece] = []

    def run(self, text: str, attributes: Attributes) -> Iterator[Piece]:
        text = _without_marks(text)
        text = _LITERAL.sub(self._literal, text) if _LITERAL_SIGN.search(text) else text
        text = attributes.substitute(text)
        text = _MACRO.sub(self._macro, text) if _MACRO_SIGN.search(text) else text
        text = _CURLED.sub(_curled, text)
        for sign, pattern, style in _QUOTES:
            if sign in text:
                text = pattern.sub(partial(self._quoted, style), text)
        text = _RAISED.sub(lambda match: match[1] or match[2], text)
        return self._split(text, in_code=False)

    def _split(self, text: str, in_code: bool) -> Iterator[Piece]:
        for at, part in enumerate(_MARK.split(text)):
            if at % 2 == 0:
                part = part if in_code else _REPLACED.sub(_replacement, part)
                yield Piece("text", _ENTITY.sub(lambda entity: html.unescape(entity[0]), part))
            elif int(part) < len(self._pieces):
                piece = self._pieces[int(part)]
                in_code = piece.kind == "open" if piece.style & CODE else in_code
                if piece.kind == "footnote":
                    piece = piece._replace(text=_MARK.sub(lambda mark: self._pieces[int(mark[1])].text, piece.text))
                yield piece

    def _mark(self, piece: Piece) -> str:
        self._pieces.append(piece)
        return f"\0{len(self._pieces) - 1}\x01"

    def _styled(self, text: str, style: int) -> str:
        return self._mark(Piece("open", style=int(style))) + text + self._mark(Piece("close", style=int(style)))

    def _literal(self, match: re.Match[str]) -> str:
        text = match[match.lastindex or 0]
        if (macro := match["macro"]) and not macro.startswith("pass"):
            return self._mark(Piece("formula", text.replace("\\]", "]")))
        if macro or match["raw"]:
            text = html.unescape(_TAG.sub("", text))
        return self._mark(Piece("text", text))

    def _macro(self, match: re.Match[str]) -> str:
        name, target, text = match["name"], match["target"], match[3]
        if match["address"]:
            return self._link(match[0], self._mark(Piece("text", match[0])))
        if match["reference"]:
            return self._reference(match["reference"], match["label"])
        if not name:
            return match["indexed"] or "\n" * match[0].count("\n")
        writers: dict[str, Callable[[], str]] = {
            "xref": lambda: self._reference(target, text),
            "kbd": lambda: self._styled(text, Style.CODE),
            "btn": lambda: text,
            "menu": lambda: f"{target} > {text}" if text else target,
            "indexterm2": lambda: text,
        }
        if name.startswith("footnote"):
            return self._mark(Piece("footnote", text))
        if name in ("link", "mailto", "http", "https", "ftp"):
            address = target if name == "link" else f"{name}:{target}"
            label = re.split(r",\s*+[\w-]++=", text)[0].strip('"').removesuffix("^")
            return self._link(address, label or self._mark(Piece("text", address)))
        return writers[name]() if name in writers else ""

    def _link(self, target: str, text: str) -> str:
        target = _MARK.sub(lambda mark: self._pieces[int(mark[1])].text, target)
        return self._mark(Piece("link")) + text + self._mark(Piece("end link", target))

    def _reference(self, target: str, label: str | None) -> str:
        """Asciidoctor fills in the title of whatever is linked."""
        text = label.strip('"') if label else target if " " in target else "this section"
        return self._link(target, text) if ".adoc" in target else text

    def _quoted(self, style: int, match: re.Match[str]) -> str:
        if (role := match["role"]) and style == Style.COLORED:
            style = 0
        if role and not _TERM_ROLES.isdisjoint(re.split("[. ]", role)):
            style |= Style.TERM
        return self._styled(match["text"], style)


def _without_marks(text: str) -> str:
    return text.replace("\0", "").replace("\x01", "")


def _curled(match: re.Match[str]) -> str:
    return f"“{match[1]}”" if match[1] else f"‘{match[2]}’" if match[2] else "’"


def _replacement(match: re.Match[str]) -> str:
    return "—" if match[0] == "--" else _REPLACEMENTS.get(match[0], "")
