"""What is known of a word in general English: its lemma, word classes, frequency and Brown cluster."""

from bisect import bisect_left
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from ...model import FOLDER

LEXICON_FILE = FOLDER / "lexicon.npz"
NOUN, VERB, ADJECTIVE, ADVERB = 1, 2, 4, 8

FUNCTION_WORDS = frozenset(
    """a about above according across actually after again against all almost along already also although always am
    among an and another any anyone anything are around as at be because become becomes been before being below
    between both but by called can cannot could did do does doing done down due during e.g each either else enough
    especially etc even ever every everyone everything few for from further generally had has have having he hence her
    here hers herself him himself his how however i i.e if in including indeed instead into is it its itself just known
    least less let many may me merely might more most much must my namely neither never no nor not nothing now of off
    often on once only onto or other others otherwise our ourselves out over own per perhaps quite rather really
    respectively same several shall she should simply since so some someone something sometimes still such termed than
    that the their them themselves then there thereby therefore these they this those though through throughout thus to
    together too toward towards typically under unless unlike until up upon us usually versus very via vs was we were
    what whatever when whenever where whereas whereby whether which while who whom whose why will with within without
    would yet you your yourself""".split()  # noqa: SIM905
)
_PLURAL_RULES = (("s", ""), ("ies", "y"), ("es", ""))
_SINGULAR_ENDINGS = ("ss", "us", "is", "ics")
# The tables lack these, or put another reading first.
_PLURALS = {"bacteria": "bacterium", "axes": "axis", "testes": "testis", "men": "man", "women": "woman"}
_UNITS = frozenset("cm mm nm km pm um ml dl mg kg ms ns lb oz ft hr sec min mol pa ev".split())  # noqa: SIM905
_INVARIABLE = frozenset({"news", "series", "species", "does", "has", "was", "its", "as"})


class Usage(NamedTuple):
    rarity: float  # minus the log of its probability
    cluster: int
    proper: float  # the log odds of a capital letter
    classes: int = 0  # those in which it is a lemma


UNKNOWN = Usage(18.0, 0, 0.0)


def lookup_table(name: str) -> Any:
    import spacy_lookups_data
    import srsly

    return srsly.read_gzip_json(f"{spacy_lookups_data.en[name]}.gz")


@cache
def _irregular() -> dict[str, dict[str, list[str]]]:
    return lookup_table("lemma_exc")


def word_hash(word: str) -> int:
    return int.from_bytes(blake2b(word.encode(errors="replace"), digest_size=8).digest())


@cache
def _columns() -> tuple[memoryview, ...]:
    """Sorted arrays, which load in a twentieth of the time that dictionaries take to build."""
    with np.load(LEXICON_FILE) as arrays:
        return tuple(arrays[name].data for name in ("hashes", "rarity", "cluster", "proper", "classes"))


@lru_cache(maxsize=2**15)
def usage(word: str) -> Usage:
    hashes, rarity, cluster, proper, classes = _columns()
    row = bisect_left(hashes, wanted := word_hash(word), hi=len(hashes) - 1)
    return Usage(rarity[row] / 10, cluster[row], proper[row] / 10, classes[row]) if hashes[row] == wanted else UNKNOWN


def _is_noun(word: str) -> bool:
    return usage(word).classes & NOUN > 0


def is_word(word: str) -> bool:
    """Whether this spelling is an ordinary word, and not only an acronym in lower case."""
    if word in FUNCTION_WORDS or word in _UNITS or word in _irregular()["verb"]:
        return True
    base = singular(word)
    return usage(base).classes & (VERB | ADJECTIVE) > 0 or (_is_noun(base) and usage(word).proper < 0)


def singular(word: str) -> str:
    """The lemma of a plural noun. Other inflections stay, since `learning` and `learn` are different terms."""
    if word in _PLURALS:
        return _PLURALS[word]
    if len(word) < 4 or word in _INVARIABLE:
        return word
    irregular = _irregular()["noun"].get(word)
    if word[-1] != "s":
        return irregular[0] if irregular else word
    return irregular[0] if irregular and word.endswith(("ves", "xes")) else _without_s(word)


@cache
def ambiguous_plurals() -> dict[str, str]:
    """By singular, each plural that `singular` takes for another word's, as `bases` is taken for that of `base`."""
    readings = (
        (base, word)
        for word, bases in _irregular()["noun"].items()
        if word.endswith("es")
        for base in (*bases, word[:-1])
    )
    return {base: word for base, word in readings if _is_noun(base) and singular(word) != singular(base)}


@lru_cache(maxsize=2**14)
def regular_singular(name: str) -> str:
    """Only of a lone word that is plainly the plural of a known noun: `least squares` and `data` stay."""
    plural = name.isalpha() and name.endswith("s") and not _is_noun(name)
    return base if plural and _is_noun(base := singular(name)) else name


def _without_s(word: str) -> str:
    irregular = _irregular()["noun"].get(word)
    if word.endswith(_SINGULAR_ENDINGS) and (_is_noun(word) or not _is_noun(word[:-1]) or word.endswith("ss")):
        return word
    regular = [word.removesuffix(old) + new for old, new in _PLURAL_RULES if word.endswith(old)]
    if known := [base for base in (*regular, *(irregular or ())) if usage(base).classes & (NOUN | VERB)]:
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
    if word.endswith("ed") or word in _irregular()["verb"]:
        return found + "-ed"
    return found + "-ly" if word.endswith("ly") else found
