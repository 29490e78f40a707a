import json

import pytest
from conftest import EXAMPLE

import spacy_prereq
from spacy_prereq.cli import main


@pytest.mark.parametrize("columns", ["60", "80", "160"])
def test_analyze_prints_the_order_and_saves_the_course(tmp_path, capsys, monkeypatch, example_course, columns):
    monkeypatch.setenv("COLUMNS", columns)
    assert main(["analyze", str(EXAMPLE), "-o", str(tmp_path / "course.json")]) == 0
    printed = capsys.readouterr().out
    places = [printed.index(id) for id in example_course.order]
    assert places == sorted(places)
    assert "velocity" in printed
    assert json.loads((tmp_path / "course.json").read_text("utf-8"))["order"] == example_course.order


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing"], "missing"),
        (["empty.html"], "empty.html"),
        ([EXAMPLE, "--concepts", "absent.txt"], "absent.txt"),
        ([EXAMPLE, "--method", "guess"], "unknown ordering 'guess'"),
        ([EXAMPLE, "--classifier", "guess"], "unknown classifier 'guess'"),
        ([EXAMPLE, "--model", "nowhere"], "nowhere"),
        (["course.json", "--method", "vm-net"], "saved course"),
    ],
)
def test_unusable_input_gets_one_line_and_spares_the_output(
    tmp_path, monkeypatch, capsys, example_course, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.html").write_text("\n")
    for name in ("course.json", "earlier.json"):
        example_course.save(name)
    earlier = (tmp_path / "earlier.json").read_bytes()
    assert main(["analyze", *map(str, arguments), "-o", "earlier.json"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert (tmp_path / "earlier.json").read_bytes() == earlier


def test_info_lists_the_model_and_what_is_registered(command):
    printed = command("info").stdout
    assert all(
        word in printed
        for word in (spacy_prereq.__version__, "en_prereq_default", "vm-entering", "svm", "pdf", "graphml")
    )
