"""Words by which a sentence says that something is explained later or elsewhere."""

import re

_EXPLAIN = (
    "address|consider|cover|defin|describ|detail|discuss|examin|explain|explor|introduc|investigat|learn|look at|meet|"
    "present|return to|revisit|see|stud|talk about|tackl|take up|treat"
)
_UNIT = "chapter|section|lesson|module|unit|part|page|tutorial|guide|book|course|appendix"
# Each cue comes after the strings of which it holds one, as those are much quicker to look for.
_CUES = (
    (("ll ", "going to "), rf"(?:will|shall|['’]ll|going to) (?:\w+ ){{0,2}}(?:{_EXPLAIN})"),
    (
        (" later", " elsewhere", " shortly", " soon"),
        rf"(?:{_EXPLAIN})\w* (?:\w+ ){{0,4}}(?:later|elsewhere|shortly|soon)",
    ),
    *(
        ((f"{word} ",), rf"{word} (?:{_UNIT})")
        for word in ("next", "later", "following", "upcoming", "subsequent", "future", "another")
    ),
    (("later ",), rf"later (?:on|in (?:this|the) (?:{_UNIT}))"),
    (("more ",), r"more (?:on|about) (?:\w+ ){1,4}(?:later|in)"),
    (("for ",), r"for (?:more )?(?:details|information)"),
    (("beyond",), r"beyond the scope"),
)
_HINTED = [(hint, re.compile(cue)) for hints, cue in _CUES for hint in hints]
_IN_UNIT = re.compile(rf" in (?:the |this )?(?:{_UNIT})")
_EXPLAINED_IN_UNIT = re.compile(rf"(?:is|are|be) (?:{_EXPLAIN})\w*(?: \w+){{0,3}}{_IN_UNIT.pattern}")


def is_signpost(sentence: str) -> bool:
    lowered = sentence.lower()
    for hint, cue in _HINTED:
        if hint in lowered and cue.search(lowered):
            return True
    return bool(_IN_UNIT.search(lowered) and _EXPLAINED_IN_UNIT.search(lowered))
