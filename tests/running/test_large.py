"""What only a large corpus would set off, on a small one."""

import numpy as np
import pytest
from running.pages import EXAMPLE, text
from scipy import sparse

from spacy_prereq import analyze
from spacy_prereq.arrays import numbered, rank_within, stable_order
from spacy_prereq.classifiers.default import comparison
from spacy_prereq.running import shelf
from spacy_prereq.sequencing import batches
from spacy_prereq.sequencing.default import pairs
from spacy_prereq.sequencing.default.profiles import Channel


@pytest.mark.parametrize("options", [{}, {"concepts": ["kinetic energy"]}, {"classifier": "logistic"}])
def test_records_that_wait_on_disk_give_the_same_course(lessons, monkeypatch, options):
    (lessons / "short.md").write_text("Kinetic energy (KE) is the energy of motion.")
    (lessons / "user.md").write_text("A fast car has more KE than a slow one.")
    expected = text(analyze(lessons, **options))
    monkeypatch.setattr(shelf, "IN_MEMORY_BYTES", 20_000)
    assert text(analyze(lessons, **options)) == expected


@pytest.mark.parametrize("concepts", [None, ["kinetic energy", "velocity"]])
@pytest.mark.parametrize("words", [1, 700])
def test_pages_taken_together_keep_their_own_evidence(lessons, monkeypatch, concepts, words):
    (lessons / "link.md").write_text("Cafés ☕ are far.\n\nA car's [velocity](motion/acceleration.md) can change")
    (lessons / "later.md").write_text("Nothing much.")
    expected = text(analyze(lessons, concepts=concepts))
    assert '"links": ["motion/acceleration.md"]' in expected
    monkeypatch.setattr(batches, "BATCH_WORDS", words)
    assert text(analyze(lessons, concepts=concepts)) == expected


def test_concepts_compared_in_parts_get_the_same_scores(example_course, monkeypatch):
    monkeypatch.setattr(comparison, "PART_ROWS", 5)
    whole, parted = (
        {(page.id, concept.name): concept.score for page in course.documents for concept in page.concepts}
        for course in (example_course, analyze(EXAMPLE))
    )
    assert parted == pytest.approx(whole, abs=2e-4)


@pytest.mark.parametrize("seed", range(3))
def test_the_quick_sorts_agree_with_numpy(seed):
    random = np.random.default_rng(seed)
    labels = random.integers(40, size=3000)
    values = random.choice([0.0, -0.0, -np.inf, *random.normal(size=50)], 3000).astype(np.float32)
    assert (stable_order(labels) == np.argsort(labels, kind="stable")).all()
    earlier = np.tri(3000, k=-1, dtype=bool)
    ahead = (values > values[:, None]) | ((values == values[:, None]) & earlier)
    assert (rank_within(labels, values) == (ahead & (labels == labels[:, None])).sum(axis=1)).all()
    for kind in (np.uint32, np.uint64):
        keys = random.integers(np.iinfo(kind).max, size=40, dtype=kind)[labels]
        assert all(map(np.array_equal, numbered(keys), np.unique(keys, return_inverse=True)))


@pytest.mark.parametrize("cells", [1, 500, 2**20])
def test_sampled_flows_are_those_of_the_whole_product(monkeypatch, cells):
    monkeypatch.setattr(pairs, "TABLE_CELLS", cells)
    monkeypatch.setattr(pairs, "FEW_PAGES", 0)
    random = np.random.default_rng(0)
    providers, users = (random.random((2, 60, 90)) * (random.random((2, 60, 90)) < 0.05)).astype(np.float32)
    target, source = np.nonzero(random.random((60, 60)) < 0.05)
    channel = Channel(sparse.csr_array(providers), lambda: sparse.csr_array(users))
    assert pairs.sampled(channel, source, target, map) == pytest.approx((users @ providers.T)[target, source])
