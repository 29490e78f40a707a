"""British and American spellings are one concept."""

from dataclasses import replace

import pytest
from spacy.tokens import DocBin

import spacy_prereq
from spacy_prereq import Guide, annotations, load, sequence
from spacy_prereq.concepts.finder import ConceptFinder
from spacy_prereq.lang import get_language
from spacy_prereq.lang.en.morphology import singular
from spacy_prereq.text.folding import key_of

SAME = """
haemoglobin/hemoglobin colours/color behavioural/behavioral neighbourhood/neighborhood centres/centers centred/centered
kilometre/kilometer fibres/fiber manoeuvres/maneuver modelling/modeling unlabelled/unlabeled signalling/signaling
organisations/organization tokeniser/tokenizer vectorised/vectorized ionising/ionizing analyse/analyze
hydrolysed/hydrolyzed oesophagus/esophagus oestrogen/estrogen foetus/fetus diarrhoea/diarrhea anaemia/anemia
anaesthetic/anesthetic paediatrics/pediatrics aetiology/etiology faeces/feces haem/heme caesium/cesium
sulphates/sulfate aluminium/aluminum defence/defense licences/license programme/program analogue/analog
enrolment/enrollment ageing/aging artefacts/artifact greyscale/grayscale mould/mold Haemolysis/hemolysis
"""
DIFFERENT = """
four/for hour/hor tour/tor pour/por contour/contor mourning/morning scouring/scoring prise/prize filling/filing
pilling/piling tilling/tiling acre/acer timbre/timber entire/entier shoe/she poet/pet aerial/erial canoe/cane
daemon/demon cheque/check storey/story draught/draft analyses/analyzes crises/crizes advise/advice exercise/exercize
sense/sence lyse/lyze coerce/cerce hem/haem
"""


@pytest.mark.parametrize("matching", ["lemma", "stem"])
def test_the_two_spellings_have_one_key(matching):
    pairs = [pair.split("/") for pair in SAME.split()]
    assert [british for british, american in pairs if key_of(british, matching) != key_of(american, matching)] == []


def test_different_words_stay_apart():
    pairs = [pair.split("/") for pair in DIFFERENT.split()]
    assert [first for first, second in pairs if key_of(first) == key_of(second)] == []


PAGES = {
    "a": "Blood\n\nThe protein that carries oxygen in the red cells is called haemoglobin. The tube that takes food to "
    "the stomach is called the oesophagus. Haemoglobin is red, and some spell it hemoglobin.",
    "b": "Anemia\n\nWith too little hemoglobin, a person tires. Hemoglobin holds iron, and the esophagus does not.",
}


def counts(course, name):
    return [sum(each.count for each in page.concepts if key_of(each.name) == key_of(name)) for page in course.documents]


@pytest.mark.parametrize("concepts", [None, ["hemoglobin", "esophagus"], ["haemoglobin", "oesophagus"]])
def test_a_page_in_one_spelling_needs_a_page_in_the_other(tmp_path, concepts):
    for id, text in PAGES.items():
        (tmp_path / f"{id}.txt").write_text(text)
    course = spacy_prereq.analyze(tmp_path, concepts=concepts)
    assert counts(course, "hemoglobin") == [3, 2]
    [edge] = course.edges
    assert (edge.source, edge.target) == ("a.txt", "b.txt")
    for goal in ("oesophagus", "Esophagus", "haemoglobin", "hemoglobins"):
        assert [step.page for step in Guide(course).path(goal).steps] == ["a.txt"]


def test_a_goal_of_a_few_words_finds_a_title_in_its_own_spelling(tmp_path):
    (tmp_path / "a.md").write_text("# Where haemorrhages begin\n\nThey begin in the small vessels.")
    assert [step.page for step in Guide(spacy_prereq.analyze(tmp_path)).path("a haemorrhage").steps] == ["a.md"]


def test_a_definition_counts_in_either_spelling():
    assert get_language().defines("A muscle fibre is a long cell.", "muscle fiber")


@pytest.mark.parametrize("concepts", [None, ["haemoglobin", "oesophagus"]])
def test_a_doc_stored_with_british_keys_joins_new_ones(concepts):
    nlp, earlier = load(concepts=concepts), load()
    ruler = earlier.get_pipe("prereq_concepts")
    language = replace(get_language(), lemma=singular, described_words=None)  # as in version 0.1
    ruler.finder = ConceptFinder(ruler.finder.weights, language=language)
    if concepts:
        ruler.add_terms(concepts)
    doc = earlier(PAGES["a"])
    assert key_of("haemoglobin", language=language) in annotations.get(doc, annotations.MENTIONS)["keys"]
    del annotations.get(doc, annotations.MENTIONS)["language"]
    [stored] = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(nlp.vocab)
    course = sequence([stored, nlp(PAGES["b"])], nlp=nlp)
    assert counts(course, "hemoglobin") == [2 if concepts else 3, 2]
    assert [(edge.source, edge.target) for edge in course.edges] == [("document-1", "document-2")]
