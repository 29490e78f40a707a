"""Applies a page's stylesheets to its elements, from the top down."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .css import Rule, Sheet
from .elements import TELLING_ATTRIBUTES, Attributes, Context, Part, describe
from .rule_tree import Prefix, RuleTree, Scope
from .searching import ElementIndex, search

_MANY_SEARCHES = 100  # fewer, each of the whole page, are quicker than an index
_RARER_ATTRIBUTES = frozenset(TELLING_ATTRIBUTES - {"class", "href"})

_Pairs = tuple[tuple[str, str | None], ...]


@dataclass(frozen=True, slots=True)
class Element:
    """An element's `Description`, and what its children need besides."""

    part: Part
    context: Context
    hidden: bool
    may_be_chrome: bool
    scope: Scope
    is_styled: bool  # by some rule
    unsure: frozenset[Prefix]  # those with rules that may apply too


class Styling:
    """Of one page. Most selectors are matched by a `RuleTree`; lexbor searches for the others when one may apply."""

    def __init__(self, tree: LexborHTMLParser, sheets: tuple[Sheet, ...]) -> None:
        self._tree = tree
        self._rules, self._element = _site(sheets, bool(sheets) and _ignores_case(tree))
        self.start = self._rules.start  # the scope of `html`
        self._searched: set[Prefix] = set()
        self._searches = 0
        self._index: ElementIndex | None = None
        self._found: defaultdict[int, list[Rule]] = defaultdict(list)  # by `mem_id`

    def element(self, node: LexborNode, attributes: Attributes, parent: Context, scope: Scope) -> Element:
        """`attributes` are the node's, and `parent` and `scope` are those of the element that holds it."""
        classes: str | None = None
        id: str | None = None
        pairs: _Pairs = ()
        if attributes:
            classes = attributes.get("class")
            if "id" in attributes and self._rules.tests_id(attributes["id"] or ""):
                id = attributes["id"]
            if not _RARER_ATTRIBUTES.isdisjoint(attributes):
                pairs = tuple(pair for pair in attributes.items() if pair[0] in _RARER_ATTRIBUTES)
            if "href" in attributes:
                pairs += (("href", None),)  # all links look alike
        element = self._element(parent, scope, node.tag, classes, id, pairs)
        if element.unsure:
            if not element.unsure <= self._searched:
                self._search(element.unsure - self._searched)
            if found := self._found.get(node.mem_id):
                return self._element(parent, scope, node.tag, classes, id, pairs, tuple(found))
        return element

    def _search(self, prefixes: frozenset[Prefix]) -> None:
        self._searched |= prefixes
        rules = [rule for prefix in prefixes for rule in prefix.unsure]
        self._searches += len(rules)
        if self._searches > _MANY_SEARCHES and self._index is None:
            self._index = ElementIndex(self._tree)
        for rule in rules:
            selector = rule.selector.text
            for key in self._index.search(selector) if self._index else search(self._tree, selector):
                self._found[key].append(rule)


@lru_cache(maxsize=16)
def _site(sheets: tuple[Sheet, ...], ignores_case: bool) -> tuple[RuleTree, Callable[..., Element]]:
    """The pages that have the same sheets share their rules, and the few distinct cases that their elements make."""
    rules = RuleTree(sheets, ignores_case)
    shared = lru_cache(maxsize=1024)(lambda scope: scope)  # Equal scopes are one object, which is quick to compare.

    @lru_cache(maxsize=16384)
    def element(
        parent: Context,
        scope: Scope,
        tag: str,
        classes: str | None,
        id: str | None,
        pairs: _Pairs,
        found: tuple[Rule, ...] = (),
    ) -> Element:
        prefixes, inner = rules.match(scope, tag, classes or "", id or "")
        matching = rules.weakest_first([*found, *(rule for prefix in prefixes for rule in prefix.plain)])
        description = describe(tag, parent, matching, ("class", classes), *pairs)
        unsure = frozenset(prefix for prefix in prefixes if prefix.unsure)
        return Element(*description, shared(inner), bool(matching), unsure)

    return rules, element


def _ignores_case(tree: LexborHTMLParser) -> bool:
    """Of classes and ids, as a browser does on a page with no modern doctype."""
    probe = tree.create_node("p")
    probe.attrs["class"] = "a"
    return probe.css_matches(".A")
