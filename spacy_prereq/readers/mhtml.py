"""A page that a browser saved as a single file, with its stylesheets inside."""

import email
from dataclasses import replace
from email.message import Message
from urllib.parse import urldefrag, urljoin

from ..schema import InputError, Source
from .decoding import decode_markup
from .html import read_page
from .resource import Resource


def read(resource: Resource) -> Source:
    """Lines are those of the page as it was published, not of its encoded copy."""
    try:
        message = email.message_from_bytes(resource.data.removeprefix(b"\xef\xbb\xbf").lstrip())
        parts = [part for part in message.walk() if not part.is_multipart()]
    except RecursionError:
        raise InputError(f"{resource.id}: its parts are nested too deeply") from None
    pages = [part for part in parts if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    if not pages:
        raise InputError(f"{resource.id}: this is not a saved page, as it holds no HTML")
    page = next((part for part in pages if _header(part, "Content-ID") == message.get_param("start")), pages[0])
    address = _header(page, "Content-Location")
    sheets: dict[str, bytes] = {}
    for part in parts:
        if part.get_content_type() == "text/css":
            sheets[_join(address, _header(part, "Content-Location"))] = _payload(part)
            sheets[f"cid:{_header(part, 'Content-ID').strip('<>')}"] = _payload(part)

    def find_sheet(base: str, target: str) -> tuple[str, bytes | None]:
        location = _join(address if base == resource.id else base, target)
        return location, sheets.get(location)

    markup = decode_markup(_payload(page), resource.id, _header(page, "Content-Type"))
    source = read_page(markup, resource, find_sheet)
    if address.startswith(("http:", "https:")):
        source.navigation = replace(source.navigation, address=address)
    if message.defects:
        source.warnings.append("the file is cut short or damaged, so the end of the page or its styles may be missing")
    return source


def _header(part: Message, name: str) -> str:
    return "".join(line.strip() for line in str(part.get(name, "")).splitlines())


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _join(base: str, target: str) -> str:
    try:
        return urldefrag(urljoin(base, target)).url
    except ValueError:
        return target
