"""The `include` and `literalinclude` directives of reStructuredText."""

import re
from collections.abc import Iterator

from ..decoding import decode
from ..resource import Resource
from ..sphinx import directive_kind, option_lines
from . import Inclusion, above, beside
from .splicing import Directive, Markup, Spliced, splice

SIGNS = r"include ?::"  # in every file that includes another

_SIGN = re.compile(SIGNS)
_TITLE = re.compile(r"(?:.*+\n){1,10}?[=*#]{3,}+\n")
_EXPLICIT = re.compile(r"\.\.(?:\s++(?:(\w[\w:.+-]*?) ?::(?:\s++|$))?(.*))?")


def spliced(resource: Resource, text: str) -> Spliced:
    """`text`, which is the resource's, with the files that it includes."""
    return splice(resource, text, _RST) if _SIGN.search(text) else Spliced(text)


def inclusions(resource: Resource) -> list[Inclusion]:
    return spliced(resource, decode(resource.data, resource.id)).inclusions


def _directives(path: str, lines: list[str]) -> Iterator[Directive]:
    quoting = -1  # the indent of the line that opened a comment or a literal block, in which nothing is included
    for number, line in enumerate(lines):
        if not line or (quoting < 0 and ".." not in line and "::" not in line) or not (content := line.strip()):
            continue
        indent = line.index(content[0])
        if 0 <= quoting < indent:
            continue
        explicit = _EXPLICIT.fullmatch(content) if content[0] == "." else None
        name = (explicit[1] or "") if explicit else ""
        is_literal = not name or directive_kind(name) in ("code", "unshown") if explicit else content.endswith("::")
        quoting = indent if is_literal else -1
        if explicit and name in ("include", "literalinclude") and (written := explicit[2]):
            end = number + 1
            while end < len(lines) and lines[end].strip() and _indent(lines[end]) > indent:
                end += 1
            options = option_lines(lines[number + 1 : end])
            is_code = name == "literalinclude" or "literal" in options or "code" in options
            # Sphinx starts from its source folder, or from the folder of the page and not of the included file.
            paths = [*([] if written[0] == "/" else [beside(path, written)]), *above(path, written)]
            directive = Directive(number, end - number, written, paths, options, line[:indent])
            is_standard = written[0] == "<"  # docutils' own tables of characters
            yield directive._replace(shown_as="code" if is_code else "prose", quietly=is_standard)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _listing(lines: list[str]) -> list[str]:
    return [".. code::", "", *(f"   {line}" for line in lines), ""]


_RST = Markup(_directives, _listing, lambda text: text, _TITLE, (".md", ".markdown"))
