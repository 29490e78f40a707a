"""mdBook and GitBook: the links of `SUMMARY.md`, from top to bottom."""

import posixpath
import re
from collections.abc import Iterator

from . import literate_nav
from .site import MARKDOWN, Site, join, link_path, markdown_tree

_ENTRY = re.compile(
    r"\s*+(?:(?:[-*+]|\d++\.)\s++)?(?:\[.*\]\((?!https?:)[^()]*+(?:\([^()]*+\)[^()]*+)?\)|[^\s*]*+\*\S*+)\s*+"
)
_NO_ENTRY = re.compile(r"\s*+(?:#|---|<!--|$)")


def is_summary(text: str) -> bool:
    """False for a summary in the ordinary sense, whose lines are not mostly bare links or wildcards."""
    lines = [line for line in text.split("\n") if not _NO_ENTRY.match(line)]
    return bool(lines) and 2 * sum(bool(_ENTRY.fullmatch(line)) for line in lines) >= len(lines)


def order(site: Site, path: str) -> Iterator[str]:
    folder, text = posixpath.dirname(path), site.text(path)
    if not is_summary(text):
        return
    if any(entry.endswith("/") and site.is_file(join(folder, f"{entry}SUMMARY.md")) for entry in _targets(text)):
        yield from literate_nav.site_order(site, folder, [], {})  # Only there does one such file lead to another.
    for target in _targets(text):
        yield from site.page(folder, target, (*MARKDOWN, "/README.md", "/index.md")) if target else ()


def _targets(text: str) -> list[str]:
    return [link_path(link) for link in markdown_tree(text).css("a[href]")]
