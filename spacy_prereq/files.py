"""Writing a file so that a full disk, Ctrl-C or a kill leaves the earlier one as it was."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once the block ends without an error."""
    given = Path(path)
    if given.exists() and not given.is_file():  # A pipe or a device is written to, never replaced.
        with given.open("wb") as file:
            yield file
        return
    target = given.resolve()  # A link stays a link.
    # Hidden, so that what a kill leaves behind is not read as material.
    partial = target.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            raise OSError(error.errno, error.strerror, str(given)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)
