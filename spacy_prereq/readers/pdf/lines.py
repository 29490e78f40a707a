"""Asks PDFium for a page's lines, with the place and font of each piece."""

import ctypes
import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from ..appearance import BOLD, CODE, COLORED, FORMULA, ITALIC, MONOSPACED, Span, is_colored
from .glyphs import GONE, Address, by_address, object_at, with_accents, without_copies

WIDE_GAP = 1.2  # in font sizes; wider than any space, so it parts columns or cells
USUAL_SIZE = 10.0
RAISED = 1 << 16  # the style of a superscript, until the marks of notes have been told from exponents

# PDFium gives a hyphen at a line's end as U+FFFE or U+0002, and no line break after it.
_LINE = re.compile(r"[^\r\n\ufffe\x02]+[\ufffe\x02]?")
# The group is a number that may mark a note.
_TOKEN = re.compile(r"[^\W\d_]+|((?<=[^\s\d])\d{1,3}(?!\d)|(?<!\S)\d{1,3}(?=[A-Z]))|\d+|\S")
_DIGIT = re.compile(r"\d")
_BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi(?!um)|[-,]bd|^(cm|ec|sf)(ss)?b[xi\d]|^lin\w+[ot]b", re.IGNORECASE)
_ITALIC_FONT = re.compile(
    r"ital|obli|slant|[-a-z](?-i:It)$|^(cm|ec|sf)(bx|ss)?(ti|sl|bi)\d|^lin\w+[ot]b?i$", re.IGNORECASE
)
_CODE_FONT = re.compile(MONOSPACED + r"|monl|^(cm|ec|sf|t1x|tx)\w*tt", re.IGNORECASE)
_MATH_FONT = re.compile(r"math|^(cm(mi|sy|ex)|ms[ab]m|r?[tp]x(mi|sy|ex))", re.IGNORECASE)
_NAMELESS = re.compile(r"(f|tt|t|font|r)?[\d_]*([a-f\d]+t\d+)?", re.IGNORECASE)
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18
# Old TeX fonts keep their ligatures among the control codes.
_LIGATURES = dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
_REPAIRED = re.compile(rf"[\x1b-\x1f\ufffe\x02{GONE}]|[\ud800-\udfff]+")
_SUPERSCRIPT_SCALE = 0.85  # the most that its size is of its line's
_SUPERSCRIPT_RISE = 0.2  # the least that it stands above the baseline, in font sizes
_SMALLEST_SIZE = 2.0  # a bitmap font states no true size
_BOLD_WEIGHT = 600
_SLANT = 0.1  # the least shear that makes an italic

_font_of = by_address(pdfium.FPDFTextObj_GetFont, Address)
_render_mode = by_address(pdfium.FPDFTextObj_GetTextRenderMode, ctypes.c_int)


@dataclass(slots=True)
class Line:
    """Places are in points, turned so that the text runs left to right; `y` is the baseline and grows upwards."""

    page: int
    left: float
    right: float
    y: float
    size: float
    text: str
    spans: list[Span]
    opens_note: bool = False

    def is_all(self, style: int) -> bool:
        return all(span.style & style for span in self.spans if span.text.strip())


def page_lines(page: pypdfium2.PdfPage, number: int) -> list[Line]:
    """In the order drawn. Text at an angle to the rest, such as a watermark, is left out, as is any off the page."""
    text_page = page.get_textpage()
    try:
        return _PageReader(page, text_page, number).lines()
    finally:
        text_page.close()


def _repair(match: re.Match[str]) -> str:
    if match[0] == GONE:
        return ""
    if match[0] in "\ufffe\x02":
        return "-"
    return _LIGATURES.get(match[0]) or match[0].encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


class _PageReader:
    def __init__(self, page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage, number: int) -> None:
        self._page, self._raw, self._number = page.raw, text_page.raw, number
        self._handle = ctypes.cast(self._raw, Address)
        count = text_page.count_chars()
        self._text = text_page.get_text_range() if count else ""
        if len(self._text) != count:  # some characters were dropped or joined, so the indices would not agree
            self._text = "".join(chr(min(pdfium.FPDFText_GetUnicode(self._raw, at), 0x10FFFF)) for at in range(count))
        self._text, self._bold = without_copies(with_accents(self._text, text_page), page, text_page)
        self._bounds = page.get_bbox()
        self._fonts: dict[int, int] = {}
        self._matrix = pdfium.FS_MATRIX()
        self._box = [ctypes.c_double() for _ in range(4)]
        self._color = [ctypes.c_uint() for _ in range(4)]
        self._angle = 0.0

    def lines(self) -> list[Line]:
        turned: dict[int, list[Line]] = {}
        for match in _LINE.finditer(self._text):
            if lines := self._split(*match.span()):
                turned.setdefault(round(math.degrees(self._angle) / 10) % 36, []).extend(lines)
        return max(turned.values(), key=lambda lines: sum(len(line.text) for line in lines), default=[])

    def _split(self, start: int, end: int) -> list[Line]:
        """A font can change only where a new text object starts, so only those places are examined."""
        lines = []
        marks: list[tuple[int, int, float]] = []
        current = None
        # An object's characters are consecutive, so within the line's last one only a note's mark can matter.
        may_change = self._bold or _DIGIT.search(self._text, start, end)
        final = None if may_change else object_at(self._handle, self._last(start, end))
        for token in _TOKEN.finditer(self._text, start, end):
            if current and current[0] == final:
                break
            at = token.start()
            drawn = object_at(self._handle, at)
            is_thickened = at in self._bold
            is_same = (drawn, is_thickened) == current and not (token.lastindex and self._is_superior(at, marks[-1][2]))
            if drawn is None or is_same:
                continue
            current = drawn, is_thickened
            style, size = self._style_and_size(at, drawn)
            if token.lastindex and self._is_superior(at, size):
                style, size, current = style | RAISED, round(size * _SUPERSCRIPT_SCALE, 1), None
            if marks and self._text[at - 1] == " " and self._is_far(self._last(marks[-1][0], at), at, size):
                lines.append(self._line(marks, at))
                marks = []
            if not marks or marks[-1][1:] != (style, size):
                marks.append((at, style, size))
        return [line for line in (*lines, self._line(marks, end)) if line] if marks else []

    def _is_superior(self, at: int, size: float) -> bool:
        """Whether a digit is a font's own superscript, which has the size and the baseline of the text."""
        baseline = self._origin(at)[1]
        pdfium.FPDFText_GetCharBox(self._raw, at, *self._box)
        return not self._angle and self._box[2].value - baseline > _SUPERSCRIPT_RISE * size

    def _is_on_page(self, at: int) -> bool:
        """Beamer hides the later steps of a slide by moving them far away."""
        pdfium.FPDFText_GetCharOrigin(self._raw, at, self._box[0], self._box[1])
        left, bottom, right, top = self._bounds
        return left - 1 <= self._box[0].value <= right + 1 and bottom - 1 <= self._box[1].value <= top + 1

    def _last(self, start: int, end: int) -> int:
        while end - 1 > start and self._text[end - 1].isspace():
            end -= 1
        return end - 1

    def _is_far(self, before: int, after: int, size: float) -> bool:
        (left, low), (right, high) = self._origin(before), self._origin(after)
        return right - left > (WIDE_GAP + 0.5) * size or abs(high - low) > size

    def _origin(self, at: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self._raw, at, self._box[0], self._box[1])
        x, y = self._box[0].value, self._box[1].value
        if not self._angle:
            return x, y
        cos, sin = math.cos(self._angle), math.sin(self._angle)
        return x * cos + y * sin, y * cos - x * sin

    def _line(self, marks: list[tuple[int, int, float]], end: int) -> Line | None:
        if not self._is_on_page(marks[0][0]) and not self._is_on_page(self._last(marks[0][0], end)):
            return None
        ends = [*(mark[0] for mark in marks[1:]), end]
        spans = [
            Span(_REPAIRED.sub(_repair, self._text[start:stop]), style, size)
            for (start, style, size), stop in zip(marks, ends, strict=True)
        ]
        sizes: dict[float, int] = defaultdict(int)
        for span in spans:
            sizes[span.size] += len(span.text) * (1 if span.style & (CODE | FORMULA) else 10)
        size = max(sizes, key=sizes.__getitem__)
        left, y = self._origin(marks[0][0])
        if marks[0][2] != size:  # it opens with a footnote's mark or a drop capital
            y = self._origin(next(mark[0] for mark in marks if mark[2] == size))[1]
        for place, (at, style, own_size) in enumerate(marks):
            if own_size < _SUPERSCRIPT_SCALE * size and self._origin(at)[1] - y > _SUPERSCRIPT_RISE * size:
                spans[place] = spans[place]._replace(style=style | RAISED)
        right = self._origin(self._last(marks[0][0], end))[0] + size / 2
        return Line(self._number, left, right, y, size, "".join(span.text for span in spans).strip(), spans)

    def _style_and_size(self, at: int, drawn: int) -> tuple[int, float]:
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._raw, at, matrix)
        a, b, c, d = matrix.a, matrix.b, matrix.c, matrix.d
        self._angle = math.atan2(b, a)
        area = abs(a * d - b * c)
        size = abs(pdfium.FPDFText_GetFontSize(self._raw, at)) * area / (math.hypot(a, b) or 1)
        size = size if size >= _SMALLEST_SIZE else USUAL_SIZE
        font = _font_of(drawn)
        if font not in self._fonts:
            self._fonts[font] = _font_style(ctypes.cast(font, pdfium.FPDF_FONT))
        style = self._fonts[font]
        # A font with no italic or bold face is slanted, outlined or drawn twice instead.
        if abs(a * c + b * d) > _SLANT * area:
            style |= ITALIC
        if at in self._bold or _render_mode(drawn) == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE:
            style |= BOLD
        return style | COLORED if self._is_colored(at) else style, round(size, 1)

    def _is_colored(self, at: int) -> bool:
        red, green, blue, alpha = self._color
        pdfium.FPDFText_GetFillColor(self._raw, at, red, green, blue, alpha)
        if not is_colored(red.value, green.value, blue.value):
            return False
        pdfium.FPDFText_GetCharBox(self._raw, at, *self._box)
        left, right, bottom, top = (side.value for side in self._box)
        return not pdfium.FPDFLink_GetLinkAtPoint(self._page, (left + right) / 2, (bottom + top) / 2)


def _font_style(font: Any) -> int:
    buffer = ctypes.create_string_buffer(256)
    pdfium.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    name = buffer.value.decode("latin-1").rpartition("+")[2]
    if _MATH_FONT.search(name):
        return FORMULA
    flags = max(pdfium.FPDFFont_GetFlags(font), 0)
    # The stated weight is a guess from stem widths, so it counts only where the name says nothing.
    heavy = flags & _FORCE_BOLD_FLAG or (_NAMELESS.fullmatch(name) and pdfium.FPDFFont_GetWeight(font) >= _BOLD_WEIGHT)
    return (
        (BOLD if heavy or _BOLD_FONT.search(name) else 0)
        | (ITALIC if flags & _ITALIC_FLAG or _ITALIC_FONT.search(name) else 0)
        | (CODE if _CODE_FONT.search(name) else 0)
    )
