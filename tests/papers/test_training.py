import json
from pathlib import Path

import pytest
import spacy
from papers.lessons import EXAMPLE, outcomes, own_terms, write_course
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train

import spacy_prereq
from spacy_prereq.cli import main
from spacy_prereq.training.user import label_material

CONFIGS = Path(__file__).parents[2] / "configs"
CLASSIFIER = "components.prereq_roles.classifier"
ALL_LABELS = ("--labels", "seen.csv", "--complete")


@pytest.fixture
def terms(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_course(tmp_path / "seen", 0, 12)
    return write_course(tmp_path / "unseen", 1, 8)


def weights(model):
    return spacy.load(model).get_pipe("prereq_roles").identity


def test_our_commands_and_spacys_give_the_same(terms):
    assert main(["train", "seen", *ALL_LABELS, "--classifier", "svm", "--save-corpus", "a.spacy", "-o", "ours"]) == 0
    assert outcomes(spacy_prereq.analyze("unseen", concepts=terms, model="ours")) == own_terms(terms)
    overrides = {"paths.train": "a.spacy", "paths.dev": "a.spacy", f"{CLASSIFIER}.@prereq_classifiers": "svm"}
    train(CONFIGS / "classifier.cfg", "theirs", overrides=overrides)
    assert weights("ours") == weights("theirs/model-best")
    Path("few.csv").write_text(f"{terms[0]}.md,{terms[0]},outcome\n{terms[1]}.md,{terms[0]},outcome\n")
    options = ["--labels", "few.csv", "--complete", "--model", "ours", "--save-corpus", "b.spacy", "-o", "ours.json"]
    assert main(["evaluate", "unseen", *options]) == 0
    ours, theirs = json.loads(Path("ours.json").read_text()), evaluate("ours", Path("b.spacy"))
    assert (ours["prereq_p"], ours["prereq_r"]) == (1, 0.5)
    assert all(theirs[name] == ours[name] for name in ("prereq_p", "prereq_r", "prereq_f", "prereq_auc"))


def test_the_whole_pipeline_trains_with_no_labels(terms):
    assert main(["train", str(EXAMPLE), "--set", "steps=100", "--save-corpus", "a.spacy", "-o", "ours"]) == 0
    assert "acceleration" in outcomes(spacy_prereq.analyze(EXAMPLE, model="ours"))["motion/acceleration.md"]
    overrides = {"paths.train": "a.spacy", "paths.dev": "a.spacy", f"{CLASSIFIER}.steps": 100}
    train(CONFIGS / "default.cfg", "theirs", overrides=overrides)
    assert weights("ours") == weights("theirs/model-best") != spacy_prereq.load().get_pipe("prereq_roles").identity


@pytest.mark.parametrize("seed", [0, 1])
def test_a_few_pages_adjust_the_shipped_weights_and_do_not_undo_them(tmp_path, seed):
    assert main(["train", str(EXAMPLE), "--set", f"seed={seed}", "-o", str(tmp_path / "model")]) == 0
    nlp = spacy_prereq.load(tmp_path / "model")
    assert "moraine" in nlp("A ridge of debris that a glacier leaves behind is known as a moraine.")._.outcomes
    assert nlp("A tax on imports is called a tariff.")._.outcomes == ["tariff"]
    assert nlp("We camped beside the river that night.")._.outcomes == []


def test_a_model_keeps_no_concept_list_and_is_replaced_whole(terms):
    for name in ("forest", "seqmodel"):
        assert main(["train", "seen", "--concepts", "seen.txt", "--classifier", name, "-o", "model"]) == 0
        assert weights("model")[0] == name
    assert spacy.load("model").get_pipe("prereq_concepts").terms == []
    assert "acceleration" in str(spacy_prereq.analyze(EXAMPLE, model="model").to_dict())


def test_a_tagger_is_seen_in_training_and_saved(terms):
    pytest.importorskip("en_core_web_sm")
    assert main(["train", "seen", *ALL_LABELS, "--classifier", "svm", "--tagger", "en_core_web_sm", "-o", "m"]) == 0
    nlp = spacy.load("m")
    svm = nlp.get_pipe("prereq_roles").classifier
    assert svm.tagged and len(svm.roles) > 1
    nlp.get_pipe("prereq_concepts").add_terms(terms)
    text = Path("unseen", f"{terms[4]}.md").read_text()
    assert nlp(text)._.outcomes == [terms[4]]
    with nlp.select_pipes(disable="tagger"), pytest.raises(spacy_prereq.InputError, match="trained with a tagger"):
        nlp(text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "acceleration.md,acceleration,prerequisite\nlaws-of-motion,Accelerations,outcome\n"),
        ("a.csv", "\ufeffRole;Page;Concept\r\nMention;acceleration.md;acceleration\r\n\r\n;conservation;work\r\n"
         "OUTCOME; forces\\laws-of-motion.html ;acceleration\r\n"),
        ("a.txt", "acceleration.md assumes: acceleration\nlaws-of-motion.html teaches: acceleration\n"),
    ],
)  # fmt: skip
def test_a_few_labels_overrule_the_shipped_model_which_gives_the_rest(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    labelled = label_material([str(EXAMPLE)], str(tmp_path / name))
    pages = {source.id: labels for source, labels in labelled.units}
    assert (labelled.given, labelled.warnings) == (2, [])
    assert "acceleration" in pages["motion/acceleration.md"].others
    assert "acceleration" in pages["forces/laws-of-motion.html"].outcomes
    assert "friction" in pages["forces/friction-and-drag.md"].outcomes


def test_a_concept_that_corrections_drop_is_not_learnt(tmp_path):
    (tmp_path / "a.txt").write_text("drop: friction\nacceleration.md teaches: acceleration\n")
    units = label_material([str(EXAMPLE)], str(tmp_path / "a.txt")).units
    assert not any("friction" in (*labels.outcomes, *labels.others) for _, labels in units)


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ("nowhere.md,speed,outcome", [], "row 1: there is no page 'nowhere.md'"),
        ("acceleration.md,speed,taught", [], "row 1: the role is 'taught'"),
        ("acceleration.md,speed", [], "row 1: a label needs"),
        ("acceleration.md,speed,outcome\nacceleration.md,Speed,mention", [], "row 2: 'Speed' is labelled both"),
        ("document,concept,role", [], "holds no labels"),
        ("acceleration.md,speed,outcome", ["--classifier", "svm", "--set", "windw=2"], "windw"),
        ("acceleration.md,speed,outcome", ["--classifier", "knn", "--set", "k=0"], "k must be above 0"),
        ("acceleration.md,speed,outcome", ["--classifier", "titlemodel", "--set", "outcome_prior=[0,0]"], "priors"),
        ("acceleration.md,speed,outcome", ["-o", "."], "holds other files"),
    ],
)
def test_bad_input_gets_one_line_and_saves_nothing(tmp_path, monkeypatch, capsys, labels, options, message):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(labels)
    assert main(["train", str(EXAMPLE), "--labels", "a.csv", "-o", "model", *options]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_a_label_for_a_concept_that_the_page_lacks_is_reported(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("acceleration.md,acceleration,outcome\nacceleration.md,acelaration,outcome\n")
    assert main(["evaluate", str(EXAMPLE), "--labels", str(tmp_path / "a.csv")]) == 0
    captured = capsys.readouterr()
    assert "row 2: 'acelaration' was not found" in captured.err
    assert "recall 0.500" in " ".join(captured.out.split())
