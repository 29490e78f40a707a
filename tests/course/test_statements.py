"""The statements about pages, topics and concepts, and writing lines by program."""

import copy
from dataclasses import replace

import networkx
import pytest
from course.courses import any_course, course, page, physics, taught, used
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_prereq import Corrections, Guide, InputError, amended, correction_line, load_course
from spacy_prereq.schema import ConceptEdge


def corrected(text, original=None):
    return Corrections(text, "fix.txt").apply(original or physics())


def layout(result):
    return " | ".join(f"{name}: {' '.join(id[:-3] for id in ids)}" for name, ids in result.topics)


def pile():
    return course(
        page("a/one", taught("mass"), source="a", alternatives=("b/one.md",)),
        page("b/one", taught("mass"), source="b", alternatives=("a/one.md",)),
        page("a/two", taught("force"), used("mass"), source="a"),
        page("b/two", taught("weight"), used("mass"), used("force"), source="b"),
    )


def test_pages_are_left_out_by_pattern_and_kept_by_name():
    result = corrected("leave out: b/\nkeep: b/two.md\n*/two.md kind: Exercise\nleave-out: c/*", pile())
    assert [each.id for each in result.documents if each.left_out] == ["b/one.md"]
    assert [each.id for each in result.documents if each.kind == "exercise"] == ["a/two.md", "b/two.md"]
    assert result.order == pile().order
    assert result.warnings == [("fix.txt:4", "no page matches 'c/*'")]


def test_pages_that_are_the_same_name_each_other_and_have_no_edge():
    result = corrected("different: a/*, b/*\nsame: a/two.md, b/two.md", pile())
    assert [each.alternatives for each in result.in_order()] == [(), (), ("b/two.md",), ("a/two.md",)]
    assert pile().graph.has_edge("a/two.md", "b/two.md")
    assert not result.graph.has_edge("a/two.md", "b/two.md")


def test_the_latest_preference_comes_first():
    result = corrected("prefer: A, b/\nprefer: b/one.md, c", pile())
    assert result.preferred == ("b/one.md", "a", "b")
    assert "no source or page 'c'" in result.warnings[0].reason


def test_a_plan_takes_its_goals_and_time_from_the_corrections(tmp_path):
    corrected("goal: force, levity\nminutes: 9\nminutes: 600", pile()).save(tmp_path / "course.json")
    result = load_course(tmp_path / "course.json")
    assert (result.goals, result.minutes) == (("force",), 600)
    assert result.warnings == [("fix.txt:1", "no concept or page matches the goal 'levity'")]
    assert Guide(result).plan() == Guide(pile()).plan("force") != Guide(pile()).plan()
    assert Guide(result).plan("weight") == Guide(pile()).plan("weight")
    assert (Guide(result).plan().course.goals, Guide(result).plan().course.minutes) == ((), None)
    slow = replace(pile(), documents=[replace(each, words=1000) for each in pile().documents])
    assert Guide(corrected("minutes: 7", slow)).plan() == Guide(slow).plan(minutes=7) != Guide(slow).plan()
    assert "nothing fits in 1 minute" in corrected("minutes: 1", slow).warnings[0].reason
    with pytest.raises(InputError, match="whole number"):
        Corrections("minutes: 1,200")


def test_a_pattern_sets_a_role_where_the_concept_is_and_a_page_overrules_it():
    result = corrected("b/two.md assumes: force\n*.md mentions: force", pile())
    roles = {each.id: c.role for each in result.documents for c in each.concepts if c.name == "force"}
    assert roles == {"a/two.md": "mention", "b/two.md": "prerequisite"}
    assert result.warnings == []


def test_an_outcome_is_made_main_or_lesser_and_the_list_follows():
    result = corrected("collisions.md teaches: mass\ncollisions.md explains: momentum")
    assert [(each.name, each.main, each.defined) for each in result.documents["collisions.md"].concepts] == [
        ("mass", True, False),  # Its first use is no definition.
        ("momentum", False, True),
        ("velocity", False, False),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("recap follows: place", "motion: place recap speed | stuff: matter colour | impact: collisions"),
        ("place precedes: matter", "motion: speed | stuff: place matter colour | impact: collisions recap"),
        ("co* precedes: place", "motion: colour collisions place speed | stuff: matter | impact: recap"),
        ("place follows: speed\nspeed follows: place", layout(physics())),
        ("colour topic-precedes: speed", "stuff: matter colour | motion: place speed | impact: collisions recap"),
        ("Motion topic-follows: impact", "stuff: matter colour | impact: collisions recap | motion: place speed"),
        ("speed topic-name: Up, down", "Up, down: place speed | stuff: matter colour | impact: collisions recap"),
        ("recap in-topic: Stuff", "motion: place speed | stuff: matter colour recap | impact: collisions"),
        (
            "colour in-topic: Light\nplace in-topic: light",
            "motion: speed | stuff: matter | Light: colour place | impact: collisions recap",
        ),
        ("co* before: s*", "motion: place colour collisions speed | stuff: matter | impact: recap"),
        ("[ps]*.md after: co*", "stuff: matter colour | impact: collisions place speed recap"),
    ],
)
def test_pages_and_topics_move(text, expected):
    result = corrected(text)
    assert (layout(result), result.warnings) == (expected, [])


@settings(derandomize=True, max_examples=40, deadline=None)
@given(any_course(), st.data())
def test_any_moves_leave_a_whole_course_and_add_no_edge(original, data):
    ids, untouched = st.sampled_from([*original.order, "p[1-4].md"]), copy.deepcopy(original)
    verbs = st.sampled_from(["follows", "precedes", "topic-follows", "topic-precedes", "in-topic", "topic-name"])
    moves = data.draw(st.lists(st.tuples(ids, verbs, ids), max_size=6))
    result = corrected("\n".join(correction_line(verb, other, subject=id) for id, verb, other in moves), original)
    assert original == untouched
    assert sorted(result.order) == sorted(original.order)
    assert [id for topic in result.topics for id in topic.documents] == result.order
    assert sorted(result.graph.edges) == sorted(original.graph.edges)
    assert all(e.reversed == (result.order.index(e.source) > result.order.index(e.target)) for e in result.edges)


def test_a_need_joins_the_map_and_the_path_and_the_model_gives_way():
    original = physics()
    original.concept_edges = [ConceptEdge("momentum", "mass", 0.9), ConceptEdge("mass", "wavelength", 0.6)]
    original.concept_edges.append(ConceptEdge("position", "velocity", 0.8))
    result = corrected("Momentum needs: wavelengths\nvelocity does-not-need: position", original)
    assert set(result.concept_graph.edges) == {("wavelength", "momentum"), ("momentum", "mass")}
    assert "colour.md" in [step.page for step in Guide(result).path("momentum").steps]
    merged = corrected("merge: momentum, wavelength", original)
    assert networkx.is_directed_acyclic_graph(merged.concept_graph)
    assert merged.concept_graph.has_edge("momentum", "mass")


def test_a_definition_is_kept_whole_and_follows_a_new_name():
    result = corrected("mass means: How much there is, in kg.  # mine")
    assert result.definitions == {"mass": "How much there is, in kg."}
    assert corrected("merge: inertia, mass", result).definitions == {"inertia": "How much there is, in kg."}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mass needs: force\nForces needs: mass", r"fix.txt:2: no order has .* \(with line 1\)"),
        ("drop: mass\nmass means: stuff", "line 1 drops it"),
        ("speed.md kind: quiz", "no kind of page"),
        ("same: speed.md", "two pages"),
        ("means: stuff", "needs a concept"),
    ],
)
def test_a_line_that_cannot_hold_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        corrected(text)


def test_a_title_in_a_file_of_version_1_may_hold_a_newer_verb():
    assert Corrections("version: 1\nSpecial needs: an overview teaches: care").labels() == [
        ("Special needs: an overview", "care", "outcome")
    ]


PIECES = st.sampled_from([*"a ,:#\"“”*\\'", " # ", " before: ", "drop:", "\n", "é"])
TEXT = st.lists(PIECES, min_size=1, max_size=6).map("".join).filter(str.strip)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(["teaches", "means", "topic-name", "leave-out"]), TEXT, st.lists(TEXT, min_size=1, max_size=2))
def test_any_line_that_is_written_reads_back(verb, subject, names):
    subject, names = subject * (verb != "leave-out"), names if verb in ("teaches", "leave-out") else names[:1]
    [statement] = Corrections(correction_line(verb, *names, subject=subject) + "  # why").statements
    tidied = tuple(dict.fromkeys(" ".join(name.split()) for name in names))
    assert statement == (1, verb, " ".join(subject.split()), tidied)


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("", "drop: a", "drop: a\n"),
        ("# Mine\r\n\r\nadd:  mass", "drop: force", "# Mine\r\n\r\nadd:  mass\r\ndrop: force\r\n"),
        ("p teaches: mass, force # sure\n", "p assumes: Masses", "p teaches: force  # sure\np assumes: Masses\n"),
        ("drop: mass\nq teaches: force\n", "p teaches: mass", "q teaches: force\np teaches: mass\n"),
        ("merge: pace, speed\n", "merge: rate, pace", "merge: rate, pace, speed\n"),
        ("p teaches: pace\np mentions: rate\n", "merge: rate, pace", "p mentions: rate\nmerge: rate, pace\n"),
        ("merge: pace, rate\npace means: x\nwork needs: rate\n", "drop: pace", "drop: pace, rate\n"),
        ("mass needs: force\n", "force needs: mass", "force needs: mass\n"),
        ("p before: q, r\n", "p after: q", "p before: r\np after: q\n"),
    ],
)
def test_a_new_line_takes_back_what_it_contradicts(text, line, expected):
    assert amended(text, line) == expected
    Corrections(expected)


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("comment means: A line that starts with a # sign.", "A line that starts with a # sign."),
        ("comment means: All that comes after # on a line", "All that comes after # on a line"),
        ("comment means: A line whose first mark is #", "A line whose first mark is #"),
        ('comment means: All after the # sign.  # ask "Jo"', "All after the # sign."),
        ('comment means: "Item # 3" # mine', "Item # 3"),
        ("a.md topic-name: The # sign\t# mine", "The # sign"),
        ('drop: mass # see "Forces"', "mass"),
    ],
)
def test_a_number_sign_neither_cuts_a_text_short_nor_lets_a_comment_in(line, text):
    assert Corrections(line).statements[0].names == (text,)


@pytest.mark.parametrize("line", ["mass means: How much there is. # check this", "a.md in-topic: Week # 3"])
def test_a_number_sign_that_may_be_either_is_asked_about(line):
    with pytest.raises(InputError, match=r"fix.txt:1: is '# .*' a comment\? If so, put two spaces"):
        Corrections(line, "fix.txt")
