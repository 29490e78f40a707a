"""The names and the entries of a cartridge's files."""

import posixpath
import re
from hashlib import sha256
from zipfile import ZipInfo

from ...material.storage import extension

HTML = {"html", "htm"}
_UNIX, _PLAIN_FILE = 3, 0o100644


def member(name: str) -> ZipInfo:
    """Its date is fixed, so the same course gives the same bytes."""
    entry = ZipInfo(name)
    entry.create_system, entry.external_attr = _UNIX, _PLAIN_FILE << 16
    return entry


def packed_name(path: str, suffix: str = "") -> str:
    """A name that needs no escaping: the specification says that the manifest escapes names, and Moodle does not.

    It ends in `suffix`, if one is given.
    """
    parts = [_plain(part) for part in path.split("/")]
    if suffix and extension(path) not in (HTML if suffix == "html" else {suffix}):
        parts[-1] += f"-{_digest(parts[-1])}.{suffix}"  # With no digest, a.md would collide with a.md.html.
    return "/".join(["web_resources", *parts])


def _plain(name: str) -> str:
    if not name.strip("."):  # The id of a text may be any string, such as an address.
        return f"_{len(name)}"
    plain = re.sub(r"[^A-Za-z0-9._-]+", "_", name)
    if plain == name:
        return name
    stem, suffix = posixpath.splitext(plain)
    return f"{stem}-{_digest(name)}{suffix}"


def _digest(name: str) -> str:
    return sha256(ascii(name).encode()).hexdigest()[:8]
