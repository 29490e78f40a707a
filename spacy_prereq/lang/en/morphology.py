"""The forms of English words: plurals, stems and word classes."""

from functools import cache, lru_cache

import snowballstemmer

from .lexicon import ADJECTIVE, ADVERB, NOUN, VERB, irregular, usage
from .spellings import REWRITES, american
from .stop_words import FUNCTION_WORDS

_PLURAL_RULES = (("s", ""), ("ies", "y"), ("es", ""))
LEMMA_RULES = (*((f"(?<=..){old}$", new) for old, new in _PLURAL_RULES), *REWRITES)
_SINGULAR_ENDINGS = ("ss", "us", "is", "ics")
# The tables lack these, or put another reading first.
_PLURALS = {"bacteria": "bacterium", "axes": "axis", "testes": "testis", "men": "man", "women": "woman"}
_UNITS = frozenset("cm mm nm km pm um ml dl mg kg ms ns lb oz ft hr sec min mol pa ev".split())  # noqa: SIM905
_INVARIABLE = frozenset({"news", "series", "species", "does", "has", "was", "its", "as"})
_PORTER = snowballstemmer.stemmer("porter")  # which is PyStemmer's, where that is installed


def _is_noun(word: str) -> bool:
    return usage(word).classes & NOUN > 0


def is_word(word: str) -> bool:
    """Whether this spelling is an ordinary word, and not only an acronym in lower case."""
    if word in FUNCTION_WORDS or word in _UNITS or word in irregular().verbs:
        return True
    base = singular(word)
    return usage(base).classes & (VERB | ADJECTIVE) > 0 or (_is_noun(base) and usage(word).proper < 0)


def singular(word: str) -> str:
    """The lemma of a plural noun. Other inflections stay, since `learning` and `learn` are different terms."""
    if word in _PLURALS:
        return _PLURALS[word]
    if len(word) < 4 or word in _INVARIABLE:
        return word
    bases = irregular().nouns.get(word)
    if word[-1] != "s":
        return bases[0] if bases else word
    return bases[0] if bases and word.endswith(("ves", "xes")) else _without_s(word)


def lemma(word: str) -> str:
    """The singular, as it is spelt in America."""
    base = singular(word)
    respelt = american(base)
    return base if respelt == base else singular(respelt)


def irregular_forms() -> list[tuple[str, str]]:
    """Pairs of a plural that follows no rule and its singular."""
    return [*((word, bases[0]) for word, bases in irregular().nouns.items()), *_PLURALS.items()]


@cache
def ambiguous_plurals() -> dict[str, str]:
    """By singular, each plural that `singular` takes for another word's, as `bases` is taken for that of `base`."""
    readings = (
        (base, word) for word, bases in irregular().nouns.items() if word.endswith("es") for base in (*bases, word[:-1])
    )
    return {base: word for base, word in readings if _is_noun(base) and singular(word) != singular(base)}


@lru_cache(maxsize=2**14)
def regular_singular(name: str) -> str:
    """Only of a lone word that is plainly the plural of a known noun: `least squares` and `data` stay."""
    plural = name.isalpha() and name.endswith("s") and not _is_noun(name)
    return base if plural and _is_noun(base := singular(name)) else name


def _without_s(word: str) -> str:
    bases = irregular().nouns.get(word)
    if word.endswith(_SINGULAR_ENDINGS) and (_is_noun(word) or not _is_noun(word[:-1]) or word.endswith("ss")):
        return word
    regular = [word.removesuffix(old) + new for old, new in _PLURAL_RULES if word.endswith(old)]
    if known := [base for base in (*regular, *(bases or ())) if usage(base).classes & (NOUN | VERB)]:
        return known[0] if len(known) == 1 else min(known, key=lambda base: usage(base).rarity)
    if _is_noun(word):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def word_class(word: str) -> str:
    """Every class that the word can have, and its inflection: what a tagger would choose from."""
    base = singular(word)
    of_base, own = usage(base).classes, usage(word).classes
    found = "nou" * bool(of_base & NOUN) + "ver" * bool(of_base & VERB)
    found += "adj" * bool(own & ADJECTIVE) + "adv" * bool(own & ADVERB)
    if base != word:
        return found + "-s"
    if word.endswith("ing"):
        return found + "-ing"
    if word.endswith("ed") or word in irregular().verbs:
        return found + "-ed"
    return found + "-ly" if word.endswith("ly") else found


def is_nominal(word_class: str) -> bool:
    """An unknown word is taken for a noun, and so is a gerund."""
    return word_class in ("", "-s") or "nou" in word_class or word_class.endswith("ing")


@lru_cache(maxsize=2**17)
def stem(word: str) -> str:
    """Porter's, of the American spelling."""
    base = singular(word)
    respelt = american(base)
    return _PORTER.stemWord((word if respelt == base else respelt).encode(errors="replace").decode())
