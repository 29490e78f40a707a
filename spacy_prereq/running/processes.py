"""`map` over worker processes, any of which may be killed at any moment.

`ProcessPoolExecutor` waits for ever if a worker dies halfway through an answer, because all its workers write to one
pipe, which stays open. Here each has a pipe of its own, which closes when it dies.
"""

import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from multiprocessing.reduction import ForkingPickler
from queue import SimpleQueue
from threading import Event, RLock, Thread
from typing import Any

_starting = RLock()  # A worker that another thread forked meanwhile would hold our worker's end of its pipe open.


def spread(count: int, method: str, function: Callable, items: Iterable) -> Generator[Any, None, None]:
    """Raises `BrokenExecutor` as soon as a worker dies. No worker outlives the generator."""
    with closing(_Pool()) as pool, ThreadPoolExecutor(count) as threads:
        try:
            for _ in range(count):
                pool.add(_Worker(method, function))
            yield from threads.map(pool.call, items)
        except BaseException:
            pool.kill()  # The threads wait for their workers.
            raise


class _Pool:
    def __init__(self) -> None:
        self._workers: list[_Worker] = []
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._killed = Event()

    def add(self, worker: "_Worker") -> None:
        self._workers.append(worker)
        self._idle.put(worker)

    def call(self, item: Any) -> Any:
        if self._killed.is_set():
            raise BrokenExecutor
        worker = self._idle.get()
        try:
            answer, trace = worker.call(item)
        except (EOFError, OSError) as error:
            self.kill()
            raise BrokenExecutor from error
        finally:
            self._idle.put(worker)
        if trace:
            raise answer from RuntimeError(f"in a worker process:\n{trace}")
        return answer

    def kill(self) -> None:
        self._killed.set()
        for worker in self._workers:
            worker.process.kill()

    def close(self) -> None:
        for worker in () if self._killed.is_set() else self._workers:
            with suppress(OSError):
                worker.pipe.send(None)
        for worker in self._workers:
            worker.process.join()
            worker.pipe.close()


class _Worker:
    def __init__(self, method: str, function: Callable) -> None:
        context: Any = multiprocessing.get_context(method)
        # Sent with the first item: as an argument, a large one would block the start of a process that dies.
        self._unsent: Callable | None = function
        with _starting:
            self.pipe, theirs = context.Pipe()
            with theirs:
                self.process = context.Process(target=_serve, args=(theirs,))
                self.process.start()

    def call(self, item: Any) -> tuple[Any, str]:
        self.pipe.send((self._unsent, item))
        self._unsent = None
        return self.pipe.recv()


def _serve(pipe: Connection) -> None:
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and the parent reports it.
    Thread(target=_die_with_parent, daemon=True).start()
    function: Any = None
    with suppress(EOFError, OSError):  # The parent is gone.
        for sent, item in iter(pipe.recv, None):
            function = sent or function
            try:
                answer = ForkingPickler.dumps((function(item), ""))
            except BaseException as error:
                answer = ForkingPickler.dumps((_sendable(error), traceback.format_exc()))
            pipe.send_bytes(answer)


def _sendable(error: BaseException) -> BaseException:
    """A plug-in's own error may not survive the journey, while its message will."""
    try:
        ForkingPickler.loads(ForkingPickler.dumps(error))
    except Exception:
        return RuntimeError(f"{type(error).__name__}: {error}")
    return error


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
