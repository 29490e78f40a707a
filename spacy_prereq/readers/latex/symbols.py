"""The characters that LaTeX's macros and ligatures stand for."""

import re
import unicodedata

from pylatexenc.latex2text import LatexNodes2Text, get_default_latex_context_db

_PLACEHOLDER = re.compile(r"%[s(]|<.+>|\n")
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "'": "’", "~": " "}
_LIGATURE = re.compile("|".join(_LIGATURES))

SYMBOLS: dict[str, str] = {
    spec.macroname: spec.simplify_repl
    for spec in get_default_latex_context_db().iter_macro_specs()
    if isinstance(spec.simplify_repl, str) and spec.simplify_repl and not _PLACEHOLDER.search(spec.simplify_repl)
}
SYMBOLS |= {"today": "", "%": "%", "TeX": "TeX", "LaTeX": "LaTeX", "slash": "/", "iff": "⟺", "implies": "⟹", "ne": "≠"}
SYMBOLS |= {"land": "∧", "lor": "∨", "lnot": "¬", "neg": "¬", "colon": ":", "S": "§", "textunderscore": "_"}
SYMBOLS |= dict.fromkeys(("\n", "\t", "space", "enspace", "thinspace", "nobreakspace", "hfill", "newline"), " ")

_converter = LatexNodes2Text()
# Each accent's combining character, as pylatexenc puts it on a letter.
ACCENTS = {
    name: unicodedata.normalize("NFD", _converter.latex_to_text(f"\\{name}{{x}}"))[1:] for name in "'`\"^~=.cHkbdruv"
}


def with_ligatures(text: str) -> str:
    return _LIGATURE.sub(lambda match: _LIGATURES[match[0]], text)


def accented(accent: str, letters: str) -> str:
    """`\\i` has no dot so that it can take an accent."""
    base = {"ı": "i", "ȷ": "j"}.get(letters[:1], letters[:1])
    return base + ACCENTS[accent] + letters[1:] if base else accent * (not accent.isalpha())
