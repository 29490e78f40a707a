"""For the formats that give fonts and not markup: which styles stand out from a document's body text."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..schema import Style

BIGGER = 1.12  # times the body's size
BOLD, ITALIC, COLORED, BIG = int(Style.BOLD), int(Style.ITALIC), int(Style.COLORED), int(Style.BIG)
CODE, TERM, FORMULA = int(Style.CODE), int(Style.TERM), int(Style.FORMULA)
MONOSPACED = r"mono(?!type)|courier|consol|menlo|monaco|code\b|codepro|typewriter"
_USUAL_SHARES = {BOLD: 0.9, ITALIC: 0.9, CODE: 0.9, COLORED: 0.6}  # of the text, above which a style marks nothing
_GREY_SPREAD = 50  # the most by which the channels of a grey differ


class Span(NamedTuple):
    text: str
    style: int
    size: float  # in points
    link: str = ""


class Body(NamedTuple):
    """The size of the body text, and the styles that nearly all of it has, which therefore mark nothing."""

    size: float
    usual: int

    def style(self, span: Span) -> int:
        return span.style & ~self.usual | (BIG if span.size >= BIGGER * self.size > 0 else 0)


def find_body(spans: Iterable[Span]) -> Body:
    lengths: Counter[tuple[int, float]] = Counter()
    for span in spans:
        lengths[span.style, span.size] += len(span.text)
    usual = 0
    for style, least in _USUAL_SHARES.items():
        if sum(count for (own, _), count in lengths.items() if own & style) > least * lengths.total():
            usual |= style
    sizes: Counter[float] = Counter()
    for (style, size), count in lengths.items():
        sizes[size] += 0 if style & ~usual & CODE else count
    return Body(max(sizes, key=sizes.__getitem__, default=0), usual)


def is_colored(red: int, green: int, blue: int) -> bool:
    """Channels run to 255. Black, white and the greys between are not colours."""
    return max(red, green, blue) - min(red, green, blue) > _GREY_SPREAD
