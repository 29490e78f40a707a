"""What only a large corpus would set off, on the smallest that does."""

import numpy as np
import pytest
from running.pages import EXAMPLE, text
from scipy import sparse

from spacy_prereq import InputError, analyze, load
from spacy_prereq.arrays import distinct, numbered, rank_within, stable_order
from spacy_prereq.classifiers.default import DefaultClassifier
from spacy_prereq.classifiers.default.batches import BATCH_ROWS
from spacy_prereq.classifiers.protocol import ConceptRows
from spacy_prereq.features.in_corpus import SIGNALS
from spacy_prereq.material import find, read_entry
from spacy_prereq.model import shipped
from spacy_prereq.running.slices import annotate_source
from spacy_prereq.sequencing.batches import BATCH_WORDS
from spacy_prereq.sequencing.default import flows
from spacy_prereq.teaching.appraisal import EXPLAINS, TEACHES


@pytest.mark.parametrize("options", [{}, {"concepts": ["kinetic energy"]}, {"classifier": "logistic"}])
def test_records_that_wait_on_disk_give_the_same_course(lessons, monkeypatch, options):
    (lessons / "short.md").write_text("Kinetic energy (KE) is the energy of motion.")
    (lessons / "user.md").write_text("A fast car has more KE than a slow one.")
    expected = text(analyze(lessons, **options))
    monkeypatch.setenv("SPACY_PREREQ_MEMORY_MB", "0.02")
    assert text(analyze(lessons, **options)) == expected


def test_a_budget_that_is_no_number_is_refused(lessons, monkeypatch):
    monkeypatch.setenv("SPACY_PREREQ_MEMORY_MB", "2 GB")
    with pytest.raises(InputError, match="SPACY_PREREQ_MEMORY_MB: '2 GB' is not a number of megabytes"):
        analyze(lessons)


@pytest.mark.parametrize("listed", [False, True])
def test_pages_taken_together_keep_their_own_evidence(tmp_path, listed):
    """Each page has its own sentence on its own line, after characters that are several bytes long."""
    filler, count = "Cafés ☕ are far, and so it is. " * 100 + "\n\n", 30
    terms = [f"{first}{second}ocity" for first in ("ba", "do", "fi", "gu", "ke") for second in "lmnprs"]
    sentences = [
        f"The rate at which car {number} travels is called its **{term}**." for number, term in enumerate(terms)
    ]
    for number, sentence in enumerate(sentences):
        link = f"A [kinetic energy]({(number + 1) % count}.md) can change"
        (tmp_path / f"{number}.md").write_text(f"{filler * (number % 5 + 1)}{sentence}\n\n{link}")
    concepts = ["kinetic energy", *terms] if listed else None
    pages = {page.id: page for page in analyze(tmp_path, concepts=concepts).documents}
    assert sum(page.words for page in pages.values()) > BATCH_WORDS
    for number, sentence in enumerate(sentences):
        found = {concept.name: concept for concept in pages[f"{number}.md"].concepts}
        assert found[terms[number]].evidence == (sentence.replace("*", ""), 2 * (number % 5 + 1) + 1)
        assert not concepts or found["kinetic energy"].links == (f"{(number + 1) % count}.md",)


def test_concepts_compared_in_batches_get_the_same_scores():
    classifier, random, size = DefaultClassifier(), np.random.default_rng(0), 2 * BATCH_ROWS + 500
    classifier.from_bytes(shipped("classifier-default"))
    page, concept = np.sort(random.integers(300, size=size)), random.integers(2000, size=size)
    signals, marked = random.random((size, len(SIGNALS))).astype(np.float16), random.integers(size, size=500)
    marks = np.column_stack([page[marked], np.ones_like(marked), marked])
    batches = []

    def spread(function, items):
        batches.extend(items)
        return map(function, batches)

    rows = ConceptRows(page, concept, signals, marks, np.full(300, 800), listed=True)
    batched = classifier.refine(rows._replace(spread=spread))
    assert len(batches) == 3
    np.testing.assert_allclose(batched, classifier.model.refine(rows, batch_rows=size), atol=1e-5)


@pytest.mark.parametrize("apart", [1, 2000, 30_000])  # by radix, by one sort, and by two
def test_the_quick_sorts_agree_with_numpy(apart):
    random = np.random.default_rng(apart)
    labels = random.integers(40, size=3000) * apart
    values = random.choice([0.0, -0.0, -np.inf, *random.normal(size=50)], 3000).astype(np.float32)
    assert (stable_order(labels) == np.argsort(labels, kind="stable")).all()
    earlier = np.tri(3000, k=-1, dtype=bool)
    ahead = (values > values[:, None]) | ((values == values[:, None]) & earlier)
    assert (rank_within(labels, values) == (ahead & (labels == labels[:, None])).sum(axis=1)).all()
    for kind in (np.uint32, np.uint64):
        keys = random.integers(np.iinfo(kind).max, size=40, dtype=kind)[labels // apart]
        assert np.array_equal(distinct(keys), np.unique(keys))
        assert all(map(np.array_equal, numbered(keys), np.unique(keys, return_inverse=True)))


@pytest.mark.parametrize(("pages", "density"), [(flows.FEW_PAGES, 0.05), (flows.FEW_PAGES + 1, 0.01), (900, 0.6)])
def test_sampled_flows_are_those_of_the_whole_product(pages, density):
    """As one product, from one table, and from more tables than are read at once."""
    random = np.random.default_rng(0)
    providers, *users = (random.random((3, pages, 300)) * (random.random((3, pages, 300)) < density)).astype(np.float32)
    target, source = np.nonzero(random.random((pages, pages)) < 0.01)
    sampled = flows.sampled(sparse.csr_array(providers), list(map(sparse.csr_array, users)), source, target, map)
    np.testing.assert_allclose(sampled, [(each @ providers.T)[target, source] for each in users], rtol=1e-4)


@pytest.mark.parametrize("concepts", [None, ["kinetic energy", "velocity", "net force"]])
@pytest.mark.parametrize("most", [700, 3000])
def test_a_page_that_is_annotated_in_slices_keeps_its_mentions_marks_and_sentences(tmp_path, concepts, most):
    (tmp_path / "all.md").write_text("\n\n".join(path.read_text() for path in sorted(EXAMPLE.glob("*/*.md")) * 2))
    nlp, [source] = load(concepts=concepts), read_entry(find(tmp_path, split=0).entries[0])
    whole, sliced = annotate_source(nlp, source), annotate_source(nlp, source, most)
    assert len(source.text) > 2 * most
    assert (sliced.text, sliced.word_count, sliced.fingerprint) == (whole.text, whole.word_count, whole.fingerprint)
    assert set(whole.sentences) <= set(sliced.sentences)
    assert sliced.words[["key", "count", "flags"]].tolist() == whole.words[["key", "count", "flags"]].tolist()

    def mentions(record):
        return {(start, end, record.keys[concept], place) for start, end, concept, _, place in record.mentions.tolist()}

    def marked(record):
        return sorted((signature, record.keys[concept]) for signature, concept in record.marks if concept >= 0)

    # A weak candidate is kept only in the slices where it has a likely mention.
    assert mentions(sliced) == mentions(whole) if concepts else len(mentions(sliced) & mentions(whole)) > 100
    assert marked(sliced) == marked(whole) != []
    assert len(sliced.teaching) == len(sliced.keys)
    _, ours, theirs = np.intersect1d(sliced.keys, whole.keys, return_indices=True)
    taught = [record.teaching[:, [TEACHES, EXPLAINS]].sum(axis=1, dtype=float) for record in (sliced, whole)]
    assert concepts or np.corrcoef(taught[0][ours], taught[1][theirs])[0, 1] > 0.5  # Rows out of step would give 0.
    assert whole.scores[np.searchsorted(whole.keys, sliced.keys[sliced.scores.argmax()])] > 0.5
