"""Settings of the whole process: budgets from the environment, and two that are held only while we work."""

import gc
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

from ..schema import InputError

NEW_OBJECTS = 200_000  # between two searches for garbage
KEPT_BYTES = 16_000_000

_lock, _undo, _users = Lock(), ExitStack(), 0


def size_setting(variable: str, default_mb: int) -> int:
    """In bytes, from an environment variable in megabytes."""
    megabytes = os.environ.get(variable) or str(default_mb)
    if not re.fullmatch(r"\d+(\.\d+)?", megabytes):
        raise InputError(f"{variable}: {megabytes!r} is not a number of megabytes")
    return int(float(megabytes) * 1e6)


@contextmanager
def tuned() -> Iterator[None]:
    """BLAS threads gain nothing on our small matrices, fight over the cores, and may round differently.

    And Python's collector, left as it is, would search our millions of records for cycles again and again.
    """
    global _users
    with _lock:
        _users += 1
        if _users == 1:
            _undo.enter_context(_libraries().limit(limits=1))
            _keep_freed_memory()
            first, *rest = gc.get_threshold()
            _undo.callback(gc.set_threshold, first, *rest)
            gc.set_threshold(first and max(first, NEW_OBJECTS), *rest)
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _undo.close()


@cache
def _keep_freed_memory() -> None:
    """Until it has freed one large block, glibc gives each array's pages back, and faults them in anew."""
    bytes(KEPT_BYTES)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
