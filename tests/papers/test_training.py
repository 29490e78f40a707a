import csv
import json
import re
from collections import Counter, defaultdict
from itertools import combinations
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


def all_weights(nlp):
    roles = nlp.get_pipe("prereq_roles")
    return nlp.get_pipe("prereq_concepts").weights_bytes(), roles.identity, roles.sequencer.weights.to_dict()


def figures(output):
    return tuple(map(float, re.search(r"([\d.]+) before training, ([\d.]+) after", output).groups()))


def test_with_no_labels_the_shipped_weights_are_saved_and_the_user_is_told(terms, capsys, nlp):
    assert main(["train", str(EXAMPLE), "--save-corpus", "a.spacy", "-o", "ours"]) == 0
    assert "There are no labels, so nothing can show a gain. The weights stay" in capsys.readouterr().out
    train(CONFIGS / "default.cfg", "theirs", overrides={"paths.train": "a.spacy", "paths.dev": "a.spacy"})
    assert all_weights(spacy.load("ours")) == all_weights(spacy.load("theirs/model-best")) == all_weights(nlp)


def most_assumed(course):
    """Each prerequisite with its pages, of which the one that needs it least is first."""
    pages = defaultdict(list)
    uses = [(each, page.id) for page in course.documents for each in page.concepts if each.role == "prerequisite"]
    for concept, page in sorted(uses, key=lambda use: use[0].need):
        pages[concept.name].append(page)
    return sorted(pages.items(), key=lambda item: -len(item[1]))


def test_corrections_on_some_pages_move_the_roles_on_the_others(terms, capsys, example_course):
    term, assuming = most_assumed(example_course)[0]
    Path("a.txt").write_text("".join(f"{page} mentions: {term}\n" for page in assuming[1:]))
    assert main(["train", str(EXAMPLE), "--labels", "a.txt", "--save-corpus", "a.spacy", "-o", "ours"]) == 0
    before, after = figures(capsys.readouterr().out)
    assert before == 0 < after
    course = spacy_prereq.analyze(EXAMPLE, model="ours")
    assert term not in course.documents[assuming[0]].named("prerequisite")
    assert "acceleration" in outcomes(course)["motion/acceleration.md"]
    assert spacy_prereq.load("ours")("A tax on imports is called a tariff.")._.outcomes == ["tariff"]
    train(CONFIGS / "default.cfg", "theirs", overrides={"paths.train": "a.spacy", "paths.dev": "a.spacy"})
    assert all_weights(spacy.load("ours")) == all_weights(spacy.load("theirs/model-best"))


def test_labels_that_make_held_out_pages_worse_leave_the_model_as_it_was(terms, capsys, example_course, nlp):
    """One page is labelled as the model has it, and another the opposite way for the same terms."""
    pairs = Counter(pair for _, pages in most_assumed(example_course) for pair in combinations(pages, 2))
    agreeing, opposed = (example_course.documents[page] for page in pairs.most_common(1)[0][0])
    shared = set(agreeing.named("prerequisite")) & set(opposed.named("prerequisite"))
    rows = (f"{agreeing.id},{term},prerequisite\n{opposed.id},{term},mention\n" for term in sorted(shared))
    Path("a.csv").write_text("".join(rows))
    assert main(["train", str(EXAMPLE), "--labels", "a.csv", "-o", "model"]) == 0
    output = capsys.readouterr().out
    before, after = figures(output)
    assert after < before == 0.5 and "the weights stay as they were" in output
    assert all_weights(spacy.load("model")) == all_weights(nlp)


def test_an_order_that_held_out_pages_do_not_bear_out_is_not_learnt(terms, capsys, nlp):
    """Every other page runs backwards, so what either half teaches is wrong for the other."""
    order = [f"{term}.md" for term in Path("seen.txt").read_text().split()]
    order[1::2] = order[1::2][::-1]
    Path("order.txt").write_text("\n".join(order))
    assert main(["train", "seen", "--method", "default", "--order", "order.txt", "-o", "model"]) == 0
    before, after = figures(capsys.readouterr().out)
    assert min(before, after) > 0.4
    assert all_weights(spacy.load("model")) == all_weights(nlp)


def test_evaluate_scores_the_roles_that_an_analysis_shows(terms, example_course):
    rows = [(page.id, each.name, each.role) for page in example_course.documents for each in page.concepts]
    needs = [row for row in rows if row[2] == "prerequisite"]
    for labels, right in ((rows, 1), ([(page, name, "mention") for page, name, _ in needs], 0)):
        with Path("a.csv").open("w", newline="") as file:
            csv.writer(file).writerows(labels)
        assert main(["evaluate", str(EXAMPLE), "--labels", "a.csv", "-o", "scores.json"]) == 0
        assert json.loads(Path("scores.json").read_text())["prereq_roles_right"] == right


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
