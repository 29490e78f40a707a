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
    seen = [(" ".join(text.split()), forced, count) for (text, forced), count in Counter(spellings).items()]
    spelt_out = [each for each in seen if " " in each[0] or not _is_short_form(each[0])] or seen
    counts: dict[str, int] = {}
    for text, forced, count in [each for each in spelt_out if not each[1]] or spelt_out:
        spelt = _WORD.sub(partial(_lowered, language), text) if forced else text
        counts[spelt] = counts.get(spelt, 0) + count
    name = min(counts, key=lambda text: (-counts[text] * (LOWER_CASE_VOTES if text.islower() else 1), len(text), text))
    singulars = [text for text in counts if len(text) < len(name) and name.endswith("s") and name.startswith(text[:-1])]
    return singulars[0] if singulars else language.regular_singular(name)


def _is_short_form(text: str) -> bool:
    return not text.islower() and (bool(acronym(text)) or sum(map(str.isupper, text)) > 1)
