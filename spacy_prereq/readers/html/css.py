"""Reduces CSS to the rules that decide whether text shows, and how it stands out, on a desktop screen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2

Token = Any
Specificity = tuple[int, int, int]

SCREEN_WIDTH = 1440

_PROPERTIES = {"color", "display", "font", "font-family", "font-size", "font-style", "font-weight", "visibility"}
# What hides text from the eye while leaving it for screen readers, and Word's marks on bullets and hidden text.
_HIDING = re.compile(
    r"clip:rect\(([01](px)?[, ]*){4}\)|clip-path:inset\(50%\)|(left|top):-(\d{4,}px|\d{3,}r?em)"
    r"|mso-list:ignore|mso-hide:all"
)
_MAY_HIDE = {"clip", "clip-path", "left", "top", "mso-list", "mso-hide"}
_MAY_MATTER = re.compile(r"font|color|display|visibility|clip|left|top: ?-|mso-list|mso-hide|--", re.IGNORECASE)
_NEVER_MATCHING = {"active", "after", "before", "first-letter", "first-line", "focus", "hover", "target", "visited"}
_WIDTH = re.compile(r"\((?:(min|max)-(?:device-)?width:|width([<>])=?)([\d.]+)(px|r?em)\)")
_TRUE_OF_SCREEN = {"all", "screen", "(prefers-color-scheme:light)", "(orientation:landscape)", "(hover:hover)"}
_OPERATORS = ("=", "~=", "|=", "^=", "$=", "*=")
_DEEPEST_RULE = 8
_LONGEST_PARENT = 2000  # characters of the selectors around a nested rule, which multiply at each level
_PIXELS_PER_EM = 16
_ABSURD = (RecursionError, ValueError)  # from brackets hundreds deep, or a number of thousands of digits


class Declaration(NamedTuple):
    name: str
    value: str
    important: bool


class Key(NamedTuple):
    """A test that any match of a selector passes, or one of its ancestors, or the element `steps` before either."""

    attribute: str  # empty for the tag
    operator: str  # as in an attribute selector
    value: str  # in lower case
    steps: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    selector: str
    names: frozenset[str]  # the classes and ids without which it cannot match
    keys: tuple[Key, ...]
    priority: tuple[bool, Specificity]  # a rule in no layer beats those in one
    declarations: tuple[Declaration, ...]


class Sheet(NamedTuple):
    imports: tuple[str, ...]
    rules: tuple[Rule, ...]


@lru_cache(maxsize=256)
def parse_sheet(css: str | bytes) -> Sheet:
    """Cached by content, since the pages of a site share their sheets."""
    try:
        if isinstance(css, bytes):
            nodes, _ = tinycss2.parse_stylesheet_bytes(css, skip_comments=True, skip_whitespace=True)
        else:
            nodes = tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True)
        return Sheet(tuple(_imports(nodes)), tuple(_rules(nodes, "", True, 0)))
    except _ABSURD:
        return Sheet((), ())


@lru_cache(maxsize=4096)
def parse_style(attribute: str) -> tuple[Declaration, ...]:
    try:
        return _declarations(_contents(attribute)) if _MAY_MATTER.search(attribute) else ()
    except _ABSURD:
        return ()


def media_applies(queries: str) -> bool:
    return not queries.strip() or any(_query_applies(query) for query in queries.lower().split(","))


def _query_applies(query: str) -> bool:
    query = query.strip().removeprefix("only ")
    tests = ["".join(test.split()) for test in re.split(r"\band\b", query.removeprefix("not "))]
    return all(_test_applies(test) for test in tests) != query.startswith("not ")


def _test_applies(test: str) -> bool:
    if (match := _WIDTH.fullmatch(test)) and match[3].replace(".", "", 1).isdecimal():
        width = float(match[3]) * (1 if match[4] == "px" else _PIXELS_PER_EM)
        return width <= SCREEN_WIDTH if (match[1] or match[2]) in ("min", ">") else width >= SCREEN_WIDTH
    return test in _TRUE_OF_SCREEN


def _imports(nodes: list[Token]) -> Iterator[str]:
    for node in nodes:
        if node.type == "at-rule" and node.lower_at_keyword == "import":
            tokens = [token for token in node.prelude if token.type != "whitespace"]
            if tokens and tokens[0].type == "function":
                tokens[0:1] = [token for token in tokens[0].arguments if token.type == "string"]
            media = [token for token in tokens[1:] if not token.serialize().startswith(("layer", "supports"))]
            if tokens and tokens[0].type in ("string", "url") and media_applies(" ".join(t.serialize() for t in media)):
                yield tokens[0].value


def _contents(block: str | list[Token]) -> list[Token]:
    return tinycss2.parse_blocks_contents(block, skip_comments=True, skip_whitespace=True)


def _rules(nodes: list[Token], parent: str, unlayered: bool, depth: int) -> Iterator[Rule]:
    """`parent` is the selector list of the rule that these are nested in."""
    if depth > _DEEPEST_RULE:
        return
    if parent and (declarations := _declarations(nodes)):
        for tokens in _split_at_commas(tinycss2.parse_component_value_list(parent)):
            if selector := _selector(tokens):
                yield Rule(*selector, tuple(_keys(tokens)), (unlayered, _specificity(tokens)), declarations)
    for node in nodes:
        if node.type == "qualified-rule":
            selectors = [tinycss2.serialize(tokens).strip() for tokens in _split_at_commas(node.prelude)]
            if parent:
                selectors = [one if one.count("&") == 1 else f"& {one}" for one in selectors]
                selectors = [
                    one.replace("&", f":is({parent})", 1) for one in selectors if len(parent) < _LONGEST_PARENT
                ]
            yield from _rules(_contents(node.content), ",".join(selectors), unlayered, depth + 1)
        elif node.type == "at-rule" and node.content:
            keyword, condition = node.lower_at_keyword, tinycss2.serialize(node.prelude).strip()
            if (
                keyword == "layer"
                or (keyword == "media" and media_applies(condition))
                or (keyword == "supports" and not condition.startswith("not"))
            ):
                yield from _rules(_contents(node.content), parent, unlayered and keyword != "layer", depth + 1)


def _declarations(nodes: list[Token]) -> tuple[Declaration, ...]:
    found = []
    for node in nodes:
        if node.type != "declaration":
            continue
        name = node.lower_name
        if name in _PROPERTIES or name.startswith("--"):
            found.append(Declaration(name, tinycss2.serialize(node.value).strip().lower(), node.important))
        elif name in _MAY_HIDE and _HIDING.fullmatch(f"{name}:{tinycss2.serialize(node.value).strip().lower()}"):
            found.append(Declaration("display", "none", node.important))
    return tuple(found)


def _split_at_commas(tokens: list[Token]) -> list[list[Token]]:
    groups: list[list[Token]] = [[]]
    for token in tokens:
        if token == ",":
            groups.append([])
        else:
            groups[-1].append(token)
    return groups


def _selector(tokens: list[Token]) -> tuple[str, frozenset[str]] | None:
    """Its text and the names that it needs; None if it styles no element of a page at rest."""
    names = set()
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "hash" or (token.type == "ident" and before == "."):
            names.add(token.value.lower())
        elif before == ":" and (token == ":" or (token.type == "ident" and token.lower_value in _NEVER_MATCHING)):
            return None
    text = tinycss2.serialize(tokens).strip()
    return (text, frozenset(names)) if text else None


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
            inner = max(_specificity(group) for group in _split_at_commas(token.arguments))
            ids, classes, types = ids + inner[0], classes + inner[1], types + inner[2]
        elif token.type in ("ident", "[] block") or (token.type == "function" and token.lower_name != "where"):
            classes += 1
    return ids, classes, types
