"""Bytes to text, by the rules that browsers follow."""

import re

from w3lib.encoding import html_encoding, html_to_unicode, read_bom, to_unicode

from ..schema import InputError

_COLOR_CODE = re.compile(r"\x1b\[[\d;]*+m")


def decode_markup(data: bytes, id: str, content_type: str | None = None) -> str:
    """An HTML or XML page, which may declare its encoding. Every line ends in a line feed."""
    if data[-5:].lower() == b"<meta":  # w3lib 2.6 panics on a page that is cut off just there
        data += b" "
    return _checked(html_to_unicode(content_type, data)[1], id)


def decode(data: bytes, id: str) -> str:
    """Any other text, without its byte order mark or a terminal's colours. Every line ends in a line feed."""
    if read_bom(data)[0]:
        text = decode_markup(data, id).lstrip("\ufeff")  # some tools add a second mark
    else:
        text = _checked(to_unicode(data, encoding_of(data)), id)
    # A no-break space looks like a space to its author, who expects `#` and the like to work before it.
    return _COLOR_CODE.sub("", text).replace("\u00a0", " ")


def encoding_of(data: bytes) -> str:
    """Of a text that is no HTML or XML. It may quote a `<meta charset>`, which says nothing of the text itself."""
    return read_bom(data)[0] or html_encoding(None, data.replace(b"<", b" "))


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _checked(text: str, id: str) -> str:
    if text.count("\0", 0, 1024) > 2:
        raise InputError(f"{id}: this is a binary file, or UTF-16 with no byte order mark; save it as UTF-8")
    return unix_newlines(text)
