"""Where English words and sentences end."""

import re

from .. import TokenizerRules

TOKENIZER_RULES = TokenizerRules(
    prefix=r"^(?!['’´‘`]s$|\.[A-Z]{2})[^\w\s]",
    suffix=r"(?:['’´‘`][sS]|[^\w\s])$",
    infix=r"['’´‘`]s\b|[^\w\s.'’\u00ad\u0300-\u036f]|\.\.+",
    whole=r"\w+\Z",
)
ABBREVIATIONS = frozenset({"e.g", "i.e", "vs", "cf", "al", "fig", "eq", "dr", "mr", "mrs", "ms", "st", "u.s", "p"})
POSSESSIVES = frozenset({"'s", "'", "´s", "‘s", "`s"})
POSSESSIVE = re.compile(r"['’ʼ´`‘]s\b", re.IGNORECASE)
CONTRACTION = re.compile(r"['’](t|re|ve|ll|d|m)$")
