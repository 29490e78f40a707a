"""Applies a page's stylesheets to its elements, from the top down."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .computed_style import ComputedStyle, Font
from .css import Rule, Sheet
from .elements import TELLING_ATTRIBUTES, Attributes, Context, Part, context_for, describe
from .rule_tree import Prefix, RuleTree, Scope
from .searching import ElementIndex, search

_MANY_SEARCHES = 100  # fewer, each of the whole page, are quicker than an index
_MOST_CASES = 20_000  # that a site remembers from one page to the next
_RARER_ATTRIBUTES = frozenset(TELLING_ATTRIBUTES - {"class"} | {"id"})


@dataclass(frozen=True, slots=True, eq=False)
class Parent:
    """All that an element passes on to those within it."""

    context: Context
    scope: Scope
    children: dict[Hashable, "Element"] = field(default_factory=dict)  # the cases that have been met in it


@dataclass(frozen=True, slots=True)
class Element:
    part: Part
    inner: Parent
    hidden: bool
    may_be_chrome: bool
    is_styled: bool  # by some rule
    unsure: frozenset[Prefix]  # those with rules that may apply too


class _Site:
    """The pages that have the same sheets share their rules, and the few distinct cases that their elements make."""

    def __init__(self, sheets: tuple[Sheet, ...], ignores_case: bool) -> None:
        self.rules = RuleTree(sheets, ignores_case)
        self._parents: dict[tuple[Context, Scope], Parent] = {}
        self._cases = 0

    def parent(self, context: Context, scope: Scope) -> Parent:
        return self._parents.setdefault((context, scope), Parent(context, scope))

    def learn(self, parent: Parent, case: Hashable, node: LexborNode, found: tuple[Rule, ...] = ()) -> Element:
        """Describes `node`, and with it every element of this `case`. The rules in `found` are known to apply."""
        tag, attributes = node.tag or "", node.attributes
        prefixes, scope = self.rules.match(parent.scope, tag, attributes.get("class") or "", node.id or "")
        rules = self.rules.weakest_first([*found, *(rule for prefix in prefixes for rule in prefix.plain)])
        part, context, hidden, may_be_chrome = describe(tag, parent.context, rules, *_telling(attributes))
        unsure = frozenset(prefix for prefix in prefixes if prefix.unsure)
        element = Element(part, self.parent(context, scope), hidden, may_be_chrome, bool(rules), unsure)
        parent.children[case] = element
        self._cases += 1
        return element

    def limit_memory(self) -> None:
        if self._cases > _MOST_CASES:
            self._parents, self._cases = {}, 0


_site = lru_cache(maxsize=16)(_Site)


class Styling:
    """Of one page. Most selectors are matched by a `RuleTree`; lexbor searches for the others when one may apply."""

    def __init__(self, tree: LexborHTMLParser, sheets: tuple[Sheet, ...]) -> None:
        self._tree = tree
        self._site = _site(sheets, bool(sheets) and _ignores_case(tree))
        self._site.limit_memory()
        self._searched: set[Prefix] = set()
        self._searches = 0
        self._index: ElementIndex | None = None
        self._found: defaultdict[int, list[Rule]] = defaultdict(list)  # by `mem_id`

    def top(self, body: Font) -> Parent:
        """That of the `html` element."""
        return self._site.parent(context_for(ComputedStyle(), body), self._site.rules.start)

    def shown(self, parent: Parent) -> Parent:
        """The same, once a script has made it visible."""
        context = parent.context
        if context.computed.visible:
            return parent
        return self._site.parent(context_for(context.computed._replace(visible=True), context.body), parent.scope)

    def element(self, node: LexborNode, attributes: Attributes, parent: Parent) -> Element:
        """`attributes` are the node's, which are costly to ask for twice."""
        case: Hashable = (node.tag, attributes.get("class")) if attributes else node.tag
        if attributes and not _RARER_ATTRIBUTES.isdisjoint(attributes):
            id = attributes.get("id")
            case = (case, id if id and self._site.rules.tests_id(id) else None, *_telling(attributes))
        element = parent.children.get(case) or self._site.learn(parent, case, node)
        if element.unsure:
            if not element.unsure <= self._searched:
                self._search(element.unsure - self._searched)
            if node.mem_id in self._found:
                found = tuple(self._found[node.mem_id])
                return parent.children.get((case, found)) or self._site.learn(parent, (case, found), node, found)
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


def _telling(attributes: Attributes) -> list[tuple[str, str | None]]:
    """All links look alike, wherever they lead."""
    return [(name, None if name == "href" else attributes[name]) for name in attributes if name in TELLING_ATTRIBUTES]


def _ignores_case(tree: LexborHTMLParser) -> bool:
    """Of classes and ids, as a browser does on a page with no modern doctype."""
    probe = tree.create_node("p")
    probe.attrs["class"] = "a"
    return probe.css_matches(".A")
