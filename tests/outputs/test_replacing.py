"""What a command may replace, and what one output's failure costs."""

import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import EXAMPLE
from outputs.courses import mechanics

from spacy_prereq import InputError, api
from spacy_prereq.cli import main
from spacy_prereq.course.ownership import check_replaceable
from spacy_prereq.outputs import BUILT_IN, limits


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, example_course):
    monkeypatch.chdir(tmp_path)
    example_course.save("course.json")


@pytest.fixture
def released():
    """Each format as version 0.1 wrote it, under the name `out`."""
    with zipfile.ZipFile(Path(__file__).with_name("written-by-0.1.zip")) as archive:
        archive.extractall()


def export(*arguments):
    return main(["analyze", "course.json", "-q", "-o", *arguments])


@pytest.mark.parametrize("extension", BUILT_IN)
def test_only_an_empty_or_unchanged_file_is_replaced(extension, capsys):
    target = Path(f"out.{extension}")
    target.touch()
    assert (export(target.name), export(target.name)) == (0, 0)
    written = target.read_bytes()
    for content in (b"name,grade\nAda,1\n", written + b"mine\n", written.replace(b"e", b"a", 40)):
        target.write_bytes(content)
        assert (export(target.name), target.read_bytes()) == (2, content)
        assert "--force" in capsys.readouterr().err
    assert (export(target.name, "--force"), target.read_bytes()) == (0, written)


@pytest.mark.parametrize("extension", BUILT_IN)
def test_a_users_file_is_refused_before_the_work(extension, monkeypatch):
    monkeypatch.setattr(api, "analyze", lambda *arguments, **options: pytest.fail("the work began"))
    Path(f"mine.{extension}").write_text("velocity\nforce\n")
    assert main(["analyze", str(EXAMPLE), "-o", "new.md", "-o", f"mine.{extension}"]) == 2
    with pytest.raises(InputError, match="not as spacy-prereq writes it"):
        mechanics().save(f"mine.{extension}")


@pytest.mark.parametrize("extension", BUILT_IN)
def test_an_output_is_still_ours_after_a_copy_or_a_checkout(extension):
    export(f"out.{extension}")
    data = Path(f"out.{extension}").read_bytes()
    Path(f"copy.{extension}").write_bytes(data if extension in ("imscc", "csv") else data.replace(b"\n", b"\r\n"))
    assert export(f"copy.{extension}") == 0


RELEASED = ("csv", "dot", "graphml", "html", "imscc", "json", "jsonld", "md")


@pytest.mark.parametrize("extension", RELEASED)
def test_an_output_of_the_released_version_is_replaced_and_kept(released, extension):
    before = Path(f"out.{extension}").read_bytes()
    assert (export(f"out.{extension}"), export(f"out.{extension}")) == (0, 0)
    assert Path(f".out.{extension}.bak").read_bytes() == before != Path(f"out.{extension}").read_bytes()


@pytest.mark.parametrize("extension", sorted(set(RELEASED) - {"imscc"}))
def test_an_output_of_the_released_version_that_was_added_to_is_refused(released, extension):
    with Path(f"out.{extension}").open("a") as file:
        file.write("Bring a calculator.\n")
    assert export(f"out.{extension}") == 2


def test_force_never_replaces_an_input(lessons):
    for name in ("course.json", "lessons/motion/acceleration.md"):
        assert main(["analyze", name.partition("/")[0], "-o", name, "--force"]) == 2


def test_scores_and_a_corpus_follow_the_same_rule(capsys):
    Path("labels.csv").write_text("document,concept,role\nacceleration.md,acceleration,outcome\n")
    evaluate = ["evaluate", str(EXAMPLE / "motion/acceleration.md"), "--labels", "labels.csv"]
    for option, name in (("-o", "scores.json"), ("--save-corpus", "corpus.spacy")):
        Path(name).write_text("[1, 2]")
        assert (main([*evaluate, option, name]), Path(name).read_text()) == (2, "[1, 2]")
    assert main([*evaluate, "-o", "scores.json", "--save-corpus", "corpus.spacy", "--force"]) == 0
    for name in ("scores.json", "corpus.spacy"):
        check_replaceable(name)
        Path(f".{name}.checksum").unlink()  # as version 0.1 left it
        check_replaceable(name)


def test_a_trained_pipeline_that_was_edited_is_kept(tmp_path):
    import spacy

    from spacy_prereq.training.user import save_pipeline

    nlp = spacy.blank("en")
    nlp.add_pipe("prereq_roles")
    for _ in range(2):
        save_pipeline(nlp, tmp_path / "model")
    (tmp_path / "model/meta.json").write_text("{}")
    with pytest.raises(InputError, match="was changed"):
        save_pipeline(nlp, tmp_path / "model")
    save_pipeline(nlp, tmp_path / "model", force=True)


def test_one_outputs_failure_costs_no_other(example_course, capsys):
    replace(example_course, root=None).save("course.json")
    assert main(["analyze", "course.json", "-o", "out.imscc", "-o", "out.csv"]) == 2
    printed = capsys.readouterr()
    assert "out.imscc" in printed.err and "velocity" in printed.out and Path("out.csv").exists()


def test_a_report_that_is_too_large_is_refused_early_and_alone(monkeypatch, capsys):
    monkeypatch.setattr(limits, "MOST_IN_REPORT", 3)
    assert main(["analyze", str(EXAMPLE), "-q", "-o", "out.html", "-o", "out.csv"]) == 2
    assert "The other outputs will be written" in capsys.readouterr().err
    assert (Path("out.html").exists(), Path("out.csv").exists()) == (False, True)
    kept = []
    monkeypatch.setattr("spacy_prereq.passes.SpillFile.keep", lambda _, record: kept.append(record) or record)
    assert main(["analyze", str(EXAMPLE), "-o", "out.html"]) == 2
    assert len(kept) <= 1


@pytest.mark.parametrize(
    ("material", "target", "is_linked"),
    [
        ("unit/course", ".", True),
        ("course", "site/reports", True),
        ("repository/docs/source", "repository/build", True),
        ("private/course", "site", False),
        ("my/private/course", ".", False),
        ("home/course", ".", False),
    ],
)
def test_a_link_never_spells_out_the_users_folders(example_course, tmp_path, monkeypatch, material, target, is_linked):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    shutil.copytree(EXAMPLE, material)
    for name in (target, "repository/.git"):
        Path(name).mkdir(parents=True, exist_ok=True)
    for name in ("out.md", "out.html", "out.jsonld"):
        replace(example_course, root=str(tmp_path / material)).save(Path(target, name))
        assert (f"{Path(material).name}/motion/" in Path(target, name).read_text()) == is_linked


@pytest.mark.parametrize(("redirection", "status"), [(">&-", 0), (">&- 2>&-", 0), (">/dev/full", 2)])
def test_a_closed_or_full_stdout_gives_no_traceback(redirection, status):
    if "full" in redirection and not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    command = f'"{sys.executable}" -m spacy_prereq analyze course.json -o out.csv {redirection}'
    result = subprocess.run(command, shell=True, stderr=subprocess.PIPE, text=True, check=False)
    assert (result.returncode, len(result.stderr.splitlines())) == (status, int(bool(status)))
    assert Path("out.csv").exists()
