"""The shipped pipeline's tokenizer.

spaCy stops caching a document's words at its first special case, such as a line break. With none, and short
patterns, the same Tokenizer class runs several times as fast.
"""

import re

from spacy.language import Language
from spacy.tokenizer import Tokenizer

_PREFIX = re.compile(r"^(?!['’´‘`]s$|\.[A-Z]{2})[^\w\s]")
_SUFFIX = re.compile(r"(?:['’´‘`][sS]|[^\w\s])$")
_INFIX = re.compile(r"['’´‘`]s\b|[^\w\s.'’\u00ad\u0300-\u036f]|\.\.+")
_ADDRESS = re.compile(r"https?://")
CACHED_WORDS = 500_000


def create_tokenizer(nlp: Language) -> Tokenizer:
    return Tokenizer(
        nlp.vocab,
        prefix_search=_PREFIX.search,
        suffix_search=_SUFFIX.search,
        infix_finditer=_INFIX.finditer,
        url_match=_ADDRESS.match,
        max_cache_size=CACHED_WORDS,
    )
