"""Reads the number in a title or a file name, and judges whether a set of them counts or merely identifies."""

import re
from collections.abc import Sequence
from math import gcd
from statistics import median
from typing import NamedTuple

from ....lang import get_language

LARGEST_COUNT = 999  # Beyond it are years and ids.
LATEST_START = 20  # of a count whose first pages are missing, within its hundred
WIDEST_GAP = 3  # between the numbers of a count that starts later, on average
STEPS = (5, 10, 100)  # by which people count, to leave room
FEWEST_NUMBERS = 3  # that are a count with no other sign
_LETTER_OFFSET = 1000  # puts `2a` before `2.1`
_FURNITURE = get_language().furniture
_SERIES = {spelling: label for label, spellings in _FURNITURE.series.items() for spelling in spellings.split()}
_WORDS = _FURNITURE.numbers.split()
_ROMAN = [
    tens + units for tens in ("", "x", "xx") for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
_SPELLED = {word: value for value, word in enumerate(_WORDS, 1)} | {
    word: value for value, word in enumerate(_ROMAN) if word
}

_DIGITS = r"\d{1,7}(?:[-._]\d{1,3}(?![\da-z]))*(?!\d)(?:[a-z](?![a-z]))?"
_LABELLED = re.compile(
    rf"(?<![a-z])({'|'.join(_SERIES)})(?:[-_. #]*({_DIGITS})|[-_ ]({'|'.join(_SPELLED)})(?=$|[-_.:,)]| [-–—]))"
)
_NAME = re.compile(rf"([^\W\d_]+(?:[-_ ][^\W\d_]+)*)?[-_ ]?({_DIGITS})")
_CODE = re.compile(r"([a-z]{2,8}+[-_ ]?\d{1,5}+[a-z]?|\d\d?[._]\d{2,3}+(?=[-_ ]++[a-z]))[-_. ]++")
_TITLE = re.compile(r"(\d{1,6}(?:\.\d{1,3})*)(?:([.):]|\s*[-–—|])\s+|(\.)(?=[^\W\d])|\s+)(?=\S)")
_LISTICLE = re.compile(rf"(\w+ )?({_FURNITURE.counted_things})\b")
_NOT_A_COUNT = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{6,}$|[0-9a-f]{8}-|[234]d\b|\d\d?[-_.]\d\d?[-_.](19|20)\d\d")
_ID_PREFIX = re.compile(
    r"(.*[-_ ])?(id|doc|document|file|item|post|article|result|record|site|source|img|scan|download|untitled|copy"
    r"|pep|rfc|issue|bug|ticket|kb|faq|error|v|version|release)"
)


class Number(NamedTuple):
    series: str  # numbers are compared only within one, such as "lesson" or "lab"
    value: tuple[int, ...]
    prefix: str = ""  # what stands before the label, such as the course's name
    labelled: bool = False  # by a word that counts lessons
    marked: bool = False  # by punctuation, or by a title after it, as in "3. Loops" and "03-loops"


def _value(text: str) -> tuple[int, ...]:
    if text in _SPELLED:
        return (_SPELLED[text],)
    return tuple(
        int(piece) if piece.isdecimal() else ord(piece) - _LETTER_OFFSET for piece in re.findall(r"\d+|[a-z]", text)
    )


def _labelled(text: str) -> Number | None:
    found = list(_LABELLED.finditer(text))
    if not found:
        return None
    value = tuple(piece for match in found for piece in _value(match[2] or match[3]))
    series, prefix = _SERIES[found[0][1]], text[: found[0].start()]
    if value[0] > LARGEST_COUNT:
        return None
    return Number(f"{prefix}{series}" if series == "part" else series, value, prefix, labelled=True)


def title_number(title: str) -> Number | None:
    title = title.lower()
    if match := _TITLE.match(title):
        marked = bool(match[2] or match[3]) or "." in match[1]
        return (
            None if not marked and _LISTICLE.match(title, match.end()) else Number("", _value(match[1]), marked=marked)
        )
    number = _labelled(title)
    # Within a sentence, as in "Class 2 levers" or "Review of week 1", a label numbers something else.
    return (
        number if number and number.series != "class" and not re.search(r"\b(of|for|to|in) $", number.prefix) else None
    )


def name_number(stem: str) -> Number | None:
    stem = stem.lower()
    if _NOT_A_COUNT.match(stem):
        return None
    if not stem[:1].isdecimal() and (number := _labelled(stem)):
        return number
    match = _NAME.match(stem)
    if not match or _ID_PREFIX.fullmatch(match[1] or ""):
        return None
    return Number(match[1] or "", _value(match[2]), marked=not match[1] and any(map(str.isalpha, stem[match.end() :])))


def after_code(stem: str) -> tuple[str, Number] | None:
    """What may be a course's code, as in `me101-notes2` or `18.06 lecture3`, and the number that follows it."""
    code = _CODE.match(stem := stem.lower())
    number = code and name_number(stem[code.end() :])
    return (code[1], number._replace(series=f"{code[1]} {number.series}")) if code and number else None


def is_count(numbers: Sequence[Number], siblings: int) -> bool:
    """Whether one series numbers its pages. `siblings` is how many could have been in it."""
    if len({number.value for number in numbers}) < 2:
        return False
    if 2 * sum(number.labelled for number in numbers) >= len(numbers):
        return True
    firsts = sorted({number.value[0] for number in numbers})
    usual = 2 * len(numbers) >= siblings
    if 2 * sum(number.marked for number in numbers) >= len(numbers) and firsts[-1] <= LARGEST_COUNT:
        if usual and (firsts[0] % 100 <= LATEST_START or firsts[-1] - firsts[0] < WIDEST_GAP * len(firsts)):
            return True
        if len(firsts) == 1:  # the sections of one chapter
            return True
    step = gcd(*firsts) if gcd(*firsts) in STEPS else 1
    dense = median(firsts) / step <= 2 * len(firsts)
    from_one = firsts[0] <= 1 and firsts[1:2] <= [2]
    starts_well = from_one or (len(firsts) >= FEWEST_NUMBERS and usual)
    return dense and starts_well and (usual or len(numbers) >= FEWEST_NUMBERS or numbers[0].marked)
