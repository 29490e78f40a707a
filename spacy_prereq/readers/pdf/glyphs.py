"""Mends a page's characters where several glyphs draw one letter: accents set apart, and text drawn twice."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

# Takes the place of a character that goes, so that the others keep PDFium's indices. It counts as white space.
GONE = "\u2028"

_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
_ACCENTS = dict(zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", _COMBINING, strict=True))
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_BEFORE_NO_LETTER = re.compile(rf"[{''.join(_ACCENTS)}](?![^\W\d_])")
_GAP = re.compile(rf"[\s{''.join(_ACCENTS)}]{{2,8}}+(?=[^\W\d_])")
_REPEAT = re.compile(r"\b(\w++(?: \w++){0,2}?) (\1)(?: \1)?\b")
_DOTLESS = {"ı": "i", "ȷ": "j"}
_LONGEST_LINE = 300  # characters
_TOUCHING = 1.25  # the most from one letter's left to the next one's, in widths of the first
_ACCENT_REACH = 0.7  # of its letter's height
_COPY_SHIFT = 0.15  # of the text's height; the most by which a second impression is moved
_ROUNDING = 0.1037  # points; no round number, so that the sizes of fonts seldom fall between two steps

# Plain addresses compare and hash, which the typed pointers of the bindings do not.
Address = ctypes.c_void_p


def by_address(function: Any, result: Any, *arguments: Any) -> Any:
    return ctypes.cast(function, ctypes.CFUNCTYPE(result, Address, *arguments))


object_at = by_address(pdfium.FPDFText_GetTextObject, Address, ctypes.c_int)
_nth_object = by_address(pdfium.FPDFPage_GetObject, Address, ctypes.c_int)
_object_type = by_address(pdfium.FPDFPageObj_GetType, ctypes.c_int)
_object_bounds = by_address(pdfium.FPDFPageObj_GetBounds, ctypes.c_int, *[Address] * 4)


def with_accents(text: str, text_page: pypdfium2.PdfTextPage) -> str:
    """TeX's old fonts draw an accent over its letter. PDFium gives one that is over a capital at the line's end."""
    accents = list(_ACCENT.finditer(text))
    if not accents:
        return text
    characters = list(text)
    for accent in accents:
        at = accent.start()
        places = [at + 1, at - 1]
        if _BEFORE_NO_LETTER.match(text, at):
            places += range(at - 2, max(at - _LONGEST_LINE, -1), -1)
        letters = (place for place in places if 0 <= place < len(text) and text[place].isalpha())
        under = next((place for place in letters if _bears(text_page, place, at)), None)
        if under is not None:
            letter = _DOTLESS.get(characters[under], characters[under])
            characters[under], characters[at] = unicodedata.normalize("NFC", letter + _ACCENTS[accent[0]])[0], GONE
            gap = _GAP.match(text, under + 1)  # PDFium may take a raised accent for a new word or line
            if gap and gap.end() > at and _touch(text_page, under, gap.end()):
                characters[gap.start() : gap.end()] = GONE * len(gap[0])
    return "".join(characters)


def _touch(text_page: pypdfium2.PdfTextPage, letter: int, following: int) -> bool:
    (left, bottom, right, top), box = text_page.get_charbox(letter), text_page.get_charbox(following)
    return 0 <= box[0] - left < _TOUCHING * (right - left) and box[1] < top and bottom < box[3]


def _bears(text_page: pypdfium2.PdfTextPage, letter: int, accent: int) -> bool:
    """Whether the accent's middle is in line with the letter, and close above or below it."""
    left, bottom, right, top = text_page.get_charbox(letter)
    box = text_page.get_charbox(accent)
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    if round(2 * pdfium.FPDFText_GetCharAngle(text_page.raw, letter) / math.pi) % 2:  # the page is on its side
        (left, bottom, right, top), (x, y) = (bottom, left, top, right), (y, x)
    reach = _ACCENT_REACH * (top - bottom)
    return letter != accent and left <= x <= right and bottom - reach < y < top + reach


def without_copies(text: str, page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage) -> tuple[str, set[int]]:
    """The text with one impression of whatever is drawn again in its place, and the characters that this makes bold."""
    gone, bold = _copied_objects(len(text), page, ctypes.cast(text_page.raw, Address))
    for repeat in _REPEAT.finditer(text):  # TeX draws these within one object
        first, second = text_page.get_charbox(repeat.start()), text_page.get_charbox(repeat.start(2))
        if max(abs(first[0] - second[0]), abs(first[1] - second[1])) < (first[2] - first[0]) / 2:
            gone.update(range(repeat.end(1), repeat.end()))
            bold.update(range(*repeat.span(1)))
    if not gone:
        return text, bold
    # PDFium puts a space between two objects that overlap.
    gone |= {at - 1 for at in gone if text[at - 1 : at] == " "}
    return "".join(GONE if at in gone else character for at, character in enumerate(text)), bold


def _copied_objects(count: int, page: pypdfium2.PdfPage, handle: Address) -> tuple[set[int], set[int]]:
    """Of `count` characters, those of the later impressions, and those of the first that are thickened by them."""
    originals: dict[int, int] = {}
    thickened = set()
    for copy, original, is_moved in _copies(page):
        originals[copy] = originals.setdefault(original, original)
        thickened |= {originals[copy]} if is_moved else set()
    gone, bold = set(), set()
    kept: dict[int, int] = {}  # PDFium itself drops some impressions
    for at in range(count if originals else 0):
        if (drawn := object_at(handle, at)) in originals:
            if kept.setdefault(originals[drawn], drawn) != drawn:
                gone.add(at)
            elif originals[drawn] in thickened:
                bold.add(at)
    return gone, bold


def _copies(page: pypdfium2.PdfPage) -> Iterator[tuple[int, int, bool]]:
    """Each text object that covers the last one of its size, with that one."""
    handle, box = ctypes.cast(page.raw, Address), (ctypes.c_float * 4)()
    sides = [ctypes.addressof(box) + ctypes.sizeof(ctypes.c_float) * side for side in range(4)]
    latest: dict[tuple[float, float], tuple[int, float, float]] = {}
    for index in range(pdfium.FPDFPage_CountObjects(page)):
        drawn = _nth_object(handle, index)
        if _object_type(drawn) == pdfium.FPDF_PAGEOBJ_TEXT and _object_bounds(drawn, *sides):
            left, bottom, right, top = box
            size = (right - left) // _ROUNDING, (top - bottom) // _ROUNDING
            if last := latest.get(size):
                shift = max(abs(left - last[1]), abs(bottom - last[2]))
                if shift < min(_COPY_SHIFT * (top - bottom), (right - left) / 2):
                    yield drawn, last[0], shift > 0
            latest[size] = drawn, left, bottom
