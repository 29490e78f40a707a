"""Run a job on this machine's cores."""

import math
import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..material import Entry
from . import processes
from .worker import Annotated, Annotator, adopt, batches, work

# The input that repays the start of one more process. Unless it is forked, it must first import spaCy.
FORKED_BYTES, SPAWNED_BYTES = 1_000_000, 8_000_000


def run(annotator: Annotator, entries: Sequence[Entry], jobs: int | None) -> Generator[list[Annotated], None, None]:
    """The results, a batch at a time and in order."""
    method, workers = _start_method(), cores(entries, jobs)
    if workers == 1:
        yield from map(annotator, batches(entries, 1))
        return
    annotate = partial(work, annotator.job, annotator.code)
    adopt(annotator)
    try:
        yield from processes.spread(workers, method, annotate, batches(entries, workers))
    except BrokenExecutor as error:
        advice = "" if method == "fork" else ", or a script lacks `if __name__ == '__main__':`"
        kept = "; finished pages are in the cache" if annotator.job.cache else ""
        raise ChildProcessError(f"a worker process died: it was killed, ran out of memory{advice}{kept}") from error
    finally:
        adopt(None)


def cores(entries: Sequence[Entry], jobs: int | None) -> int:
    """How many processes to use. With `jobs=None`, as many as the work is worth."""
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
    return min(wanted, available_cores())


def available_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """Those that this process may run on, within a container's quota of CPU time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # cgroup versions 2 and 1
        with suppress(OSError, ValueError):  # With no quota, the first has "max" and the second -1.
            quota, period = map(int, " ".join((cgroup / name).read_text() for name in names).split())
            return min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores
