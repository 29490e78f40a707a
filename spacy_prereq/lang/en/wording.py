"""What a sentence's own words say. Bold type alone can make a term an outcome, which is too little for a finding."""

import re
from functools import lru_cache

_ARTICLE = r"(?:(?:an?|the|its|their) )?"
_NAMING = re.compile(
    rf"\b(?:called|termed|known as|referred to as|defines?|the term|call (?:this|it|these|them)) {_ARTICLE}[“\"']?$"
)
_SUBJECT = re.compile(rf"(?:^|[,:;] ){_ARTICLE}$")
_MEANING = re.compile(
    r"(?: \([^)]*\))?(?::| [-–—] | (?:refers? to|means|can be defined)\b"
    r"| (?:is|are) (?:\w+ly )?(?:an?|the|any|defined|(?:\w+ )?\w+s (?:that|which|of|with))\b)"
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:recall|remember|earlier|previous(?:ly)?|already|again|later|we(?: will|['’]ll)"
    r"|(?:we|you)(?: have|['’]ve)? (?:saw|seen|learned|read)"
    r"|as (?:\w+ ){0,2}(?:mentioned|discussed|described|defined|noted|explained|introduced))\b"
)
_ENDING = re.compile(r"\w{0,3}(?!\w)")


@lru_cache(maxsize=2**16)
def defines(sentence: str, name: str) -> bool:
    text = re.sub(r"(?<=\w)-", " ", sentence.lower())
    stem = name.lower().replace("-", " ").removesuffix("s").removesuffix("y") or name
    start = -1
    while (start := text.find(stem, start + 1)) >= 0:
        if ending := _ENDING.match(text, start + len(stem)):
            before = text[:start]
            if _NAMING.search(before) or (_MEANING.match(text, ending.end()) and _SUBJECT.search(before)):
                return True
    return False


def points_elsewhere(sentence: str) -> bool:
    return bool(_POINTS_ELSEWHERE.search(sentence.lower()))
