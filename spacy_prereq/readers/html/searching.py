"""Searches for many selectors in a time that grows with the page and with their number, and not with the product.

lexbor does the matching. As in a browser, an index first narrows each selector to the few elements that it can concern.
"""

from collections import defaultdict
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from .selectors import Key, selector_keys

_SEARCH_COST = 30  # of starting a search, in elements visited


def search(root: LexborHTMLParser | LexborNode, selector: str) -> list[int]:
    """The `mem_id` of each element at or below `root` that matches."""
    try:
        return [node.mem_id for node in root.css(selector)]
    except SelectolaxError:  # as in a browser, a selector that is not understood matches nothing
        return []


class ElementIndex:
    """A page's elements, by their tags and attributes."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._values: defaultdict[str, list[tuple[str, LexborNode]]] = defaultdict(list)
        self._tables: dict[tuple[str, str, int], dict[str, list[LexborNode]]] = {}
        self._scopes: dict[Key, tuple[int, list[LexborNode]]] = {}
        nodes = tree.css("*")
        self._whole = len(nodes)
        self._sizes = dict.fromkeys((node.mem_id for node in nodes), 1)  # of each element's subtree
        for node in reversed(nodes):
            if (parent := node.parent) is not None and parent.mem_id in self._sizes:
                self._sizes[parent.mem_id] += self._sizes[node.mem_id]
            self._values[""].append((node.tag or "", node))
            for name, value in node.attributes.items():
                self._values[name].append(((value or "").lower(), node))

    def search(self, selector: str) -> Iterable[int]:
        """Searches below the elements that have the selector's rarest key."""
        scopes = map(self._scope, selector_keys(selector))
        cost, roots = min(scopes, key=lambda scope: scope[0], default=(self._whole, []))
        if cost >= self._whole:
            return search(self._tree, selector)
        return {found for root in roots for found in search(root, selector)}

    def _scope(self, key: Key) -> tuple[int, list[LexborNode]]:
        """What a search of its subtrees would cost, and their roots."""
        if key not in self._scopes:
            length = 0 if key.operator in ("=", "~=") else len(key.value)
            roots = self._table(key.attribute, key.operator, length).get(key.value, [])
            for _ in range(key.steps):
                roots = [following for root in roots if (following := _next_element(root)) is not None]
            self._scopes[key] = sum(self._sizes[root.mem_id] + _SEARCH_COST for root in roots), roots
        return self._scopes[key]

    def _table(self, attribute: str, operator: str, length: int) -> dict[str, list[LexborNode]]:
        """From each text of this length that the operator would find in the attribute, to the elements."""
        if (attribute, operator, length) not in self._tables:
            table = self._tables[attribute, operator, length] = {}
            for value, node in self._values.get(attribute, ()):
                for piece in _pieces(value, operator, length):
                    table.setdefault(piece, []).append(node)
        return self._tables[attribute, operator, length]


def _pieces(value: str, operator: str, length: int) -> Iterable[str]:
    if operator == "=":
        return (value,)
    if operator == "~=":
        return set(value.split())
    if operator == "*=":
        return {value[start : start + length] for start in range(len(value) - length + 1)}
    return (value[len(value) - length :] if operator == "$=" else value[:length],)


def _next_element(node: LexborNode) -> LexborNode | None:
    following = node.next
    while following is not None and not following.is_element_node:
        following = following.next
    return following
