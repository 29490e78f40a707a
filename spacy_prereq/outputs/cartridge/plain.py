"""A page made from what a reader saw, for a format that a browser cannot show, or for one part of a book."""

from collections import deque
from collections.abc import Callable
from html import escape
from operator import itemgetter

from ...schema import Figure, Listing, Run, Source, Style

_TAGS = {Style.BOLD: "strong", Style.ITALIC: "em", Style.CODE: "code", Style.TERM: "dfn"}


def page(title: str, body: str) -> str:
    head = f'<meta charset="utf-8"><title>{escape(title)}</title>'
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n{body}</body></html>\n'


def body(source: Source, link: Callable[[Figure], str]) -> str:
    """`link` gives the address of a figure's picture, or nothing if there is none."""
    pictures = [(each.offset, _picture(address, each)) for each in source.figures if (address := link(each))]
    listings = [(each.offset, _listing(each)) for each in source.listings]
    runs, insets = deque(source.runs), deque(sorted(listings + pictures, key=itemgetter(0)))
    pieces = []
    for start, end, kind, level in source.blocks:
        while insets and insets[0][0] <= start:
            pieces.append(insets.popleft()[1])
        text = ""
        while runs and runs[0].start < end:
            run = runs.popleft()
            text += escape(source.text[start : run.start]) + _styled(source, run)
            start = run.end
        text += escape(source.text[start:end])
        tag = {"heading": f"h{min(max(level, 1), 6)}", "item": "li"}.get(kind, "p")
        pieces.append(f"<ul><li>{text}</li></ul>" if tag == "li" else f"<{tag}>{text}</{tag}>")
    return "\n".join([*pieces, *(markup for _, markup in insets)]).replace("</ul>\n<ul>", "\n")


def _styled(source: Source, run: Run) -> str:
    text = escape(source.text[run.start : run.end])
    for style, tag in _TAGS.items():
        if run.style & style and not (style == Style.BOLD and run.style & Style.HEADING):
            text = f"<{tag}>{text}</{tag}>"
    return text


def _listing(listing: Listing) -> str:
    return f"<pre>{escape(listing.text)}</pre>"


def _picture(address: str, figure: Figure) -> str:
    return f'<p><img src="{escape(address)}" alt="{escape(figure.description)}" style="max-width: 100%"></p>'
