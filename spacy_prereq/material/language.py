"""Tells prose in another language from English, by script and by the commonest words.

Text is refused only on positive evidence of another language, so a glossary or a page of identifiers passes.
"""

import re
from collections import Counter

from ..lang import get_language

SAMPLE, PLACES = 600, 5  # so many characters are read, from so many places
SURELY_ENGLISH = 0.12  # the share of the commonest English words above which plain ASCII is looked at no further
# Another script needs so many letters, so many for each Latin one, and so many for each common English word.
LEAST_LETTERS, PER_LATIN_LETTER, PER_ENGLISH_WORD = 12, 0.4, 40
# Another language needs so many of its words, used so many times as often as the English ones, and this share of all.
LEAST_WORDS, TIMES_ENGLISH, LEAST_SHARE = 4, 2, 0.08

# Each list leaves out what is also an English word, a unit or a common identifier.
_WORDS = {
    "German": "der das und ist nicht ein eine einer einen mit von zu auf für sich dem werden wird sind auch oder aus",
    "French": "le la les des du une est et dans pour que qui sur avec sont au aux ce cette pas par vous nous de",
    "Spanish": "el la los las del una es que por para con se su como más pero este esta cuando de en",
    "Portuguese": "uma um não que para com por dos das é são ao na se mais como quando você de da",
    "Italian": "il la di che è una un della delle del sono con si gli le nel nella questo anche più",
    "Dutch": "het een van en dat zijn niet voor op wordt worden ook naar bij deze aan te de",
    "Scandinavian": "och og att är er som på för av det ett til till med inte ikke den har kan",
    "Polish": "się nie jest na że oraz przez dla lub są jak od który które tego może",
    "Czech": "se je na že pro jsou nebo jako které který při podle také není ve",
    "Romanian": "și în este cu pentru sunt sau din pe că nu unei unui de la",
    "Turkish": "bir ve bu için ile olarak olan daha çok gibi veya değil kadar sonra",
    "Indonesian": "yang dan untuk dengan adalah dari ini itu pada dalam tidak akan atau",
    "Finnish": "ja ei että ovat joka kun myös tai sen mutta voi jos kuin tämä",
    "Hungarian": "az és egy hogy nem vagy ez csak kell mint amely meg",
    "Vietnamese": "và của là các có được trong một cho không với này những",
}
_LANGUAGES = {language: frozenset(words.split()) for language, words in _WORDS.items()}
_FOREIGN_WORDS = frozenset().union(*_LANGUAGES.values())
_OTHER_LETTER = r"[\u0370-\u1dff\u1f00-\u1fff\u3040-\u9fff\uac00-\ud7af]"
_OTHER_SCRIPT = re.compile(f"{_OTHER_LETTER}{_OTHER_LETTER}+")  # not a lone α
_LATIN = re.compile(r"[A-Za-z]")


def other_language(text: str) -> str | None:
    """What the text seems to be written in, as words for a message, or None if it may be English."""
    if len(text) > PLACES * SAMPLE:
        step = (len(text) - SAMPLE) // (PLACES - 1)
        text = " ".join(text[start : start + SAMPLE] for start in range(0, PLACES * step, step))
    words = text.lower().split()
    english = sum(map(get_language().commonest_words.__contains__, words))
    if english > SURELY_ENGLISH * len(words) and text.isascii():
        return None
    other_letters = sum(map(len, _OTHER_SCRIPT.findall(text)))
    if other_letters >= LEAST_LETTERS and other_letters > max(
        PER_LATIN_LETTER * len(_LATIN.findall(text)), PER_ENGLISH_WORD * english
    ):
        return "another script"
    counts = Counter(filter(_FOREIGN_WORDS.__contains__, words))
    if len(counts) < LEAST_WORDS:
        return None
    found = {language: [counts[word] for word in common & counts.keys()] for language, common in _LANGUAGES.items()}
    language = max(found, key=lambda name: sum(found[name]))
    hits = found[language]
    enough = len(hits) >= LEAST_WORDS and sum(hits) > max(TIMES_ENGLISH * english, LEAST_SHARE * len(words))
    return language if enough else None
