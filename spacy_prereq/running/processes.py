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
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Thread
from typing import Any


def spread(workers: int, method: str, function: Callable, items: Iterable) -> Generator[Any, None, None]:
    """Raises `BrokenExecutor` if a worker dies. No worker outlives the generator."""
    idle: SimpleQueue[_Worker] = SimpleQueue()

    def ask(item: Any) -> Any:
        worker = idle.get()
        try:
            return worker.call(function, item)
        finally:
            idle.put(worker)

    # Left in reverse: the threads can end only once their workers have, and the pipes close last.
    with ExitStack() as pipes, ThreadPoolExecutor(workers) as threads, ExitStack() as processes:
        for _ in range(workers):
            ours, theirs = multiprocessing.Pipe()
            with theirs:
                idle.put(processes.enter_context(_Worker(method, pipes.enter_context(ours), theirs)))
        yield from threads.map(ask, items)


class _Worker:
    def __init__(self, method: str, ours: Connection, theirs: Connection) -> None:
        context: Any = multiprocessing.get_context(method)
        self._pipe, self._briefed = ours, False
        self._process = context.Process(target=_serve, args=(theirs,))
        self._process.start()

    def call(self, function: Callable, item: Any) -> Any:
        try:
            if not self._briefed:  # Not an argument of the process: starting one that dies would block on a large one.
                self._pipe.send(function)
                self._briefed = True
            self._pipe.send([item])
            answer, trace = self._pipe.recv()
        except (EOFError, OSError) as error:
            raise BrokenExecutor from error
        if trace:
            raise answer from RuntimeError(f"in a worker process:\n{trace}")
        return answer

    def __enter__(self) -> "_Worker":
        return self

    def __exit__(self, fault: object, *_: object) -> None:
        if fault or not self._briefed:
            self._process.kill()
        else:
            with suppress(OSError):
                self._pipe.send([])
        self._process.join()


def _serve(pipe: Connection) -> None:
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and the parent reports it.
    Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # The parent is gone.
        function = pipe.recv()
        while arguments := pipe.recv():
            try:
                answer = function(*arguments), ""
            except Exception as error:
                answer = error, traceback.format_exc()
            pipe.send(answer)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
