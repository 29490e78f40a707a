"""Abbreviations introduced as `long form (LF)` or `LF (long form)`, after Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..lang import LanguageData
from ..text.folding import DEFAULT_LANGUAGE

_BRACKETED = r"\((?:%s)?([A-Za-z][^()\n,;]{1,70})[),;]"
_SHORT = re.compile(r"(?=.*[A-Z].*[A-Z])[A-Za-z][A-Za-z0-9-]{1,9}")
_WORD_BEFORE = re.compile(r"([\w-]+) $")
_CLAUSE_END = re.compile(r"[^\w\s'’-]|\n\n")
_WORD = re.compile(r"[^\W_]+(?:['’]s)?")
WINDOW = 100  # the characters before a bracket in which a long form is looked for
SPARE_WORDS = 5  # A long form has at most so many more words than its abbreviation has letters, or twice as many.


class Abbreviation(NamedTuple):
    short: str
    long: str
    start: int  # of the long form


def long_form_start(short: str, before: str, language: LanguageData = DEFAULT_LANGUAGE) -> int | None:
    """Where the long form starts in the text that ends with it: by initials, or else letter by letter."""
    letters = [letter for letter in short.removesuffix("s").lower() if letter.isalnum()]
    words = list(_WORD.finditer(before))[-min(len(letters) + SPARE_WORDS, 2 * len(letters)) :]
    content = [word for word in words if word[0].lower() not in language.function_words]
    for initialled in (words[-len(letters) :], content[-len(letters) :]):
        if [word[0][0].lower() for word in initialled] == letters:
            return initialled[0].start()
    lowered, position = "".join(character.lower()[0] for character in before), len(before)
    for letter in reversed(letters[1:]):
        position = lowered.rfind(letter, 0, position)
        if position < 0:
            return None
    starts = [word.start() for word in content if word.start() < position and lowered[word.start()] == letters[0]]
    return starts[-1] if starts else None


def find_abbreviations(text: str, language: LanguageData = DEFAULT_LANGUAGE) -> Iterator[Abbreviation]:
    """Each that the text introduces, in order."""
    for match in re.finditer(_BRACKETED % language.bracket_openers, text):
        inside, window = match[1], text[max(match.start() - WINDOW, 0) : match.start()]
        if _SHORT.fullmatch(inside):
            if not window[-1:].isspace():
                continue
            short, long = inside, _CLAUSE_END.split(window)[-1]
            end = match.start()
        elif " " in inside and (word := _WORD_BEFORE.search(window[-12:])) and _SHORT.fullmatch(word[1]):
            short, long, end = word[1], inside, match.end(1)
            if _CLAUSE_END.search(long):
                continue
        else:
            continue
        start = long_form_start(short, long, language)
        if start is not None and len(name := long[start:].strip()) > len(short) + 2 and short not in name:
            yield Abbreviation(short.removesuffix("s"), name, end - len(long) + start)
