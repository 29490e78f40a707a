import dataclasses
import errno
import os
import resource
import subprocess
import sys

import pytest
from outputs.courses import course_of, generated, mechanics

from spacy_prereq import InputError
from spacy_prereq.course.saving import check_targets
from spacy_prereq.files import atomic_write
from spacy_prereq.material import find, read_entry
from spacy_prereq.outputs import BUILT_IN

WITHOUT_SOURCES = [extension for extension in BUILT_IN if extension != "imscc"]


@pytest.fixture
def lessons(tmp_path):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons/speed.html").write_text("<h1>Speed</h1><p>Velocity is speed in a given direction.</p>")
    return tmp_path / "lessons"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("course.xlsx", r"no output has the extension \.xlsx; choose from \.json"),
        ("course", "has no extension"),
        ("missing/course.json", "does not exist"),
        ("lessons/speed.html", "overwrite an input"),
        ("lessons/../lessons/speed.html", "overwrite an input"),
        ("link.html", "overwrite an input"),
        ("terms.csv", "overwrite an input"),
        ("folder.md", "is a folder"),
    ],
)
def test_a_bad_target_is_refused_before_the_work(name, cause, lessons, tmp_path):
    (tmp_path / "link.html").symlink_to(lessons / "speed.html")
    (tmp_path / "terms.csv").write_text("velocity\n")
    (tmp_path / "folder.md").mkdir()
    with pytest.raises(InputError, match=cause):
        check_targets([tmp_path / name], [lessons, tmp_path / "terms.csv"])


@pytest.mark.parametrize("extension", WITHOUT_SOURCES)
def test_an_earlier_output_among_the_material_is_not_read_and_may_be_replaced(extension, lessons):
    target = lessons / f"out.{extension.upper()}"
    mechanics().save(target)
    check_targets([target], [lessons])
    assert [source.id for entry in find(lessons).entries for source in read_entry(entry)] == ["speed.html"]


def test_a_saved_course_that_is_being_read_is_an_input(tmp_path):
    mechanics().save(tmp_path / "course.json")
    with pytest.raises(InputError, match="overwrite an input"):
        check_targets([tmp_path / "course.json"], [tmp_path / "course.json"])


def test_a_course_is_not_saved_over_its_own_material(lessons):
    (lessons / "unread.md").write_text("A page that the analysis skipped.")
    for name in ("speed.html", "unread.md"):
        with pytest.raises(InputError, match="overwrite an input"):
            dataclasses.replace(mechanics(), root=str(lessons)).save(lessons / name)


@pytest.mark.parametrize("extension", WITHOUT_SOURCES)
def test_an_empty_course_is_written(extension, tmp_path):
    course_of([]).save(tmp_path / f"out.{extension}")
    assert (tmp_path / f"out.{extension}").stat().st_size


def test_the_same_course_gives_the_same_bytes_in_any_process(tmp_path):
    generated(40, 8).save(tmp_path / "course.json")
    script = "import sys, spacy_prereq as p; [p.load_course('course.json').save(name) for name in sys.argv[1:]]"
    for seed in "12":
        names = [f"{seed}.{extension}" for extension in WITHOUT_SOURCES]
        subprocess.run([sys.executable, "-c", script, *names], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed})
    for extension in WITHOUT_SOURCES:
        assert (tmp_path / f"1.{extension}").read_bytes() == (tmp_path / f"2.{extension}").read_bytes()


def test_a_full_disk_keeps_the_earlier_file_and_names_it(tmp_path):
    target, limits = tmp_path / "course.json", resource.getrlimit(resource.RLIMIT_FSIZE)
    target.write_text("earlier")
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError) as raised:
            mechanics().save(target, force=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (raised.value.errno, raised.value.filename) == (errno.EFBIG, str(target))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"course.json": "earlier"}


@pytest.mark.parametrize(("signal", "files_left"), [("SIGINT", 1), ("SIGKILL", 2)])
def test_ctrl_c_or_a_kill_keeps_the_earlier_file(signal, files_left, lessons):
    before = (lessons / "speed.html").read_text()
    script = (
        "import signal; from spacy_prereq.files import atomic_write\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"with atomic_write('speed.html') as f: f.write(b'half'); f.flush(); signal.raise_signal(signal.{signal})"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=lessons, capture_output=True).returncode < 0
    assert (lessons / "speed.html").read_text() == before
    assert len(list(lessons.iterdir())) == files_left
    assert [entry.id for entry in find(lessons).entries] == ["speed.html"]


def test_a_link_and_a_private_mode_survive_replacement(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    with atomic_write(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "link").is_symlink()
    assert ((tmp_path / "real").read_bytes(), (tmp_path / "real").stat().st_mode & 0o777) == (b"new", 0o600)
