import os
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from running.pages import many, text

import spacy_prereq
from spacy_prereq import InputError, analyze, registry
from spacy_prereq.cli import main
from spacy_prereq.readers.text import read as read_text

PAGE = """<link rel="stylesheet" href="site.css"><h1>Motion</h1>
<p>We study <span class="key">velocity</span> here, and how a velocity changes over time.</p>"""


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def annotated(folder, cache, **options):
    """How many files a run annotates, as the cache shows it, after checking that it gives what a cold run gives."""

    def files():
        return {(path.name, path.stat().st_ino) for path in cache.glob("*.record")}

    before = files()
    assert text(analyze(folder, cache=cache, **options)) == text(analyze(folder, **options))
    return len(files() - before)


def test_a_rerun_annotates_only_the_edited_page(lessons, cache):
    assert annotated(lessons, cache) == 10
    assert annotated(lessons, cache) == 0
    page = lessons / "energy/kinds-of-energy.md"
    before = page.stat()
    page.write_bytes(page.read_bytes().replace(b"kinetic", b"dynamic"))
    os.utime(page, ns=(before.st_atime_ns, before.st_mtime_ns))  # the same size and date
    assert annotated(lessons, cache) == 1


def test_a_moved_folder_is_still_cached(lessons, cache):
    analyze(lessons, cache=cache)
    assert annotated(lessons.rename(lessons.with_name("moved")), cache) == 0


def test_a_linked_stylesheet_is_part_of_the_key(tmp_path, cache):
    site = tmp_path / "site"
    site.mkdir()
    (site / "motion.html").write_text(PAGE)
    (site / "other.md").write_text("Mass is the amount of matter in a body.")
    assert annotated(site, cache) == 2
    (site / "site.css").write_text("@import 'terms.css';")
    assert annotated(site, cache) == 1
    (site / "terms.css").write_text(".key { font-weight: bold }")
    assert annotated(site, cache) == 1
    (site / "terms.css").write_text(".key { font-weight: normal }")
    assert annotated(site, cache) == 1
    (site / "site.css").unlink()
    assert annotated(site, cache) == 1


@pytest.mark.parametrize("options", [{"concepts": ["force", "energy"]}, {"matching": "stem"}, {"split": 2}])
def test_settings_are_part_of_the_key(lessons, cache, options):
    analyze(lessons / "energy", cache=cache)
    assert annotated(lessons / "energy", cache, **options) == 3
    assert annotated(lessons / "energy", cache, **options, method="vm-entering") == 0


def test_a_model_saved_again_in_the_same_place_is_another_model(lessons, cache, tmp_path):
    for concepts in (["force"], ["energy"]):
        spacy_prereq.load(concepts=concepts).to_disk(tmp_path / "model")
        assert annotated(lessons / "energy", cache, model=tmp_path / "model") == 3


def test_a_reader_with_no_source_file_is_never_cached(tmp_path, cache, monkeypatch):
    notebook = {"__name__": "a_notebook", "read_text": read_text}
    exec("def read(resource): return read_text(resource)", notebook)
    monkeypatch.setitem(registry.readers._registered, "note", notebook["read"])
    (tmp_path / "mass.note").write_text("Mass is the amount of matter in a body.")
    assert analyze(tmp_path / "mass.note", cache=cache).order == ["mass.note"]
    assert not cache.exists()


def test_damaged_entries_are_made_again(lessons, cache):
    analyze(lessons, cache=cache)
    cut, flipped, emptied, swapped, other = sorted(cache.iterdir())[:5]
    cut.write_bytes(cut.read_bytes()[:-1])
    flipped.write_bytes(flipped.read_bytes().replace(b" the ", b" thy ", 1))
    emptied.write_bytes(b"")
    shutil.copyfile(other, swapped)
    assert annotated(lessons, cache) == 4


def test_a_full_cache_keeps_what_it_has_and_then_yields_to_newer_work(tmp_path, lessons, cache, monkeypatch):
    monkeypatch.setenv("SPACY_PREREQ_CACHE_MB", "0.1")
    pages = many(tmp_path / "many", 4)
    assert 0 < annotated(pages, cache) < len(list(pages.rglob("*.html")))
    assert 50_000 < sum(path.stat().st_size for path in cache.iterdir()) <= 100_000
    for path in cache.iterdir():
        os.utime(path, (0, 0))
    assert annotated(lessons / "energy", cache) == 3
    assert sum(path.stat().st_size for path in cache.iterdir()) <= 100_000


def test_two_runs_share_a_cache(lessons, cache, command, example_course):
    outputs = [lessons.parent / f"{name}.json" for name in "ab"]
    with ThreadPoolExecutor() as threads:
        runs = list(threads.map(lambda output: command("analyze", lessons, "--cache", cache, "-o", output), outputs))
    assert [(run.returncode, run.stderr) for run in runs] == [(0, "")] * 2
    assert [spacy_prereq.load_course(output) for output in outputs] == [example_course] * 2
    assert len(list(cache.iterdir())) == 10


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_cache_that_cannot_be_written_costs_only_one_line(lessons, cache, example_course, caplog, jobs):
    cache.write_text("a file, where a folder should be")
    assert analyze(lessons, cache=cache, jobs=jobs) == example_course
    [message] = caplog.messages
    assert message.startswith(f"warning: {cache}: the cache cannot be written to (File exists)")


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_only_its_owner_can_read_the_cache(lessons, cache):
    analyze(lessons / "energy", cache=cache)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (cache, *cache.iterdir())} == {0o700, 0o600}


def test_the_command_caches_unless_told_not_to_and_the_library_does_not(lessons, cache, monkeypatch, capsys):
    monkeypatch.setenv("SPACY_PREREQ_CACHE", str(cache))
    analyze(lessons)
    assert main(["analyze", str(lessons), "--no-cache"]) == 0
    assert not cache.exists()
    assert main(["analyze", str(lessons)]) == 0
    (cache / "mine.record").write_text("not the cache's")
    assert main(["cache"]) == 0
    assert f"{cache}: the records of 10 files" in capsys.readouterr().out
    assert main(["cache", "clear"]) == 0
    assert [path.name for path in cache.iterdir()] == ["mine.record"]


def test_a_bad_limit_is_named(lessons, cache, monkeypatch):
    monkeypatch.setenv("SPACY_PREREQ_CACHE_MB", "2 GB")
    with pytest.raises(InputError, match="SPACY_PREREQ_CACHE_MB: '2 GB' is not a number"):
        analyze(lessons, cache=cache)
