"""Words by which a sentence says that something is explained later or elsewhere."""

import re

_EXPLAIN = (
    "address|consider|cover|defin|describ|detail|discuss|examin|explain|explor|introduc|investigat|learn|look at|meet|"
    "present|return to|revisit|see|stud|talk about|tackl|take up|treat"
)
_UNIT = "chapter|section|lesson|module|unit|part|page|tutorial|guide|book|course|appendix"
_CUES = (
    rf"(?:will|shall|['’]ll|going to) (?:\w+ ){{0,2}}(?:{_EXPLAIN})",
    rf"(?:{_EXPLAIN})\w* (?:\w+ ){{0,4}}(?:later|elsewhere|shortly|soon)",
    rf"(?:next|later|following|upcoming|subsequent|future|another) (?:{_UNIT})",
    rf"later (?:on|in (?:this|the) (?:{_UNIT}))",
    rf"(?:is|are|be) (?:{_EXPLAIN})\w* (?:\w+ ){{0,3}}in (?:the |this )?(?:{_UNIT})",
    r"more (?:on|about) (?:\w+ ){1,4}(?:later|in)",
    r"for (?:more )?(?:details|information)",
    r"beyond the scope",
)
_SIGNPOST = re.compile("|".join(_CUES))
_HINT = re.compile("will|shall|['’]ll|going|later|elsewhere|shortly|soon|more|for [di]|scope|" + _UNIT)


def is_signpost(sentence: str) -> bool:
    lowered = sentence.lower()
    return bool(_HINT.search(lowered) and _SIGNPOST.search(lowered))
