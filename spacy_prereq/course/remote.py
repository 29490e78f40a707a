"""Targets at fsspec addresses, such as s3://bucket/course.json."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from ..material.entries import input_error
from ..material.storage import file_system
from ..schema import InputError


def check_address(address: str) -> bytes | None:
    """The first kilobyte of what is there now, if anything is."""
    if address.lower().startswith("http"):
        raise InputError(f"{address}: a web address cannot be written to")
    files, path = file_system(address)
    try:
        if files.isdir(path):
            raise InputError("this is a folder; name a file to write")
        if files.isfile(path):
            return files.cat_file(path, 0, 1024) if files.size(path) else b""
        # An object store has no folders until they hold something, so only the bucket must exist.
        if (bucket := path.partition("/")[0]) and not files.exists(bucket):
            raise InputError(f"{bucket} does not exist")
    except Exception as error:
        raise input_error(address, error, "it could not be reached") from error
    return None


def download(address: str, size: int) -> Iterator[bytes]:
    """The file in pieces of `size` bytes; none if there is no such file."""
    files, path = file_system(address)
    try:
        if files.isfile(path):
            with files.open(path, "rb") as file:
                while piece := file.read(size):
                    yield piece
    except Exception as error:
        raise input_error(address, error, "it could not be read") from error


def lies_in(address: str, other: str) -> bool:
    (files, path), (other_files, folder) = file_system(address), file_system(other)
    return files.protocol == other_files.protocol and f"{path}/".startswith(posixpath.join(folder, ""))


@contextmanager
def upload(address: str) -> Iterator[BinaryIO]:
    """A local file that is sent once it is whole. An object store then replaces the earlier one in one step."""
    files, path = file_system(address)
    with TemporaryDirectory() as folder:
        with (local := Path(folder, "output")).open("wb") as file:
            yield file
        try:
            files.put_file(str(local), path)
        except Exception as error:
            raise input_error(address, error, "it could not be written") from error
