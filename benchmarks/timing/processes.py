"""Each measurement runs in a new process, so that none gains from the words that another has seen."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

BENCHMARKS = Path(__file__).parents[1]


class Cost(NamedTuple):
    wall: float
    cpu: float  # of the process and its workers
    megabytes: float  # the peak of the largest process
    output: str


def python(*arguments: object, statuses: tuple[int, ...] = (0,)) -> Cost:
    words = [sys.executable, *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in statuses:
            raise ChildProcessError(f"{' '.join(words)} failed:\n{errors.read()[-2000:]}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        return Cost(wall, usage.ru_utime + usage.ru_stime, peak, output.read())


def command(*arguments: object, statuses: tuple[int, ...] = (0,)) -> Cost:
    return python("-m", "spacy_prereq", *arguments, statuses=statuses)


def probe(name: str, *arguments: object) -> dict[str, Any]:
    """What a function of probes.py returns, and the peak memory of its process."""
    cost = python(Path(__file__).with_name("probes.py"), name, *arguments)
    return json.loads(cost.output.splitlines()[-1]) | {"megabytes": cost.megabytes}
