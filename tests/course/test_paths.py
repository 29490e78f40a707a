from dataclasses import replace
from itertools import pairwise

import pytest
from course.courses import TERMS, any_course, course, page, physics, taught, used
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_prereq
from spacy_prereq import InputError
from spacy_prereq.course.paths.guide import Guide
from spacy_prereq.schema import Edge


def names(steps):
    return [step.page.removesuffix(".md") for step in steps]


def path(goals, **learner):
    return Guide(physics()).path(goals, **learner)


def test_a_path_holds_only_what_the_goal_needs_in_order():
    found = path("momentum")
    assert names(found.steps) == ["place", "speed", "matter", "collisions"]
    assert found.minutes == 20
    assert found.steps[1].reason == "teaches velocity, needed for “Crashing and Bouncing”"
    assert found.steps[-1].reason == "teaches your goal, momentum"


def test_the_best_teacher_is_chosen_and_the_others_are_offered():
    step = path("velocity").steps[-1]
    assert (step.page, step.alternatives) == ("speed.md", {"velocity": ("recap.md",)})


def test_one_teacher_of_a_needed_concept_is_enough():
    twice = course(page("a", taught("mass", score=0.6)), page("b", taught("mass")), page("c", used("mass")))
    assert names(Guide(twice).path("c.md").steps) == ["b", "c"]


@pytest.mark.parametrize("learner", [{"known": ["Velocities"]}, {"read": "speed.md"}, {"read": ["recap"]}])
def test_what_is_known_goes_with_whatever_only_that_needed(learner):
    assert names(path("momentum", **learner).steps) == ["matter", "collisions"]


@pytest.mark.parametrize(
    ("title", "steps"), [("What Is an Ion?", ["b"]), ("Ions and Charges", ["a", "b"]), ("Motion", ["a", "b"])]
)
def test_knowing_all_that_a_title_names_spares_the_page(title, steps):
    pages = page("a", taught("ion"), taught("charge"), title=title), page("b", used("ion"), used("charge"))
    assert names(Guide(course(*pages)).path("b.md", known="ion").steps) == steps


def test_a_known_goal_needs_no_reading():
    assert path("momentum", known="momentum").steps == ()


def test_several_goals_share_their_steps():
    assert names(path(["wavelength", "velocity", "position"]).steps) == ["place", "speed", "colour"]


def test_gaps_are_named_unless_known():
    assert path("velocity").gaps == {"algebra": ("place.md",)}
    assert path("velocity", known="algebra").gaps == {}


@pytest.mark.parametrize(("depth", "first", "gap"), [(None, 0, "t-1"), (2, 37, "t36"), (0, 39, "t38")])
def test_a_chain_is_followed_to_its_end_unless_depth_cuts_it(depth, first, gap):
    pages = [page(f"p{n}", taught(f"t{n}"), used(f"t{n - 1}")) for n in range(40)]
    found = Guide(course(*pages)).path("t39", depth=depth)
    assert names(found.steps) == [f"p{n}" for n in range(first, 40)]
    assert found.gaps == {gap: (f"p{first}.md",)}


@pytest.mark.parametrize(("weights", "steps"), [((0.9, 0.1), "ac"), ((0.3, 0.3), "abc")])
def test_an_edge_with_no_prerequisite_counts_against_the_strongest_into_its_page(weights, steps):
    edges = [Edge(source, "c.md", weight, ()) for source, weight in zip(("a.md", "b.md"), weights, strict=True)]
    assert names(Guide(replace(course(*map(page, "abc")), edges=edges)).path("c.md").steps) == list(steps)


def test_a_prerequisite_is_needed_whatever_the_edges_say():
    found = course(page("a", taught("ion")), page("b", taught("mass")), page("c", used("ion"), used("mass")))
    assert names(Guide(replace(found, edges=found.edges[:1])).path("c.md").steps) == ["a", "b", "c"]


def test_a_page_with_no_edges_still_needs_what_it_assumes():
    assert names(Guide(replace(physics(), edges=[])).path("velocity").steps) == ["place", "speed"]


def test_the_page_about_a_concept_beats_a_passing_definition():
    about = page("b", taught("closure", score=0.3, count=100), title="Closures at Work")
    guide = Guide(course(page("a", taught("closure", score=0.8, count=2)), about))
    assert (guide.teachers["closure"], guide.users["closure"]) == (["b.md", "a.md"], [])


@pytest.mark.parametrize(
    "goal",
    [
        "MOMENTUM",
        "quantity of motion",
        "collisions.md",
        "docs\\collisions.md",
        "crashing and bouncing",
        "how things bounce and crash",
    ],
)
def test_a_goal_is_a_concept_a_page_or_a_few_words(goal):
    assert [each.page for each in path(goal).goals] == ["collisions.md"]


def test_words_about_two_things_are_two_goals():
    assert {each.page for each in path("mass and wavelengths").goals} == {"matter.md", "colour.md"}


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("momentm", "did you mean 'momentum'"),
        ("baking a mass of bread", "no concept or page matches .* did you mean .Matter."),
        ("bouncng", "did you mean .bouncing."),
        ("", "no concept or page matches"),
    ],
)
def test_an_unknown_goal_is_explained(goal, message):
    with pytest.raises(InputError, match=message):
        path(goal)


def test_an_unknown_page_that_was_read_is_an_error():
    with pytest.raises(InputError, match=r"did you mean 'speed\.md'"):
        path("momentum", read="sped.md")


def test_ready_pages_that_build_on_what_was_read_come_first():
    guide = Guide(physics())
    assert names(guide.ready()) == ["place", "matter", "colour", "recap"]
    assert names(guide.ready(read=["place", "speed"], known="mass")) == ["collisions", "colour"]


def test_where_a_concept_is_taught_and_used():
    usage = Guide(physics()).where("velocities")
    assert [place.page for place in usage.taught] == ["speed.md", "recap.md"]
    assert usage.assumed == (("collisions.md", 7, "Now take the velocity."),)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(any_course(), st.sets(st.sampled_from(TERMS), max_size=3))
def test_a_path_is_plain_reachability_and_knowledge_never_lengthens_it(random_course, known):
    guide, goal = Guide(random_course), random_course.order[-1]
    pages, reached = guide.to_dict()["pages"], [goal]
    for id in reached:
        needs = [need for need in pages[id]["needs"] if not (need["concepts"] and known >= set(need["concepts"]))]
        reached += [need["page"] for need in needs if need["page"] in pages[goal]["scope"]]
    steps = [step.page for step in guide.path(goal, known=known).steps]
    assert set(steps) == set(reached) <= {step.page for step in guide.path(goal).steps}
    assert all(random_course.order.index(a) < random_course.order.index(b) for a, b in pairwise(steps))


@pytest.mark.parametrize("typed", ["Ohms law", "ohm’s laws", "OHM'S  LAW", "ohm-law", "Ohm's la\u00adws"])
def test_every_spelling_of_a_phrase_finds_it(typed):
    guide = Guide(course(page("a", taught("Ohm's law"), taught("open loop"))))
    assert guide.where(typed).concept == "Ohm's law"


def test_a_plural_is_not_suggested_beside_its_singular():
    with pytest.raises(InputError, match=r"did you mean 'lifetime'\?"):
        Guide(course(page("a", taught("lifetime"), title="Checking Lifetimes"))).path("lifetme")


@pytest.mark.parametrize(("name", "typed"), [("Ångström", "angstroms"), ("uber element", "Über élément")])
def test_accents_do_not_count_even_on_a_first_letter(name, typed):
    assert Guide(course(page("a", taught(name)))).where(typed).concept == name


def test_a_concept_leads_to_where_it_is_introduced_and_not_where_it_is_taken_further():
    first = page("a", taught("trait", focus=0.8, count=40), title="Traits: Defining Shared Behavior")
    later = page("b", taught("trait", focus=0.9, count=70), title="Advanced Traits")
    glossary = page("c", taught("trait", focus=0.9), title="Traits", kind="reference")
    assert Guide(course(first, later, glossary)).teachers["trait"][0] == "a.md"


def test_a_doubtful_need_with_no_edge_is_a_gap_and_a_sure_one_a_step():
    uses = used("cell", need=0.2), used("loop", need=0.8)
    pages = page("a", taught("cell", focus=0.2)), page("b", taught("loop", focus=0.9)), page("c", *uses)
    found = Guide(replace(course(*pages), edges=[])).path("c.md")
    assert (names(found.steps), found.gaps) == (["b", "c"], {"cell": ("c.md",)})


def test_a_need_that_is_taught_only_later_is_a_gap():
    found = Guide(course(page("a", used("ion")), page("b", taught("ion")))).path("a.md")
    assert (names(found.steps), found.gaps) == (["a"], {"ion": ("a.md",)})


def test_a_concept_that_is_only_used_leads_to_its_page_and_says_so():
    [step] = path("algebra").steps
    assert step.page == "place.md"
    assert "no title or heading names" in step.reason


GIT = {
    "1-start.md": "# Starting\n\nA repository holds your work. Later you will push it, and bisect it too.",
    "2-sharing.md": "# Sharing\n\nOthers want your work.\n\n## Pushing to a server\n\nThis sends it on its way.",
    "3-bugs.md": "# Hunting bugs\n\nHalve the history with Git.\n\n```\ngit bisect start\ngit bisect bad\n```",
    "4-tidy.md": "# Staying tidy\n\nName unwanted things in `.gitignore`. Keep `uv.lock`, and a spare zamboni.",
}


@pytest.fixture(scope="module")
def saved_git(tmp_path_factory):
    """With no concepts, so that only headings and text can answer."""
    folder = tmp_path_factory.mktemp("git")
    for name, text in GIT.items():
        (folder / name).write_text(text)
    analysed = spacy_prereq.analyze(folder)
    bare = [replace(each, concepts=[]) for each in analysed.documents]
    replace(analysed, documents=bare, edges=[], concept_edges=[]).save(folder / "course.json")
    return Guide(spacy_prereq.load_course(folder / "course.json"))


@pytest.mark.parametrize(
    ("goal", "target", "found_by"),
    [
        ("push", "2-sharing.md", "heading"),
        ("git bisect", "3-bugs.md", "text"),
        ("gitignore", "4-tidy.md", "text"),
        ("uv.lock", "4-tidy.md", "text"),
        ("Zambonis", "4-tidy.md", "text"),
        ("how to hunt a bug", "3-bugs.md", "words"),
    ],
)
def test_a_saved_course_finds_a_goal_by_heading_or_full_text(saved_git, goal, target, found_by):
    assert [(each.page, each.found_by) for each in saved_git.path(goal).goals] == [(target, found_by)]


@pytest.mark.parametrize("goal", ["mercurial", "zamboni repository", "(", "\ud800"])
def test_words_that_no_page_has_together_are_no_goal(saved_git, goal):
    with pytest.raises(InputError, match="no concept or page matches"):
        saved_git.path(goal)
