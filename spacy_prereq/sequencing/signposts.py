"""Words by which a sentence says that something is explained later or elsewhere."""

import re
from bisect import bisect_right
from collections.abc import Iterator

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
    (("we ",), rf"\bwe (?:cover|discuss|describe|explain) (?:\w+ ){{0,4}}in (?:the )?(?:{_UNIT})"),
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


_PLACE = re.compile(r" (?:later\b|elsewhere|(?:[Cc]hapter|[Ll]esson|[Ss]ection)s? \d|next (?:chapter|lesson))")


def signposts_to_places(text: str, bounds: list[int]) -> Iterator[int]:
    """An offset in each signpost that says where. Away from a term's first use, "we will see" is too little."""
    for match in _PLACE.finditer(text):
        index = bisect_right(bounds, match.end() - 1)
        if is_signpost(text[bounds[index - 1] : bounds[index] if index < len(bounds) else None]):
            yield match.end() - 1
