import random
from collections import Counter

import numpy as np
import pytest
import spacy
from conftest import ROOT

import spacy_prereq
from spacy_prereq.schema import Term
from spacy_prereq.text.words import WordTable, describe


@pytest.fixture(params=["ours", "spacy's"])
def count(request):
    """How often each listed term is found, with either tokenizer."""

    def counted(terms, text, **config):
        nlp = spacy.blank("en")
        if request.param == "ours":
            nlp.tokenizer = spacy.registry.tokenizers.get("spacy_prereq.Tokenizer.v1")()(nlp)
        nlp.add_pipe("prereq_concepts", config=config).add_terms(terms)
        doc = nlp(text)
        return Counter(span.label_ for span in doc.spans["concepts"])

    return counted


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        (["Kinetic Energy"], "KINETIC ENERGY is kinetic\nenergy, or kinetic-energy.", {"Kinetic Energy": 3}),
        (["half-life"], "Half lives, a half\u2011life, a half-\nlife and a half\u2013life.", {"half-life": 4}),
        (["radius", "gas", "leaf"], "Radii of gases on leaves; a radius.", {"radius": 2, "gas": 1, "leaf": 1}),
        (["bacterium", "axis"], "Bacteria on two axes.", {"bacterium": 1, "axis": 1}),
        (["basis", "ellipse"], "Two bases, a base and three ellipses.", {"basis": 1, "ellipse": 1}),
        (["basis", "base"], "Two bases and a basis.", {"basis": 1, "base": 1}),
        (["Schrödinger equation"], "The Schrodinger equation.", {"Schrödinger equation": 1}),
        (["cell wall"], "A cell. Wall. Two lists:\n\n- cell\n- wall", {}),
        (["US", "net force"], "The US GDP helps us. NET FORCE.", {"US": 1, "net force": 1}),
        (["centre of mass"], "The centre of mass (CM) is 3 cm up.", {"centre of mass": 2}),
        (["HTTP", "cell"], "HTTP serves http://example.org/cell/wall.", {"HTTP": 1}),
        (["organ", "universe"], "An organism at university has organs.", {"organ": 1}),
        (["Ohm's law"], "Ohm’s law, or Ohm's laws.", {"Ohm's law": 2}),
        (["cell", "cell wall"], "A cell wall surrounds a cell.", {"cell": 1, "cell wall": 1}),
        (["red blood", "blood cell count"], "The red blood cell count.", {"blood cell count": 1}),
        (["SAD", "RAM"], "Sad people with SAD ram the RAMs.", {"SAD": 1, "RAM": 1}),
        (["F#", "F", "C++"], "Try F#, C++ or F. Not f or C.", {"F#": 1, "F": 1, "C++": 1}),
        (["net force"], "It fell in the net. Force was needed.\n\nA net\n\nforce", {}),
        (["gross domestic product (GDP)"], "GDP is gross domestic product.", {"gross domestic product (GDP)": 2}),
        ([Term("latent variable", ("hidden variable",))], "Hidden variables.", {"latent variable": 1}),
        (["hidden Markov model"], "A hidden Markov model (HMM) is used. HMMs work.", {"hidden Markov model": 3}),
        (["U.S. dollar"], "Paid in U.S. dollars.", {"U.S. dollar": 1}),
    ],
)
def test_a_list_matches_every_form_of_a_term_and_nothing_else(count, terms, text, expected):
    assert count(terms, text) == expected


def test_stems_can_be_chosen_in_place_of_lemmas(count):
    assert count(["computation"], "We compute what computers computed.", matching="stem") == {"computation": 3}


@pytest.mark.parametrize("seed", range(5))
def test_mentions_never_overlap_and_none_is_missed(count, seed):
    rng = random.Random(seed)
    words = ["alpha", "beta", "gamma"]
    terms = [*words, *{" ".join(rng.choices(words, k=rng.randint(2, 4))) for _ in range(4)}]
    found = count(terms, " ".join(rng.choices(words, k=200)))
    assert sum(len(term.split()) * times for term, times in found.items()) == 200


@pytest.mark.parametrize("concepts", [None, ["adenosine triphosphate"]])
def test_an_abbreviation_counts_on_pages_that_do_not_spell_it_out(tmp_path, concepts):
    (tmp_path / "a.md").write_text(
        "The molecule that stores a cell's energy is called **adenosine triphosphate** (ATP)."
    )
    (tmp_path / "b.md").write_text("To contract, a muscle draws on its ATP. Without ATP they stay stiff, says the WHO.")
    course = spacy_prereq.analyze(tmp_path, concepts=concepts)
    counts = [{concept.name: concept.count for concept in page.concepts} for page in course.documents]
    assert [each["adenosine triphosphate"] for each in counts] == [2, 2]
    assert course.aliases["adenosine triphosphate"] == ("ATP",)
    assert not {"ATP", ""} & set(counts[1])


@pytest.mark.parametrize("apostrophe", "'’ʼ´‘`")
def test_any_apostrophe_makes_a_possessive(count, apostrophe):
    assert count(["Newton's law"], f"This is Newton{apostrophe}s law, and no other law.") == {"Newton's law": 1}


def test_the_shipped_table_of_words_agrees_with_the_code():
    """It is rebuilt by `spacy project run lexicon`."""
    texts = [path.read_text("utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))]
    doc = spacy_prereq.load().tokenizer(" ".join(texts))
    orths = np.unique(doc.to_array("ORTH"))
    rows, found = WordTable("lemma").find(orths, doc.vocab.strings)
    assert rows[found].tolist() == [list(describe(doc.vocab.strings[orth], "lemma")) for orth in orths.tolist()]
