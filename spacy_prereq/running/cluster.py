"""Run a job on a Dask cluster, whose scheduler gives a lost worker's batches to the others."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from ..material import Entry
from ..schema import InputError
from .worker import Annotated, Annotator, Job, batches, work

AHEAD_PER_THREAD, LEAST_AHEAD = 4, 64  # batches sent and not yet collected, which bounds the workers' memory


def run(annotator: Annotator, entries: Sequence[Entry], client: Any) -> Generator[list[Annotated], None, None]:
    try:
        from distributed import KilledWorker
    except ImportError as error:
        raise InputError("a cluster needs Dask: pip install 'spacy-prereq[cluster]'") from error

    with _connected(client) as client:
        threads = max(sum(client.nthreads().values()), 1)
        # A task, which can be run again. Scattered data would be lost with the worker that held it.
        job = client.submit(_same, annotator.job, key=f"job-{annotator.job.name}")
        waiting: deque[tuple[Any, str]] = deque()
        try:
            for number, batch in enumerate(batches(entries, threads)):
                key = f"annotate-{annotator.job.name}-{number}"
                waiting.append((client.submit(_work, job, annotator.code, _Batch(batch), key=key), batch[0].id))
                if len(waiting) > max(LEAST_AHEAD, AHEAD_PER_THREAD * threads):
                    yield waiting[0][0].result()
                    waiting.popleft()
            while waiting:
                yield waiting[0][0].result()
                waiting.popleft()
        except KilledWorker as error:
            raise ChildProcessError(f"{waiting[0][1]}: workers keep dying on the batch that starts here") from error
        except CancelledError as error:
            raise ConnectionError(f"the cluster dropped the job ({' '.join(str(error).split())})") from error
        finally:
            for future, _ in waiting:
                future.release()


class _Batch:
    """Opaque to Dask, which would otherwise take each entry apart in search of futures."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries


def _same(job: Job) -> Job:
    return job


def _work(job: Job, code: bytes | None, batch: _Batch) -> list[Annotated]:
    return work(job, code, batch.entries)


@contextmanager
def _connected(client: Any) -> Iterator[Any]:
    """The caller's own client stays open."""
    if not isinstance(client, str):
        yield client
        return
    from distributed import Client

    try:
        own = Client(client, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{client}: no Dask scheduler answers at this address") from error
    with own:
        yield own
