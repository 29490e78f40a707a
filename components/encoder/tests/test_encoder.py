"""These need the plug-in and its encoder to be installed, as `../test` does."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
from huggingface_hub import hf_hub_download
from spacy_prereq_encoder import BASE
from spacy_prereq_encoder.adapters import FILES
from spacy_prereq_encoder.spans import Sentence

import spacy_prereq
from spacy_prereq.cli import main

EXAMPLE = Path(__file__).parents[3] / "assets" / "example-course"


def test_the_shipped_weights_work_with_any_number_of_processes():
    course = spacy_prereq.analyze(EXAMPLE, classifier="encoder")
    assert "acceleration" in course.graph.nodes["motion/acceleration.md"]["outcomes"]
    assert "acceleration" in course.graph.nodes["forces/laws-of-motion.html"]["prerequisites"]
    assert spacy_prereq.analyze(EXAMPLE, classifier="encoder", jobs=2).to_dict() == course.to_dict()


def test_the_encoder_tells_a_definition_from_a_use():
    scorer = spacy_prereq.load(classifier="encoder").get_pipe("prereq_roles").classifier.scorer
    texts = ["Geologists give the name moraine to a ridge of such debris.", "We camped on the moraine that night."]
    spans = [np.array([[text.index("moraine"), text.index("moraine") + 7, 0]]) for text in texts]
    defined, used = scorer.score([Sentence(*each, np.zeros(0)) for each in zip(texts, spans, strict=True)])
    assert defined[0] > used[0] + 2


def test_the_reader_revises_the_teaching_model_and_is_saved_with_it(tmp_path):
    nlp = spacy_prereq.load(classifier="encoder")
    text = (
        "A ridge of debris that a glacier leaves behind is known as a moraine. Each moraine marks where the ice ended."
    )

    def score(pipeline):
        doc = pipeline(text)
        return next(span._.prereq_score for span in doc.spans["concepts"] if span.text == "moraine")

    revised = score(nlp)
    nlp.to_disk(tmp_path)
    assert score(spacy.load(tmp_path)) == revised
    nlp.get_pipe("prereq_roles").classifier.reader = None
    assert score(nlp) != revised


@pytest.mark.parametrize(
    "text", ["", "Yes.", "word " * 400 + "is called a very long sentence.", "Ångström 🙂 \u200b x"]
)
def test_odd_texts_pass(text):
    doc = spacy_prereq.load(classifier="encoder")(text)
    assert all(name.lower() in text.lower() for name in doc._.outcomes)


def test_a_definition_at_the_end_of_a_long_sentence_is_found():
    text = (
        "In the markets of the world, where goods are bought and sold, " * 20 + "a tax on imports is called a tariff."
    )
    assert "tariff" in spacy_prereq.load(classifier="encoder")(text)._.outcomes


def annotate_with(base):
    nlp = spacy.blank("en")
    nlp.add_pipe("prereq_concepts")
    nlp.add_pipe("prereq_context")
    nlp.add_pipe("prereq_roles", config={"classifier": {"@prereq_classifiers": "encoder", "base": str(base)}})
    return nlp("Speed is distance over time.")


@pytest.fixture
def base(tmp_path):
    (folder := tmp_path / "base").mkdir()
    for name in FILES.split():
        shutil.copyfile(hf_hub_download(BASE, name, local_files_only=True), folder / name)
    return folder


def test_a_missing_encoder_names_the_command_that_gets_it():
    with pytest.raises(spacy_prereq.InputError, match="hf download not/here"):
        annotate_with("not/here")


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:300])])
def test_a_half_downloaded_encoder_is_refused(base, name, damage):
    damage(base / name)
    with pytest.raises(spacy_prereq.InputError, match="incomplete or damaged; the folder needs"):
        annotate_with(base)


def test_a_model_finds_its_encoder_from_another_working_folder(base, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = ["--set", "base=base", "--set", "epochs=0", "--set", "steps=100"]
    assert main(["train", str(EXAMPLE), "--classifier", "encoder", *settings, "-o", "model"]) == 0
    here = spacy_prereq.analyze(EXAMPLE, model="model")
    monkeypatch.chdir(base)
    assert spacy_prereq.analyze(EXAMPLE, model="../model").to_dict() == here.to_dict()


@pytest.mark.parametrize("setting", ["afresh=false", "afresh=true", "epochs=0"])
def test_it_trains_through_the_command(tmp_path, setting, write_book):
    write_book(tmp_path / "seen", 0, pages=24)
    terms = write_book(tmp_path / "unseen", 1, pages=24)
    options = ["--labels", tmp_path / "seen.csv", "--complete", "--classifier", "encoder", "-o", tmp_path / "model"]
    assert main(["train", *map(str, [tmp_path / "seen", "--set", setting, *options])]) == 0
    course = spacy_prereq.analyze(tmp_path / "unseen", concepts=terms, model=tmp_path / "model")
    assert {page.id: page.named("outcome") for page in course.documents} == {f"{term}.md": [term] for term in terms}
