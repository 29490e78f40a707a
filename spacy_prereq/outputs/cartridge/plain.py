"""A page made from what a reader saw, for a format that a browser cannot show, or for one part of a book."""

from collections import deque
from html import escape

from ...schema import Listing, Run, Source, Style

_TAGS = {Style.BOLD: "strong", Style.ITALIC: "em", Style.CODE: "code", Style.TERM: "dfn"}


def page(title: str, body: str) -> str:
    head = f'<meta charset="utf-8"><title>{escape(title)}</title>'
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}</body></html>\n'


def body(source: Source) -> str:
    runs, listings = deque(source.runs), deque(source.listings)
    pieces = []
    for start, end, kind, level in source.blocks:
        while listings and listings[0].offset <= start:
            pieces.append(_listing(listings.popleft()))
        text = ""
        while runs and runs[0].start < end:
            run = runs.popleft()
            text += escape(source.text[start : run.start]) + _styled(source, run)
            start = run.end
        text += escape(source.text[start:end])
        tag = {"heading": f"h{min(max(level, 1), 6)}", "item": "li"}.get(kind, "p")
        pieces.append(f"<ul><li>{text}</li></ul>" if tag == "li" else f"<{tag}>{text}</{tag}>")
    return "\n".join([*pieces, *map(_listing, listings)]).replace("</ul>\n<ul>", "\n")


def _styled(source: Source, run: Run) -> str:
    text = escape(source.text[run.start : run.end])
    for style, tag in _TAGS.items():
        if run.style & style and not (style == Style.BOLD and run.style & Style.HEADING):
            text = f"<{tag}>{text}</{tag}>"
    return text


def _listing(listing: Listing) -> str:
    return f"<pre>{escape(listing.text)}</pre>"
