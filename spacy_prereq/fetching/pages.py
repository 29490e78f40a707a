"""Names a download, and rewrites a page so that it reads the same from a folder."""

import re
from collections.abc import Callable
from hashlib import sha256
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit

from tinycss2.bytes import decode_stylesheet_bytes

from ..readers.credentials import remove_secrets, secrets_in, without_secrets
from ..readers.decoding import decode_markup
from ..readers.html.navigation import find_navigation
from ..readers.html.parsing import parse
from ..registry import readers
from ..schema import InputError
from .client import Download
from .login import is_login_page

STYLES = "_styles"
_EXTENSIONS = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    "application/epub+zip": "epub",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": "pptx",
    "application/x-ipynb+json": "ipynb",
    "application/x-subrip": "srt",
    "application/x-tex": "tex",
    "text/asciidoc": "adoc",
    "text/markdown": "md",
    "text/vtt": "vtt",
    "text/x-markdown": "md",
    "text/x-rst": "rst",
    "text/x-tex": "tex",
}
_VAGUE_EXTENSIONS = {"text/plain": "txt", "application/zip": "zip", "": "html"}
_NOT_TEXT = {"docx", "epub", "mht", "mhtml", "pdf", "pptx", "zip"}
_LONGEST_NAME, _DEEPEST_FOLDER = 120, 20  # bytes and levels, well within what file systems allow
_SHORTEST_SECRET = 8  # A shorter value may also be a word of the page.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*#]|^[. ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE)
_IMPORT = re.compile(r"""@import\s*+(?:url\(\s*+(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*+\)|"([^"]*)"|'([^']*)')""")


class LocalCopy(NamedTuple):
    """What is saved of a download, and the addresses that it leads to."""

    data: bytes
    stylesheets: list[str]
    next: str | None


def digest(url: str) -> str:
    return sha256(url.encode()).hexdigest()[:12]


def file_type(download: Download) -> str:
    """The server's word decides, unless it is too vague to: then the name that it gives, the address, or the bytes."""
    media_type = download.content_type.partition(";")[0].strip().lower()
    suffixes = (PurePosixPath(name).suffix[1:].lower() for name in (download.file_name, urlsplit(download.url).path))
    named = next((suffix for suffix in suffixes if suffix in readers or suffix == "zip"), None)
    vague = named or ("pdf" if download.data.startswith(b"%PDF-") else _VAGUE_EXTENSIONS.get(media_type))
    if found := _EXTENSIONS.get(media_type, vague):
        return found
    raise InputError(f"it is {media_type}, which is not a type that can be read")


def file_path(download: Download, extension: str) -> str:
    """The host and the path of the address, or the name that the server gives, made safe on every file system."""
    address = without_secrets(download.url)
    parts = urlsplit(address)
    *folders, name = (parts.netloc, *map(unquote, parts.path.split("/")[1:]))
    name = re.sub(rf"\.({extension}|html?|php|aspx?)$", "", download.file_name or name, flags=re.I) or "index"
    steps = [
        _UNSAFE.sub("_", step.encode()[:_LONGEST_NAME].decode(errors="ignore"))
        for step in (*folders[:_DEEPEST_FOLDER], name)
        if step
    ]
    return "/".join(steps) + (f"-{digest(address)}" if parts.query else "") + f".{extension}"


def stylesheet_name(url: str) -> str:
    return f"{digest(url)}.css"


def local_file(download: Download, extension: str) -> LocalCopy:
    """A file on disk has no headers, so text whose charset only they gave becomes UTF-8."""
    if extension in _NOT_TEXT or "charset=" not in download.content_type.lower():
        return LocalCopy(download.data, [], None)
    text = decode_markup(download.data, download.url, download.content_type)
    is_kept = text.isascii() and b"\0" not in download.data
    return LocalCopy(download.data if is_kept else text.encode("utf-8-sig"), [], None)


def local_page(download: Download, asked: str, path: str) -> LocalCopy:
    """The page as UTF-8, marked with its address as a browser marks it, and linked to our copies of its styles.

    No token is left in it. `asked` is the address before any redirects.
    """
    tree = parse(decode_markup(download.data, download.url, download.content_type or None), download.url)
    if is_login_page(tree, asked, download.url):
        raise InputError("it leads to a login page; log in with a browser, and save the page from there")
    base = download.url
    if stated := tree.css_first("base[href]"):
        base = _joined(base, stated.attributes["href"])
        stated.decompose()
        for link in tree.css("a[href], link[href]"):
            link.attrs["href"] = _joined(base, link.attributes["href"])
    stylesheets: list[str] = []

    def copy_of(target: str) -> str:
        stylesheets.append(_joined(base, target))
        return f"{'../' * (path.count('/') - 1)}{STYLES}/{stylesheet_name(stylesheets[-1])}"

    for link in tree.css("link[rel~=stylesheet i][href]"):
        if (target := link.attributes["href"]) and not target.startswith("data:"):
            link.attrs["href"] = copy_of(target)
    for style in tree.css("style"):
        if style.child and "@import" in style.text():
            style.child.replace_with(_with_imports(style.text(), copy_of))
    following = find_navigation(tree)[0].next
    remove_secrets(tree)
    address = quote(without_secrets(download.url), safe="%/:=&?~+!$,;'@()*[]")
    markup = f"<!-- saved from url=({len(address):04}){address} -->\n{tree.html}"
    for secret in (*secrets_in(asked), *secrets_in(download.url)):  # A site may repeat it in a form or a script.
        for spelling in (secret, unquote(secret)) if len(secret) >= _SHORTEST_SECRET else ():
            markup = markup.replace(spelling, "")
    # The byte order mark overrules any charset that the page still declares.
    return LocalCopy(markup.encode("utf-8-sig"), stylesheets, _joined(base, following) if following else None)


def local_stylesheet(download: Download) -> LocalCopy:
    imported: list[str] = []

    def copy_of(target: str) -> str:
        imported.append(_joined(download.url, target))
        return stylesheet_name(imported[-1])

    charset = download.content_type.lower().partition("charset=")[2].strip('" ')
    text = decode_stylesheet_bytes(download.data, charset or None)[0]
    return LocalCopy(_with_imports(text, copy_of).encode("utf-8-sig"), imported, None)


def _with_imports(css: str, copy_of: Callable[[str], str]) -> str:
    return _IMPORT.sub(lambda match: f'@import "{copy_of(match[match.lastindex or 0])}"', css)


def _joined(base: str, target: str | None) -> str:
    try:
        return urljoin(base, (target or "").strip())
    except ValueError:
        return target or ""
