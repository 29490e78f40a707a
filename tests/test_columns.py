"""Features are matched to weights by name."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT
from running.pages import EXAMPLE

from spacy_prereq import InputError, analyze, registry
from spacy_prereq.arrays import pack, unpack
from spacy_prereq.classifiers.default.model import Model
from spacy_prereq.features import in_corpus, on_page
from spacy_prereq.model import UNNAMED_FILE, shipped
from spacy_prereq.network import Network


def scores(course):
    return {(page.id, concept.name): concept.score for page in course.documents for concept in page.concepts}


@pytest.mark.parametrize("module", [on_page, in_corpus])
def test_columns_can_be_moved_and_added_without_harming_a_released_model(example_course, monkeypatch, module):
    monkeypatch.setattr(module, "COLUMNS", {"new": lambda facts: 7.0, **dict(reversed(module.COLUMNS.items()))})
    assert scores(analyze(EXAMPLE)) == pytest.approx(scores(example_course), abs=2e-3)


@pytest.mark.parametrize(("module", "name"), [(on_page, "spread"), (in_corpus, "teachers")])
def test_a_model_that_needs_a_missing_column_is_refused(monkeypatch, module, name):
    monkeypatch.setattr(module, "COLUMNS", {key: column for key, column in module.COLUMNS.items() if key != name})
    with pytest.raises(InputError, match=rf"needs features that are not computed here \({name}\)"):
        analyze(EXAMPLE)


def test_released_weights_get_their_names_and_keep_their_values():
    released = unpack(shipped("classifier-default"))
    migrated = unpack(Model.from_bytes(pack(released)).to_bytes())
    names = json.loads(UNNAMED_FILE.read_text())
    assert migrated["templates"].tolist() == names["default.templates"]
    for step in ("page", "corpus"):
        weights = dict(zip(migrated[f"{step}.listed.features"], migrated[f"{step}.listed.layer0"], strict=False))
        assert np.array_equal(
            [weights[name] for name in names[f"default.{step}"]], released[f"{step}.listed.layer0"][:-1]
        )


@pytest.mark.parametrize(
    ("classifier", "key"), [("default", "templates"), ("logistic", "templates"), ("svm", "columns")]
)
def test_each_kind_of_classifier_saves_its_names_and_checks_them(classifier, key):
    model = registry.classifiers.get(classifier)()
    model.from_bytes(shipped(f"classifier-{classifier}"))
    arrays = unpack(model.to_bytes())
    model.from_bytes(pack(arrays))
    with pytest.raises(InputError, match="train it again"):
        model.from_bytes(pack(arrays | {key: np.array(["stem[-9]", *arrays[key][1:]])}))


@pytest.mark.parametrize("seed", range(3))
def test_a_network_reads_its_columns_wherever_they_stand(seed):
    random, names = np.random.default_rng(seed), np.array(list("abcde"))
    layers = [(random.normal(size=shape), random.normal(size=shape[1])) for shape in ((4, 6), (6, 2))]
    network, inputs = Network(-random.random(4), random.random(4), layers), random.normal(size=(9, 5))
    order = random.permutation(5)
    loaded = Network.from_arrays(unpack(pack(network.to_arrays(names[:4]))), names[order])
    np.testing.assert_allclose(loaded(inputs[:, order]), network(inputs[:, :4]))


def test_the_term_finder_keeps_the_templates_that_it_was_fitted_on(nlp):
    finder = nlp.get_pipe("prereq_concepts").finder
    assert list(finder.templates) == json.loads(UNNAMED_FILE.read_text())["termhood"]
    assert finder.with_weights(replace(finder, templates=("word[-1]",)).weights_bytes()).templates == ("word[-1]",)


def test_the_files_that_the_architecture_page_names_exist():
    page = (ROOT / "docs" / "architecture.md").read_text()
    named = [
        name
        for name in re.findall(r"`([a-z_]+/[\w/.-]*\.(?:py|json))`", page)
        if "NAME" not in name and "CODE" not in name
    ]
    folders = [ROOT, *(ROOT / "spacy_prereq" / part for part in ("", "course", "material"))]
    assert len(named) > 10
    assert [name for name in named if not any((folder / name).exists() for folder in folders)] == []


def test_the_signals_of_stored_docs_keep_their_places():
    assert list(in_corpus.SIGNALS[:23]) == json.loads(UNNAMED_FILE.read_text())["default.corpus"][:23]
