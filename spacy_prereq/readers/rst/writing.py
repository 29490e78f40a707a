"""Gives a parsed page to the builder."""

from ...schema import Source
from ..appearance import CODE, FORMULA, TERM
from ..builder import SourceBuilder, heading_style
from ..html.formulas import add_with_tex, tex_pattern
from ..hyphens import Hyphenation
from ..resource import Resource
from ..sphinx import with_toctree
from .document import Document, Picture, Prose, RawHtml, Verbatim
from .raw_html import add_html, unhidden
from .signposts import is_pager, navigation


def write(document: Document, resource: Resource, text: str) -> Source:
    """`text` is what the document was parsed from."""
    builder, hyphenation = SourceBuilder(resource.id), Hyphenation(text)
    blocks: list[Prose] = []
    pagers: list[Prose] = []
    for element in unhidden(document.elements, resource):
        if isinstance(element, RawHtml):
            add_html(builder, element, resource)
        elif isinstance(element, Prose):
            if document.resolve(element.pieces) and is_pager(element):
                pagers.append(element)
            else:
                blocks.append(element)
                _add_prose(builder, element, hyphenation)
        elif isinstance(element, Verbatim):
            builder.listing(element.kind, element.text)
        elif isinstance(element, Picture):
            builder.figure(element.target, description=element.description)
    for comment in document.comments:
        builder.comment(*comment)
    builder.source.warnings += dict.fromkeys(document.warnings)
    return builder.build(navigation=with_toctree(navigation(blocks, pagers), document.toctree))


def _add_prose(builder: SourceBuilder, block: Prose, hyphenation: Hyphenation) -> None:
    builder.block(block.kind, block.level)
    builder.line = block.line
    of_block = int(heading_style(block.level)) if block.level else 0
    for text, style, address, _, _, unshown_lines in block.pieces:
        start = builder.offset
        if style & FORMULA:
            builder.formula(text)
            builder.line += text.count("\n")
        elif style & (CODE | TERM):
            builder.add(text, style | of_block)
        elif "\\" in text or "$$" in text:
            add_with_tex(builder, tex_pattern(""), text, style | of_block)
        elif "-\n" in text:
            hyphenation.add(builder, text, style | of_block)
        else:
            builder.add(text, style | of_block)
        if address:
            builder.link(start, address)
        builder.line += unshown_lines
