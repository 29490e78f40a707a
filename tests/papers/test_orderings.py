import random
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from papers.lessons import write_course
from sklearn.svm import SVC

import spacy_prereq
from spacy_prereq.schema import Concept, Document, Evidence
from spacy_prereq.sequencing.papers import SCORINGS, rank, relation
from spacy_prereq.sequencing.papers.flows import kendall_distance
from spacy_prereq.sequencing.papers.pairwise import Preference, attributes
from spacy_prereq.sequencing.papers.prerequisites import by_overlap, by_roles, by_similarity
from spacy_prereq.sequencing.papers.relation import Relation
from spacy_prereq.sequencing.weights import PAIRWISE, Weights


def document(id, defines, uses):
    """`uses` gives each concept's count."""
    concepts = [Concept(name, "outcome", 1.0, 1, Evidence("", 1)) for name in defines]
    concepts += [Concept(name, "prerequisite", 0.0, count, Evidence("", 1)) for name, count in uses.items()]
    return Document(id, id, concepts)


TABLE_8 = [
    document("d1", ["c1", "c3"], {}),
    document("d2", ["c2"], {"c1": 1, "c3": 1}),
    document("d3", ["c3"], {"c2": 1}),
    document("d4", ["c4"], {"c1": 1}),
    document("d5", [], {"c2": 1, "c3": 1, "c4": 1}),
]


def random_documents(rng, count):
    documents = []
    for number in range(count):
        names = rng.sample("abcdefghijklmnop", rng.randrange(6))
        cut = rng.randrange(3)
        documents.append(document(f"d{number}", names[:cut], {name: rng.randint(1, 5) for name in names[cut:]}))
    return documents


def test_table_9():
    after = {each.id: set() for each in TABLE_8}
    for _, forward, _ in Relation(TABLE_8).shared():
        for before, later in zip(*forward.nonzero(), strict=True):
            after[f"d{before + 1}"].add(f"d{later + 1}")
    assert after == {"d1": {"d2", "d4", "d5"}, "d2": {"d3", "d5"}, "d3": {"d2", "d5"}, "d4": {"d5"}, "d5": set()}


def test_table_10():
    assert SCORINGS["succession"](Relation(TABLE_8)).tolist() == [4, 2, 2, 1, 0]
    assert rank(TABLE_8, SCORINGS["succession"]) == ["d1", "d2", "d3", "d4", "d5"]


def test_table_11():
    [(_, forward, _)] = Relation(TABLE_8).shared()
    expected = [[0, 1, 0, 1, 1], [0, 0, 1, 0, 1], [0, 1, 0, 0, 1], [0, 0, 0, 0, 1], [0, 0, 0, 0, 0]]
    assert (forward.toarray() > 0).astype(int).tolist() == expected


def test_table_12():
    scores = {flow: SCORINGS[f"sbm-{flow}"](Relation(TABLE_8)).tolist() for flow in ("leaving", "entering", "net")}
    assert scores == {"leaving": [3, 2, 2, 1, 0], "entering": [0, -2, -1, -1, -4], "net": [3, 0, 1, 0, -4]}


@pytest.mark.parametrize("seed", range(20))
def test_sparse_scores_equal_the_papers_equations(seed, monkeypatch):
    monkeypatch.setattr(relation, "ROWS_AT_ONCE", 4)
    documents = random_documents(random.Random(seed), 1 + seed)
    phi = [[set(a.named("outcome")) & set(b.named("prerequisite")) for b in documents] for a in documents]
    counts = [{c.name: c.count for c in each.concepts if c.role == "prerequisite"} for each in documents]
    sizes = np.array([[len(shared) for shared in row] for row in phi])
    valued = [[sum(used[c] / sum(used.values()) for c in row[j]) for j, used in enumerate(counts)] for row in phi]
    for name, matrix in {"sbm": sizes > 0, "cbbm": sizes > sizes.T, "vm": np.array(valued)}.items():
        leaving, entering = matrix.sum(axis=1), -matrix.sum(axis=0)
        for flow, expected in {"leaving": leaving, "entering": entering, "net": leaving + entering}.items():
            assert SCORINGS[f"{name}-{flow}"](Relation(documents)) == pytest.approx(expected)
    graph = nx.DiGraph(sizes)
    assert SCORINGS["succession"](Relation(documents)).tolist() == [len(nx.descendants(graph, n)) for n in graph]
    for mutual in (True, False):
        for edge in Relation(documents).edges(mutual):
            i, j = int(edge.source[1:]), int(edge.target[1:])
            assert set(edge.concepts) == phi[i][j] != set()
            assert edge.weight == pytest.approx(valued[i][j], abs=1e-4)
            assert mutual or sizes[i, j] > sizes[j, i]


def test_kendall_distance_counts_discordant_pairs():
    for size in range(2, 5):
        for order in permutations("abcd"[:size]):
            pairs = [a > b for a, b in combinations(order, 2)]
            assert kendall_distance(order, sorted(order)) == pytest.approx(sum(pairs) / len(pairs))
    with pytest.raises(ValueError, match="same documents"):
        kendall_distance("ab", "ac")


def test_the_pairwise_polynomial_is_the_svm():
    documents = random_documents(random.Random(0), 30)
    pairs = np.vstack([values for _, _, values in attributes(Relation(documents))])
    svm = SVC(kernel="poly", gamma=1 / (2 * (pairs**2).mean()), coef0=1)
    svm.fit(np.vstack([pairs, pairs[:, ::-1]]), np.repeat([1, 0], len(pairs)))
    ours = np.polynomial.polynomial.polyval2d(*pairs.T, Preference.fit([documents]).coefficients)
    assert ours == pytest.approx(svm.decision_function(pairs), abs=0.02)


def test_pairwise_learns_the_direction_that_it_is_shown():
    ordered = [TABLE_8[0], TABLE_8[3], TABLE_8[4]]
    assert rank(ordered[::-1], Preference.from_bytes(Weights()[PAIRWISE]).wins) == ["d1", "d4", "d5"]
    assert rank(ordered, Preference.fit([ordered[::-1]]).wins) == ["d5", "d4", "d1"]


def test_only_the_score_with_roles_knows_which_of_two_documents_comes_first():
    documents = [document("a", ["x"], {}), document("b", [], {"x": 1}), document("c", ["y"], {})]
    assert by_roles(documents).toarray().tolist() == [[0, 1, 0], [0, 0, 0], [0, 0, 0]]
    for baseline in (by_overlap, by_similarity):
        assert baseline(documents).toarray() == pytest.approx(np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]]))


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course") / "pages"
    terms = write_course(folder, pages=5)
    nlp = spacy_prereq.load(concepts=terms)
    return [f"{term}.md" for term in terms], list(nlp.pipe(spacy_prereq.read(nlp, folder))), nlp


@pytest.mark.parametrize("method", [*SCORINGS, "pairwise"])
def test_each_orders_a_course_and_yields_to_a_known_order(annotated, method):
    ids, docs, nlp = annotated
    course = spacy_prereq.sequence(docs, nlp=nlp, method=method)
    assert sorted(course.order) == sorted(ids)
    assert kendall_distance(course.order, ids) <= 0.3
    assert course.edges and all(edge.concepts == (edge.source.removesuffix(".md"),) for edge in course.edges)
    assert spacy_prereq.sequence(docs, nlp=nlp, method=method, order=ids[::-1]).order == ids[::-1]
