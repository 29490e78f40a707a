import json
import runpy
import shutil

import numpy as np
import pytest
from conftest import ROOT
from papers.lessons import write_book, write_course

from spacy_prereq.classifiers import BUILT_IN
from spacy_prereq.training.experiments import material, weights
from spacy_prereq.training.experiments.__main__ import main

pytest.importorskip("en_core_web_sm")
pytest.importorskip("matplotlib")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("experiments")
    names = {"school-physics", "microbiology", "psychology", "economics", *weights.BOOKS, *material.OTHER_BOOKS}
    for seed, name in enumerate(sorted(names)):
        write_book(root / "books" / name, seed)
    for name in ("metacademy", "opendsa"):
        (root / "courses" / name).mkdir(parents=True)
        terms = write_course(root / "courses" / name / "pages", pages=8)
        units = [
            {"file": f"{term}.md", "outcomes": [term], "requires": [f"{terms[n - 1]}.md"] if n else None}
            for n, term in enumerate(terms)
        ]
        (root / "courses" / name / "gold.json").write_text(json.dumps({"units": units}))
    return root


def run(root, task, *options):
    assert main([task, str(root / "books"), str(root / task), "--quick", "--cache", str(root / "cache"), *options]) == 0
    return root / task


def table(folder, start):
    return next(rows for title, rows in json.loads((folder / "results.json").read_text()).items() if start in title)


def in_the_manual(folder, monkeypatch):
    """The page of the manual, once benchmarks/experiments.py has written these results into it."""
    shutil.copytree(ROOT / "docs", folder / "docs")
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    runpy.run_path(str(ROOT / "benchmarks/experiments.py"))["main"]([str(folder), "--write", str(folder)])
    return (folder / "docs/papers.md").read_text("utf-8")


def test_changuel(root, monkeypatch):
    folder = run(root, "changuel")
    text = (folder / "results.md").read_text()
    assert all(f"## Table {number}:" in text for number in (*range(1, 8), *range(13, 17)))
    assert all((folder / f"figure-{number}.png").read_bytes().startswith(b"\x89PNG") for number in range(5, 9))
    assert np.mean(table(folder, "Table 1:")["aggregation, svm"]["F1, without"]) > 0.9
    assert table(folder, "Table 3:")["first-occurrence"]["F1"] == [1, 1]
    assert table(folder, "Table 13:")["succession"]["authors' labels"] == [0, 0, 0]
    assert "=> outcome" in (folder / "rules-without.txt").read_text()
    assert "| `first-occurrence` | 0.41 | 1.00 | 1.00 |" in in_the_manual(folder, monkeypatch)


def test_labutov(root, monkeypatch):
    folder = run(root, "labutov", "--courses", str(root / "courses"))
    assert {path.stem for path in folder.glob("*.png")} == {"figure-3", "figures-4-5", "figure-6", "figure-8"}
    assert table(folder, "Table 2:")["physics"]["P(title given outcome)"] == 0.5
    curves = table(folder, "share of labels, physics")
    assert curves["supervised"]["0%"] == []
    assert np.mean(curves["seqmodel"]["0%"]) > 0.9
    assert [len(row) for row in table(folder, "Figure 7").values()] == [5] * 5
    depths = table(folder, "depth, opendsa")
    assert depths["supervised, 100%"]["1"] > depths["similarity baseline"]["1"]
    assert f"0% labelled | {np.mean(curves['seqmodel']['0%']):.2f} |" in in_the_manual(folder, monkeypatch)


def test_the_shipped_weights_have_a_command(root):
    expected = {f"classifier-{name}" for name in BUILT_IN if name != "default"} | {"ordering-pairwise"}
    assert {path.stem for path in run(root, "weights").iterdir()} == expected


def test_shared_paragraphs_go_with_their_labels(root):
    library = material.Library(root / "books")
    units = library.units("physics")
    kept, share = material.without_shared(units, units[:1])
    assert 0 < share < 0.5
    assert (kept[0].labels.outcomes, kept[0].labels.others) == ((), units[0].labels.outcomes)
    assert kept[-1].labels.outcomes == units[-1].labels.outcomes


def test_a_missing_book_is_named(tmp_path, capsys):
    assert main(["changuel", str(tmp_path), str(tmp_path / "out")]) == 2
    assert "physics: there is no book here" in capsys.readouterr().err
