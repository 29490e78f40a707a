"""Two settings of the whole process, held only while we work."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

NEW_OBJECTS = 200_000  # between two searches for garbage

_lock, _undo, _users = Lock(), ExitStack(), 0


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
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
