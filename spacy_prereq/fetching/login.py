"""Tells a site's login page from the lesson that was asked for."""

import re
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

MOST_WORDS = 300  # A page with more is a lesson, even if it has a box to log in with.
_LOGIN_ADDRESS = re.compile(r"\b(?:log[-_]?[io]n|sign[-_]?[io]n|sso|saml2?|oauth2?|idp|cas|auth(?:orize|enticate)?)\b")
_LOGIN_TITLE = re.compile(r"\b(?:log|sign)[- ]?[io]n\b", re.IGNORECASE)


def is_login_page(tree: LexborHTMLParser, asked: str, reached: str) -> bool:
    """`asked` is the address that was requested, and `reached` the one that it redirected to, or the same."""
    has_password = tree.css_first("input[type=password i]") is not None
    is_titled = any(_LOGIN_TITLE.search(node.text()) for node in tree.css("title, h1"))
    is_moved = _name(asked) != _name(reached)
    is_sent_to_login = is_moved and _is_login_address(reached) and not _is_login_address(asked)
    if is_sent_to_login and (has_password or is_titled):
        return True
    if not (is_sent_to_login or is_moved + has_password + is_titled >= 2):
        return False
    return sum(len(node.text().split()) for node in tree.css("p, pre, li")) <= MOST_WORDS


def _is_login_address(url: str) -> bool:
    return bool(_LOGIN_ADDRESS.search("".join(urlsplit(url.lower())[1:3])))


def _name(url: str) -> str:
    """The same for `/intro`, `/en/intro/` and `/intro.html`."""
    return re.sub(r"(?:/index)?(?:\.\w+)?/?$", "", urlsplit(url).path.lower()).rpartition("/")[2]
