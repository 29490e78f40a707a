"""The spelling under which a discovered concept is shown."""

import re
from collections import Counter
from collections.abc import Iterable

from ..lang.en import lexicon
from ..text.folding import acronym

_WORD = re.compile(r"[^\W\d_]+")


def _lowered(match: re.Match[str]) -> str:
    word = match[0].lower()
    proper = lexicon.usage(word).proper > 1 or match.string[match.end() : match.end() + 2] in ("'s", "’s")
    return word if match[0].istitle() and not proper and len(word) > 1 else match[0]


def choose_name(spellings: Iterable[tuple[str, bool]]) -> str:
    """Each spelling comes with whether its place, such as a heading, forces capitals on it."""
    spellings = [(" ".join(text.split()), forced) for text, forced in spellings]
    spelt_out = [(text, forced) for text, forced in spellings if " " in text or not _is_short_form(text)] or spellings
    free = [text for text, forced in spelt_out if not forced]
    counts = Counter(free or [_WORD.sub(_lowered, text) for text, _ in spelt_out])
    # Links and lists of contents capitalise ordinary words, so a spelling in lower case counts for more.
    name = min(counts, key=lambda text: (-counts[text] * (4 if text.islower() else 1), len(text), text))
    singulars = [text for text in counts if len(text) < len(name) and name.endswith("s") and name.startswith(text[:-1])]
    return singulars[0] if singulars else lexicon.regular_singular(name)


def _is_short_form(text: str) -> bool:
    return bool(acronym(text)) or sum(map(str.isupper, text)) > 1
