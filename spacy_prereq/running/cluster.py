"""Run on a Dask cluster, whose scheduler gives a lost worker's tasks to the others."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from ..material import Entry
from ..schema import InputError
from .tuning import tuned
from .worker import Annotated, Annotator, batches, work

AHEAD_PER_THREAD, LEAST_AHEAD = 4, 32  # tasks sent and not yet collected, which bounds the cluster's memory


@contextmanager
def connected(client: Any) -> Iterator[Any]:
    """A client for a scheduler's address. The caller's own client, or None, is passed on as it is."""
    if not isinstance(client, str):
        yield client
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("a cluster needs Dask: install spacy-prereq with its `cluster` extra") from error
    try:
        own = Client(client, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{client}: no Dask scheduler answers at this address") from error
    with own:
        yield own


def run(annotator: Annotator, entries: Sequence[Entry], client: Any) -> Generator[list[Annotated], None, None]:
    """The results, a batch at a time and in order."""
    return spread(client, partial(work, annotator.job, annotator.code), batches(entries, _threads(client)), "annotate")


def spread(client: Any, function: Callable, items: Iterable, name: str = "compare") -> Generator[Any, None, None]:
    """`map`, on the workers."""
    from distributed import KilledWorker

    name, ahead = f"{name}-{os.urandom(8).hex()}", max(LEAST_AHEAD, AHEAD_PER_THREAD * _threads(client))
    # Sent once, as a task that can be run again. Scattered data would be lost with the worker that held it.
    shared = client.submit(_open, _Sealed(function), key=f"function-{name}")
    waiting: deque[Any] = deque()
    try:
        for number, item in enumerate(items):
            waiting.append(client.submit(_call, shared, _Sealed(item), key=f"{name}-{number}"))
            if len(waiting) > ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except KilledWorker as error:
        raise ChildProcessError("several workers died on the same task; they may need more memory") from error
    except CancelledError as error:
        raise ConnectionError(f"the cluster dropped the job ({' '.join(str(error).split())})") from error
    finally:
        for future in (shared, *waiting):
            future.release()


def _threads(client: Any) -> int:
    return max(sum(client.nthreads().values()), 1)


class _Sealed:
    """Opaque to Dask, which would otherwise take the value apart in search of futures."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _open(sealed: _Sealed) -> Any:
    return sealed.value


@tuned()
def _call(function: Callable, item: _Sealed) -> Any:
    return function(item.value)
