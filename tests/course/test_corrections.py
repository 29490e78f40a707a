import copy

import pytest
from course.courses import any_course, course, page, physics, taught, used
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_prereq import InputError
from spacy_prereq.course.audit.checks import audit
from spacy_prereq.course.corrections import Corrections, read_corrections
from spacy_prereq.course.paths.guide import Guide
from spacy_prereq.schema import Term


def corrected(text, original=None):
    return Corrections(text, "fix.txt").apply(original or physics())


def concepts(result, id):
    return {concept.name: concept for each in result.documents if each.id == id for concept in each.concepts}


def path(result, goal):
    return [step.page for step in Guide(result).path(goal).steps]


def test_a_dropped_concept_takes_its_edges_with_it():
    result = corrected("drop: Masses")
    assert "mass" not in concepts(result, "matter.md")
    assert "matter.md" not in [edge.source for edge in result.edges]
    assert result.warnings == []


def test_merged_names_become_one_concept_with_the_stronger_role():
    original = course(page("a", used("speed", count=2), taught("velocity", count=3)), page("b", used("velocity")))
    result = corrected("merge: speed, velocity", original)
    [concept] = concepts(result, "a.md").values()
    assert (concept.name, concept.role, concept.count) == ("speed", "outcome", 5)
    assert result.aliases == {"speed": ("velocity",)}
    assert result.edges[0].concepts == ("speed",)
    assert path(result, "velocity") == ["a.md"]


def test_a_corrected_teacher_beats_a_model_that_is_certain():
    original = course(page("velocity", taught("velocity", score=1.0, count=90)), page("b", used("velocity", count=1)))
    assert path(corrected("b.md teaches: velocity", original), "velocity") == ["b.md"]


def test_a_corrected_teacher_is_the_one_that_later_pages_need():
    assert path(corrected("colour.md teaches: mass"), "momentum") == [
        "place.md",
        "speed.md",
        "colour.md",
        "collisions.md",
    ]


def test_a_mention_is_no_reason_to_read_a_page():
    assert "matter.md" not in path(corrected("collisions.md mentions: mass"), "momentum")


def test_an_assumed_concept_joins_the_path_even_if_the_page_never_names_it():
    result = corrected("collisions.md assumes: wavelength")
    assert "colour.md" in path(result, "momentum")
    assert result.warnings == [("fix.txt:1", "'wavelength' was not found on collisions.md")]


def test_the_audit_trusts_a_corrected_role():
    original = course(page("a", used("mass", count=1, role="mention")), page("b", taught("mass", score=0.5, count=1)))
    assert audit(original) == []
    assert [finding.page for finding in audit(corrected("a.md assumes: mass", original))] == ["a.md"]


@pytest.mark.parametrize(
    ("line", "order", "topics"),
    [
        ("colour.md before: speed.md", "place colour speed matter collisions recap", [3, 1, 2]),
        ("speed.md after: colour.md", "place matter colour speed collisions recap", [1, 3, 2]),
    ],
)
def test_a_pin_moves_only_the_page_that_its_line_is_about(line, order, topics):
    result = corrected(line)
    assert result.order == [f"{name}.md" for name in order.split()]
    assert [each.id for each in result.documents if each.placed_by == "corrections"] == [line.split()[0]]
    assert [len(topic.documents) for topic in result.topics] == topics
    assert "colour.md" in path(result, "speed.md")


def test_a_pin_replaces_the_edge_that_opposes_it():
    edges = {(edge.source, edge.target): edge.weight for edge in corrected("speed.md before: place.md").edges}
    assert edges["speed.md", "place.md"] == 1
    assert ("place.md", "speed.md") not in edges


@settings(derandomize=True, max_examples=60, deadline=None)
@given(any_course(), st.data())
def test_every_pin_holds_and_a_second_application_changes_nothing(original, data):
    wanted = data.draw(st.permutations(original.order))
    pair = st.lists(st.sampled_from(wanted), min_size=2, max_size=2, unique=True)
    pins = [sorted(each, key=wanted.index) for each in data.draw(st.lists(pair, max_size=6))]
    text = "\n".join(data.draw(st.sampled_from([f"{a} before: {b}", f"{b} after: {a}"])) for a, b in pins)
    untouched = copy.deepcopy(original)
    result = corrected(text, original)
    assert original == untouched
    assert sorted(result.order) == sorted(original.order)
    assert all(result.order.index(first) < result.order.index(second) for first, second in pins)
    assert [id for topic in result.topics for id in topic.documents] == result.order
    assert all(e.reversed == (result.order.index(e.source) > result.order.index(e.target)) for e in result.edges)
    assert corrected(text, result) == result


def test_terms_and_labels():
    corrections = Corrections('add: C#, "a, b"  # two\nmerge: speed, pace\nmy page.md teaches: pace, std::vec')
    assert corrections.terms == [Term("C#"), Term("a, b"), Term("speed", ("pace",)), Term("std::vec")]
    assert corrections.labels() == [("my page.md", "speed", "outcome"), ("my page.md", "std::vec", "outcome")]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("drop: velocty", "no concept 'velocty'; did you mean 'velocity'?"),
        ("add: torque", "analyze the pages again"),
        ("merge: velocity, pace", "no concept 'pace'"),
        ("sped.md teaches: mass", "no page 'sped.md'; did you mean 'speed.md'"),
        ("speed.md before: gone.md", "no page 'gone.md'"),
    ],
)
def test_a_stale_line_is_named_and_the_rest_still_apply(line, reason):
    result = corrected(f"# notes\n{line}\ndrop: algebra")
    [warning] = result.warnings
    assert warning.id == "fix.txt:2"
    assert reason in warning.reason
    assert "algebra" not in concepts(result, "place.md")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("drop: mass\nadd: Masses", "fix.txt:2: 'Masses' is used here, but line 1 drops it"),
        ("merge: a b, c\nmerge: d, c", "fix.txt:2: line 1 already has 'c' under 'a b'"),
        ("speed.md teaches: mass\nSpeed assumes: mass", "fix.txt:2: speed.md assumes 'mass', but line 1"),
        ("a before: b\nb before: c\n\na after: c", r"fix.txt:4: no order has .* \(with line 1, 2\)"),
        ("a before: a", "fix.txt:1: no order has a before a"),
        ("version: 3\nsplit: mass", "fix.txt:1: .* not 3; upgrade"),
        ("speed.md teach: mass", "fix.txt:1: cannot read .* did you mean 'teaches'"),
        ("<<<<<<< HEAD", "fix.txt:1: cannot read"),
        ("teaches: mass", "needs a page"),
        ("speed.md drop: mass", "whole course"),
        ("drop:", "nothing follows"),
        ('drop: "mass', "never closed"),
        ("merge: mass", "then its aliases"),
    ],
)
def test_a_contradiction_or_a_damaged_line_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        corrected(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows(tmp_path, encoding):
    file = tmp_path / "fix.txt"
    file.write_bytes("Add :\t“Ampère’s law”,\r\n".encode(encoding))
    assert read_corrections(file).terms == [Term("Ampère’s law")]


def test_an_assumed_concept_is_an_edge_of_the_graph():
    result = corrected("collisions.md assumes: wavelength")
    assert result.graph.edges["colour.md", "collisions.md"] == {
        "weight": 1,
        "concepts": ["wavelength"],
        "reversed": False,
    }
    assert corrected("collisions.md assumes: wavelength", result).edges == result.edges


def fan(name, size):
    """A page that needs `size` others, each for one concept."""
    terms = [f"{name} term {number}" for number in range(size)]
    return [*(page(f"{name}{n}", taught(term)) for n, term in enumerate(terms)), page(name, *map(used, terms))]


def test_a_pin_adds_to_a_full_path_and_crowds_nothing_out():
    original = course(page("first"), *fan("a", 4), *fan("goal", 9))
    before = path(original, "goal.md")
    assert len(before) == 10
    result = corrected("a.md before: goal.md\nfirst.md before: goal8.md", original)
    assert path(result, "goal.md") == ["first.md", "a0.md", "a1.md", "a2.md", "a3.md", "a.md", *before]


def test_a_pin_leaves_a_page_with_weak_edges_its_other_needs():
    original = course(page("a", taught("anode")), page("b"), page("c", used("anode", count=2)), weight=0.01)
    assert path(corrected("b.md before: c.md", original), "c.md") == ["a.md", "b.md", "c.md"]
