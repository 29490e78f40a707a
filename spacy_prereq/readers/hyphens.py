"""Decides whether a hyphen at the end of a line belongs to its word."""

import re
from functools import cached_property

from ..lang import get_language
from .builder import SourceBuilder

_BROKEN = re.compile(r"(?<![\w-])([\w-]*[^\W\d_])([-\u2010\u00ad])[ \t]*+(\n\n?)[ \t]*+(\w++)(\S*+)")
_WORD = re.compile(r"\w++(?:-\w++)*+")
_ENDINGS = (("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"))
_SUSPENDING = {"and", "or"}  # as in "first- and second-order"


class Hyphenation:
    """The document's own spelling of a word decides, and failing that a dictionary's."""

    def __init__(self, document: str) -> None:
        self._document = document

    def rejoin(self, text: str) -> str:
        """Moves the end of each broken word up to its start, and keeps the line break after it."""
        return _BROKEN.sub(self._rejoined, text) if re.search(r"[-\u2010\u00ad][ \t]*+\n", text) else text

    def add(self, builder: SourceBuilder, text: str, style: int, marker: str = "") -> int:
        """Adds the text rejoined, with no space after a word that was mended at its end. Gives its length."""
        whole = self.rejoin(text)
        shown = whole if text[-1].isspace() else whole.rstrip()
        builder.add(shown, style, marker)
        builder.line += whole.count("\n", len(shown))
        return len(shown)

    def keeps_hyphen(self, left: str, right: str) -> bool:
        if right[0].isdigit() or (right[0].isupper() and not left.isupper()):
            return True
        left, right = left.lower(), right.lower()
        if f"{left}-{right}" in self._words:
            return True
        if left + right in self._words:
            return False
        left = left.rpartition("-")[2]
        if len(left) == 1:  # as in x-ray; no typesetter breaks a word after one letter
            return True
        return not is_word(left + right) and len(right) > 3 and len(left) != 2 and is_word(left) and is_word(right)

    def _rejoined(self, match: re.Match[str]) -> str:
        left, hyphen, gap, right, rest = match.groups()
        if hyphen != "\u00ad" and right in _SUSPENDING and not is_word(left.lower() + right):
            return match[0]
        return f"{left}{'-' * (hyphen != chr(0xAD) and self.keeps_hyphen(left, right))}{right}{rest}{gap}"

    @cached_property
    def _words(self) -> set[str]:
        words = set(_WORD.findall(self._document.lower()))
        return words | {word.removesuffix("s") for word in words} | {word + "s" for word in words}


def is_word(word: str) -> bool:
    """Whether it is one of WordNet's lemmas, or a regular form of one."""
    usage = get_language().usage
    return any(word.endswith(end) and usage(word.removesuffix(end) + stem).classes for end, stem in _ENDINGS)
