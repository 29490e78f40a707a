"""The words by which sites name what they put around their content."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

FOOTERS = frozenset({"footer", "navfooter", "contentinfo", "copyright", "colophon"})
ADVERTS = frozenset({"ad", "ads", "adsbygoogle", "advert", "advertisement", "disqus", "newsletter"})
CONSENT = frozenset({"consent", "cookie", "cookies", "gdpr", "onetrust"})
SIGNPOSTS = frozenset(
    {"breadcrumb", "breadcrumbs", "catlinks", "navbar", "navbox", "navheader", "pager", "pagination", "toc", "toctree"}
)
SURROUNDINGS = frozenset(
    {
        *("aside", "banner", "complementary", "header", "masthead", "menu", "menubar", "modal", "nav", "navigation"),
        *("popup", "promo", "related", "search", "share", "sharing", "sidebar", "sidenav", "social", "sphinxsidebar"),
        *("subscribe", "toolbar", "topbar", "topnav", "widget"),
    }
)

_SUSPECT = FOOTERS | ADVERTS | CONSENT | SIGNPOSTS | SURROUNDINGS | {"comments", "feedback"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_STATES = {"has", "hide", "no", "show", "with", "without"}  # as in "has-sidebar", which is not one
_OF_THE_SITE = {"header", "app", "container", "global", "inner", "main", "md", "site", "top", "wrap", "wrapper"}
# Names whose words, one by one, could as well name content.
_PHRASES = {
    **dict.fromkeys(("contents", "table of contents"), "toc"),
    **dict.fromkeys(("comment list", "commentlist", "comments area", "author bio", "author box"), "colophon"),
    **dict.fromkeys(("related posts", "related articles", "related lessons"), "advert"),
}
_NAMED_TAGS = {"aside", "div", "dl", "footer", "form", "header", "nav", "ol", "p", "section", "table", "td", "ul"}


def names_chrome(tag: str, class_names: str) -> bool:
    return tag in _NAMED_TAGS and bool(_suspect_words(f"{tag} {class_names}"))


def suspicions(node: LexborNode) -> frozenset[str]:
    """The words in the element's tag, role, class and id that suggest chrome."""
    if (tag := node.tag) not in _NAMED_TAGS:
        return frozenset()
    attributes = node.attributes
    classes = attributes.get("class") or ""
    # A section's id comes from its heading, which may well be "Cookies" or "Binary search".
    id = "" if tag in ("section", "p") or "sect" in classes else attributes.get("id") or ""
    return _suspect_words(f"{tag} {attributes.get('role') or ''} {classes} {id}")


@lru_cache(maxsize=4096)
def _suspect_words(names: str) -> frozenset[str]:
    found: set[str] = set()
    for name in names.split():
        words = [word.lower() for word in _WORD.findall(name)]
        if meaning := _PHRASES.get(" ".join(words)):
            found.add(meaning)
        elif _STATES.isdisjoint(words):
            # Cards, tables and functions have headers too.
            found |= _SUSPECT.intersection(words) - (set() if _OF_THE_SITE.issuperset(words) else {"header"})
    return frozenset(found)
