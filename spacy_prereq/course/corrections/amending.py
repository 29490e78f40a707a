"""Adding a line to a corrections file, as a program does for its user."""

from collections.abc import Callable

from ..names import key, tidy
from .concepts import concepts_in
from .statements import CONCEPT_VERBS, PINS, ROLES, Statement, parse, split_comment


def amended(text: str, line: str) -> str:
    """The text of a corrections file with `line` at its end, and without whatever the new line contradicts.

    Other lines, and all comments, stay as they are. A page must be spelt alike in both lines, so give its id. A cycle
    through several lines is not looked for: `Corrections(text)` raises InputError for one.
    """
    end = "\r" * ("\r\n" in text)
    for new in parse(line, "the new line"):
        earlier, lines = parse(text, "corrections"), dict(enumerate(text.split("\n"), 1))
        new, same = _with_aliases(new, earlier)
        for number, old in enumerate(earlier):
            names = _surviving(old, new, same)
            if new.verb == "merge" and old.verb in ROLES:  # Two names that had two roles on a page keep the later.
                for later in earlier[number + 1 :]:
                    names = _surviving(old._replace(names=names), later, same) if later.verb in ROLES else names
            _rewrite(lines, old, names, end)
        text = "\n".join(lines.values())
        text += f"{end}\n" * (bool(text) and not text.endswith("\n")) + f"{new}{end}\n"
    return text


def retracted(text: str, line: str) -> str:
    """The text of a corrections file without what `line` says, wherever that stands. Comments stay."""
    lines = dict(enumerate(text.split("\n"), 1))
    [gone] = parse(line, "the line")
    for old in parse(text, "corrections"):
        if (old.verb, tidy(old.subject)) == (gone.verb, tidy(gone.subject)):
            names = tuple(name for name in old.names if tidy(name) not in map(tidy, gone.names))
            _rewrite(lines, old, names, "\r" * ("\r\n" in text))
    return "\n".join(lines.values())


def _rewrite(lines: dict[int, str], old: Statement, names: tuple[str, ...], end: str) -> None:
    """Leaves a statement's line with these names and its comment, or takes it out if nothing is left."""
    if names != old.names:
        kept = str(old._replace(names=names)) if len(names) > (old.verb == "merge") else ""
        lines[old.line] = "  ".join(filter(None, [kept, split_comment(lines[old.line])[1]])) + end
        if lines[old.line] == end:
            del lines[old.line]


def _with_aliases(new: Statement, earlier: list[Statement]) -> tuple[Statement, Callable[[str], int]]:
    """A merge or a drop takes in the names that were already merged. Also gives what identifies a concept."""
    kept: dict[int, int] = {}
    for merge in (each for each in earlier if each.verb == "merge"):
        if new.verb in ("merge", "drop") and set(map(key, merge.names)) & set(map(key, new.names)):
            new = new._replace(names=tuple(dict.fromkeys(new.names + merge.names)))
        kept |= {key(name): key(merge.names[0]) for name in merge.names}
    if new.verb == "merge":
        kept |= {key(name): key(new.names[0]) for name in new.names}
    return new, lambda name: kept.get(key(name), key(name))


def _surviving(old: Statement, new: Statement, same: Callable[[str], int]) -> tuple[str, ...]:
    """The names of an earlier statement that still hold."""
    named = set(map(same, concepts_in(new)))
    on_one_page = tidy(old.subject) == tidy(new.subject)
    if new.verb == "drop" and old.verb in CONCEPT_VERBS and same(old.subject) in named:
        return ()
    if old.verb == new.verb in ("goal", "prefer", "minutes"):
        return tuple(name for name in old.names if new.verb != "minutes" and name not in new.names)
    if old.verb == new.verb == "means":
        return () if same(old.subject) in named else old.names
    if (
        (new.verb == "drop" and concepts_in(old) and old.verb != "means")
        or old.verb == "drop"
        or old.verb == new.verb == "merge"
        or (old.verb in ROLES and new.verb in ROLES and on_one_page)
        or (new.verb == "merge" and old.verb == "needs" and same(old.subject) in named)
    ):
        return tuple(name for name in old.names if same(name) not in named)
    if old.verb == new.verb == "needs" and same(old.subject) in map(same, new.names):
        return tuple(name for name in old.names if same(name) != same(new.subject))
    if old.verb in PINS and new.verb in PINS:
        opposed = {pair[::-1] for pair in _ordered(new).values()}
        return tuple(name for name, pair in _ordered(old).items() if pair not in opposed)
    return old.names


def _ordered(pin: Statement) -> dict[str, tuple[str, ...]]:
    """For each name, the earlier page and the later."""
    return {name: (tidy(pin.subject), tidy(name))[:: 1 if pin.verb == "before" else -1] for name in pin.names}
