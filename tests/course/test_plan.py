import json
import zipfile
from dataclasses import replace

import pytest
from conftest import ROOT
from course.courses import TERMS, any_course, course, page, physics, taught, used
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_prereq
from spacy_prereq import Corrections, Guide, InputError, load_course
from spacy_prereq.cli import main
from spacy_prereq.schema import Topic


def names(pages):
    return [each.page.removesuffix(".md") for each in pages]


def causes(plan):
    return {each.page.removesuffix(".md"): (each.cause, *each.covered_by) for each in plan.left_out}


def pile(**more):
    """Two sources. Each page takes five minutes."""
    return course(
        page("welcome", used("commit"), kind="overview", source="book"),
        page("why", taught("version control"), source="book", alternatives=("intro.md",)),
        page("intro", taught("version control"), taught("history"), source="talk", alternatives=("why.md",)),
        page("commits", taught("commit"), used("version control"), source="book"),
        page("branches", taught("branch"), used("commit"), source="book"),
        page("basics", taught("commit"), taught("branch"), source="talk"),
        page("again", taught("branch"), used("commit"), source="book"),
        page("rebase", taught("rebase"), used("branch"), source="talk"),
        **more,
    )


def test_a_plan_teaches_each_thing_once_and_explains_the_rest():
    plan = Guide(pile()).plan()
    assert names(plan.steps) == ["why", "commits", "branches", "again", "rebase"]
    assert causes(plan) == {
        "welcome": ("kind",),
        "intro": ("alternative", "why.md"),
        "basics": ("covered", "commits.md", "branches.md"),
    }
    assert (plan.steps[0].instead, plan.left_out[1].uncovered) == (("intro.md",), ("history",))


@pytest.mark.parametrize("guide", [Guide(pile(), prefer="some/TALK/"), Guide(pile(preferred=("talk",)))])
def test_a_preferred_source_is_chosen(guide):
    assert names(guide.plan().steps) == ["intro", "basics", "rebase"]
    assert names(guide.path("version control").steps) == ["intro"]


def test_a_plan_with_a_goal_is_its_path():
    guide = Guide(pile())
    plan = guide.plan("rebase", known="version control")
    assert plan.steps == guide.path("rebase", known="version control").steps
    assert causes(plan)["why"] == ("known",)
    assert names(guide.path("rebase").steps) == ["why", "commits", "branches", "rebase"]


def test_a_path_takes_one_page_of_a_group_even_for_what_only_another_teaches():
    whole = pile()
    whole.documents["rebase.md"].concepts.append(used("history"))
    path = Guide(whole).path("rebase")
    assert (names(path.steps), path.gaps) == (["why", "commits", "branches", "rebase"], {"history": ("rebase.md",)})


def test_a_source_needs_another_only_for_what_it_plainly_relies_on():
    ours = page("c", used("shell", need=0.25), used("loop", need=0.9), source="ours")
    theirs = (page(name, taught(term, focus=0.8), source="theirs") for name, term in (("a", "shell"), ("b", "loop")))
    assert names(Guide(course(*theirs, ours)).path("c.md").steps) == ["b", "c"]


def test_reading_a_page_spares_its_alternatives_and_not_its_sequel():
    plan = Guide(pile()).plan(read=["intro", "branches"])
    assert names(plan.steps) == ["commits", "again", "rebase"]
    assert causes(plan)["why"] == ("read", "intro.md")


def test_a_page_that_a_correction_leaves_out_is_in_nothing():
    whole = pile()
    whole.documents["why.md"].left_out = True
    guide = Guide(whole)
    assert names(guide.plan().steps)[0] == names(guide.path("rebase").steps)[0] == "intro"
    assert causes(guide.plan())["why"] == ("correction", "intro.md")
    with pytest.raises(InputError, match="a correction leaves out"):
        guide.path("why.md")


def test_a_lesson_is_covered_by_pages_that_the_learner_has_no_need_of():
    assert causes(Guide(pile()).plan(known="commit"))["basics"] == ("covered", "commits.md", "branches.md")


def test_a_manual_with_no_lesson_is_still_planned():
    manual = course(page("a", taught("ion"), kind="reference"), page("licence", kind="other"))
    assert names(Guide(manual).plan().steps) == ["a"]


def test_a_budget_keeps_the_foundations_and_names_a_goal_that_it_does_not_reach():
    guide = Guide(pile())
    assert names(guide.plan(minutes=14).steps) == ["why", "commits"]
    plan = guide.plan(["rebase", "commit"], minutes=15)
    assert (names(plan.steps), names(plan.unreached)) == (["why", "commits", "branches"], ["rebase"])
    assert causes(plan)["rebase"] == ("time",)


def test_weeks_end_between_topics_unless_that_is_too_uneven():
    def weeks(*sizes):
        pages = [page(f"p{n}", taught(f"t{n}")) for n in range(sum(sizes))]
        ids = iter(each.id for each in pages)
        topics = [Topic(f"topic {n}", tuple(next(ids) for _ in range(size))) for n, size in enumerate(sizes)]
        return Guide(course(*pages, topics=topics)).plan(weeks=2).weeks

    assert [(week.name, week.minutes) for week in weeks(5, 7)] == [("Week 1: topic 0", 25), ("Week 2: topic 1", 35)]
    assert [len(week.pages) for week in weeks(1, 11)] == [6, 6]


def test_reading_time_counts_code_and_formulas_and_is_summed_before_it_is_rounded():
    assert Guide(course(*(page(f"p{n}", words=20) for n in range(100)))).plan().minutes == 10
    assert Guide(course(page("a", code_lines=30, formulas=6, inline_formulas=60))).minutes("a.md") == 8
    text = "# Sums\n\nAdd $a+b$ like this.\n\n```\nx = 1\n\ny = 2\n```\n\n$$\nx + y\n$$\n"
    [document] = spacy_prereq.analyze([{"id": "sums.md", "text": text, "format": "md"}]).documents
    assert (document.code_lines, document.formulas, document.inline_formulas) == (2, 1, 1)


@st.composite
def any_pile(draw):
    whole = draw(any_course())
    for document in whole.documents:
        document.words, document.source = draw(st.integers(1, 2000)), draw(st.sampled_from("ab"))
        document.kind = draw(st.sampled_from(["lesson", "lesson", "lesson", "overview", "exercise"]))
    for pair in draw(st.lists(st.permutations(whole.order).map(lambda ids: ids[:2]), max_size=3)):
        for one, other in (pair, pair[::-1]):
            whole.documents[one].alternatives = tuple({*whole.documents[one].alternatives, other})
    return whole


@settings(derandomize=True, max_examples=100, deadline=None)
@given(any_pile(), st.sets(st.sampled_from(TERMS), max_size=2), st.booleans(), st.integers(10, 30), st.integers(1, 9))
def test_any_plan_is_whole_in_order_and_within_its_time(whole, known, has_goal, minutes, weeks):
    guide, goals = Guide(whole), whole.order[-1:] * has_goal
    full, fitted = guide.plan(goals, known=known), guide.plan(goals, known=known, minutes=minutes)
    for plan in (full, fitted):
        steps, learnt = [step.page for step in plan.steps], set(known)
        assert steps == [id for id in whole.order if id in steps]
        assert sorted([*steps, *(each.page for each in plan.left_out)]) == sorted(whole.order)
        for document in map(whole.documents.__getitem__, steps):
            assert all(name in learnt or document.id in plan.gaps[name] for name in document.named("prerequisite"))
            assert not set(document.alternatives) & set(steps) - set(goals) or document.id in goals
            learnt.update(document.named("outcome"))
        assert has_goal or "goal" not in {each.cause for each in plan.left_out}
    assert fitted.minutes <= minutes
    assert all(set(pages) <= set(full.gaps[name]) for name, pages in fitted.gaps.items())
    if weeks <= len(full.steps):
        parts = guide.plan(goals, known=known, weeks=weeks).weeks
        assert len(parts) == weeks
        assert [id for week in parts for id in week.pages] == [step.page for step in full.steps]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pile().save("pile.json")
    return lambda *words: (main(words), *capsys.readouterr())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--prefer", "blog"], "there is no source 'blog'; the sources are book and talk"),
        (["--goal", "baking"], "no concept or page matches the goal 'baking'"),
        (["--minutes", "4"], "nothing fits in 4 minutes: the shortest page to start with, why.md, takes 5 min"),
        (["--weeks", "6"], "the plan has 5 pages, too few for 6 weeks"),
        (["--goal", "commit", "--known", "commit", "-o", "a.md"], "a.md: not written, since nothing is left to read"),
    ],
)
def test_what_cannot_be_planned_gets_one_line(run, options, message):
    assert run("plan", "pile.json", *options) == (2, "", f"spacy-prereq: {message}\n")


def test_the_command_prints_the_plan_and_saves_it_as_a_course(run, tmp_path):
    status, out, _ = run("plan", "pile.json", "--weeks", "2", "-o", "plan.json", "-o", "plan.md", "-o", "plan.html")
    assert status == 0
    for line in ("Read 5 of 8 pages (25 min of 40 min):", "== Week 2", "Teaches the same as “Why” (why.md)."):
        assert line in out
    assert load_course("plan.json").order == ["why.md", "commits.md", "branches.md", "again.md", "rebase.md"]
    assert "### Week 2" in (tmp_path / "plan.md").read_text()
    assert "intro.md" not in (tmp_path / "plan.json").read_text()
    assert len(json.loads(run("plan", "pile.json", "--format", "json")[1])["left_out"]) == 3


def test_a_path_is_saved_but_not_over_someones_work(run, tmp_path):
    command = "path", "pile.json", "--goal", "rebase", "--depth", "1", "-o", "mine.md"
    (tmp_path / "mine.md").write_text("My notes")
    assert (run(*command)[0], (tmp_path / "mine.md").read_text()) == (2, "My notes")
    status, out, _ = run(*command, "--force")
    assert (status, "commit (step 1; see commits.md)" in out) == (0, True)
    assert "2 pages, about 10 minutes" in (tmp_path / "mine.md").read_text()


def test_the_table_and_syllabus_show_one_page_of_a_group_and_offer_the_rest(run, tmp_path):
    table = run("analyze", "pile.json", "-o", "all.md")[1]
    assert "Welcome (overview)" in table
    assert table.count("intro.md") == table.count("or instead: intro.md") == 1
    syllabus = (tmp_path / "all.md").read_text()
    assert "1. Welcome (overview, 5 min)\n" in syllabus
    assert "   - Or instead: Intro (talk)\n3. Commits" in syllabus


def test_a_cartridge_offers_alternatives_and_that_of_a_plan_holds_only_its_steps(tmp_path):
    whole = spacy_prereq.analyze(ROOT / "assets/example-notes")
    for document, other in (("1-speed.md", "2-force.md"), ("2-force.md", "1-speed.md")):
        whole.documents[document].alternatives = (other,)

    def packed(some):
        some.save(tmp_path / "out.imscc")
        with zipfile.ZipFile(tmp_path / "out.imscc") as archive:
            return len(archive.namelist()) - 1, archive.read("imsmanifest.xml").decode()

    count, manifest = packed(whole)
    assert count == len(whole.order)
    assert manifest.index("Collisions") < manifest.index("Alternative readings") < manifest.index("Force, mass and")
    plan = Guide(whole).plan()
    count, manifest = packed(plan.course)
    assert (count, "Force, mass and" in manifest) == (len(plan.steps), False)


def test_the_glossary_holds_only_definitions_and_prefers_the_authors_and_then_the_users(tmp_path):
    lesson = page("a", taught("ion"), taught("git add", main=True), taught("mass"))
    whole = course(lesson, page("glossary", taught("ion", defined=True, line=9), kind="reference"))
    assert {name: place[:2] for name, place in Guide(whole).glossary.items()} == {
        "ion": ("glossary.md", 9),
        "mass": ("a.md", 3),
    }
    replace(whole, definitions={"ion": "A charged atom."}).save(tmp_path / "a.md")
    glossary = (tmp_path / "a.md").read_text().partition("## Glossary")[2]
    assert ("**ion**: A charged atom." in glossary, "git add" in glossary) == (True, False)
    whole.save(tmp_path / "a.jsonld")
    graph = json.loads((tmp_path / "a.jsonld").read_text())["@graph"]
    assert {each["name"] for each in graph if "description" in each} == {"ion", "mass"}


@pytest.mark.parametrize("wish", [{"minutes": 0}, {"weeks": -1}, {"depth": 1.5}])
def test_a_senseless_number_is_refused(wish):
    with pytest.raises(InputError, match="must be a whole number"):
        Guide(physics()).plan(**wish)


@pytest.mark.parametrize(
    ("title", "overlap", "is_kept"),
    [
        ("How to run Python code", True, False),
        ("Running Python on a cluster", True, True),
        ("Running Python", False, True),
    ],
)
def test_a_pile_is_set_up_once(title, overlap, is_kept):
    pile = course(
        page("start", taught("notebook"), used("Python"), title="Running and quitting", source="book"),
        page("run", taught("shell"), used("Python"), title=title, source="notes"),
        page("loops", taught("loop"), used("Python"), source="book", alternatives=("for.md",) * overlap),
        page("for", taught("loop"), source="notes", alternatives=("loops.md",) * overlap),
        page("files", taught("file"), used("shell"), source="notes"),
    )
    plan = Guide(pile, prefer=["book"]).plan()
    assert ("run.md" in [step.page for step in plan.steps]) == is_kept
    if not is_kept:
        assert (plan.left_out[0].covered_by, plan.left_out[0].uncovered) == (("start.md",), ("shell",))


def test_a_stray_page_beside_an_authors_order_is_no_step():
    def steps(*pages, text="", **options):
        whole = course(*(page(f"p{n}", taught(f"t{n}")) for n in range(6)), *pages)
        return names(Guide(Corrections(text).apply(whole)).plan(**options).steps)[6:]

    loose = {"placed_by": "content"}
    strays = [
        page("figures/README", taught("graphviz"), **loose),
        page("discuss", used("t1"), **loose),
        page("workshops", taught("venue"), words=60, **loose),
    ]
    assert steps(*strays, page("extra", taught("edges"), **loose)) == ["extra"]
    assert steps(*strays, text="keep: workshops.md") == ["workshops"]
    assert steps(page("brief", taught("venue"), words=60)) == ["brief"]
    assert steps(page("extra", taught("edges"), taught("corners"), **loose), minutes=30) == []
    assert len(Guide(course(*strays)).plan().steps) == 3


def test_a_week_is_not_named_after_a_topic_that_it_barely_starts():
    pages = [page(f"p{n}", taught(f"t{n}")) for n in range(9)]
    topics = [Topic("short", ("p0.md", "p1.md")), Topic("long", tuple(each.id for each in pages[2:]))]
    weeks = Guide(course(*pages, topics=topics)).plan(minutes=15, weeks=1).weeks
    assert weeks[0].name == "Week 1: short; P2"
