"""What starts with two dots: targets, substitutions, footnotes, comments and directives."""

import re
import sys
from collections.abc import Iterable

from ...schema import Comment
from ..sphinx import option_lines, shown_kind
from .directives import add_directive
from .document import Document, Nested, Piece, anonymous_name, target_name
from .indentation import blank_after
from .inline import NAME, destination, escaped, pieces, unescaped
from .raw_html import shown_text

_DIRECTIVE = re.compile(rf"({NAME}) ?::(?: +|$)")
_FOOTNOTE = re.compile(rf"\[(?:#?{NAME}|[#*])\](?: +|$)")  # or a citation
_TARGET = re.compile(r"_(?:_|`(?P<quoted>[^`]++)`|(?P<name>(?:[^:\0]|\0.|:(?! |$))++)) ?:(?: +|$)")
_SUBSTITUTION = re.compile(rf"\|(?! )([^|]++)\|\s++({NAME})::(?:\s++|$)")
_CHARACTER_CODE = re.compile(r"(?:0?x|\\x|U\+?|\\u|&#x)([0-9a-f]{1,6});?|(\d{1,7})", re.IGNORECASE)


def add_explicit(document: Document, block: list[str], line: int) -> Iterable[Nested]:
    """`block` starts after the dots. Gives the parts of it that are to be parsed as a body."""
    first = block[0]
    if match := _DIRECTIVE.match(first):
        return add_directive(document, match[1].lower(), [first[match.end() :], *block[1:]], line)
    if match := _FOOTNOTE.match(first):
        return [Nested([first[match.end() :], *block[1:]], line)]
    if first.startswith("_"):
        _add_target(document, " ".join(block[: blank_after(block, 0)]))
    elif first.startswith("|"):
        _add_substitution(document, block)
    else:
        document.comments.append(Comment(line + (not first), "\n".join(block)))
    return ()


def hides_next(block: list[str]) -> bool:
    """Whether it gives a hidden class to the block after it, as it does when it has no content."""
    if not block[0].startswith(("rst-class::", "cssclass::")):
        return False
    name, _, classes = block[0].partition("::")
    return not any(block[1:]) and shown_kind(name, classes) == "unshown"


def add_anonymous_target(document: Document, written: str) -> None:
    document.anonymous_targets += 1
    document.targets[anonymous_name(document.anonymous_targets)] = destination(escaped(written).strip())


def _add_target(document: Document, written: str) -> None:
    text = escaped(written)
    if not (match := _TARGET.match(text)):
        return
    if name := match["quoted"] or match["name"]:
        document.targets[target_name(unescaped(name))] = destination(text[match.end() :].strip())
    else:
        add_anonymous_target(document, written[match.end() :])


def _add_substitution(document: Document, block: list[str]) -> None:
    text = "\n".join(block).rstrip()
    if not (match := _SUBSTITUTION.match(text)):
        return
    name, directive, content = " ".join(match[1].split()), match[2].lower(), text[match.end() :]
    if directive == "replace":
        shown = pieces(content.replace("\n", " "), document)
    elif directive == "unicode":
        shown = [Piece("".join(map(_character, content.partition("\n:")[0].partition(" .. ")[0].split())))]
    elif directive == "raw":
        shown = [Piece(shown_text(content.partition("\n\n")[2]) if content.startswith("html") else "")]
    else:  # a picture, or what only a build can fill in
        shown = [Piece(option_lines(block[1:]).get("alt", name))]
    document.substitutions[name] = shown
    document.substitutions.setdefault(name.lower(), shown)


def _character(code: str) -> str:
    """Such as `U+2122` or `169`. Anything else stands for itself."""
    if not (match := _CHARACTER_CODE.fullmatch(code)):
        return code
    return chr(min(int(match[1], 16) if match[1] else int(match[2]), sys.maxunicode))
