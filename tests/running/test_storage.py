"""Object storage, on a real S3 server, and Parquet shards."""

import errno
import os
import shutil

import fsspec
import pyarrow.parquet as pq
import pytest
from moto.server import ThreadedMotoServer
from running.pages import EXAMPLE, text

from spacy_prereq import InputError, analyze, load_course, registry
from spacy_prereq.cli import main
from spacy_prereq.running import shards


@pytest.fixture(scope="module")
def s3():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = "http://{}:{}".format(*server.get_host_and_port())
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }.items():
            patch.setenv(name, value)
        patch.setitem(fsspec.config.conf, "s3", {"key": "dummy", "secret": "dummy", "endpoint_url": endpoint})
        files = fsspec.filesystem("s3")
        files.mkdir("school")
        files.put(str(EXAMPLE), "school/lessons", recursive=True)
        yield files
    server.stop()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bucket_gives_the_same_course_as_a_folder(s3, example_course, jobs):
    assert text(analyze("s3://school/lessons", jobs=jobs)) == text(example_course)


def test_the_command_reads_and_writes_a_bucket(s3, example_course):
    outputs = ["-o", "s3://school/out/course.json", "-o", "s3://school/out/report.html"]
    assert main(["analyze", "s3://school/lessons", "-q", "--records", "s3://school/records", *outputs]) == 0
    saved = load_course("s3://school/out/course.json")
    assert (saved, saved.root) == (example_course, "s3://school/lessons")
    assert sorted(s3.ls("school/out")) == ["school/out/course.json", "school/out/report.html"]
    assert pq.read_table("school/records", filesystem=s3)["id"].to_pylist() == sorted(example_course.order)


@pytest.mark.parametrize("kind", registry.outputs.names())
def test_every_output_of_local_pages_goes_to_a_bucket_the_same_each_time(s3, example_course, kind):
    for folder in ("first", "second/deeper"):
        example_course.save(f"s3://school/{folder}/course.{kind}")
    assert s3.cat_file(f"school/first/course.{kind}") == s3.cat_file(f"school/second/deeper/course.{kind}") != b""


def test_a_failed_save_leaves_the_earlier_object(s3):
    course = analyze(EXAMPLE / "energy")
    course.save("s3://school/kept.json")
    before = s3.cat_file("school/kept.json")
    course.documents[-1].concepts.append(None)
    with pytest.raises(AttributeError):
        course.save("s3://school/kept.json")
    assert s3.cat_file("school/kept.json") == before


def test_a_page_in_a_bucket_is_not_overwritten(s3, capsys):
    assert main(["analyze", "s3://school/lessons", "-o", "s3://school/lessons/energy/conservation.html"]) == 2
    assert "would overwrite an input" in capsys.readouterr().err


def test_a_missing_bucket_is_named_before_the_work(s3, capsys):
    assert main(["analyze", str(EXAMPLE), "-o", "s3://nowhere/course.json"]) == 2
    assert "s3://nowhere/course.json" in capsys.readouterr().err


@pytest.mark.parametrize("concepts", [None, ["kinetic energy", "zebra"]])
def test_shards_hold_each_page_and_do_not_depend_on_the_processes(tmp_path, monkeypatch, concepts):
    monkeypatch.setattr(shards, "SHARD_TEXT_BYTES", 3000)
    course = analyze(EXAMPLE, concepts=concepts, records_to=tmp_path / "one")
    analyze(EXAMPLE, concepts=concepts, records_to=tmp_path / "two", jobs=2)
    one, two = ({path.name: path.read_bytes() for path in (tmp_path / name).iterdir()} for name in ("one", "two"))
    assert one == two and len(one) > 3 and "_SUCCESS" in one
    assert len({pq.read_schema(path) for path in (tmp_path / "one").glob("*.parquet")}) == 1
    pages = {page["id"]: page for page in pq.read_table(tmp_path / "one").to_pylist()}
    assert sorted(pages) == sorted(course.order)
    page = pages["energy/kinds-of-energy.md"]
    likely = [mention for mention in page["mentions"] if page["scores"][mention["concept"]] > 0.5]
    assert "kinetic energy" in {page["text"][mention["start"] : mention["end"]] for mention in likely}


def test_shards_of_two_runs_do_not_mix(tmp_path):
    analyze(EXAMPLE / "energy", records_to=tmp_path)
    with pytest.raises(InputError, match="this folder holds the shards of a finished run"):
        analyze(EXAMPLE / "forces", records_to=tmp_path)


def test_shards_that_are_someone_elses_are_left_alone(tmp_path):
    (tmp_path / "part-00000.parquet").write_text("theirs")
    with pytest.raises(InputError, match="this folder is not empty"):
        analyze(EXAMPLE / "energy", records_to=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]


def test_a_full_disk_or_a_kill_does_not_block_the_next_run(tmp_path, monkeypatch):
    full, killed = tmp_path / "full", tmp_path / "killed"

    def fill_the_disk(table, file, **options):
        file.write(b"PAR1")
        shutil.copytree(full, killed)  # what a kill at this moment would leave
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"full: the shards could not be .*No space"):
        patch.setattr(pq, "write_table", fill_the_disk)
        analyze(EXAMPLE / "energy", records_to=full)
    assert not list(full.iterdir()) and (killed / "part-00000.parquet").exists()
    for folder in (full, killed):
        course = analyze(EXAMPLE / "energy", records_to=folder)
        assert sorted(path.name for path in folder.iterdir()) == ["_SUCCESS", "part-00000.parquet"]
        assert sorted(pq.read_table(folder)["id"].to_pylist()) == sorted(course.order)
