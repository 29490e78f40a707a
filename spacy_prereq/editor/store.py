"""The corrections file on disk, which the user, another editor or a version control system may change at any time."""

from collections.abc import Iterable
from hashlib import sha256
from os import fsencode
from pathlib import Path
from tempfile import gettempdir

from filelock import FileLock
from w3lib.encoding import html_encoding, read_bom, to_unicode

from ..course.corrections import Corrections
from ..course.saving import check_place
from ..files import atomic_write
from ..material.entries import GENERATOR_MARK
from ..readers.decoding import decode
from ..registry import readers
from ..schema import InputError

# With the mark, a file that lies among the lessons is never taken for one.
HEADING = f"# Corrections, {GENERATOR_MARK.decode()} edit. You may change them here too.\n"
LOCK_SECONDS = 10


class CorrectionsFile:
    """Its content is handled as bytes, so that a change made elsewhere is never missed. Empty stands for no file."""

    def __init__(self, name: str) -> None:
        self.name, self.path = name, Path(name).expanduser().resolve()
        digest = sha256(fsencode(self.path)).hexdigest()[:16]
        self._lock = FileLock(Path(gettempdir(), f"spacy-prereq-{digest}.lock"), timeout=LOCK_SECONDS)

    def check(self, inputs: Iterable[str]) -> None:
        """Refuse, before any long work, a file that cannot be written or that may be a lesson."""
        check_place(self.path)
        kind = self.path.suffix[1:].lower()
        if (kind != "txt" and kind in readers) or any(Path(each).resolve() == self.path for each in inputs):
            raise InputError(f"{self.name}: edits would be written to this file; name a .txt file that is no input")

    def read(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""

    def corrections(self, content: bytes) -> Corrections:
        """What `analyze --corrections` would read from this content."""
        return Corrections(decode(content, self.name), self.name)

    def replace(self, expected: bytes, content: bytes) -> bool:
        """Write `content` whole, unless the file no longer holds what is `expected`. Says whether it did."""
        check_place(self.path)
        with self._lock:
            if self.read() != expected:
                return False
            with atomic_write(self.path) as file:
                file.write(content)
        return True


def text_of(content: bytes) -> str:
    """The text to edit, with its own line endings. A new file starts with a heading."""
    text = to_unicode(content, _encoding(content)).lstrip("\ufeff") or HEADING
    return text if "\n" in text else text.replace("\r", "\n")


def encoded_like(earlier: bytes, text: str) -> bytes:
    """In the encoding that the file had, or in UTF-8 where that one lacks a character."""
    try:
        return (read_bom(earlier)[1] or b"") + text.encode(_encoding(earlier))
    except UnicodeEncodeError:
        return text.encode()


def _encoding(content: bytes) -> str:
    return read_bom(content)[0] or html_encoding(None, content.replace(b"<", b" "))
