"""What users stored with version 0.1.0 opens whole. `write_fixtures.py` says how that version wrote these files."""

import io
import json
import tarfile
from pathlib import Path
from statistics import correlation

import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import DocBin

import spacy_prereq
from spacy_prereq.cli import main


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def read_back(stored):
    return json.loads((stored / "read-back.json").read_text("utf-8"))


def lost(old, new, path=""):
    """Where `new` lacks or changes something of `old`. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [place for key in old for place in lost(old[key], new.get(key), f"{path}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [place for n, pair in enumerate(zip(old, new, strict=True)) for place in lost(*pair, f"{path}/{n}")]
    return [] if old == new else [path]


def test_a_course_keeps_every_field_when_it_is_saved_again(stored):
    written = json.loads((stored / "course.json").read_text("utf-8"))
    assert written.pop("schema") == 1
    del written["$comment"]  # which says what wrote the file
    spacy_prereq.load_course(stored / "course.json").save(stored / "again.json")
    assert lost(written, json.loads((stored / "again.json").read_text("utf-8"))) == []


def test_a_course_still_gives_paths_and_reports(stored, tmp_path):
    course = spacy_prereq.load_course(stored / "course.json")
    steps = [step.page for step in spacy_prereq.Guide(course).path(["projectile"]).steps]
    assert (steps[0], steps[-1]) == ("where-things-are.html", "falling-and-throwing.html")
    course.save(tmp_path / "report.html")
    assert "trajectory" in (tmp_path / "report.html").read_text("utf-8")


def test_every_kind_of_correction_applies(stored):
    course = spacy_prereq.analyze(stored / "pages", corrections=stored / "corrections.txt")
    roles = {(page.id, each.name): each.role for page in course.in_order() for each in page.concepts}
    names = {name for _, name in roles}
    assert "starting velocity" in names
    assert not names & {"deceleration", "uniform acceleration"}
    assert "uniform acceleration" in course.aliases["acceleration"]
    assert roles["acceleration.md", "average velocity"] == "outcome"
    assert roles["falling-and-throwing.html", "vector"] == "prerequisite"
    assert roles["speed-and-velocity.html", "scalar"] == "mention"
    for first, second in (
        ("where-things-are.html", "speed-and-velocity.html"),
        ("acceleration.md", "falling-and-throwing.html"),
    ):
        assert course.graph.edges[first, second]["weight"] == 1
        assert course.order.index(first) < course.order.index(second)


def test_a_baseline_still_accepts_its_findings(stored, monkeypatch):
    monkeypatch.chdir(stored)
    assert main(["audit", "misordered.json"]) == 1
    assert main(["audit", "misordered.json", "--baseline", "audit-baseline.json"]) == 0


def test_annotated_docs_keep_their_annotations_and_give_a_course(stored, read_back, nlp):
    docs = list(DocBin().from_disk(stored / "annotated.spacy").get_docs(nlp.vocab))
    for doc, then in zip(docs, read_back["docs"], strict=True):
        assert [doc._.prereq_id, doc._.outcomes, doc._.prerequisites] == [
            then["id"],
            then["outcomes"],
            then["prerequisites"],
        ]
        assert [[span.start_char, span.end_char, span.label_] for span in doc.spans["concepts"]] == then["spans"]
        assert [token.idx for token in doc if "bold" in token._.prereq_format] == then["bold"]
    course = spacy_prereq.sequence(docs)
    assert sorted(course.order) == sorted(then["id"] for then in read_back["docs"])
    assert "projectile" in course.graph.nodes["falling-and-throwing.html"]["outcomes"]


@pytest.mark.parametrize("name", ["default", "svm"])
def test_a_trained_pipeline_keeps_its_weights_and_scores_as_it_did(name, stored, read_back):
    nlp = spacy.load(stored / name)
    weights = srsly.read_msgpack(stored / name / "prereq_roles/state.msgpack")["weights"]
    before, after = (
        np.load(io.BytesIO(data)) for data in (weights, nlp.get_pipe("prereq_roles").classifier.to_bytes())
    )
    assert [key for key in before.keys() - {"model_format"} if not np.array_equal(before[key], after.get(key))] == []

    # Today's readers and later steps also bear on a score, so it need only follow the one that it had.
    then = {(page, concept): score for page, scores in read_back[name].items() for concept, score in scores.items()}
    course = spacy_prereq.analyze(stored / "pages", model=stored / name, concepts=stored / "concepts.txt")
    now = {(page.id, each.name): each.score for page in course.in_order() for each in page.concepts}
    assert now.keys() == then.keys()
    assert correlation(list(then.values()), [now[pair] for pair in then]) > 0.95


def test_a_labelled_corpus_trains_the_model_that_it_trained_then(stored, tmp_path):
    assert main(["train", str(stored / "corpus.spacy"), "--classifier", "svm", "-o", str(tmp_path / "again")]) == 0
    scores = []
    for model in (stored / "svm", tmp_path / "again"):
        arguments = [stored / "corpus.spacy", "--model", model, "-o", tmp_path / f"{model.name}.json"]
        assert main(["evaluate", *map(str, arguments)]) == 0
        scores.append(json.loads(arguments[-1].read_text("utf-8")))
    assert scores[0]["prereq_auc"] > 0.8
    assert scores[1]["prereq_auc"] == pytest.approx(scores[0]["prereq_auc"], abs=0.05)
