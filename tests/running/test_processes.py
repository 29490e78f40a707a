import os
import signal
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import pytest
import spacy
from running.pages import EXAMPLE, many, text

from spacy_prereq import InputError, analyze, read
from spacy_prereq.running.pool import available_cores
from spacy_prereq.running.processes import spread

posix = pytest.mark.skipif(os.name == "nt", reason="POSIX signals")


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return many(tmp_path_factory.mktemp("pages"), 40)


@pytest.fixture(scope="module")
def long_pages(tmp_path_factory):
    """What a worker sends back for any one of them is more than a pipe holds."""
    folder = tmp_path_factory.mktemp("long")
    prose = "".join(f"{doc.text}\n\n" for doc in read(spacy.blank("en"), EXAMPLE))
    for number in range(30):
        (folder / f"{number}.txt").write_text(f"Take {number}\n\n{prose * 10}")
    return folder


@pytest.mark.parametrize("options", [{}, {"concepts": ["force", "kinetic energy"]}])
def test_any_number_of_processes_gives_the_same_course(lessons, options):
    (lessons / "empty.html").touch()
    one = analyze(lessons, **options)
    assert [notice.id for notice in one.skipped] == ["empty.html"]
    assert text(analyze(lessons, jobs=3, **options)) == text(one)
    assert text(analyze(lessons, jobs=None, **options)) == text(one)


def test_spawned_workers_give_the_same_course(lessons, example_course):
    script = (
        "import json, multiprocessing, sys, spacy_prereq\n"
        "multiprocessing.set_start_method('spawn')\n"
        "print(json.dumps(spacy_prereq.analyze(sys.argv[1], jobs=2).to_dict()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, lessons], text=True) == text(example_course) + "\n"


def test_a_script_with_no_main_guard_is_told_so(lessons, tmp_path):
    """Its workers die as they start, before they have read the concept list, which is more than a pipe holds."""
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, sys, spacy_prereq\n"
        "multiprocessing.set_start_method('spawn', force=True)\n"
        "spacy_prereq.analyze(sys.argv[1], concepts=[f'force{n:0100}' for n in range(3000)], jobs=2)"
    )
    ended = subprocess.run([sys.executable, script, lessons], capture_output=True, text=True, timeout=120)
    assert "a script lacks `if __name__ == '__main__':`" in ended.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000\n"}, 8),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu.max": "6400000 100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, files, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert available_cores(tmp_path) == expected


def test_no_jobs_is_refused(lessons):
    with pytest.raises(InputError, match="cannot run 0 jobs"):
        analyze(lessons, jobs=0)


def test_a_strict_run_stops_its_workers(lessons):
    (lessons / "a.html").touch()
    before = set(psutil.Process().children())
    with pytest.raises(InputError, match=r"a\.html: the file is empty"):
        analyze(lessons, jobs=2, strict=True)
    assert not set(psutil.Process().children()) - before


def misbehave(how):
    class Unsendable(Exception):
        """A local class cannot be pickled."""

    if how == "die":
        os._exit(1)
    if how == "stall":
        time.sleep(600)
    raise SystemExit("no licence") if how == "exit" else Unsendable("no licence")


@posix
@pytest.mark.parametrize(("how", "kind"), [("exit", SystemExit), ("raise", RuntimeError)])
def test_any_error_in_a_worker_keeps_its_message(how, kind):
    with pytest.raises(kind, match="no licence"):
        list(spread(1, "fork", misbehave, [how]))


@posix
def test_a_death_ends_the_run_while_an_earlier_item_stalls():
    with pytest.raises(BrokenExecutor):
        list(spread(2, "fork", misbehave, ["stall", "die"]))


@contextmanager
def under_way(pages, folder, done=10):
    """The command and its workers, once some pages are done."""
    options = ["--jobs", "2", "--cache", folder / "cache", "-o", folder / "course.json", "-q"]
    words = [sys.executable, "-m", "spacy_prereq", "analyze", pages, *options]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A shell's background jobs ignore it.
    with psutil.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heed) as process:
        try:
            while len(list(folder.glob("cache/*.record"))) < done:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.005)
            yield process, process.children(recursive=True)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def ending(process):
    """Reading to the end also waits for the workers, which hold the same pipe."""
    errors = process.communicate(timeout=120)[1]
    assert "Traceback" not in errors
    return process.returncode, errors[errors.find("spacy-prereq:") :].strip()


@posix
def test_ctrl_c_gives_one_line_and_no_output(pages, tmp_path):
    with under_way(pages, tmp_path) as (process, _):
        os.killpg(process.pid, signal.SIGINT)
        assert ending(process) == (130, "spacy-prereq: interrupted")
    assert not (tmp_path / "course.json").exists()


@posix
def test_a_killed_worker_gives_one_line(pages, tmp_path):
    with under_way(pages, tmp_path) as (process, workers):
        workers[-1].kill()
        status, message = ending(process)
    assert status == 2
    assert message.startswith("spacy-prereq: a worker process died") and "\n" not in message


@posix
@pytest.mark.parametrize(
    ("blow", "status", "says"), [(signal.SIGTERM, 2, "a worker process died"), (signal.SIGINT, 130, "interrupted")]
)
def test_workers_that_die_halfway_through_an_answer_end_the_run(long_pages, tmp_path, blow, status, says):
    with under_way(long_pages, tmp_path, done=1) as (process, workers):
        process.suspend()  # It reads no more, so each worker comes to a halt as it writes.
        while any(worker.cpu_percent(0.2) or worker.status() != psutil.STATUS_SLEEPING for worker in workers):
            pass
        for victim in [*workers, process] if blow == signal.SIGINT else workers:
            victim.send_signal(blow)
        process.resume()
        code, message = ending(process)
    assert code == status and message.startswith(f"spacy-prereq: {says}")


@posix
def test_a_killed_run_leaves_no_workers_and_resumes(pages, tmp_path):
    with under_way(pages, tmp_path) as (process, _):
        process.kill()
        assert ending(process)[0] == -signal.SIGKILL
    done = {path: path.stat().st_ino for path in tmp_path.glob("cache/*.record")}
    assert len(done) < len(list(pages.rglob("*.html")))
    assert text(analyze(pages, cache=tmp_path / "cache")) == text(analyze(pages))
    assert done == {path: path.stat().st_ino for path in done}
