"""PDF, by PDFium. A PDF holds only placed glyphs, so its structure is worked out from fonts and positions."""

import io
import re
from collections import defaultdict
from threading import Lock
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from ...lang import get_language
from ...schema import InputError, Source
from .. import limits
from ..appearance import CODE, FORMULA, Body, find_body
from ..builder import SourceBuilder, one_line
from ..hyphens import Hyphenation
from ..resource import Resource
from .apparatus import with_drop_capitals_joined, without_byline, without_label, without_note_marks
from .layout import in_reading_order, without_margins
from .lines import Line, page_lines
from .overlays import without_overlays
from .paragraphs import BULLET, heading_size, joint, paragraphs

_ONE_AT_A_TIME = Lock()  # PDFium is not thread-safe
_CONTENTS_LINE = re.compile(r"(\. ?){5}\s*[\divxlc, –-]+$")
_CHAPTER_LABEL = re.compile(rf"({get_language().furniture.chapter_labels})( \w{{1,9}})?", re.IGNORECASE)
_SCANNED_SHARE = 0.2  # of pages; more pictures without text are worth a warning
_LEGIBLE_SHARE = 0.4  # of characters, that are letters or digits
_SAMPLE_LINES = 500
_CHAPTER_SCALE = 1.3  # the least size of a chapter's title, in times the body's
_FILE_NAME = re.compile(
    r"\.\w{2,4}$|^(untitled|microsoft |powerpoint|slide \d|document\d*$|\(anonymous)", re.IGNORECASE
)


class Bookmark(NamedTuple):
    page: int
    level: int
    title: str
    y: float | None


def read(resource: Resource) -> Source:
    builder = SourceBuilder(resource.id, "page")
    with _ONE_AT_A_TIME, _opened(resource) as document:
        pages = _pages(document, builder)
        bookmarks = _bookmarks(document)
        title, authors = map(document.get_metadata_value, ("Title", "Author"))
        pages = without_overlays(pages, [document.get_page_label(index) for index in range(len(pages))])
    body = _body(pages, resource.id)
    body_size = body.size
    lines = [line for page in without_margins(pages, body_size) for line in in_reading_order(page)]
    lines = [line for line in lines if line.text and not _CONTENTS_LINE.search(line.text[-60:])]
    groups = without_byline(_with_labels_joined(paragraphs(lines, body_size), body_size), authors)
    sizes = [heading_size(group, body_size) for group in groups]
    levels = {size: level for level, size in enumerate(sorted({round(s) for s in sizes if s}, reverse=True), 1)}
    starts = _bookmark_places(bookmarks, groups)
    hyphens = Hyphenation("\n".join(line.text for line in lines))
    for index, (group, size) in enumerate(zip(groups, sizes, strict=True)):
        builder.block()
        for bookmark in starts.get(index, ()):
            builder.cut(bookmark.level, bookmark.title)
        _add(builder, group, levels[round(size)] if size else 0, body, hyphens)
    return builder.build(fallback_title="" if _FILE_NAME.search(title) else title)


def rewritten(resource: Resource) -> tuple[bytes, int | None]:
    """The file as PDFium reads it, mended and unencrypted, and its permission flags if it was encrypted."""
    with _ONE_AT_A_TIME, _opened(resource) as document:
        is_encrypted = pdfium.FPDF_GetSecurityHandlerRevision(document) >= 0
        permissions = pdfium.FPDF_GetDocUserPermissions(document) if is_encrypted else None
        document.save(buffer := io.BytesIO(), flags=pdfium.FPDF_REMOVE_SECURITY)
    return buffer.getvalue(), permissions


def _opened(resource: Resource) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(resource.data)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        cause = "the PDF is locked with a password" if locked else "it is damaged or incomplete, or is not a PDF"
        raise InputError(f"{resource.id}: {cause}") from error


def _pages(document: pypdfium2.PdfDocument, builder: SourceBuilder) -> list[list[Line]]:
    id = builder.source.id
    if len(document) > limits.PDF_PAGES:
        raise InputError(f"{id}: its {len(document):,} pages are over the limit of {limits.PDF_PAGES:,}")
    pages, pictures, characters = [], 0, 0
    for index in range(len(document)):
        page = document[index]
        without_note_marks(lines := page_lines(page, index + 1))
        pages.append(with_drop_capitals_joined([line for line in lines if line.text]))
        length = sum(len(line.text) for line in pages[-1])
        pictures += not length and pdfium.FPDFPage_CountObjects(page) > 0
        page.close()
        limits.check_length(id, characters := characters + length)
    if not characters:
        raise InputError(f"{id}: the PDF has no text; if it is a scan, run it through OCR first")
    if pictures > _SCANNED_SHARE * len(pages):
        builder.source.warnings.append(f"{pictures} of {len(pages)} pages are pictures with no text; they may need OCR")
    return pages


def _body(pages: list[list[Line]], id: str) -> Body:
    lines = [line for page in pages for line in page]
    sample = "".join(line.text for line in lines[:: len(lines) // _SAMPLE_LINES + 1]).replace(" ", "").replace(".", "")
    if sum(map(str.isalnum, sample)) < _LEGIBLE_SHARE * len(sample):
        raise InputError(f"{id}: its fonts do not say which letters they draw; run it through OCR first")
    body = find_body(span for line in lines for span in line.spans)
    for line in lines if body.usual else ():
        line.spans = [span._replace(style=span.style & ~body.usual) for span in line.spans]
    return body


def _with_labels_joined(groups: list[list[Line]], body_size: float) -> list[list[Line]]:
    """Joins "Chapter 3", on a line of its own, to the title below it."""
    joined: list[list[Line]] = []
    for group in groups:
        last = joined[-1] if joined else []
        is_title = (
            last and last[0].page == group[0].page and group[0].size >= max(last[0].size, _CHAPTER_SCALE * body_size)
        )
        if is_title and len(last) < 3 and _CHAPTER_LABEL.fullmatch(" ".join(line.text for line in last)):
            for line in last:
                line.size = group[0].size
            last += group
        else:
            joined.append(group)
    return joined


def _bookmarks(document: pypdfium2.PdfDocument) -> list[Bookmark]:
    found = []
    for item in document.get_toc():
        if (target := item.get_dest()) and (index := target.get_index()) is not None:
            mode, view = target.get_view()
            y = view[1] if mode == pdfium.PDFDEST_VIEW_XYZ and len(view) > 1 and view[1] else None
            found.append(Bookmark(index + 1, item.level + 1, item.get_title(), y))
    return found


def _bookmark_places(bookmarks: list[Bookmark], groups: list[list[Line]]) -> dict[int, list[Bookmark]]:
    """Each bookmark goes to the paragraph on its page that has its title, or else to the first below its target."""
    on_page = defaultdict(list)
    for index, group in enumerate(groups):
        on_page[group[0].page].append(index)
    places = defaultdict(list)
    for bookmark in bookmarks:
        candidates = on_page.get(bookmark.page) or on_page.get(bookmark.page + 1, [])
        title = one_line(bookmark.title).lower()
        below = [index for index in candidates if bookmark.y is None or groups[index][0].y <= bookmark.y + 2]
        named = (index for index in below + candidates if groups[index][0].text.lower().endswith(title))
        if candidates:
            places[next(named, below[0] if below else candidates[-1] + 1)].append(bookmark)
    return places


def _add(builder: SourceBuilder, group: list[Line], level: int, body: Body, hyphens: Hyphenation) -> None:
    first = group[0]
    if not level and all(line.is_all(CODE) for line in group):
        builder.listing("code", "\n".join(line.text for line in group))
        return
    if not level and _is_display_formula(group):
        builder.listing("formula", " ".join(line.text for line in group))
        return
    bullet = BULLET.match(first.spans[0].text)
    if bullet:
        first.spans[0] = first.spans[0]._replace(text=first.spans[0].text[bullet.end() :])
    builder.block(
        "caption" if without_label(group) else "heading" if level else "item" if bullet else "paragraph", level
    )
    for line, following in zip(group, [*group[1:], None], strict=True):
        builder.line = line.page
        drop, gap = joint(line.text, following.text, hyphens) if following else (False, "")
        for span in line.spans:
            text = span.text
            if span is line.spans[-1]:
                text = text.rstrip()[: -1 if drop else None] + gap
            builder.add(text, body.style(span))


def _is_display_formula(group: list[Line]) -> bool:
    has_symbols = any(span.style & FORMULA and not BULLET.fullmatch(span.text) for line in group for span in line.spans)
    return has_symbols and not any(re.search(r"[a-z]{4}|[a-z]{2} [a-z]{2}", line.text) for line in group)
