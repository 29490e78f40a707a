"""A parsed page. It is written out only when it is whole, since a name may be used before it is defined."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...schema import BlockKind, Comment

LONGEST_SUBSTITUTION = 1000  # characters
_LONGEST_CHAIN = 10  # of names that stand for other names


class Piece(NamedTuple):
    """A stretch of a paragraph, in one style."""

    text: str
    style: int = 0
    address: str = ""  # that it links to
    reference: str = ""  # or the name of the target that has the address
    is_substitution: bool = False  # `text` is its name
    unshown_lines: int = 0  # line breaks in its markup that are not in its text


class Prose(NamedTuple):
    line: int
    pieces: list[Piece]
    kind: BlockKind
    level: int = 0


class Verbatim(NamedTuple):
    kind: Literal["code", "formula"]
    text: str


class Picture(NamedTuple):
    target: str
    description: str


class RawHtml(NamedTuple):
    line: int
    markup: str


Element = Prose | Verbatim | Picture | RawHtml


class Nested(NamedTuple):
    """Lines that are parsed as a body of their own, without their margin. `line` is the number of the first."""

    lines: list[str]
    line: int


def target_name(written: str) -> str:
    return " ".join(written.lower().split())


def anonymous_name(number: int) -> str:
    """The nth anonymous reference leads to the nth anonymous target. No other name starts with a space."""
    return f" {number}"


@dataclass
class Document:
    elements: list[Element] = field(default_factory=list)
    targets: dict[str, Piece] = field(default_factory=dict)  # each with an address, or a reference to another
    substitutions: dict[str, list[Piece]] = field(default_factory=dict)
    anonymous_targets: int = 0
    anonymous_references: int = 0
    comments: list[Comment] = field(default_factory=list)
    toctree: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _substituted: dict[str, Piece] = field(default_factory=dict)

    def resolve(self, pieces: list[Piece]) -> bool:
        """Gives each piece the text and the address that its names stand for. Says whether any is a link."""
        has_link = False
        for at, piece in enumerate(pieces):
            if piece.reference or piece.is_substitution:
                piece = pieces[at] = self._resolved(piece, _LONGEST_CHAIN)
            if piece.address:
                has_link = True
        return has_link

    def _resolved(self, piece: Piece, depth: int) -> Piece:
        link = piece
        for _ in range(_LONGEST_CHAIN if piece.reference else 0):
            link = self.targets.get(link.reference, link)
        if not piece.is_substitution or not depth:
            return piece._replace(address=link.address)
        shown = self._substitute(" ".join(piece.text.split()), depth)
        breaks = piece.unshown_lines + piece.text.count("\n")
        return Piece(shown.text, shown.style | piece.style, link.address or shown.address, unshown_lines=breaks)

    def _substitute(self, name: str, depth: int) -> Piece:
        """One that the page does not define shows its name. One of several styles is plain, and so stays one piece."""
        if name not in self._substituted:
            self._substituted[name] = Piece(name)  # while it is worked out, for one that refers to itself
            if written := self.substitutions.get(name) or self.substitutions.get(name.lower()):
                pieces = [self._resolved(piece, depth - 1) for piece in written]
                text = "".join(piece.text for piece in pieces)[:LONGEST_SUBSTITUTION]
                self._substituted[name] = pieces[0]._replace(text=text) if len(pieces) == 1 else Piece(text)
        return self._substituted[name]
