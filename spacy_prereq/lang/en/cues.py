"""The words by which a sentence defines a term, or says that it is explained elsewhere."""

import re
from functools import lru_cache

from .spellings import american

BRACKET_OPENERS = "or |abbreviated "
PREFIXES = "sub|super|non|un|re|pre|post|co|multi|micro|meta|inter|auto"
DETERMINERS = "an?|the|this|these|each|every|your|our|its|their"

_INFLECTION = r"\w{0,20}"  # bounded, or a very long word would cost its length squared
_EXPLAIN = (
    "address|consider|cover|defin|describ|detail|discuss|examin|explain|explor|introduc|investigat|learn|look at|meet|"
    "present|return to|revisit|see|stud|talk about|tackl|take up|treat"
)
_UNIT = "chapter|section|lesson|module|unit|part|page|tutorial|guide|book|course|appendix"
_COVER = "cover|discuss|describe|explain"
_AHEAD = "next|later|following|upcoming|subsequent|future|another"
_ELSEWHERE = "later|elsewhere|shortly|soon"
_UNITS = f"{_UNIT}|{_UNIT.replace('|', 's|')}"
# Each cue, by the words of which it holds one, as those are much quicker to look for.
SIGNPOSTS = {
    "will|shall|going|'ll|we'll|you'll|i'll": rf"(?:will|shall|['’]ll|going to) (?:\w+ ){{0,2}}(?:{_EXPLAIN})",
    _ELSEWHERE: rf"(?:{_EXPLAIN}){_INFLECTION} (?:\w+ ){{0,4}}(?:{_ELSEWHERE})",
    _AHEAD: rf"(?:{_AHEAD}) (?:{_UNIT})",
    "later": rf"later (?:on|in (?:this|the) (?:{_UNIT}))",
    "more": r"more (?:on|about) (?:\w+ ){1,4}(?:later|in)",
    "details|information": r"for (?:more )?(?:details|information)",
    _COVER: rf"\bwe (?:{_COVER}) (?:\w+ ){{0,4}}in (?:the )?(?:{_UNIT})",
    "scope": r"beyond the scope",
    _UNITS: rf"(?:is|are|be) (?:{_EXPLAIN}){_INFLECTION}(?: \w+){{0,3}} in (?:the |this )?(?:{_UNIT})",
}
SIGNPOSTED_PLACE = r" (?:later\b|elsewhere|(?:chapter|lesson|section)s? \d|next (?:chapter|lesson))"

PLACEHOLDER = re.compile(r"(?:[Mm]y|[Yy]our|our|example)(?:[_-]\w|[A-Z][a-z]{2})|(?:foo|baz)(?![a-z])")
POINTS_BACK = re.compile(
    r"(?:[^,]{0,40}, )?(?:this|these|those|such|that|it|they|both|the (?:result|former|latter))\b"
    r"|.{0,200}\b(?:call|calls|refer to) (?:this|these|it|them|such)\b",
    re.IGNORECASE,
)

_ARTICLE = r"(?:(?:an?|the|its|their) )?"
_NAMING = re.compile(
    rf"\b(?:called|termed|known as|referred to as|defines?|the term|call (?:this|it|these|them)) {_ARTICLE}[“\"']?$"
)
_SUBJECT = re.compile(rf"(?:^|[,:;] ){_ARTICLE}$")
_MEANING = re.compile(
    r"(?: \([^)]*\))?(?::| [-–—] | (?:refers? to|means|can be defined)\b"
    r"| (?:is|are) (?:\w+ly )?(?:an?|the|any|defined|(?:\w+ )?\w+s (?:that|which|of|with))\b)"
)
# A stem, and after it a title. A pattern for each stem would have to be compiled.
_NAMED_IN = re.compile(r"([^\0]*+)\0.*?(?<!\w)\1(?:y|ys|ies|s|es|ses)?(?!\w)", re.DOTALL)
_RECALLS = (
    r"recall|remember|earlier|previous(?:ly)?|already|(?:we|you)(?: have|['’]ve)? (?:just )?(?:saw|seen|learned|read)"
    r"|as (?:\w+ ){0,2}(?:mentioned|discussed|described|defined|noted|explained|introduced)"
)
_DONE = (
    rf"last (?:{_UNIT}|episode)|so far|now that"
    r"|we(?: have|['’]ve)? (?:covered|discussed|looked at|introduced|talked about|wrote|created|built)"
)
_WORD = re.compile(r"[a-z]+")
_ENDING = re.compile(r"\w{0,3}(?!\w)")


@lru_cache(maxsize=2**14)
def _respelt(text: str) -> str:
    return _WORD.sub(lambda word: american(word[0]), text.lower())


@lru_cache(maxsize=2**16)
def defines(sentence: str, name: str) -> bool:
    """Whether the sentence's own words define the name. Bold type alone is too little for that."""
    text = re.sub(r"(?<=\w)-", " ", _respelt(sentence))
    stem = _respelt(name).replace("-", " ").removesuffix("s").removesuffix("y") or name
    start = -1
    while (start := text.find(stem, start + 1)) >= 0:
        if ending := _ENDING.match(text, start + len(stem)):
            before = text[:start]
            if _NAMING.search(before) or (_MEANING.match(text, ending.end()) and _SUBJECT.search(before)):
                return True
    return False


def points_elsewhere(sentence: str) -> bool:
    """Whether it recalls or announces an explanation."""
    return bool(re.search(rf"\b(?:{_RECALLS}|again|later|we(?: will|['’]ll))\b", sentence.lower()))


def recalls(sentence: str) -> bool:
    """Whether it speaks of something as already seen."""
    return bool(re.search(rf"\b(?:{_RECALLS}|{_DONE})\b", sentence.lower()))


def title_names(title: str, name: str) -> bool:
    """As whole words, singular or plural: "ion" is not in "Motion"."""
    stem, title = _respelt(name).removesuffix("s").removesuffix("y"), _respelt(title)
    return stem in title and bool(_NAMED_IN.match(f"{stem}\0{title}"))
