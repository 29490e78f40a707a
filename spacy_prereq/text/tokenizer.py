"""The shipped pipeline's tokenizer.

spaCy stops caching a document's words at its first special case, such as a line break. With none, and short
patterns, the same Tokenizer class runs several times as fast.
"""

import re
from collections.abc import Iterable
from typing import Any, Self

from spacy.language import Language
from spacy.tokenizer import Tokenizer

from ..lang import get_language

CACHED_WORDS = 500_000
# spaCy takes off one prefix and one suffix at a time, and searches all the rest again, so a long run of marks would
# cost its length squared. Such a run is left to the infixes, which are found in one pass.
LONG_RUN = 32
_NO_RUN_AHEAD = rf"^(?!\W{{{LONG_RUN}}})"
_ADDRESS = re.compile(r"https?://")


def _bounded(prefix: str, suffix: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    # A suffix such as 's holds a letter, so a run of them is a stretch with no two letters together.
    no_run_behind = rf"(?<!(?:\W\S|\w\W){{{LONG_RUN // 2}}})"
    return re.compile(f"{_NO_RUN_AHEAD}(?:{prefix})"), re.compile(f"(?:{suffix}){no_run_behind}")


class LinearTokenizer(Tokenizer):
    """Its time is linear in the text, also with the patterns that version 0.1 saved."""

    prefix_search: Any
    suffix_search: Any

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        super().from_bytes(bytes_data, exclude=exclude)
        if self.prefix_search and self.suffix_search:
            prefix, suffix = self.prefix_search.__self__.pattern, self.suffix_search.__self__.pattern
            if not prefix.startswith(_NO_RUN_AHEAD):
                self.prefix_search, self.suffix_search = (pattern.search for pattern in _bounded(prefix, suffix))
        return self


def create_tokenizer(nlp: Language) -> Tokenizer:
    """A tokenizer with the rules of the pipeline's language."""
    rules = get_language(nlp.lang or "").tokenizer
    prefix, suffix = _bounded(rules.prefix, rules.suffix)
    return LinearTokenizer(
        nlp.vocab,
        prefix_search=prefix.search,
        suffix_search=suffix.search,
        infix_finditer=re.compile(rules.infix).finditer,
        token_match=re.compile(rules.whole).match if rules.whole else None,
        url_match=_ADDRESS.match,
        max_cache_size=CACHED_WORDS,
    )
