"""The components, tried as one would try spaCy's own."""

import warnings

import pytest
import spacy
from conftest import EXAMPLE, ROOT
from spacy.cli.debug_data import debug_data
from spacy.tokens import DocBin, Span
from spacy.training import Example

import spacy_prereq
from spacy_prereq import InputError
from spacy_prereq.pipeline import COMPONENTS

TEXT = "The rate of change of velocity is called acceleration. A heavy cart resists it."


def labels(doc):
    return [span.label_ for span in doc.spans["concepts"]]


def finish(nlp, doc, names):
    for name in names:
        doc = nlp.get_pipe(name)(doc)
    return doc


@pytest.mark.parametrize("concepts", [None, ["velocity", "acceleration"]])
@pytest.mark.parametrize("later", [COMPONENTS[2:], COMPONENTS[3:]])
def test_what_is_in_the_span_group_is_what_is_classified(concepts, later):
    nlp = spacy_prereq.load(concepts=concepts)
    emptied, replaced, extended = (nlp(TEXT, disable=later) for _ in range(3))
    emptied.spans["concepts"] = []
    replaced.spans["concepts"] = [Span(replaced, 12, 13, "Cart")]
    extended.spans["concepts"].append(Span(extended, 12, 13, "Cart"))
    emptied, replaced, extended = (finish(nlp, doc, later) for doc in (emptied, replaced, extended))
    assert (labels(emptied), emptied._.outcomes) == ([], [])
    assert labels(replaced) == ["Cart"]
    assert "Cart" in labels(extended) and extended._.outcomes == ["acceleration"]
    stored = DocBin(docs=[replaced], store_user_data=True).to_bytes()
    course = spacy_prereq.sequence(DocBin().from_bytes(stored).get_docs(nlp.vocab))
    assert [concept.name for concept in course.documents[0].concepts] == ["Cart"]


@pytest.mark.parametrize(
    "naming",
    [lambda name: {"label": name}, lambda name: {"label": "CONCEPT"}, lambda name: {"label": "physics", "id": name}],
)
def test_a_span_ruler_can_take_the_place_of_our_ruler(naming, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("prereq_formatting")
    ruler = nlp.add_pipe("span_ruler", config={"spans_key": "concepts", "phrase_matcher_attr": "LOWER"})
    ruler.add_patterns([{"pattern": name, **naming(name)} for name in ("velocity", "acceleration")])
    nlp.add_pipe("prereq_context")
    nlp.add_pipe("prereq_roles")
    assert (nlp(TEXT)._.outcomes, nlp(TEXT)._.prerequisites) == (["acceleration"], ["velocity"])
    assert labels(nlp("Nothing here.")) == []
    nlp.to_disk(tmp_path)
    course = spacy_prereq.analyze(EXAMPLE, model=tmp_path)
    assert course.documents["motion/acceleration.md"].named("outcome") == ["acceleration"]


def test_without_the_features_the_classifier_says_so(nlp):
    with pytest.raises(InputError, match="has not been through prereq_context"):
        nlp(TEXT, disable=["prereq_context"])


def test_the_context_component_computes_what_the_classifier_reads():
    nlp = spacy_prereq.load(classifier="logistic", concepts=["velocity", "cart"])
    assert nlp(TEXT)._.prereq_features.shape == (2, len(nlp.get_pipe("prereq_roles").classifier.templates))


def test_the_pipeline_analysis_knows_what_each_component_needs():
    nlp = spacy_prereq.load()
    assert not any(nlp.analyze_pipes()["problems"].values())
    nlp.remove_pipe("prereq_context")
    assert nlp.analyze_pipes()["problems"]["prereq_roles"] == ["doc._.prereq_features"]


@pytest.mark.parametrize("name", COMPONENTS)
def test_another_language_is_refused(name):
    with pytest.raises(InputError, match="the language 'de'"):
        spacy.blank("de").add_pipe(name)


def test_show_takes_several_docs(nlp):
    docs = list(nlp.pipe([TEXT, "The wearing away of rock is called erosion."]))
    docs[1]._.prereq_id = "<rocks>"
    html = spacy_prereq.show(docs, jupyter=False)
    assert html.count(">outcome<") == 2 and "&lt;rocks&gt;" in html


def test_pipe_gives_a_classifier_whole_batches_with_the_same_result(monkeypatch):
    nlp, sizes = spacy_prereq.load(classifier="forest", concepts=["velocity", "force", "energy"]), []
    classifier = nlp.get_pipe("prereq_roles").classifier
    predict_batch = classifier.predict_batch
    singly = spacy_prereq.sequence(map(nlp, spacy_prereq.read(nlp, EXAMPLE)))
    monkeypatch.setattr(classifier, "predict_batch", lambda pages: sizes.append(len(pages)) or predict_batch(pages))
    assert spacy_prereq.sequence(nlp.pipe(spacy_prereq.read(nlp, EXAMPLE), batch_size=5)) == singly
    assert len(sizes) == 2 and min(sizes) > 1


def test_the_error_handler_gets_only_the_doc_that_failed():
    nlp, failed = spacy_prereq.load(), []
    roles = nlp.get_pipe("prereq_roles")
    roles.set_error_handler(lambda name, component, docs, error: failed.extend(docs))
    good, bad = nlp(TEXT, disable=["prereq_roles"]), nlp.make_doc(TEXT)
    assert (list(roles.pipe([bad, good])), failed) == ([good], [bad])


def gold(nlp, taught, used, by_spans):
    """In this made-up style a page teaches what it says "behold" of, and not what it seems to define."""
    doc = nlp.make_doc(f"Now behold {taught} today. The thing that we saw is called {used}.")
    if not by_spans:
        reference = doc.copy()
        reference._.outcomes, reference._.prerequisites = [taught], [used]
        return Example(doc, reference)
    roles = {taught: "outcome", used: "prerequisite"}
    spans = [(at := doc.text.index(name), at + len(name), role) for name, role in roles.items()]
    return Example.from_dict(doc, {"spans": {"concepts": spans}})


@pytest.fixture
def one_fold(monkeypatch):
    """The trial on held-out labels stops after its first fold, as it does on a large corpus."""
    monkeypatch.setattr("spacy_prereq.components.adjusting.ENOUGH_LABELS", 1)


@pytest.mark.parametrize(("classifier", "by_spans"), [("default", True), ("logistic", True), ("logistic", False)])
@pytest.mark.usefixtures("one_fold")
def test_initialize_learns_from_a_users_own_examples(classifier, by_spans):
    words = ["velocity", "inertia", "friction", "momentum", "torque", "entropy", "voltage", "density", "pressure"]
    nlp = spacy_prereq.load(classifier=classifier, concepts=[*words, "erosion", "magma"])
    if classifier == "default":
        nlp.get_pipe("prereq_roles").classifier.steps = 30
    examples = [gold(nlp, taught, used, by_spans) for taught in words for used in words[:4] if taught != used]
    unseen = gold(nlp, "erosion", "magma", by_spans)
    assert nlp.evaluate([unseen])["prereq_auc"] == 0
    nlp.initialize(lambda: examples)
    assert nlp(unseen.reference.text)._.outcomes[0] == "erosion"
    assert nlp.evaluate([unseen])["prereq_auc"] == 1
    trials = nlp.get_pipe("prereq_roles").trials
    assert [trial.after > trial.before for trial in trials] == [True] * (classifier == "default")


def test_initialize_says_when_it_cannot_learn():
    nlp = spacy_prereq.load()
    with warnings.catch_warnings(action="error"):
        nlp.initialize()
    with pytest.warns(UserWarning, match="no example has labels"):
        nlp.initialize(lambda: [Example.from_dict(nlp.make_doc(TEXT), {})])
    with pytest.raises(InputError, match="'rate' has the label 'TERM'"):
        nlp.initialize(lambda: [Example.from_dict(nlp.make_doc(TEXT), {"spans": {"concepts": [(4, 8, "TERM")]}})])


@pytest.mark.parametrize("name", ["default", "classifier"])
@pytest.mark.usefixtures("one_fold")
def test_spacy_debug_data_accepts_our_configs(name, tmp_path, capsys):
    nlp = spacy.blank("en")
    references = [gold(nlp, f"force{number}", "mass", by_spans=True).reference for number in range(100)]
    DocBin(docs=references).to_disk(corpus := tmp_path / "corpus.spacy")
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus)}
    if name == "default":
        overrides["components.prereq_roles.classifier.steps"] = 5
    debug_data(ROOT / f"configs/{name}.cfg", config_overrides=overrides, silent=False)
    assert "Pipeline can be initialized with data" in capsys.readouterr().out
