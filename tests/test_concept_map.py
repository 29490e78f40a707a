"""Which concept needs which: the graph, the probability for any pair, and the exports."""

import dataclasses
import json
import random
import subprocess
from itertools import pairwise

import networkx
import pytest
import rdflib
from conftest import EXAMPLE
from outputs.courses import AWKWARD, awkward, course_of
from rdflib import DCTERMS, RDF, SKOS

import spacy_prereq
from spacy_prereq.cli import main
from spacy_prereq.course.concept_map.graph import without_cycles
from spacy_prereq.schema import ConceptEdge, Document, Evidence


def test_the_map_is_sparse_has_no_cycle_and_quotes_a_page_for_each_edge(example_course, nlp):
    graph = example_course.concept_graph
    assert networkx.is_directed_acyclic_graph(graph)
    assert graph.number_of_edges() >= 10
    assert max(degree for _, degree in graph.in_degree) <= 3
    assert networkx.has_path(graph, "velocity", "acceleration")
    texts = {doc._.prereq_id: " ".join(doc.text.split()) for doc in spacy_prereq.read(nlp, EXAMPLE)}
    for needed, _, edge in graph.edges(data=True):
        assert edge["evidence"].strip("… ") in texts[edge["page"]]
        assert needed.split()[-1][:4].lower() in edge["evidence"].lower()


def test_precedence_has_a_direction_and_is_the_same_from_a_saved_course(example_course, tmp_path):
    example_course.save(tmp_path / "course.json")
    loaded = spacy_prereq.load_course(tmp_path / "course.json")
    assert loaded.concept_edges == example_course.concept_edges
    for first, second in (("velocity", "acceleration"), ("force", "friction"), ("velocity", "kinetic energy")):
        assert 1 > loaded.precedence(first, second) > 2 * loaded.precedence(second, first) > 0
        assert loaded.precedence(first.upper(), second) == example_course.precedence(first, second)
    assert loaded.precedence("force", "forces") == 0


def test_a_concept_that_no_page_uses_gets_the_base_rate(example_course):
    rate = course_of([Document("empty.md", "Empty", [])]).precedence("sine", "angle")
    assert 0 < rate < 0.2
    assert example_course.precedence("force", "sine") == example_course.precedence("sine", "force") == rate


def test_corrections_are_certain_and_are_saved(example_course, tmp_path):
    lines = "power needs: friction\nfriction needs: displacement\nacceleration does-not-need: velocity"
    spacy_prereq.Corrections(lines).apply(example_course).save(tmp_path / "course.json")
    course = spacy_prereq.load_course(tmp_path / "course.json")
    assert (course.precedence("displacement", "power"), course.precedence("power", "displacement")) == (1, 0)
    assert course.precedence("velocity", "acceleration") == 0
    assert not course.concept_graph.has_edge("velocity", "acceleration")


def test_where_shows_what_a_concept_needs_and_what_needs_it(example_course, tmp_path, capsys):
    edge = ConceptEdge("velocity", "acceleration", 0.8, "motion/acceleration.md", Evidence("Velocity changes.", 3))
    edges = [edge, ConceptEdge("acceleration", "force", 1.0, corrected=True)]
    dataclasses.replace(example_course, concept_edges=edges).save(file := tmp_path / "course.json")
    assert main(["path", str(file), "--where", "acceleration"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert printed.endswith("It needs: velocity (motion/acceleration.md, line 3) “Velocity changes.” Needed by: force")
    assert main(["path", str(file), "--where", "force", "--format", "json"]) == 0
    assert [need["concept"] for need in json.loads(capsys.readouterr().out)["needs"]] == ["acceleration"]


@pytest.mark.parametrize("size", [6, 400])
def test_any_edges_lose_their_cycles_and_never_a_users_edge(size):
    for seed in range(2000 // size):
        draw = random.Random(seed)
        edges = [ConceptEdge(*map(str, draw.choices(range(size), k=2)), draw.random()) for _ in range(3 * size)]
        stated = [ConceptEdge(str(n), str(n + 1), 0.0, corrected=True) for n in range(4)]
        kept = without_cycles(edges + stated)
        assert networkx.is_directed_acyclic_graph(networkx.DiGraph((edge.source, edge.target) for edge in kept))
        assert kept[-4:] == stated
        assert len(kept) >= size - 1


@pytest.fixture
def export(tmp_path):
    """A chain of concepts whose names, and evidence, are all awkward."""
    edges = [ConceptEdge(a, b, 0.7, f"{b}.html", Evidence(a + b, 2)) for a, b in pairwise(AWKWARD)]

    def export(name):
        dataclasses.replace(awkward(), concept_edges=edges).save(tmp_path / name)
        return tmp_path / name

    return export


def test_networkx_reads_the_map_as_graphml(export):
    graph = networkx.read_graphml(export("map.concepts.graphml"))
    assert list(graph.edges(data="evidence")) == [(a, b, a + b) for a, b in pairwise(AWKWARD)]


@pytest.mark.needs("dot")
def test_graphviz_reads_the_map(export):
    drawn = subprocess.run(["dot", "-Tjson0", export("map.concepts.dot")], capture_output=True, check=True)
    graph = json.loads(drawn.stdout)
    assert [(edge["tail"], edge["head"]) for edge in graph["edges"]] == list(pairwise(range(len(AWKWARD))))


def test_rdflib_reads_the_map_as_skos(export):
    graph = rdflib.Graph().parse(export("map.ttl"))
    names = {concept: str(graph.value(concept, SKOS.prefLabel)) for concept in graph.subjects(RDF.type, SKOS.Concept)}
    needs = {(names[needed], names[concept]) for concept, needed in graph.subject_objects(DCTERMS.requires)}
    assert needs == set(pairwise(AWKWARD))
    assert set(map(str, graph.objects(None, SKOS.note))) == {a + b for a, b in pairwise(AWKWARD)}
    assert all(any(predicate in terms for terms in (RDF, SKOS, DCTERMS)) for predicate in graph.predicates())
