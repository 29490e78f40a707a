"""Our readers beside the libraries that might replace them, each doing only a part of the reader's work.

Why they are not used, besides their time:
- python-docx and python-pptx have no interface to tracked changes, fields, hidden shapes, SmartArt or formulas.
- markdown-it-py's plug-ins do not cover MDX, Liquid, Hugo, Obsidian or R Markdown, so our rewriting would stay.
- docutils knows none of Sphinx's roles and directives, drops a title that stands in one, and takes quadratic time over
  marks that never close. Only its parser is timed. The tests hold our reader to it.
- trafilatura applies no stylesheet, so it keeps hidden text and loses bold terms. It gives no source lines.
- Beautiful Soup makes a Python object of every node.
- With css-inline, inheritance, tag defaults and relative sizes would still be ours, so it is not timed.

usage: python benchmarks/reader_libraries.py FOLDER ...

The folders hold HTML, Markdown and reStructuredText pages; the DOCX and PPTX are made here.
It needs `pip install trafilatura markdown-it-py mdit-py-plugins`.
"""

import io
import sys
import time
from pathlib import Path

import docx
import pptx
import trafilatura
from bs4 import BeautifulSoup
from docutils import frontend, utils
from docutils.parsers.rst import Parser
from markdown_it import MarkdownIt
from mdit_py_plugins import admon, attrs, colon_fence, deflist, dollarmath, footnote, front_matter, subscript
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from spacy_prereq.readers import html, markdown, rst
from spacy_prereq.readers.builder import NoText
from spacy_prereq.readers.resource import Resource
from spacy_prereq.registry import readers

sys.path[0] = str(Path(__file__).parents[1] / "tests")  # in place of this folder, which has a `readers.py`
from readers.formats import PARAGRAPHS, TITLE, WRITERS  # noqa: E402

REPEATS = 200  # of the lesson: 18,000 words
MOST_PAGES = 150
DOCUTILS_SETTINGS = frontend.get_default_settings(Parser)
DOCUTILS_SETTINGS.report_level = DOCUTILS_SETTINGS.halt_level = 5
DOCUTILS_SETTINGS.file_insertion_enabled, DOCUTILS_SETTINGS.syntax_highlight = False, "none"
MARKDOWN_IT = MarkdownIt("commonmark").enable(["table", "strikethrough"])
for plugin in (
    *(admon.admon_plugin, attrs.attrs_plugin, colon_fence.colon_fence_plugin, deflist.deflist_plugin),
    *(dollarmath.dollarmath_plugin, footnote.footnote_plugin, front_matter.front_matter_plugin),
    *(subscript.sub_plugin, myst_block_plugin, myst_role_plugin),
):
    MARKDOWN_IT.use(plugin)


def by_python_docx(resource):
    """Each paragraph's runs, with their emphasis. Styles are looked up once, as the library's own search is slow."""
    document, styles, paragraphs = docx.Document(io.BytesIO(resource.data)), {}, []

    def font(item):
        if (id := item._element.style) not in styles:
            styles[id] = item.style.font
        return styles[id]

    def look(run, paragraph):
        fonts = (run.font, font(run), font(paragraph))
        values = ([getattr(each, name) for each in fonts] for name in ("bold", "italic", "hidden", "size", "name"))
        return [next((value for value in row if value is not None), None) for row in values]

    for block in document.iter_inner_content():
        cells = [cell for row in block.rows for cell in row.cells] if hasattr(block, "rows") else None
        for paragraph in [block] if cells is None else (each for cell in cells for each in cell.paragraphs):
            runs = (run for item in paragraph.iter_inner_content() for run in getattr(item, "runs", [item]))
            paragraphs.append([(run.text, *look(run, paragraph)) for run in runs])
    return paragraphs


def by_python_pptx(resource):
    """Each paragraph's runs, with their emphasis, from the top of each slide down."""

    def frames(shapes):
        for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
            if hasattr(shape, "shapes"):
                yield from frames(shape.shapes)
            elif getattr(shape, "has_table", False):
                yield from (cell.text_frame for cell in shape.table.iter_cells() if not cell.is_spanned)
            elif shape.has_text_frame:
                yield shape.text_frame

    return [
        [(run.text, run.font.bold, run.font.italic, run.font.name) for run in paragraph.runs]
        for slide in pptx.Presentation(io.BytesIO(resource.data)).slides
        for frame in frames(slide.shapes)
        for paragraph in frame.paragraphs
    ]


def by_markdown_it(resource):
    return html.read_page(MARKDOWN_IT.render(resource.data.decode("utf-8-sig")), resource)


def by_docutils(resource):
    """It passes over the content of a directive that it does not know."""
    Parser().parse(resource.data.decode("utf-8-sig"), utils.new_document(resource.id, DOCUTILS_SETTINGS))


def by_trafilatura(resource):
    return trafilatura.extract(resource.data, fast=True, include_formatting=True, output_format="html")


def by_soup(resource):
    return BeautifulSoup(resource.data, "lxml").get_text()


def seconds(read, resources):
    start = time.process_time()
    for resource in resources:
        try:
            read(resource)
        except NoText:
            continue
    return time.process_time() - start


def pages(pattern):
    paths = sorted(path for folder in sys.argv[1:] for path in Path(folder).rglob(pattern))
    return [Resource(path.name, path.read_bytes()) for path in paths[:: len(paths) // MOST_PAGES + 1]]


def main():
    word, slides = ([Resource(f"a.{kind}", WRITERS[kind](TITLE, PARAGRAPHS * REPEATS))] for kind in ("docx", "pptx"))
    for name, theirs, ours, resources in (
        ("python-docx", by_python_docx, readers.get("docx"), word),
        ("python-pptx", by_python_pptx, readers.get("pptx"), slides),
        ("markdown-it-py", by_markdown_it, markdown.read, pages("*.md")),
        ("docutils", by_docutils, rst.read, pages("*.rst")),
        ("trafilatura", by_trafilatura, html.read, pages("*.html")),
        ("Beautiful Soup", by_soup, html.read, pages("*.html")),
    ):
        their_time, our_time = (min(seconds(read, resources) for _ in range(2)) for read in (theirs, ours))
        print(f"{name}: {their_time / our_time:.1f} times our time, on {len(resources)} files", flush=True)


if __name__ == "__main__":
    main()
