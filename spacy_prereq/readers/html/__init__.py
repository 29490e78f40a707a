"""HTML, read as a browser shows it, without what the site puts around the content."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...schema import InputError, Source
from ..builder import NoText, SourceBuilder
from ..decoding import decode_markup, unix_newlines
from ..hyphens import Hyphenation
from ..resource import Resource
from ..targets import resolve
from .boilerplate import find_boilerplate
from .chrome import Layout
from .formulas import tex_pattern
from .navigation import find_navigation
from .nodes import empty
from .parsing import parse
from .slides import present
from .stylesheets import SheetFinder, Stylesheets, find_local_sheet
from .styling import Styling
from .walker import Entries, ParsedPage, walk

_COMMENT = re.compile(r"<!--(\s*+spacy-prereq:[^<>]*?)-->")
_FRONT_MATTER_FENCES = ("---\n", "+++\n")
_LIQUID = re.compile(
    r"\{%-?\s*+raw\s*+-?%\}(?P<raw>.*?)(?:\{%-?\s*+endraw\s*+-?%\}|\Z)"
    r"|\{%-?\s*+comment\s*+-?%\}.*?(?:\{%-?\s*+endcomment\s*+-?%\}|\Z)|\{%[^{}%]*+%\}|\{\{[^{}]*+\}\}",
    re.DOTALL,
)
_STUB_LENGTH = 300  # characters; a page with fewer may only stand for another
_CODE_PER_PROSE = 10  # characters in `pre` for each one outside it, in a text file that was made a page
_COMMON_SHARE = 0.12  # of its words, above which it is sentences and not code
_COMMON_WORDS = {"a", "and", "are", "be", "is", "it", "of", "that", "the", "to"}


def read(resource: Resource) -> Source:
    markup = decode_markup(resource.data, resource.id)
    if not markup.startswith(_FRONT_MATTER_FENCES):
        return read_page(markup, resource)
    from ..markdown.front_matter import split_front_matter, with_title  # Markdown's reader imports this one.

    front_matter = split_front_matter(markup)[0]
    source = read_page(published(markup), resource)
    source.navigation = replace(source.navigation, position=front_matter.position)
    return with_title(source, front_matter.title, front_matter.line)


def published(markup: str) -> str:
    """A page of a Jekyll or Hugo site, without its front matter and Liquid. No line moves. Any other stays as it is."""
    if not markup.startswith(_FRONT_MATTER_FENCES):
        return markup
    from ..markdown.front_matter import split_front_matter

    return _LIQUID.sub(lambda tag: tag["raw"] or "\n" * tag[0].count("\n"), split_front_matter(markup)[1])


def read_markup(markup: str | bytes, id: str) -> Source:
    """A page that is not a file, and so has no linked stylesheets."""
    if isinstance(markup, bytes):
        return read(Resource(id, markup))
    return read_page(unix_newlines(markup.removeprefix("\ufeff")), Resource(id, b""))


def read_page(
    markup: str,
    resource: Resource,
    find_sheet: SheetFinder | None = None,
    anchors: Mapping[str, Entries] | None = None,
    *,
    is_part: bool = False,
) -> Source:
    """Reads `markup` in place of the resource's own bytes, for the formats that hold HTML or turn into it.

    `anchors` gives the entries of the outline that start at each id. What `is_part` of a page may have no text.
    """
    tree = parse(markup, resource.id)
    if tree.body is None:
        raise InputError(f"{resource.id}: the page has no text, only frames")
    if "note" in markup or "reveal" in markup:
        present(tree, resource.notes)
    listings = _take_listings(tree)
    navigation, pagers, link_lists = find_navigation(tree)
    styles = Stylesheets(tree, resource.id, find_sheet or partial(find_local_sheet, resource))
    layout = Layout(tree, tree.body)
    skipped = pagers | {node.mem_id for node in find_boilerplate(layout, link_lists, markup)}
    if styles.sheets and not any(sheet.looks_inside for sheet in styles.sheets):
        layout.empty_surroundings()
    page = ParsedPage(
        resource.id,
        layout,
        Styling(tree, styles.sheets),
        listings,
        skipped,
        tex_pattern(markup),
        Hyphenation(markup),
    )
    if anchors:
        layout.heading = None  # which would be read first, ahead of its anchor
        named = ((node, node.attrs.get("id") or node.attrs.get("name") or "") for node in tree.css("[id], a[name]"))
        page = replace(page, cuts={node.mem_id: anchors[name] for node, name in named if name in anchors})
    builder = walk(page)
    if not is_part and _is_preformatted(builder):
        builder = walk(replace(page, is_preformatted=True))
    builder.source.warnings += styles.warnings
    if not is_part and builder.offset < _STUB_LENGTH:
        _check_stub(tree if layout.root.tag == "body" else parse(markup, resource.id), builder)  # as it was
    _add_comments(builder, markup)
    return builder.build(navigation=navigation, fallback_title=layout.title, is_part=is_part)


def _check_stub(tree: LexborHTMLParser, builder: SourceBuilder) -> None:
    """Site generators leave a redirect where a page has moved, and course platforms show a lesson in a frame."""
    id = builder.source.id
    if tree.css_first("meta[http-equiv=refresh i][content*='url=' i]"):
        raise NoText(f"{id}: the page only redirects to another")
    for frame in tree.css("iframe[src]"):
        if (path := resolve(id, frame.attrs.get("src") or "")) and path.endswith((".html", ".htm")):
            builder.source.warnings.append(f"the page {path!r} in its frame was not read as part of it")


def _take_listings(tree: LexborHTMLParser) -> dict[int, str]:
    """Empties each `pre` and gives its text, so that no later search visits the spans of highlighted code."""
    listings = {}
    blocks = tree.tags("pre")
    if any(map(_holds_elements, blocks)):
        blocks = tree.css("pre:not(pre pre)")
        for node in reversed(tree.css("pre :is(br, div, button, .line, .linenos, .lineno)")):
            if node.tag in ("br", "div"):
                if not node.text().endswith("\n"):
                    node.insert_after("\n")
            elif "line" not in (node.attrs.get("class") or "").split():
                node.decompose(recursive=False)
            elif node.next and node.next.tag == node.tag and not node.text().endswith("\n"):
                node.insert_after("\n")  # only the sheet parts these lines
    for block in blocks:
        listings[block.mem_id] = block.text()
        empty(block)
    return listings


def _holds_elements(block: LexborNode) -> bool:
    """Unlike plain code, which may be within one `code` element."""
    child = block.first_child
    if child is not None and child.tag == "code" and child.next is None:
        child = child.first_child
    return child is not None and (child.next is not None or not child.is_text_node)


def _is_preformatted(builder: SourceBuilder) -> bool:
    """Whether the page is a text file in `pre` tags, as old lecture notes and standards are."""
    code = [listing.text for listing in builder.source.listings if listing.kind == "code"]
    if sum(map(len, code)) < _CODE_PER_PROSE * builder.offset:
        return False
    words = " ".join(code).split()
    return sum(word in _COMMON_WORDS for word in words) > _COMMON_SHARE * len(words) > 2


def _add_comments(builder: SourceBuilder, markup: str) -> None:
    line, counted = 1, 0
    for match in _COMMENT.finditer(markup):
        line += markup.count("\n", counted, match.start())
        counted = match.start()
        builder.comment(line, match[1])
