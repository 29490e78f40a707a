"""The spelling under which a discovered concept is shown."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import partial

from ..lang import LanguageData
from ..text.folding import DEFAULT_LANGUAGE, acronym

PROPER_ODDS = 1  # A word with greater log odds of a capital keeps it.
LOWER_CASE_VOTES = 4  # Links and lists of contents capitalise ordinary words, so lower case counts for more.
_WORD = re.compile(r"[^\W\d_]+")


def _lowered(language: LanguageData, match: re.Match[str]) -> str:
    word = match[0].lower()
    proper = language.usage(word).proper > PROPER_ODDS or language.possessive.match(match.string, match.end())
    return word if match[0].istitle() and not proper and len(word) > 1 else match[0]


def choose_name(spellings: Iterable[tuple[str, bool]], language: LanguageData = DEFAULT_LANGUAGE) -> str:
    """Each spelling comes with whether its place, such as a heading, forces capitals on it."""
    spellings = [(" ".join(text.split()), forced) for text, forced in spellings]
    spelt_out = [(text, forced) for text, forced in spellings if " " in text or not _is_short_form(text)] or spellings
    free = [text for text, forced in spelt_out if not forced]
    counts = Counter(free or [_WORD.sub(partial(_lowered, language), text) for text, _ in spelt_out])
    name = min(counts, key=lambda text: (-counts[text] * (LOWER_CASE_VOTES if text.islower() else 1), len(text), text))
    singulars = [text for text in counts if len(text) < len(name) and name.endswith("s") and name.startswith(text[:-1])]
    return singulars[0] if singulars else language.regular_singular(name)


def _is_short_form(text: str) -> bool:
    return bool(acronym(text)) or sum(map(str.isupper, text)) > 1
