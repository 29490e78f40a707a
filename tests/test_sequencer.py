"""The corpus step as a part of the pipeline, and what it accepts from plug-ins."""

import json
import shutil

import numpy as np
import pytest
import spacy
from conftest import EXAMPLE

import spacy_prereq
from spacy_prereq import InputError, registry
from spacy_prereq.annotations import get_labels
from spacy_prereq.arrays import pack, unpack
from spacy_prereq.classifiers.protocol import Prediction
from spacy_prereq.cli import main
from spacy_prereq.schema import Block, Edge, Source, Topic
from spacy_prereq.sequencing.default.model import OrderModel
from spacy_prereq.sequencing.default.pairs import Pairs
from spacy_prereq.sequencing.default.positions import OUTPUTS, Springs
from spacy_prereq.sequencing.papers.flows import kendall_distance
from spacy_prereq.sequencing.protocol import Ordered
from spacy_prereq.sequencing.weights import ORDERING, Weights


@pytest.fixture(scope="module")
def docs(nlp):
    return list(nlp.pipe(spacy_prereq.read(nlp, EXAMPLE)))


@pytest.fixture
def plug(monkeypatch):
    return lambda kind, plugin: monkeypatch.setitem(kind._registered, "mine", plugin)


def distance(tmp_path, order, *options):
    scores = tmp_path / "scores.json"
    scores.unlink(missing_ok=True)
    assert main(["evaluate", str(EXAMPLE), "--order", str(order), "-o", str(scores), *map(str, options)]) == 0
    return json.loads(scores.read_text())["prereq_order_distance"]


@pytest.mark.parametrize("method", ["default", "pairwise"])
def test_an_ordering_is_trained_scored_and_carried_by_the_model(tmp_path, example_course, method):
    known, model = tmp_path / "order.txt", tmp_path / "model"
    known.write_text("\n".join(example_course.order[::-1]))
    assert main(["train", str(EXAMPLE), "--method", method, "--order", str(known), "-o", str(model)]) == 0
    before, after = (distance(tmp_path, known, "--method", method, *more) for more in ((), ("--model", model)))
    assert after < 0.3 and before > 0.7
    course = spacy_prereq.analyze(EXAMPLE, model=model, content_only=True)
    # Scoring hides the ids and links, so a tie or two may fall the other way.
    assert kendall_distance(course.order, known.read_text().split()) == pytest.approx(after, abs=0.05)
    assert [page.concepts for page in course.documents] == [page.concepts for page in example_course.documents]
    nlp = spacy.load(model)
    copy = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert spacy_prereq.sequence(copy.pipe(spacy_prereq.read(copy, EXAMPLE)), nlp=copy).order == course.order


def test_an_order_that_content_gave_is_no_truth_to_score_against(capsys):
    assert main(["evaluate", str(EXAMPLE), "--method", "default"]) == 2
    assert "needs a known order" in capsys.readouterr().err


def test_the_config_names_the_ordering(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    other = spacy.load(tmp_path, config={"components.prereq_roles.sequencer.method": "vm-net"})
    course = spacy_prereq.sequence(other.pipe(spacy_prereq.read(other, EXAMPLE)), nlp=other)
    assert course == spacy_prereq.analyze(EXAMPLE, method="vm-net")


def test_a_pipeline_with_no_sequencer_gets_the_shipped_one_and_a_damaged_one_is_refused(nlp, tmp_path, example_course):
    nlp.to_disk(tmp_path)
    (tmp_path / "prereq_roles/sequencer/ordering.npz").write_bytes(b"PK")
    with pytest.raises(InputError, match="damaged"):
        spacy_prereq.load(tmp_path)
    shutil.rmtree(tmp_path / "prereq_roles/sequencer")
    config = spacy.util.load_config(tmp_path / "config.cfg")
    del config["components"]["prereq_roles"]["sequencer"]
    config.to_disk(tmp_path / "config.cfg")
    assert spacy_prereq.analyze(EXAMPLE, model=tmp_path) == example_course


def test_a_papers_classifier_reports_progress_and_uses_the_cache(tmp_path, monkeypatch):
    seen = []
    first = spacy_prereq.analyze(EXAMPLE, classifier="svm", cache=tmp_path, progress=lambda *call: seen.append(call))
    assert seen == sorted(seen) and len(seen) == 20 and seen[-1] == (10, 10)
    monkeypatch.setattr(spacy.Language, "__call__", lambda *_: pytest.fail("a page was annotated again"))
    assert spacy_prereq.analyze(EXAMPLE, classifier="svm", cache=tmp_path) == first


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (lambda ids: ids, "a list, not an Ordered"),
        (lambda ids: Ordered(ids[2:], []), "omits 2 of the 10 pages"),
        (lambda ids: Ordered([*ids, ids[0]], []), "2 times"),
        (lambda ids: Ordered([*ids, "other"], []), "'other', which is not a page"),
        (lambda ids: Ordered(ids, None), "wrong type"),
        (lambda ids: Ordered(ids, [(ids[0], ids[1])]), "a tuple for an edge"),
        (lambda ids: Ordered(ids, [Edge(ids[0], "other", 1, ())]), "not two of the pages"),
        (lambda ids: Ordered(ids, [Edge(ids[0], ids[1], float("nan"), ())]), "weight is nan"),
        (lambda ids: Ordered(ids, [], [Topic("All", ids[1:])]), "topics that omits 1"),
        (lambda ids: Ordered(ids, [], confidence={ids[0]: 7}), "confidence of 7"),
    ],
)
def test_a_faulty_ordering_is_named(docs, plug, returned, message):
    plug(registry.orderings, lambda collection: returned([page.id for page in collection.documents]))
    with pytest.raises(InputError, match=f"the ordering 'mine' returned .*{message}"):
        spacy_prereq.sequence(docs, method="mine")


def test_an_ordering_with_no_edges_does_not_say_that_pages_could_go_anywhere(docs, plug, tmp_path):
    plug(registry.orderings, lambda collection: Ordered(np.array([page.id for page in collection.documents]), []))
    spacy_prereq.sequence(docs, method="mine").save(tmp_path / "course.json")
    assert not any(page.anywhere for page in spacy_prereq.load_course(tmp_path / "course.json").documents)


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (lambda page: np.ones(len(page)), "a ndarray, not a Prediction"),
        (lambda page: Prediction(np.ones(len(page) + 1)), r"scores of shape \(3,\), not \(2,\)"),
        (lambda page: Prediction(np.full(len(page), np.nan)), "not all numbers"),
        (lambda page: Prediction(np.full(len(page), 3.0)), "a probability is from 0 to 1"),
        (lambda page: Prediction(np.ones(len(page)), np.ones(9)), "evidence of shape"),
    ],
)
def test_a_faulty_classifier_is_named(plug, returned, message):
    class Mine:
        templates, threshold, weights_file = (), 0.5, EXAMPLE / "motion/acceleration.md"
        fit = to_bytes = from_bytes = print
        predict = staticmethod(returned)

    plug(registry.classifiers, Mine)
    with pytest.raises(InputError, match=f"the classifier 'mine' returned .*{message}"):
        spacy_prereq.load(classifier="mine", concepts=["force", "mass"])("A force moves a mass.")


@pytest.mark.parametrize("seed", range(3))
def test_the_springs_gradient_agrees_with_finite_differences(seed):
    random, size, step = np.random.default_rng(seed), 6, 1e-5
    linked = np.triu(random.random((size, size)) < 0.6, 1)
    target, source = np.nonzero(linked | linked.T)
    opposite = np.argsort(source, kind="stable")
    pairs = Pairs(source, target, opposite, np.zeros((len(source), 0)), np.zeros((size, 0)))
    outputs, wanted = random.normal(size=(len(source) + size, OUTPUTS)), random.normal(size=size)

    def springs(outputs):
        return Springs(pairs, outputs[: len(source)], outputs[len(source) :])

    def loss(outputs):
        return ((springs(outputs).positions - wanted) ** 2).sum() / 2

    nudges = step * np.eye(outputs.size).reshape(-1, *outputs.shape)
    numerical = np.reshape(
        [(loss(outputs + nudge) - loss(outputs - nudge)) / (2 * step) for nudge in nudges], outputs.shape
    )
    # Each pair stands in both directions, and `gradient` gives each row its whole derivative.
    exact = springs(outputs).gradient(springs(outputs).positions - wanted)
    np.testing.assert_allclose(exact, numerical, atol=1e-5)


@pytest.mark.parametrize("pattern", ["row-{}", "{}", "Lesson {}", "ticket#{}", "batch-{}/row"])
def test_an_id_that_is_no_files_name_declares_nothing(nlp, docs, pattern):
    def course(pattern):
        bare = [nlp.make_doc(doc.text.partition("\n\n")[2]) for doc in docs[:6]]
        for number, doc in enumerate(bare, 1):
            doc._.prereq_id = pattern.format(number)
        return spacy_prereq.sequence(nlp.pipe(bare))

    assert {page.placed_by for page in course(pattern).documents} == {"content"}
    assert course("{}-notes.md").order == [f"{number}-notes.md" for number in range(1, 7)]


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (lambda id: "Some text.", "a str, not a schema.Source"),
        (lambda id: Source("other", "", "Some text."), "has the id 'other'"),
        (lambda id: Source(id, None, "Some text."), "not a str"),
        (lambda id: Source(id, "", "Some text.", [(0, 4)]), "blocks that are not schema.Block"),
        (lambda id: Source(id, "", "Some text.", [Block(0, 99)]), "outside its text"),
    ],
)
def test_a_faulty_reader_is_named(plug, tmp_path, returned, message):
    plug(registry.readers, lambda resource: returned(resource.id))
    (tmp_path / "page.mine").write_text("Some text.")
    with pytest.raises(InputError, match=f"page.mine: the reader 'mine' returned .*{message}"):
        spacy_prereq.analyze(tmp_path)


@pytest.mark.parametrize(("returned", "message"), [(None, "returned a NoneType"), (["fine", 7], "yielded a int")])
def test_a_faulty_output_is_named_and_writes_nothing(plug, tmp_path, example_course, returned, message):
    plug(registry.outputs, lambda course, target: returned)
    with pytest.raises(InputError, match=f"the output 'mine' {message}"):
        example_course.save(tmp_path / "course.mine")
    assert not list(tmp_path.iterdir())


def test_the_orderings_columns_are_named_and_checked():
    arrays = unpack(OrderModel.from_bytes(Weights()[ORDERING]).to_bytes())
    assert {"relied on", "gap"} <= set(arrays["needs.features"])
    arrays["needs.features"][0] = "unknown"
    with pytest.raises(InputError, match="unknown"):
        OrderModel.from_bytes(pack(arrays))


def test_a_released_corpus_says_that_a_book_is_a_copy_by_its_name(nlp):
    doc = nlp.make_doc("Some text.")
    doc.user_data["prereq_labels"] = ("physics@chapters", 0, (), (), (), True, (), "physics", "", ())
    assert (get_labels(doc).cut_from, get_labels(doc).cut_into) == ("physics", "chapters")
