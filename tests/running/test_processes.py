import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import pytest
from running.pages import many, text

from spacy_prereq import InputError, analyze

posix = pytest.mark.skipif(os.name == "nt", reason="POSIX signals")


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return many(tmp_path_factory.mktemp("pages"), 40)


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


def test_no_jobs_is_refused(lessons):
    with pytest.raises(InputError, match="cannot run 0 jobs"):
        analyze(lessons, jobs=0)


def test_a_strict_run_stops_its_workers(lessons):
    (lessons / "a.html").touch()
    before = set(psutil.Process().children())
    with pytest.raises(InputError, match=r"a\.html: the file is empty"):
        analyze(lessons, jobs=2, strict=True)
    assert not set(psutil.Process().children()) - before


@contextmanager
def under_way(pages, folder):
    """The command and its workers, once some pages are done."""
    options = ["--jobs", "2", "--cache", folder / "cache", "-o", folder / "course.json", "-q"]
    words = [sys.executable, "-m", "spacy_prereq", "analyze", pages, *options]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A shell's background jobs ignore it.
    with psutil.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heed) as process:
        try:
            while len(list(folder.glob("cache/*.record"))) < 10:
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
def test_a_killed_run_leaves_no_workers_and_resumes(pages, tmp_path):
    with under_way(pages, tmp_path) as (process, _):
        process.kill()
        assert ending(process)[0] == -signal.SIGKILL
    done = {path: path.stat().st_ino for path in tmp_path.glob("cache/*.record")}
    assert len(done) < len(list(pages.rglob("*.html")))
    assert text(analyze(pages, cache=tmp_path / "cache")) == text(analyze(pages))
    assert done == {path: path.stat().st_ino for path in done}
