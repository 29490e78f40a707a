import subprocess
import sys

import pytest
import spacy
from bs4 import BeautifulSoup
from conftest import EXAMPLE
from spacy.tokens import DocBin

import spacy_prereq

COMPONENTS = ("prereq_formatting", "prereq_concepts", "prereq_context", "prereq_roles")
DEFINITION = "The rate of change of velocity is called acceleration."
MARKUP = "<h1>Rocks</h1><p>The wearing away of rock is called <b>erosion</b>. It is <i>very</i> slow.</p>"


def with_components(nlp, **configs):
    for name in COMPONENTS:
        nlp.add_pipe(name, config=configs.get(name, {}))
    return nlp


def summary(doc):
    return doc._.outcomes, doc._.prerequisites, [(span.text, span.label_) for span in doc.spans["concepts"]]


def test_a_blank_pipeline_finds_a_definition_with_no_import_of_the_package():
    program = f"""
import spacy, sys
nlp = spacy.blank("en")
assert not {{"sklearn", "scipy.sparse", "spacy_prereq.components"}} & set(sys.modules)
for name in {COMPONENTS}:
    nlp.add_pipe(name)
print(nlp({DEFINITION!r})._.outcomes)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "['acceleration']"


def test_they_work_after_a_tagger_and_leave_its_entities_alone():
    nlp = pytest.importorskip("en_core_web_sm").load()
    text = f"Galileo worked in Italy. {DEFINITION}"
    entities = [entity.text for entity in nlp(text).ents]
    doc = with_components(nlp)(text)
    assert "acceleration" in doc._.outcomes
    assert [entity.text for entity in doc.ents] == entities != []


@pytest.mark.parametrize("markup", [MARKUP, MARKUP.encode(), BeautifulSoup(MARKUP, "html.parser")])
def test_tokens_have_the_format_that_a_browser_shows(nlp, markup):
    doc = nlp(spacy_prereq.from_html(nlp, markup))
    formats = {token.text: token._.prereq_format for token in doc}
    assert (formats["erosion"], formats["very"], formats["slow"]) == ({"bold"}, {"italic"}, set())
    assert "heading" in formats["Rocks"]
    assert doc._.outcomes == ["erosion"]


def test_formatting_keeps_only_the_styles_that_it_is_set_to():
    nlp = with_components(spacy.blank("en"), prereq_formatting={"styles": ["italic"]})
    doc = nlp(spacy_prereq.from_html(nlp, MARKUP))
    assert {token.text for token in doc if token._.prereq_format} == {"very"}


def test_a_heading_is_a_sentence_of_its_own():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    assert next(nlp(spacy_prereq.from_html(nlp, MARKUP)).sents).text.strip() == "Rocks"


@pytest.mark.parametrize("text", ["", " ", "\n\n", ".", "of the", "- - -", "(", "’s", "x", "1 2 3", "🙂 🙂"])
@pytest.mark.parametrize("concepts", [None, ["velocity"]])
def test_text_with_no_concepts_has_none(text, concepts):
    assert summary(spacy_prereq.load(concepts=concepts)(text)) == ([], [], [])


def test_two_processes_give_what_one_does(nlp):
    one = list(nlp.pipe(spacy_prereq.read(nlp, EXAMPLE)))
    two = list(nlp.pipe(spacy_prereq.read(nlp, EXAMPLE), n_process=2, batch_size=3))
    assert list(map(summary, two)) == list(map(summary, one))
    assert spacy_prereq.sequence(two).to_dict() == spacy_prereq.sequence(one).to_dict()


def test_docs_from_a_docbin_sequence_as_the_whole_job_does(nlp, example_course):
    stored = DocBin(store_user_data=True, docs=nlp.pipe(spacy_prereq.read(nlp, EXAMPLE))).to_bytes()
    docs = list(DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab))
    assert any("bold" in token._.prereq_format for token in docs[0])
    assert spacy_prereq.sequence(docs).to_dict() == example_course.to_dict()


def test_spacys_own_tokenizer_gives_nearly_the_same_outcomes(example_course):
    nlp = with_components(spacy.blank("en"))
    course = spacy_prereq.sequence(nlp.pipe(spacy_prereq.read(nlp, EXAMPLE)))
    ours, theirs = (
        {(d.id, name) for d in c.documents for name in d.named("outcome")} for c in (example_course, course)
    )
    assert len(ours ^ theirs) <= 2


def test_merging_tokens_between_components_keeps_mentions_in_place():
    nlp = spacy_prereq.load(concepts=["acceleration"])
    doc = nlp(DEFINITION, disable=["prereq_context", "prereq_roles"])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:4])
    doc = nlp.get_pipe("prereq_roles")(nlp.get_pipe("prereq_context")(doc))
    assert [span.text for span in doc.spans["concepts"]] == ["acceleration"]


def test_a_saved_pipeline_keeps_its_list_and_its_results(tmp_path):
    nlp = spacy_prereq.load(concepts=["Velocity", "acceleration"])
    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    expected = (["acceleration"], ["Velocity"], [("velocity", "Velocity"), ("acceleration", "acceleration")])
    assert [summary(each(DEFINITION)) for each in (nlp, spacy.load(tmp_path), from_bytes)] == [expected] * 3


@pytest.mark.parametrize("component", ["prereq_concepts", "prereq_roles"])
def test_a_damaged_model_is_refused(nlp, tmp_path, component):
    nlp.to_disk(tmp_path)
    state = tmp_path / component / "state.msgpack"
    data = state.read_bytes()
    for damaged in (data[:1000], data[:2000] + bytes(500) + data[2500:]):
        state.write_bytes(damaged)
        with pytest.raises(spacy_prereq.InputError, match="damaged"):
            spacy_prereq.load(tmp_path)


def test_a_missing_component_is_named():
    nlp = spacy.blank("en")
    nlp.add_pipe("prereq_roles")
    with pytest.raises(ValueError, match="prereq_concepts"):
        nlp(DEFINITION)


def test_bare_strings_can_be_sequenced(nlp):
    texts = [
        f"{DEFINITION} A car's velocity changes when it turns.",
        "Speed in a given direction is called velocity. Velocity is measured in metres a second.",
    ]
    course = spacy_prereq.sequence(nlp.pipe(texts))
    assert sorted(course.order) == ["document-1", "document-2"]
    assert "velocity" in course.documents[1].named("outcome")


def test_a_doc_cut_from_another_is_read_by_itself(nlp):
    whole = nlp(spacy_prereq.from_html(nlp, f"{MARKUP}<p>{DEFINITION}</p>"))
    part = nlp(list(whole.sents)[-1].as_doc(copy_user_data=True))
    assert summary(part) == summary(nlp(DEFINITION))


def test_a_doc_can_be_given_an_id(nlp):
    doc = nlp(DEFINITION)
    doc._.prereq_id = "motion"
    assert spacy_prereq.sequence([doc]).order == ["motion"]


def test_listed_terms_stand_among_discovered_ones():
    nlp = spacy_prereq.load()
    nlp.get_pipe("prereq_concepts").add_terms({"Rate": ["pace"]}, discover=True)
    doc = nlp(f"{DEFINITION} It has a pace.")
    assert (doc._.outcomes, [span.text for span in doc.spans["concepts"] if span.label_ == "Rate"]) == (
        ["acceleration"],
        ["rate", "pace"],
    )


def test_a_component_can_be_sourced_under_another_name(nlp):
    other = spacy.blank("en", vocab=nlp.vocab)
    for name in COMPONENTS:
        other.add_pipe(name, name=f"my_{name}", source=spacy_prereq.load())
    assert other(DEFINITION)._.outcomes == ["acceleration"]


def test_a_classifier_with_no_sense_of_terms_is_shown_only_likely_ones(example_course):
    nlp = spacy_prereq.load(classifier="logistic")
    course = spacy_prereq.sequence(nlp.pipe(spacy_prereq.read(nlp, EXAMPLE)))
    names = {concept.name for page in course.documents for concept in page.concepts}
    assert "velocity" in names
    assert len(names) < 200
