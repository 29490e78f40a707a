"""Takes a CSS selector apart, into what an element's own names can answer and what only a search of the page can."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2

Token = Any
Specificity = tuple[int, int, int]

DESCENDANT, CHILD = " ", ">"

_NEVER_MATCHING = {"active", "after", "before", "first-letter", "first-line", "focus", "hover", "target", "visited"}
_OPERATORS = ("=", "~=", "|=", "^=", "$=", "*=")


class Step(NamedTuple):
    """A compound selector, and how its element stands to that of the step before."""

    combinator: str  # DESCENDANT or CHILD
    names: tuple[str, ...]  # written as in `div`, `.note` and `#top`; every element has the name `*`


class Selector(NamedTuple):
    text: str
    steps: tuple[Step, ...]  # every match passes them
    is_plain: bool  # and whatever passes them is a match, as it tests no attribute, pseudo-class or sibling
    specificity: Specificity


class Key(NamedTuple):
    """A test that any match of a selector passes, or one of its ancestors, or the element `steps` before either."""

    attribute: str  # empty for the tag
    operator: str  # as in an attribute selector
    value: str  # in lower case
    steps: int = 0


def parse_selector(tokens: list[Token]) -> Selector | None:
    """None if it styles no element of a page at rest."""
    if not (text := tinycss2.serialize(tokens).strip()):
        return None
    compounds, combinators = _compounds(tokens)
    steps: list[Step] = []
    is_plain = all(compounds)
    for combinator, compound in zip(combinators, compounds, strict=True):
        if combinator not in (DESCENDANT, CHILD):  # An element has the ancestors of its sibling.
            combinator, is_plain = steps.pop().combinator, False
        names = ["*"]
        for before, token in zip([None, *compound], compound, strict=False):
            if name := _name(before, token):
                names.append(name)
            elif before == ":" and (token == ":" or getattr(token, "lower_value", "") in _NEVER_MATCHING):
                return None
        is_plain = is_plain and len(compound) == sum(2 if name[0] == "." else 1 for name in names[1:])
        steps.append(Step(combinator, tuple(names)))
    return Selector(text, tuple(steps), is_plain, _specificity(tokens))


def _compounds(tokens: list[Token]) -> tuple[list[list[Token]], list[str]]:
    """The tokens of each compound selector, and the combinator before each."""
    compounds: list[list[Token]] = [[]]
    combinators = [DESCENDANT]
    is_parted = False
    for token in tokens:
        if token.type == "whitespace":
            is_parted = bool(compounds[-1])
        elif token.type == "literal" and token.value in (CHILD, "+", "~"):
            compounds.append([])
            combinators.append(token.value)
            is_parted = False
        elif is_parted:
            compounds.append([token])
            combinators.append(DESCENDANT)
            is_parted = False
        else:
            compounds[-1].append(token)
    return compounds, combinators


def _name(before: Token, token: Token) -> str:
    """The tag, class or id that this token of a compound selector asks for, if any."""
    if token.type == "hash":
        return f"#{token.value}" if token.is_identifier else ""
    if token.type != "ident":
        return "*" if before is None and token == "*" else ""
    return token.lower_value if before is None else f".{token.value}" if before == "." else ""


def split_at_commas(tokens: list[Token]) -> list[list[Token]]:
    groups: list[list[Token]] = [[]]
    for token in tokens:
        if token == ",":
            groups.append([])
        else:
            groups[-1].append(token)
    return groups


@lru_cache(maxsize=4096)
def selector_keys(selector: str) -> tuple[Key, ...]:
    return tuple(_keys(tinycss2.parse_component_value_list(selector)))


def _keys(tokens: list[Token]) -> Iterator[Key]:
    """From the right, since the combinators that follow a test say where the element that passes it stands."""
    steps: int | None = 0  # None after `~`, which may span any distance
    tokens = [token for token in tokens if token.type != "comment"]
    for before, token, after in reversed(list(zip([None, *tokens], tokens, [*tokens[1:], None], strict=False))):
        if token == "+":
            steps = None if steps is None else steps + 1
        elif token == "~":
            steps = None
        elif token == ">" or (token.type == "whitespace" and before not in ("+", "~") and after not in ("+", "~")):
            steps = 0
        elif token.type == "function":
            is_chain = not {",", "+", "~"} & set(tinycss2.serialize(token.arguments))  # as nesting gives
            yield from _keys(token.arguments) if token.lower_name in ("is", "where") and is_chain and steps == 0 else ()
        elif steps is not None:
            yield from (key._replace(steps=steps) for key in _tests(before, token))


def _tests(before: Token, token: Token) -> Iterator[Key]:
    if token.type == "hash":
        yield Key("id", "=", token.value.lower())
    elif token.type == "ident" and before != ":":
        yield Key("class", "~=", token.lower_value) if before == "." else Key("", "=", token.lower_value)
    elif token.type == "[] block":
        name, *test = [part for part in token.content if part.type != "whitespace"] or [token]
        if name.type == "ident" and not test:
            yield Key(name.lower_value, "^=", "")
        elif name.type == "ident" and test[0] in _OPERATORS and test[1:] and test[1].type in ("ident", "string"):
            yield Key(name.lower_value, test[0].value, test[1].value.lower())


def _specificity(tokens: list[Token]) -> Specificity:
    ids = classes = types = 0
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "hash":
            ids += 1
        elif token.type == "ident" and before != "." and before != ":":
            types += 1
        elif token.type == "function" and token.lower_name in ("is", "not", "has"):
            inner = max(_specificity(group) for group in split_at_commas(token.arguments))
            ids, classes, types = ids + inner[0], classes + inner[1], types + inner[2]
        elif token.type in ("ident", "[] block") or (token.type == "function" and token.lower_name != "where"):
            classes += 1
    return ids, classes, types
