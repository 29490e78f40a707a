"""The markup within a paragraph, by the specification's "Inline markup recognition rules".

While a text is parsed, a null character stands for each backslash that escapes the character after it.
"""

import re
from unicodedata import category

from ..appearance import BOLD, CODE, FORMULA, ITALIC, TERM
from ..sphinx import role_meaning
from .document import Document, Piece, anonymous_name, target_name

NAME = r"[^\W_]++(?:[-._+:][^\W_]++)*+"  # of a role, a directive or a target; it reads the same backwards

_LONGEST_NAME = 100  # characters that are searched before a mark
_MARK = re.compile(r"[*`|_](?:(?<!_)|(?![^\W_]))")
_ROLE_BEFORE = re.compile(rf":({NAME}):\Z")
_REVERSED_NAME = re.compile(rf"\](?:{NAME}#?|[#*])\[|{NAME}")  # or a footnote's label
# By the mark that opens a span. Whether the character after it may follow markup is checked apart.
_ENDS = {
    "*": re.compile(r"\*(?<![\s\0]\*)"),
    "**": re.compile(r"\*\*(?<![\s\0]\*\*)"),
    "``": re.compile(r"``(?<!\s``)"),
    "_`": re.compile(r"`(?<![\s\0]`)"),
    "|": re.compile(r"\|(?<![\s\0]\|)(_{0,2})"),
    "`": re.compile(rf"`(?<!\0`)(?<!(?<!\0)\s`)(__?|:{NAME}:|)"),
}
_BEFORE_MARKUP, _AFTER_MARKUP = frozenset(" \n-:/'\"<([{"), frozenset(" \n\0-.,:;!?/'\")]}>")
_QUOTES = {"''", '""', "<>", "()", "[]", "{}", "‘’", "“”", "«»", "»«", "„“", "‚‘", "（）", "「」"}
_ESCAPE = re.compile(r"\\(.?)", re.DOTALL)
_EMBEDDED = re.compile(r"(?<![^ \n])<(?!\s)((?:[^<>\0]|\0.)++)(?<!\s)>\Z", re.DOTALL)
_IN_MAIL = r"-\w!~*'{|}/#?^`&=+$%\0"
_MAIL = rf"[{_IN_MAIL}]++(?:\.[{_IN_MAIL}]++)*+(?<!\0)@[{_IN_MAIL}][{_IN_MAIL}.]*[\w~*/=+]"
_MAIL_ADDRESS = re.compile(rf"(?<![{_IN_MAIL}.]){_MAIL}", re.ASCII)
_IN_ADDRESS = r"[-\w.!~*'()\[\];/:@&=+$,%?#\0]"
_ADDRESS = re.compile(
    rf"(?:(?:https?|ftp|file|ssh|irc|telnet|rtsp|ldap):/|mailto:){_IN_ADDRESS}*(?:[\w~*/=+]|{_IN_ADDRESS}(?=>))",
    re.ASCII,
)
_STYLES = {"*": ITALIC, "**": BOLD, "_`": 0}
_TAG_STYLES = {"em": ITALIC, "strong": BOLD, "code": CODE, "dfn": ITALIC | TERM, "math": FORMULA}
_ROLE_ALIASES = {
    **dict.fromkeys(("ab", "abbreviation", "ac", "acronym"), "abbr"),
    "": "title-reference",
    "pep-reference": "pep",
    "rfc-reference": "rfc",
}
_VERBATIM_ROLES = ("code", "math")
_STANDARDS = {"pep": "https://peps.python.org/pep-{:0>4}", "rfc": "https://tools.ietf.org/html/rfc{}.html"}
_new = tuple.__new__  # makes a named tuple in a third of the time of its own constructor


def pieces(text: str, document: Document) -> list[Piece]:
    """The document takes note of the targets that the text defines."""
    if "\\" in text:
        text = escaped(text)
    found: list[Piece] = []
    done = at = 0
    unclosed: set[str] = set()  # The end of these has been sought in vain, and to do so again would be quadratic.
    has_marks = "`" in text or "*" in text or "_" in text or "|" in text
    while has_marks and (match := _MARK.search(text, at)):
        start, at = match.span()
        mark = match[0]
        if text[at : at + 1] == ("`" if mark == "_" else mark) and (mark != "_" or _may_open(text, start)):
            mark, at = text[start : at + 1], at + 1
        if mark == "_":
            at += text.startswith("_", at)
            if not _may_close(text, at) or (name := _name_before(text, done, start)) is None:
                continue
            marked = Piece("") if name[0] == "[" else _reference(name, text[start:at], document)
            start -= len(name)
        else:
            role = _role_before(text, done, start) if mark == "`" and text[start - 1] == ":" else ""
            start -= len(role) + 2 if role else 0
            if mark in unclosed or mark == "||" or not _opens(text, start, at, bool(role)):
                continue
            if (end := _end(text, mark, at)) is None:
                unclosed.add(mark)
                continue
            if end.start() == at:
                continue
            marked = _marked(mark, role, text[at : end.start()], end[1] if end.lastindex else "", document)
            at = end.end()
            if breaks := text.count("\n", start, at):
                marked = marked._replace(unshown_lines=breaks - marked.text.count("\n"))
        if start > done:
            _add_plain(found, text[done:start])
        found.append(marked)
        done = at
    if done < len(text):
        _add_plain(found, text[done:])
    return found


def escaped(text: str) -> str:
    return _ESCAPE.sub("\0\\1", text)


def unescaped(text: str) -> str:
    """An escaped space shows as nothing."""
    return text.replace("\0 ", "").replace("\0\n", "").replace("\0", "") if "\0" in text else text


def destination(written: str) -> Piece:
    """Where a target leads: to an address, which may be broken over lines, or to another target."""
    if written.endswith("_") and not written.endswith("\0_") and "://" not in written:
        return Piece("", reference=target_name(unescaped(written[:-1]).strip("`")))
    address = " ".join("".join(part.split()) for part in written.split("\0 ")).replace("\0", "")
    return Piece("", address=f"mailto:{address}" if "@" in address and _MAIL_ADDRESS.fullmatch(address) else address)


def _may_open(text: str, start: int) -> bool:
    if not start or (before := text[start - 1]) in _BEFORE_MARKUP:
        return True
    return not before.isascii() and (before.isspace() or category(before) in ("Pd", "Po", "Ps", "Pi", "Pf"))


def _may_close(text: str, end: int) -> bool:
    if end == len(text) or (after := text[end]) in _AFTER_MARKUP:
        return True
    return not after.isascii() and (after.isspace() or category(after) in ("Pd", "Po", "Pe", "Pi", "Pf"))


def _opens(text: str, start: int, inside: int, has_role: bool) -> bool:
    """A mark between quotes or brackets, as in "(*)", is only a character."""
    first = text[inside : inside + 1]
    if not first or first.isspace() or not _may_open(text, start):
        return False
    return has_role or not start or text[start - 1] + first not in _QUOTES


def _end(text: str, mark: str, at: int) -> re.Match[str] | None:
    search = _ENDS[mark].search
    while match := search(text, at):
        if _may_close(text, match.end()):
            return match
        at = match.start() + 1
    return None


def _role_before(text: str, done: int, end: int) -> str:
    match = _ROLE_BEFORE.search(text, max(done, end - _LONGEST_NAME), end)
    return match[1] if match and _may_open(text, match.start()) else ""


def _name_before(text: str, done: int, end: int) -> str | None:
    """The word, or the footnote's label in its brackets, that an underscore makes a reference."""
    if not (match := _REVERSED_NAME.match(text[max(done, end - _LONGEST_NAME) : end][::-1])):
        return None
    first = end - match.end()
    starts = [first] if text[first] == "[" else range(first, end)
    return next((text[start:end] for start in starts if _may_open(text, start)), None)


def _marked(mark: str, role: str, content: str, suffix: str, document: Document) -> Piece:
    """`suffix` is what follows the closing mark: underscores, or a role."""
    if mark == "``":
        return _new(Piece, (content.replace("\0", "\\"), CODE, "", "", False, 0))
    if mark in _STYLES:
        return Piece(unescaped(content), _STYLES[mark])
    if mark == "|":
        name = unescaped(content)
        return (_reference(name, suffix, document) if suffix else Piece(name))._replace(is_substitution=True)
    if role or not suffix.startswith("_"):
        return _interpreted((role or suffix[1:-1]).lower(), content)
    if not (content.endswith(">") and (embedded := _EMBEDDED.search(content))):
        return _reference(unescaped(content), suffix, document)
    target = destination(embedded[1])
    label = unescaped(content[: embedded.start()].rstrip()) or target.address or target.reference
    if suffix == "_":
        document.targets.setdefault(target_name(label), target)
    return Piece(label, 0, target.address, target.reference)


def _reference(label: str, underscores: str, document: Document) -> Piece:
    if underscores == "_":
        return Piece(label, reference=target_name(label))
    document.anonymous_references += 1
    return Piece(label, reference=anonymous_name(document.anonymous_references))


def _interpreted(role: str, content: str) -> Piece:
    role = _ROLE_ALIASES.get(role, role)
    text, tag, address = role_meaning(role, content.replace("\0", "\\") if role in _VERBATIM_ROLES else content)
    if role in _STANDARDS:
        number, hash, section = content.partition("#")
        text, address = text.partition("#")[0], (_STANDARDS[role].format(number) + hash + section) * number.isdecimal()
    return Piece(unescaped(text), _TAG_STYLES.get(tag, 0), unescaped(address))


def _add_plain(found: list[Piece], text: str) -> None:
    """An address that stands in the text is a link."""
    if ":/" not in text and "@" not in text:
        found.append(_new(Piece, (unescaped(text) if "\0" in text else text, 0, "", "", False, 0)))
        return
    done = 0
    for match in _ADDRESS.finditer(text):
        if _may_open(text, match.start()):
            _add_with_mail(found, text[done : match.start()])
            found.append(Piece(unescaped(match[0]), 0, unescaped(match[0])))
            done = match.end()
    _add_with_mail(found, text[done:])


def _add_with_mail(found: list[Piece], text: str) -> None:
    done = 0
    for match in _MAIL_ADDRESS.finditer(text) if "@" in text else ():
        if _may_open(text, match.start()) and _may_close(text, match.end()):
            address = unescaped(match[0])
            found += Piece(unescaped(text[done : match.start()])), Piece(address, 0, f"mailto:{address}")
            done = match.end()
    if done < len(text):
        found.append(Piece(unescaped(text[done:])))
