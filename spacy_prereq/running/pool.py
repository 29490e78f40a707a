"""Run a job on this machine's cores."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from threading import Thread

from ..material import Entry
from .worker import Annotated, Annotator, Job, adopt, batches, work

# The input that repays the start of one more process. Unless it is forked, it must first import spaCy.
FORKED_BYTES, SPAWNED_BYTES = 1_000_000, 8_000_000
WINDOWS_LIMIT = 61

_task: tuple[Job, bytes | None]


def run(annotator: Annotator, entries: Sequence[Entry], jobs: int | None) -> Generator[list[Annotated], None, None]:
    method, workers = _start_method(), cores(entries, jobs)
    if workers == 1:
        yield from map(annotator, batches(entries, 1))
        return
    if os.name == "nt":
        workers = min(workers, WINDOWS_LIMIT)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start, (annotator.job, annotator.code))
    adopt(annotator)
    try:
        yield from pool.map(_work, batches(entries, workers))
    except BrokenProcessPool as error:
        advice = "" if method == "fork" else ", or a script lacks `if __name__ == '__main__':`"
        kept = "; finished pages are in the cache" if annotator.job.cache else ""
        raise ChildProcessError(f"a worker process died: it was killed, ran out of memory{advice}{kept}") from error
    finally:
        adopt(None)
        pool.shutdown(cancel_futures=True)


def cores(entries: Sequence[Entry], jobs: int | None) -> int:
    return min(jobs or _worthwhile(entries, _start_method() == "fork"), len(entries))


def spread(threads: int, function: Callable, items: Iterable) -> Iterator:
    """`map`, for work in NumPy and SciPy, which let other threads run. Few items are held at once."""
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future] = deque()
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def _start_method() -> str:
    return multiprocessing.get_start_method(allow_none=True) or multiprocessing.get_all_start_methods()[0]


def _worthwhile(entries: Sequence[Entry], forked: bool) -> int:
    wanted = sum(entry.size for entry in entries) // (FORKED_BYTES if forked else SPAWNED_BYTES)
    if wanted < 2 or multiprocessing.current_process().daemon:  # A daemon may have no children.
        return 1
    from joblib import cpu_count  # It knows a container's quota.

    return min(wanted, cpu_count())


def _start(job: Job, code: bytes | None) -> None:
    global _task
    _task = job, code
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and the parent reports it.
    Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(entries: Sequence[Entry]) -> list[Annotated]:
    return work(*_task, entries)
