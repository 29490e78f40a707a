"""Takes out of a page what the HTML reader knows that nobody sees, and keeps what a stylesheet made stand out.

Moodle drops a page's stylesheets. Without this, what they hid would show there, and their bold terms would be plain.
"""

from functools import partial

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...readers.credentials import remove_secrets
from ...readers.html.chrome import Layout
from ...readers.html.computed_style import ComputedStyle
from ...readers.html.elements import Context, Part, describe
from ...readers.html.nodes import ancestors
from ...readers.html.slides import present
from ...readers.html.stylesheets import Stylesheets, find_local_sheet
from ...readers.html.styling import Styling
from ...readers.resource import Resource
from ...schema import Style

# Data and sources that only a script or a server reads.
_NEVER_SHOWN = (
    "template, input[type=hidden i], meta:not([name=viewport i]), base, xml, textarea[data-template], textarea#source, "
    "script[type]:not([type=''], [type*=script i], [type=module i], [type=importmap i], [type*=math i])"
)
_EMPHASIS = {Style.BOLD: "font-weight: bold", Style.ITALIC: "font-style: italic"}


def remove_unseen(tree: LexborHTMLParser, markup: str, resource: Resource) -> None:
    """Changes `tree`, which was parsed from `markup`."""
    present(tree, notes=False)
    if tree.body is not None:
        _prune(tree, tree.body, markup, resource)
    document = tree.root.parent if tree.root else None
    nodes = document.traverse(include_text=True) if document else ()
    for node in [node for node in nodes if node.is_comment_node]:
        node.decompose(recursive=False)
    for node in reversed(tree.css(_NEVER_SHOWN)):
        node.decompose(recursive=False)
    for node in tree.css("[data-notes]"):
        del node.attrs["data-notes"]
    remove_secrets(tree)


def _prune(tree: LexborHTMLParser, body: LexborNode, markup: str, resource: Resource) -> None:
    styling = Styling(tree, Stylesheets(tree, resource.id, partial(find_local_sheet, resource)).sheets)
    content = Layout(tree, body).root
    around = {node.mem_id for node in (content, *ancestors(content))}  # If these are hidden, a script shows them.
    # The page changes only at the end, since selectors are matched on the way.
    unseen: list[LexborNode] = []
    emphasised: list[tuple[LexborNode, int]] = []
    stack = [(body.parent or body, styling.top(ComputedStyle().font))]
    while stack:
        node, parent = stack.pop()
        element = styling.element(node, node.attributes, parent)
        part, outer, inner = element.part, parent.context, element.inner
        if node.mem_id in around:
            inner = styling.shown(inner)
        elif node.tag in ("head", "script", "style", "link") or (node.tag == "svg" and node.css_first("defs, symbol")):
            continue  # These serve the rest of the page without showing.
        elif element.hidden or _is_unshown_by_class(node, outer):
            unseen.append(node)
            continue
        elif part in (Part.UNSHOWN, Part.FORMULA):
            continue
        if part is Part.INLINE and element.is_styled:
            emphasised.append((node, inner.context.style & ~outer.style))
        for child in node.iter(include_text=True):
            if child.is_element_node:
                stack.append((child, inner))
            elif not inner.context.shows:
                unseen.append(child)
    for node, gained in emphasised:
        _keep_emphasis(node, gained)
    for node in unseen:
        node.decompose(recursive=False)


def _is_unshown_by_class(node: LexborNode, outer: Context) -> bool:
    """As Word's comments are. An image is unshown too, to a reader of text, whatever its class."""
    if not (classes := node.attributes.get("class")):
        return False
    return describe("div", outer, (), ("class", classes)).part is Part.UNSHOWN


def _keep_emphasis(node: LexborNode, gained: int) -> None:
    if declarations := [css for style, css in _EMPHASIS.items() if gained & style]:
        node.attrs["style"] = "; ".join(filter(None, [*declarations, node.attrs.get("style")]))
