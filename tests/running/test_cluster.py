import logging
import socket

import dask
import psutil
import pytest
from distributed import Client, LocalCluster, get_task_stream
from running.pages import many, text

from spacy_prereq import InputError, analyze, load_course, registry
from spacy_prereq.classifiers.default.batches import BATCH_ROWS
from spacy_prereq.cli import main


@pytest.fixture(scope="module")
def client():
    place = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=2, silence_logs=logging.CRITICAL, **place) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_the_command_gives_the_same_bytes_on_a_cluster(client, lessons, tmp_path):
    here, there = tmp_path / "here.json", tmp_path / "there.json"
    common = ["analyze", str(lessons), "-q", "--no-cache", "-o"]
    assert main([*common, str(here)]) == 0
    assert main([*common, str(there), "--scheduler", client.scheduler.address]) == 0
    assert there.read_bytes() == here.read_bytes()
    assert len(load_course(there).order) == 10


def test_a_worker_with_other_plug_ins_is_refused(client, lessons, monkeypatch):
    def read(resource):
        raise AssertionError("only this process has it")

    monkeypatch.setitem(registry.readers._registered, "md", read)
    with pytest.raises(InputError, match="a worker has other code, plug-ins or weights"):
        analyze(lessons, client=client)


def test_the_workers_compare_the_concepts_too(client, tmp_path):
    terms = [f"term{number}" for number in range(BATCH_ROWS // 10 + 50)]
    for page in range(10):
        (tmp_path / f"{page}.txt").write_text(f"Page {page} has these. " + ". ".join(terms))
    with get_task_stream(client) as stream:
        assert text(analyze(tmp_path, concepts=terms, client=client)) == text(analyze(tmp_path, concepts=terms))
    assert sum(task["key"].startswith("compare") for task in stream.data) > 1


def test_a_worker_killed_halfway_changes_nothing(client, tmp_path):
    pages, unfinished = many(tmp_path, 40), []
    victim, pid = next(iter(client.run(lambda: psutil.Process().pid).items()))

    def kill(done, total):
        if done > total // 4 and not unfinished:
            psutil.Process(pid).suspend()
            unfinished.extend([*client.processing()[victim], *client.has_what()[victim]])
            psutil.Process(pid).kill()

    assert text(analyze(pages, client=client, progress=kill)) == text(analyze(pages))
    assert any(key.startswith("annotate") for key in unfinished)


def test_an_address_with_no_scheduler_is_named(lessons):
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match=f"{address}: no Dask scheduler answers"):
            analyze(lessons, client=address)


def test_texts_in_memory_are_sent_to_the_workers(client, lessons):
    texts = {path.name: path.read_bytes() for path in lessons.iterdir() if path.is_file()}
    assert text(analyze(texts, client=client)) == text(analyze(texts))
