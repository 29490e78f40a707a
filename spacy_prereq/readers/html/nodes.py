"""Measures of an element."""

from collections.abc import Iterator
from itertools import accumulate, islice

from selectolax.lexbor import LexborNode

_FEW_ELEMENTS = 100


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    parent = node.parent
    while parent is not None and parent.is_element_node:
        yield parent
        parent = parent.parent


def empty(node: LexborNode) -> None:
    while (child := node.first_child) is not None:
        child.decompose(recursive=False)


def is_small(node: LexborNode) -> bool:
    """Unlike most measures, this one is quick however large the element is."""
    return next(islice(node.traverse(), _FEW_ELEMENTS, None), None) is None


def is_longer(node: LexborNode, length: int) -> bool:
    """Whether its `text_length` is above `length`. This is quick too."""
    texts = (inner.text_content for inner in node.traverse(include_text=True))
    return any(total > length for total in accumulate(len(text.strip()) for text in texts if text))


def text_length(node: LexborNode) -> int:
    return len(node.text(strip=True))


def prose_length(node: LexborNode) -> int:
    """The length of the text that shows outside links."""
    return max(text_length(node) - sum(map(text_length, node.css("a[href], script, style"))), 0)


def link_share(node: LexborNode) -> float:
    return sum(map(text_length, node.css("a[href]"))) / (text_length(node) or 1)
