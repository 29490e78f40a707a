"""British spellings as American ones, in which the weights were trained.

The result is only compared, never shown. Where the two stand for different words, as cheque and check or storey and
story do, they stay apart.
"""

import re
from functools import lru_cache

from .lexicon import VERB, usage

_OUR = (
    "arb|ard|arm|behavi|cand|clam|col|demean|endeav|fav|ferv|flav|harb|hon|hum|lab|neighb|od|parl|ranc|rig|rum|sav|"
    "savi|splend|succ|tum|val|vap|vig"
)
_RE = "calib|cent|fib|goit|lit|lust|meag|met|mit|nit|och|sab|scept|somb|spect|theat|tit"
_DOUBLED_L = (
    "barrel|bevel|cancel|channel|chisel|counsel|dial|duel|enamel|equal|fuel|funnel|grovel|gruel|jewel|label|level|"
    "libel|marshal|marvel|model|panel|parcel|pedal|pencil|pummel|quarrel|ravel|revel|rival|shovel|shrivel|signal|"
    "snorkel|spiral|stencil|swivel|total|trial|tunnel"
)
# Each is a pattern, and what replaces it. Those with no ^ or $ also hold in compounds, such as `haemagglutinin`.
_RULES = (
    (rf"({_OUR})our", r"\1or"),
    (rf"({_RE})re(?=s?$|line|piece|fold|glass|board|point)", r"\1er"),
    (r"(cent|fib|mit|tit)r(ed|ing)$", r"\1er\2"),
    (r"manoeuvr(?:e$|(?=ed|ing|ab)|e(?=s$))", "maneuver"),
    (rf"({_DOUBLED_L})l(ed|ing|ers?|ors?)$", r"\1\2"),
    (r"(enrol|fulfil|instal|instil|distil)(s?$|ment)", r"\1l\2"),
    (r"(skil|wil)ful", r"\1lful"),
    (r"(defen|offen|licen|preten)ce(s?$|less)", r"\1se\2"),
    (r"(analog|catalog|homolog)u(?:e(?=s?$)|(?=ed$|ing$))", r"\1"),
    (r"(program|gram)me(s?)$", r"\1\2"),
    (r"(...)lys(e|ed|ers?|ing|able)$", r"\1lyz\2"),
    (r"practis(e|ed|ing)$", r"practic\1"),
    (r"^haem$", "heme"),
    (r"(?<=h)ae(?=m)|(?<=p)ae(?=d)|(?<=gyn)ae(?=c)|(?<=pal)ae(?=o)|ae(?=v)", "e"),
    (r"(?<=.)ae(?=mi[ac]s?$|sthe)", "e"),
    (r"^(f|c|)ae(?=c(?:es|al|um|a)$|sium|sarean|tiolog)", r"\1e"),
    (r"oe(?=sophag|(?<!shoe)str[aiou]|dema)|(?<=^f)oe(?=t)|(?<=^c)oe(?=liac)|(?<=rrh)oe|(?<=pn)oe(?=a|ic)", "e"),
    (r"^homoeo", "homeo"),
    (r"^leucocyt", "leukocyt"),
    (r"sulph", "sulf"),
    (r"(?<![a-z]{3})(s?m)oul(?=[dt])", r"\1ol"),
    (r"plough", "plow"),
    (r"^sceptic", "skeptic"),
    (r"^grey(?=s?$|ed|ish|scale)", "gray"),
    (r"^(judg|acknowledg|abridg)ement", r"\1ment"),
)
_WORDS = {
    "aeroplane": "airplane",
    "aerofoil": "airfoil",
    "ageing": "aging",
    "aluminium": "aluminum",
    "tyre": "tire",
    "artefact": "artifact",
    "jewellery": "jewelry",
    "marvellous": "marvelous",
    "woollen": "woolen",
    "yoghurt": "yogurt",
    "ameba": "amoeba",
    "archeology": "archaeology",
    "dialog": "dialogue",
}
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _RULES]
# Every rule needs one of these, which is much quicker to look for.
_HINT = re.compile(
    r"our|(?:[aim]b|[aceinps]t|ag|ch)r(?:e|ing)|ae|oe|[aei]ll(?:e[dr]|ing|or)|(?:ro|fi|st[ai])l(?:s?$|ment)|ilful|[fct]ence"
    r"|ogu|amme|lys|ctis|ulp|oul|ough|sce|euc|grey|gem"
)
SILENT_INITIAL = re.compile(r"\b(?:o(?=e)|a(?=etiolog))")  # where the two spellings start differently
_ISE = re.compile(r"(.{3,})is(e|ed|ers?|ing|able|ability|ations?|ational)")
REWRITES = (*_RULES, (_ISE.pattern + "$", r"\1iz\2"), *((f"^{old}$", new) for old, new in _WORDS.items()))
# As in exercise, revise, clockwise and noise.
_NOT_A_SUFFIX = (
    "c",
    "dv",
    "ev",
    "rv",
    "w",
    "o",
    "a",
    "u",
    "pr",
    "prom",
    "prem",
)


@lru_cache(maxsize=2**15)
def american(word: str) -> str:
    """For a word in lower case. Some rules miss a plural, so a key is made from the singular."""
    if word in _WORDS:
        return _WORDS[word]
    if _HINT.search(word):
        for pattern, replacement in _COMPILED:
            word = pattern.sub(replacement, word) if pattern.search(word) else word
    ise = "is" in word and _ISE.fullmatch(word)
    return f"{ise[1]}iz{ise[2]}" if ise and _takes_ize(ise[1]) else word


def _takes_ize(root: str) -> bool:
    """The lexicon knows `organize`, and that `expertise` is no such verb. A new word such as `tokenise` is one."""
    if usage(f"{root}ize").classes & VERB:
        return True
    return not usage(f"{root}ise").classes and not root.endswith(_NOT_A_SUFFIX)
