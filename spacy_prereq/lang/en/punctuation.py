"""Where English words and sentences end."""

import re

_LETTERS = r"[\w\u00ad\u0300-\u036f]"  # with soft hyphens and accents
_WORD = rf"\w{_LETTERS}*+(?:(?:\.|['’](?![sS]\b)){_LETTERS}++)*+"  # such as e.g, uv.lock and don't
TOKEN = "|".join(
    [
        r"[a-zA-Z]++(?= )",  # most words, which this finds soonest
        r"https?://\S*\w",
        _WORD,
        rf"\.(?<![\w.]\.)(?=[A-Z]{{2}}){_WORD}",  # .NET
        r"['’´‘`](?:(?<=\S.)[sS]\b|s(?!\S))",
        r"\.(?<=\w\.)\.++(?=\w)",  # as in 1..10
        r"\S",
    ]
)
ABBREVIATIONS = frozenset({"e.g", "i.e", "vs", "cf", "al", "fig", "eq", "dr", "mr", "mrs", "ms", "st", "u.s", "p"})
POSSESSIVES = frozenset({"'s", "'", "´s", "‘s", "`s"})
POSSESSIVE = re.compile(r"['’ʼ´`‘]s\b", re.IGNORECASE)
CONTRACTION = re.compile(r"['’](t|re|ve|ll|d|m)$")
