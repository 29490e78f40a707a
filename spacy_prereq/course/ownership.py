"""Tells a file that we wrote, and that nobody has changed since, from one that must not be replaced.

A format with room for a comment carries its own checksum, which so survives a copy or a commit. For any other, the
checksum lies beside the file, in a hidden one.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from enum import Enum, auto
from functools import partial
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from ..files import atomic_write
from ..schema import InputError
from . import is_address
from .unsigned import GENERATED, START_BYTES, is_unsigned_output

_DIGITS = 16
_BLANK = b"0" * _DIGITS
# What an output yields in its first kilobyte. The zeros become its checksum as it is written.
SIGNATURE = f"{GENERATED}, checksum {_BLANK.decode()}"
HEAD_BYTES = 1024
FOLDER_CHECKSUM = ".checksum"
_SIGNED = re.compile(rb"%b, checksum ([0-9a-f]{%d})" % (GENERATED.encode(), _DIGITS))


class State(Enum):
    FREE = auto()  # missing, empty, or as we wrote it
    UNSIGNED = auto()  # it has the shape of our output, and no checksum to prove it unchanged
    EDITED = auto()
    FOREIGN = auto()


_CAUSES = {
    State.EDITED: "it was changed after spacy-prereq wrote it",
    State.FOREIGN: "it exists, and is not as spacy-prereq writes it",
}


def check_replaceable(name: str) -> None:
    """Raises InputError if writing to this path or address would destroy someone's work."""
    _refuse(name, _state(name))


def _refuse(name: str, state: State) -> None:
    if state in _CAUSES:
        raise InputError(f"{name}: {_CAUSES[state]}; choose another name, or give --force to replace it")


def write_owned(name: str, pieces: Iterable[bytes], force: bool = False) -> str | None:
    """Writes a whole file, so that a later run knows it for ours.

    An unsigned output may hold an edit that we cannot see, so it is kept under the name that is returned.
    """
    head, backup = bytearray(), None

    def written(file: BinaryIO) -> Iterator[bytes]:
        for piece in pieces:
            head.extend(piece[: HEAD_BYTES - len(head)])
            file.write(piece)
            yield piece

    with _writing(name) as file:
        digest = _digest(written(file)).encode()
        is_file = file.seekable() and (is_address(name) or Path(name).is_file() or not Path(name).exists())
        signature = _SIGNED.search(head)
        is_signed = bool(signature and signature[1] == _BLANK)
        if is_file and signature and is_signed:
            file.seek(signature.start(1))
            file.write(digest)
        if not force:  # Only now, since the file may have been edited during a long run.
            _refuse(name, state := _state(name))
            if state is State.UNSIGNED:
                with _writing(backup := _beside(name, "bak")) as copy:
                    copy.writelines(_chunks(name))
    if is_file and not is_signed:
        with suppress(OSError), _writing(_beside(name, "checksum")) as record:  # The output itself is whole.
            record.write(digest + b"\n")
    return backup


def sign_folder(folder: Path) -> None:
    """Records what a folder that we have just written holds."""
    (folder / FOLDER_CHECKSUM).write_text(_folder_digest(folder), encoding="ascii")


def check_folder_replaceable(folder: Path) -> None:
    """Raises InputError if a folder was signed, and has changed since."""
    record = folder / FOLDER_CHECKSUM
    if record.is_file() and record.read_bytes().strip() != _folder_digest(folder).encode():
        _refuse(str(folder), State.EDITED)


def _folder_digest(folder: Path) -> str:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*"))
    return _digest(piece for name in names for piece in chain([os.fsencode(name)], _chunks(str(folder / name))))


def _digest(chunks: Iterable[bytes]) -> str:
    checksum = sha256()
    for chunk in chunks:
        checksum.update(chunk.replace(b"\r", b""))  # Git changes the ends of lines, which is no edit.
    return checksum.hexdigest()[:_DIGITS]


def _state(name: str) -> State:
    chunks = _chunks(name)
    if not (first := next(chunks, b"")):
        return State.FREE
    if signature := _SIGNED.search(first, 0, HEAD_BYTES):
        recorded, first = signature[1], first[: signature.start(1)] + _BLANK + first[signature.end(1) :]
    elif not (recorded := next(_chunks(_beside(name, "checksum")), b"").strip()):
        return State.UNSIGNED if is_unsigned_output(name, first) else State.FOREIGN
    return State.FREE if _digest(chain([first], chunks)).encode() == recorded else State.EDITED


def _beside(name: str, suffix: str) -> str:
    if is_address(name):
        folder, _, file = name.rpartition("/")
        return f"{folder}/.{file}.{suffix}"
    path = Path(name).resolve()
    return str(path.with_name(f".{path.name}.{suffix}"))


def _chunks(name: str) -> Iterator[bytes]:
    """None for a missing file, a pipe or a device."""
    if is_address(name):
        from .remote import download

        yield from download(name, START_BYTES)
    elif os.path.isfile(name):  # noqa: PTH113 - unlike Path's, it is false for a name that is too long
        with Path(name).open("rb") as file:
            yield from iter(partial(file.read, START_BYTES), b"")


def _writing(name: str) -> AbstractContextManager[BinaryIO]:
    if not is_address(name):
        return atomic_write(name)
    from .remote import upload

    return upload(name)
