"""Reduces CSS to the rules that decide whether text shows, and how it stands out, on a desktop screen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import tinycss2
from tinycss2.bytes import decode_stylesheet_bytes

from .selectors import Selector, Token, parse_selector, split_at_commas

SCREEN_WIDTH = 1440

_PROPERTIES = {"color", "display", "font", "font-family", "font-size", "font-style", "font-weight", "visibility"}
# What hides text from the eye while leaving it for screen readers, and Word's marks on bullets and hidden text.
_HIDING = re.compile(
    r"clip:rect\(([01](px)?[, ]*){4}\)|clip-path:inset\(50%\)|(left|top):-(\d{4,}px|\d{3,}r?em)"
    r"|mso-list:ignore|mso-hide:all"
)
_MAY_HIDE = {"clip", "clip-path", "left", "top", "mso-list", "mso-hide"}
_MAY_MATTER = re.compile(r"font|color|display|visibility|clip|left|top: ?-|mso-list|mso-hide|--", re.IGNORECASE)
_STRING = r"""\"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|\\."""  # or an escaped character
_ARGUMENTS = rf"""\((?:[^"'()\\]++|{_STRING}|\([^"'()\\]*+\))*+\)"""
_OTHER_DECLARATION = (
    r"\s*+(?!font|color|display|visibility|clip|(?:left|top)\s*+:\s*+-|mso-|--)[a-z-]++\s*+:"
    rf"""(?:[^{{}}()\[\];"'/\\]++|/(?!\*)|{_STRING}|{_ARGUMENTS})*+(?:;|(?=\}}))"""
)
# What is `kept` is matched so that nothing within it is taken for a comment or a declaration.
_IRRELEVANT = re.compile(
    rf"""(?P<kept>{_STRING}|["'][^\n]*+|\([^"'()]*+\))|/\*.*?(?:\*/|\Z)|(?<=[{{;])(?:{_OTHER_DECLARATION})++""",
    re.DOTALL,
)
_EMPTY_RULES = re.compile(r"""(?:(?<=[{}])|\A)(?:[^{};"'\\]*+\{\s*+\})++""")
_WIDTH = re.compile(r"\((?:(min|max)-(?:device-)?width:|width([<>])=?)([\d.]+)(px|r?em)\)")
_TRUE_OF_SCREEN = {"all", "screen", "(prefers-color-scheme:light)", "(orientation:landscape)", "(hover:hover)"}
_DEEPEST_RULE = 8
_LONGEST_PARENT = 2000  # characters of the selectors around a nested rule, which multiply at each level
_PIXELS_PER_EM = 16
_ABSURD = (RecursionError, ValueError)  # from brackets hundreds deep, or a number of thousands of digits


class Declaration(NamedTuple):
    name: str
    value: str
    important: bool


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    selector: Selector
    is_unlayered: bool  # a rule in no layer beats those in one
    declarations: tuple[Declaration, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    imports: tuple[str, ...]
    rules: tuple[Rule, ...]
    looks_inside: bool  # some selector asks what an element holds


@lru_cache(maxsize=256)
def parse_sheet(css: str | bytes) -> Sheet:
    """Cached by content, since the pages of a site share their sheets."""
    text = decode_stylesheet_bytes(css)[0] if isinstance(css, bytes) else css
    try:
        nodes = tinycss2.parse_stylesheet(_thinned(text), skip_comments=True, skip_whitespace=True)
        imports, rules = tuple(_imports(nodes)), tuple(_rules(nodes, [], True, 0))
    except _ABSURD:
        imports, rules = (), ()
    return Sheet(imports, rules, any(":has(" in rule.selector.text or ":empty" in rule.selector.text for rule in rules))


@lru_cache(maxsize=4096)
def parse_style(attribute: str) -> tuple[Declaration, ...]:
    try:
        return _declarations(_contents(attribute)) if _MAY_MATTER.search(attribute) else ()
    except _ABSURD:
        return ()


def media_applies(queries: str) -> bool:
    return not queries.strip() or any(_query_applies(query) for query in queries.lower().split(","))


def _thinned(css: str) -> str:
    """Most of a sheet is about boxes and borders, and a search drops that many times quicker than the parser would."""
    thinned = _IRRELEVANT.sub(lambda match: match["kept"] or "", css)
    return _EMPTY_RULES.sub("a{}", thinned)  # One stays, since a stray brace voids the rule that follows it.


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


def _rules(nodes: list[Token], parent: list[Token], unlayered: bool, depth: int) -> Iterator[Rule]:
    """`parent` is the selector list of the rule that these are nested in."""
    if depth > _DEEPEST_RULE:
        return
    if parent and (declarations := _declarations(nodes)):
        for tokens in split_at_commas(parent):
            if selector := parse_selector(tokens):
                yield Rule(selector, unlayered, declarations)
    for node in nodes:
        if node.type == "qualified-rule":
            selectors = _nested(node.prelude, parent) if parent else node.prelude
            yield from _rules(_contents(node.content), selectors, unlayered, depth + 1)
        elif node.type == "at-rule" and node.content:
            keyword, condition = node.lower_at_keyword, tinycss2.serialize(node.prelude).strip()
            if (
                keyword == "layer"
                or (keyword == "media" and media_applies(condition))
                or (keyword == "supports" and not condition.startswith("not"))
            ):
                yield from _rules(_contents(node.content), parent, unlayered and keyword != "layer", depth + 1)


def _nested(prelude: list[Token], parent: list[Token]) -> list[Token]:
    """The selector list of a nested rule, as it would be written on its own."""
    if len(outer := tinycss2.serialize(parent).strip()) >= _LONGEST_PARENT:
        return []
    selectors = (tinycss2.serialize(tokens).strip() for tokens in split_at_commas(prelude))
    written = ",".join(
        (one if one.count("&") == 1 else f"& {one}").replace("&", f":is({outer})", 1) for one in selectors
    )
    return tinycss2.parse_component_value_list(written)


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
