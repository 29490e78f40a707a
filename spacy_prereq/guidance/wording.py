"""What a sentence's own words say. Bold type alone can make a term an outcome, which is too little for a finding."""

import re

_BEFORE = r"(?:called|termed|known as|referred to as|(?:we )?define[sd]?|the term|call (?:this|it|these|them))"
_AFTER = (
    r"(?:(?:is|are) (?:\w+ly )?(?:an?|the|any|defined|\w+s (?:that|which|of|with))|refers? to|means|can be defined)\b"
)
_POINTS_BACK = re.compile(
    r"\b(?:recall|remember|earlier|previous(?:ly)?|already|again|(?:we|you)(?: have|['’]ve)? (?:saw|seen|learned|read)"
    r"|as (?:\w+ ){0,2}(?:mentioned|discussed|described|defined|noted|explained|introduced))\b",
    re.IGNORECASE,
)


def defines(sentence: str, name: str) -> bool:
    term = r"[-\s]".join(re.escape(word.removesuffix("s").removesuffix("y")) + r"\w{0,3}" for word in name.split())
    named = rf"{_BEFORE} (?:(?:an?|the|its|their) )?[“\"']?{term}(?!\w)"
    explained = rf"(?:^|[,:;] )(?:(?:an?|the) )?{term}(?: \([^)]*\))?(?: {_AFTER}|:| [-–—] )"
    return bool(re.search(f"{named}|{explained}", sentence, re.IGNORECASE))


def points_back(sentence: str) -> bool:
    return bool(_POINTS_BACK.search(sentence))
