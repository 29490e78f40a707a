"""The corrections file: one `[SUBJECT] VERB: NAME, NAME` a line. Reading a line, and writing one."""

import csv
import re
from collections.abc import Iterable
from typing import NamedTuple, get_args

from ...lang import get_language
from ...schema import InputError, PageKind, Role
from ..names import hint

VERSIONS = ("1", "2")
ROLES: dict[str, Role] = {
    "teaches": "outcome",
    "explains": "outcome",
    "assumes": "prerequisite",
    "mentions": "mention",
}
PINS = ("before", "after")
MOVES = ("precedes", "follows", "topic-precedes", "topic-follows")
COURSE_VERBS = (
    "drop",
    "add",
    "merge",
    "leave-out",
    "keep",
    "same",
    "different",
    "prefer",
    "goal",
    "minutes",
    "version",
)
PAGE_VERBS = (*ROLES, *PINS, *MOVES, "kind", "in-topic", "topic-name")
CONCEPT_VERBS = ("means", "needs", "does-not-need")
VERBS = COURSE_VERBS + PAGE_VERBS + CONCEPT_VERBS
_FIRST_VERBS = ("drop", "add", "merge", "version", "teaches", "assumes", "mentions", *PINS)  # those of version 1
_ONE_TEXT = (*MOVES, "kind", "in-topic", "topic-name", "means", "minutes")  # What follows is not cut at commas.
_TWO_OR_MORE = {
    "merge": "the name to keep and then its aliases",
    "same": "two pages or more",
    "different": "two pages or more",
}
_FREE_TEXT = ("in-topic", "topic-name", "means")
_SIGN = re.compile(r"^#|(?<=\s)#(?!\S)")  # Not the # of C#, #include or book.pdf#3.
_SET_OFF = ("  ", "\t")  # what stands before a comment, and never within a phrase
_MINUTES = re.compile(r"[1-9][0-9]{0,8}")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_QUOTED_OR_CURLY = re.compile(rf"{_QUOTED.pattern}|[“”]")
_NEEDS_QUOTES = re.compile(r'["“”:]|(?<!\S)#')


def _verb_pattern(verbs: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)({'|'.join(verbs)}) ?:", re.IGNORECASE)


_FIRST_VERB, _ANY_VERB = _verb_pattern(_FIRST_VERBS), _verb_pattern((*VERBS, "leave out"))
_TEXT_VERB = _verb_pattern(_FREE_TEXT)


class Statement(NamedTuple):
    """One line of a corrections file. `str()` writes it."""

    line: int
    verb: str
    subject: str  # a page, a pattern or a concept; empty where the verb is about the whole course
    names: tuple[str, ...]

    def __str__(self) -> str:
        names = ", ".join(_quote(name, self.verb not in _ONE_TEXT and "," in name) for name in self.names)
        return f"{_quote(self.subject)} {self.verb}: {names}".lstrip()


def correction_line(verb: str, *names: str, subject: str = "") -> str:
    """A line for a corrections file, quoted so that it reads back the same whatever its names hold.

    `correction_line("teaches", "speed", subject="intro.md")` is `intro.md teaches: speed`. White space becomes single
    spaces. What no line can say, such as an unknown verb or a missing subject, raises InputError.
    """
    tidied = tuple(filter(None, (" ".join(name.split()) for name in names)))
    try:
        return str(_checked(Statement(0, verb, " ".join(subject.split()), tidied)))
    except ValueError as error:
        raise InputError(str(error)) from error


def parse(text: str, file: str) -> list[Statement]:
    """The statements of a corrections file. `file` is its name, for messages."""
    statements = []
    for number, raw in enumerate(text.split("\n"), 1):
        if not (line := split_comment(raw)[0]):
            continue
        try:
            statement = _checked(_statement(line, number))
        except (ValueError, csv.Error) as error:
            raise InputError(f"{file}:{number}: {error}") from error
        if statement.verb != "version":
            statements.append(statement)
    return statements


def split_comment(raw: str) -> tuple[str, str]:
    """A line's statement and its comment. Curly quotation marks count as plain ones, except inside those."""
    line = _QUOTED_OR_CURLY.sub(lambda found: found[0] if found[0][0] == '"' else '"', raw.strip())
    masked, cut = _masked(line), len(line)
    for sign in _SIGN.finditer(masked):
        before = masked[: sign.start()]
        if before.endswith(_SET_OFF) or not _ends_in_free_text(before):
            cut = sign.start()
            break
    return " ".join(line[:cut].split()), " ".join(line[cut:].split())


def _masked(line: str) -> str:
    return _QUOTED.sub(lambda found: '"' * len(found[0]), line)


def _ends_in_free_text(masked: str) -> bool:
    found = _verb_in(masked)
    return found is not None and found[1].lower() in _FREE_TEXT and set(masked[found.end() :].strip()) != {'"'}


def _verb_in(masked: str) -> re.Match[str] | None:
    # The verbs of version 1 go first, since a title in such a file may hold a newer one: "Special needs: ...".
    found = _FIRST_VERB.search(masked) or _ANY_VERB.search(masked)
    if found and (opening := _TEXT_VERB.search(masked, 0, found.start())):
        # No title holds the hyphenated verbs, and nothing stands before a verb that is about the whole course.
        found = opening if "-" in opening[1] or found[1].lower() in COURSE_VERBS else found
    return found


def _check_signs(text: str) -> None:
    """A # in free text is part of it where no phrase could end there. Elsewhere it may start a private remark."""
    for sign in _SIGN.finditer(_masked(text)):
        last = text[: sign.start()].rstrip().rpartition(" ")[2].lower()
        if last and sign.end() < len(text) and last not in get_language().leading_words:
            raise ValueError(
                f"is {text[sign.start() :][:30]!r} a comment? If so, put two spaces before it; if not, put the whole "
                "text in quotation marks"
            )


def _statement(line: str, number: int) -> Statement:
    found = _verb_in(_masked(line))
    if not found:
        raise ValueError(_unreadable(line))
    verb, listed = found[1].lower().replace(" ", "-"), line[found.end() :].strip()
    if listed.count('"') % 2:
        raise ValueError("a quotation mark is never closed")
    if verb in _FREE_TEXT:
        _check_signs(listed)
    cells = [_unquote(listed)] if verb in _ONE_TEXT else next(csv.reader([listed], skipinitialspace=True), [])
    names = tuple(dict.fromkeys(name for cell in cells if (name := cell.strip())))
    return Statement(number, verb, _unquote(line[: found.start()].strip()), names)


def _checked(statement: Statement) -> Statement:
    _, verb, subject, names = statement
    if verb not in VERBS:
        raise ValueError(f"there is no verb {verb!r}{hint(verb, VERBS)}")
    if subject and verb in COURSE_VERBS:
        raise ValueError(f"'{verb}:' is about the whole course, so nothing may stand before it")
    if not subject and verb not in COURSE_VERBS:
        what, example = ("page", "intro.md") if verb in PAGE_VERBS else ("concept", "velocity")
        raise ValueError(f"'{verb}:' needs a {what} before it, as in '{example} {verb}: ...'")
    if not names:
        raise ValueError(f"nothing follows '{verb}:'")
    if verb in _ONE_TEXT and len(names) > 1:
        raise ValueError(f"only one thing may follow '{verb}:'")
    if verb in _TWO_OR_MORE and len(set(names)) < 2:
        raise ValueError(f"'{verb}:' needs {_TWO_OR_MORE[verb]}, with commas between them")
    if verb == "kind" and names[0].lower() not in get_args(PageKind):
        raise ValueError(f"{names[0]!r} is no kind of page; write one of {', '.join(get_args(PageKind))}")
    if verb == "minutes" and not _MINUTES.fullmatch(names[0]):
        raise ValueError(f"'minutes:' needs a whole number of at least 1, not {names[0]!r}")
    if verb == "version" and (len(names) > 1 or names[0] not in VERSIONS):
        known = " and ".join(VERSIONS)
        raise ValueError(f"this spacy-prereq reads versions {known} of the format, not {', '.join(names)}; upgrade it")
    return statement


def _quote(text: str, always: bool = False) -> str:
    return '"' + text.replace('"', '""') + '"' if always or _NEEDS_QUOTES.search(text) else text


def _unquote(text: str) -> str:
    return text[1:-1].replace('""', '"') if _QUOTED.fullmatch(text) else text


def _unreadable(line: str) -> str:
    head, colon, _ = line.partition(":")
    guess = hint(head.split()[-1], VERBS) if colon and head.strip() else ""
    forms = "a line has a verb and a colon, as in 'drop: NAME' or 'PAGE teaches: NAME'"
    return f"cannot read {line[:60]!r}{guess or f'; {forms}'}"
