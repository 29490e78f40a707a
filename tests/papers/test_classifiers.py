import re

import numpy as np
import pytest
import spacy
from papers.lessons import EXAMPLE, corpus_of, outcomes, own_terms, write_course
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

import spacy_prereq
from spacy_prereq import InputError, registry
from spacy_prereq.classifiers.papers.contexts import Contexts, Regression
from spacy_prereq.classifiers.papers.lp2.induction import Rules, induce, tuned_error
from spacy_prereq.classifiers.papers.windows import LEFT, RIGHT, window_grams
from spacy_prereq.classifiers.seqmodel import posterior
from spacy_prereq.components.conversion import mentions_of, page_of
from spacy_prereq.concepts.measures import MEASURES, best_terms, c_value, count_phrases
from spacy_prereq.schema import Term
from spacy_prereq.text.folding import key_of

LEARNERS = ("svm", "tree", "forest", "knn", "lp2", "logistic", "seqmodel", "titlemodel")


def make(name, **settings):
    return registry.classifiers.get(name)(**settings)


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    folder = tmp_path_factory.mktemp("courses")
    write_course(folder / "seen", 0)
    return folder / "seen", folder / "unseen", write_course(folder / "unseen", 1)


@pytest.fixture(scope="module")
def corpora(courses):
    return corpus_of(courses[0], ()), corpus_of(courses[1], ())


def examples_for(classifier, corpus):
    corpus.templates = classifier.templates
    return corpus


@pytest.mark.parametrize("name", LEARNERS)
def test_shipped_weights_need_no_list_and_no_tagger(name):
    course = spacy_prereq.analyze(EXAMPLE, classifier=name)
    found = outcomes(course)
    scores = {page.id: each.score for page in course.documents for each in page.concepts if each.name == "acceleration"}
    assert max(scores, key=scores.get) == "motion/acceleration.md"
    assert ("deceleration" if name == "lp2" else "acceleration") in found["motion/acceleration.md"]
    assert "acceleration" not in found["forces/laws-of-motion.html"]
    assert all(0 <= concept.score <= 1 for page in course.documents for concept in page.concepts)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *((name, {}) for name in LEARNERS),
        ("svm", {"representation": "first-sentence"}),
        ("svm", {"representation": "all-occurrences", "window": 2, "orders": [1, 2], "features": ["stems"]}),
    ],
)
def test_each_learns_defining_contexts_and_its_weights_carry_its_settings(corpora, name, settings):
    fitted, loaded = make(name, **settings), make(name)
    fitted.fit(examples_for(fitted, corpora[0]))
    loaded.from_bytes(fitted.to_bytes())
    for example in examples_for(loaded, corpora[1]).examples():
        scores = loaded.predict(example.page).scores
        assert scores.tolist() == fitted.predict(example.page).scores.tolist()
        assert example.labels[scores.argmax()] == 1


def test_an_ngram_is_the_same_anywhere_in_its_window_and_stops_at_the_sentence():
    nlp = spacy_prereq.load(concepts=["work"])
    page = page_of(nlp("This is described as work here. Those are describing as pure work. Work is hard."))
    near, far, opening = window_grams(page, "stem", LEFT, 3, [2])
    assert near[0] == far[1] != 0
    assert not opening.any()
    assert np.count_nonzero(window_grams(page, "stem", RIGHT, 3, [2, 3]), axis=1).tolist() == [1, 0, 3]


def test_dictionaries_hold_only_what_stands_around_outcomes(corpora):
    svm = make("svm", list_size=3)
    svm.fit(examples_for(svm, corpora[0]))
    examples = list(corpora[0].examples())
    rows, labels = svm.tabulate(examples), np.concatenate([example.labels for example in examples])
    assert [len(known) for known in svm.dictionaries] == [3] * 4
    assert np.isin(svm.dictionaries[0], rows.grams[labels[rows.instance] == 1, 0]).all()


def test_saved_arrays_predict_as_scikit_learn_does():
    random = np.random.default_rng(0)
    vectors = random.random((300, 12)) < 0.4
    seen, new = vectors[:200], vectors[200:]
    taught = (seen[:, 0] & ~seen[:, 1]) ^ (random.random(200) < 0.1)
    forest, svm = make("forest", trees=5), make("svm")
    forest.weights, svm.weights = forest.learn(seen, taught), svm.learn(seen, taught)
    expected = RandomForestClassifier(5, random_state=0).fit(seen, taught).predict_proba(new)[:, 1]
    assert forest.probabilities(new) == pytest.approx(expected, abs=1e-3)
    peer = SVC(kernel="poly", degree=2, coef0=1, gamma=1 / seen.sum(axis=1).mean()).fit(seen, taught)
    assert (svm.probabilities(new) > 0.5).tolist() == peer.predict(new).tolist()
    fitted = Regression(sparse.csr_array(seen), penalty=2).improve(taught * 1.0, 200)
    assert fitted == pytest.approx(
        LogisticRegression().fit(seen, taught, np.full(len(taught), 0.5)).predict_proba(seen)[:, 1], abs=0.01
    )


def test_lp2_prints_its_rules(corpora):
    learner = make("lp2")
    learner.fit(examples_for(learner, corpora[0]))
    lines = list(learner.explain())
    assert any(line.startswith("word[-1]='the' => prerequisite") for line in lines)
    assert len(lines) == len(learner.rules)
    assert re.fullmatch(r"\w+\[-?\d\]=.* => outcome \((\d+) of \1\)", lines[0])


def test_lp2_rules_keep_to_the_threshold_and_cover_what_they_claim():
    random = np.random.default_rng(0)
    examples = random.integers(4, size=(300, 6)).astype(np.uint32)
    taught = ((examples[:, 0] == 1) & (examples[:, 3] == 2)) ^ (random.random(300) < 0.03)
    rules, _ = induce(examples, taught, np.arange(6), best=8, error=0.5, least_cover=3)
    matched = rules.matches(examples)
    assert matched.sum(axis=0).tolist() == rules.covered.tolist()
    assert (matched & (taught[:, None] == rules.taught)).sum(axis=0).tolist() == rules.right.tolist()
    assert rules.errors.max() <= 0.5
    assert set(rules.columns[np.argmax(rules.strengths * rules.taught)]) == {0, 3}
    assert tuned_error(rules, examples, taught, 0.5) < 0.5


def test_weighted_chi_squared_settles_a_disagreement():
    """Of 100 examples, 20 are outcomes. The first rule's χ² is 25, of at most 400/9; the second's is 6.25, of 25."""
    both = np.zeros((2, 4), int)
    rules = Rules(both, both, np.array([True, False]), np.array([10, 50]), np.array([8, 45]), np.array([80, 20]))
    assert rules.strengths == pytest.approx([25**2 / (400 / 9), 6.25**2 / 25])
    assert (rules.scores(np.array([[1, 1], [0, 1], [0, 0]], bool)) >= 0.5).tolist() == [True, False, False]


def test_first_occurrence_follows_the_order_and_says_when_it_has_none(courses):
    _, folder, terms = courses
    ids, options = [f"{term}.md" for term in terms], {"concepts": terms, "classifier": "first-occurrence"}
    assert outcomes(spacy_prereq.analyze(folder, order=ids, **options)) == own_terms(terms)
    assert len(outcomes(spacy_prereq.analyze(folder, order=ids[::-1], **options))[ids[-1]]) == 4
    with pytest.raises(InputError, match="--order FILE"):
        spacy_prereq.analyze(folder, **options)


def rows_of(concept, titled=None):
    size = len(concept)
    return Contexts(sparse.csr_array((size, 1)), np.array(concept), np.arange(size), np.ones(size), np.array(titled))


def test_equation_5_and_what_labels_settle():
    labels = np.array([-1, -1, -1, 1, -1, 0, -1])
    probabilities = np.array([0.1, 0.3, 0.9, 0.2, 0.2, 0.9, 0.6])
    targets = make("seqmodel").expect(rows_of([0, 0, 1, 1, 2, 2, 2]), labels, probabilities)
    assert targets == pytest.approx([0.25, 0.75, 0, 1, 0.25, 0, 0.75])


def test_titlemodel_recovers_both_title_probabilities():
    random = np.random.default_rng(0)
    taught = random.random(4000) < 0.3
    features = np.column_stack([taught, ~taught, random.random((4000, 3)) < 0.5]).astype(float)
    rows = rows_of(np.arange(4000), random.random(4000) < np.where(taught, 0.6, 0.05))
    model = make("titlemodel", rounds=40, penalty=0.1)
    model.fit_rows(rows._replace(features=sparse.csr_array(features)), np.where(np.arange(4000) < 200, taught, -1))
    assert model.title_rates == pytest.approx([0.6, 0.05], abs=0.06)
    assert model.converged


@pytest.mark.parametrize("name", ["seqmodel", "titlemodel"])
def test_em_fits_itself_with_no_labels(courses, name):
    _, folder, terms = courses
    course = spacy_prereq.analyze(folder, concepts=terms, classifier=name, self_fit=True)
    for term in terms:
        shares = posterior(course.documents, term)
        assert max(shares, key=shares.get) == f"{term}.md"
        assert sum(shares.values()) == pytest.approx(1)
    assert course.to_dict() != spacy_prereq.analyze(folder, concepts=terms, classifier=name).to_dict()


def test_others_refuse_to_fit_themselves():
    with pytest.raises(InputError, match="seqmodel and titlemodel can"):
        spacy_prereq.analyze(EXAMPLE, classifier="svm", self_fit=True)


def test_aliases_and_abbreviations_are_one_concept(tmp_path):
    (tmp_path / "a.md").write_text("A hidden variable is never seen. Expectation maximization (EM) finds it.")
    (tmp_path / "b.md").write_text("EM gives each latent variable a posterior, as EM does.")
    terms = [Term("latent variable", ("hidden variable",)), "expectation maximization"]
    course = spacy_prereq.analyze(tmp_path, concepts=terms, classifier="seqmodel")
    for name in ("latent variable", "expectation maximization"):
        assert set(posterior(course.documents, name)) == {"a.md", "b.md"}


def test_weights_that_know_no_tags_ignore_a_tagger():
    tagging = spacy.blank("en")
    tagging.add_pipe("attribute_ruler").add([[{}]], {"TAG": "NN", "DEP": "dep"})
    scores = []
    for nlp in (tagging, spacy.blank("en")):
        nlp.add_pipe("prereq_concepts").add_terms(["speed", "acceleration"])
        nlp.add_pipe("prereq_context")
        roles = nlp.add_pipe("prereq_roles", config={"classifier": {"@prereq_classifiers": "logistic"}})
        scores.append(roles.predict([nlp("A change of speed is called acceleration.")])[0].scores.tolist())
    assert scores[0] == scores[1]


def tokens_of(*texts):
    nlp = spacy_prereq.load()
    return [mentions_of(nlp(text))[0] for text in texts]


def test_term_measures():
    pages = tokens_of("A cell wall. The cell walls. A cell. A thing.", "A thing. The thing.", "A thing.")
    assert best_terms(pages, "rtf") == {"thing": 1, "cell": 0.75, "wall": 0.5, "cell wall": 0.5}
    assert next(iter(best_terms(pages, "tfidf"))) == next(iter(best_terms(pages, "entropy"))) == "cell"
    found, size = count_phrases(pages)
    values = dict(zip(found, c_value(found, size), strict=True))
    assert [values[key_of(name)] for name in ("cell wall", "cell", "wall")] == pytest.approx([2 * np.log2(3), 1, 0])
    assert best_terms(tokens_of("One."), "nc-value") == {}


@pytest.mark.parametrize("measure", MEASURES)
def test_each_measure_discovers_concepts(measure):
    course = spacy_prereq.analyze(EXAMPLE, discover=measure, matching="stem" if measure == "rtf" else None)
    assert any("friction" in name for name in outcomes(course)["forces/friction-and-drag.md"])


def test_a_measure_counts_a_copy_once_and_spells_abbreviations_out(tmp_path):
    for name in ("a.md", "a copy.md"):
        (tmp_path / name).write_text("Gross domestic product (GDP) is a sum. GDP can fall, and then GDP is low.")
    [page] = spacy_prereq.analyze(tmp_path, discover="rtf").documents
    assert [concept.name for concept in page.concepts] == ["gross domestic product"]


def test_a_measure_and_a_list_do_not_mix():
    with pytest.raises(InputError, match="one or the other"):
        spacy_prereq.analyze(EXAMPLE, discover="rtf", concepts=["force"])
