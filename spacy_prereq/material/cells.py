"""What a cell of a concept list is: a heading, a name, an abbreviation, or something else."""

import re

from ..schema import InputError

LONGEST_NAME = 3  # words; a longer cell is taken for a definition

_NAME_HEADING = re.compile(
    r"(key ?|glossary |preferred |technical |vocabulary )?(terms?|concepts?)( names?)?"
    r"|key ?words?|vocab(ulary)?( words?)?|glossary|column ?1"
)
TOTAL = re.compile(r"(grand |sub-?)?totals?( (terms|concepts|words))?:?( \(?\d+( \w+)?\)?)?", re.IGNORECASE)
_COUNT = r"(\d+(\.\d+|[a-z]|\s?[-–&]\s?\d+)?|[ _][ivx]{1,4}|[ _](one|two|three|four|five|six|seven|eight|nine|ten))"
GROUP = re.compile(  # heads some terms
    r"((key )?(terms|concepts|words|vocabulary) (for|of|from|in) )?"
    r"(unit|week|wk|chapter|ch|lesson|module|lecture|session|topic|section|part|day|term|semester|block|year|grade)"
    rf"\.?[ _#]?{_COUNT}(\s*[-–—:.(].*|( key)? (terms|concepts|words|vocab(ulary)?))?",
    re.IGNORECASE,
)
TICK = re.compile(r"[xyn]|yes|no|done|true|false", re.IGNORECASE)
NOTES_HEADING = re.compile(
    r"(definition|meaning|note|description|example|comment|source|translation|teacher)s?( ?\d+)?"
)
LIST_HEADING = re.compile(  # which among others of its kind heads a list of concepts
    r"(mon|tues|wednes|thurs|fri)day|autumn|fall|winter|spring|summer|(unit|week|module|topic|part|list|set) [a-h]"
    r"|(concept|key ?word)s? ?([a-h]|\d+)"
    r"|january|february|march|april|may|june|july|august|september|october|november|december",
    re.IGNORECASE,
)
NO_NAME = re.compile(rf"#(N/A|[A-Z/0]+[!?])|{GROUP.pattern}", re.IGNORECASE)  # or a spreadsheet's error value
_WEAK_NAME_HEADING = re.compile(r"names?|words?|phrases?|labels?|entry|topics?|titles?|front")
_ALIAS_HEADING = re.compile(
    r"(alias(es)?|synonyms?|abbreviations?|acronyms?|variants?|aka|also (known as|called)"
    r"|(other|alt|alternat(iv)?e) ?(names?|terms?|labels?|spellings?))( ?\d+)?"
)


def plain_heading(cell: str) -> str:
    return " ".join(re.sub(r"\(.*\)|[_:*#\ufeff]", " ", cell.lower()).split())


def is_name_heading(cell: str, alone: bool = False) -> bool:
    """`alone` is for a cell with no others beside it, where "name" or "word" could well be a concept."""
    heading = plain_heading(cell)
    return bool(_NAME_HEADING.fullmatch(heading) or (not alone and _WEAK_NAME_HEADING.fullmatch(heading)))


def is_alias_heading(cell: str) -> bool:
    return bool(_ALIAS_HEADING.fullmatch(plain_heading(cell)))


def looks_like_name(text: str) -> bool:
    words = text.lower().split()
    return 0 < len(words) <= LONGEST_NAME and any(map(str.isalpha, text)) and words[0] not in ("a", "an", "the")


def check_alias(name: str, cell: str) -> None:
    """Refuses a cell beside a concept, under no heading, unless one of the two spells the initials of the other."""
    if cell and not any(_abbreviates(*pair) for pair in ((cell, name), (name, cell))):
        raise InputError(
            f"{cell!r} stands beside {name!r}, and may be an alias, another concept or a note; "
            "add a row that heads each column with `term`, `aliases` or `notes`"
        )


def _abbreviates(short: str, long: str) -> bool:
    """Its capitals stand in the long form in order, with the first at its start: DNA for deoxyribonucleic acid."""
    capitals, letters = [sign.lower() for sign in short if sign.isupper()], iter(long.lower())
    is_short = " " not in short and 2 <= len(capitals) <= len(long) / 2
    return is_short and long.lower().startswith(short[0].lower()) and all(sign in letters for sign in capitals)
