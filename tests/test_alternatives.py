"""Pages that teach the same, and the weaving of their sources."""

import random
from itertools import pairwise

import pytest
from conftest import EXAMPLE

import spacy_prereq
from spacy_prereq.material import find, read_entry
from spacy_prereq.schema import Chain, Edge
from spacy_prereq.sequencing.default.declared import follow_chains
from spacy_prereq.sequencing.protocol import Likeness

LESSONS = ["where-things-are", "speed-and-velocity", "acceleration", "pushes-and-pulls", "laws-of-motion"]
LESSONS += ["friction-and-drag", "work-and-power", "kinds-of-energy"]
ABRIDGED = ["speed-and-velocity", "laws-of-motion", "friction-and-drag", "kinds-of-energy"]


@pytest.fixture(scope="module")
def texts():
    sources = (source for entry in find(EXAMPLE).entries for source in read_entry(entry))
    return {source.id.split("/")[1].split(".")[0]: source.text for source in sources}


def write(path, text, abridged=False):
    title, *paragraphs = text.split("\n\n")
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        "\n\n".join([f"# {title}", *(p for n, p in enumerate(paragraphs) if n % 3 < 3 - abridged)]), "utf-8"
    )


@pytest.fixture(scope="module")
def pile(texts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pile")
    for source, names in (("book", LESSONS), ("notes", ABRIDGED)):
        for number, name in enumerate(names, 1):
            write(folder / source / f"0{number}-{name}.md", texts[name], source == "notes")
    return folder


def pairs(course):
    return {(page.id, other) for page in course.documents for other in page.alternatives}


def test_two_sources_are_woven_and_their_like_pages_name_each_other(pile, tmp_path):
    course = spacy_prereq.analyze(pile)
    same = [(f"book/0{LESSONS.index(n) + 1}-{n}.md", f"notes/0{ABRIDGED.index(n) + 1}-{n}.md") for n in ABRIDGED]
    assert pairs(course) == {*same, *(pair[::-1] for pair in same)}
    assert set(same) <= set(pairwise(course.order))
    assert not pairs(course) & set(course.graph.edges)
    assert all(page.id.startswith(f"{page.source}/") for page in course.documents)
    course.save(tmp_path / "course.json")
    assert spacy_prereq.load_course(tmp_path / "course.json") == course


def test_a_correction_changes_where_a_source_is_woven_in(pile):
    lines = "different: book/02*, notes/01*\nsame: book/03-acceleration.md, notes/01*"
    course = spacy_prereq.analyze(pile, corrections=spacy_prereq.Corrections(lines))
    assert course.order[2:4] == ["book/03-acceleration.md", "notes/01-speed-and-velocity.md"]


def test_the_chapters_of_one_course_have_no_alternatives(example_course):
    assert not pairs(example_course)


def test_editions_in_one_declared_order_are_alternatives(texts, tmp_path):
    for name in LESSONS[:3]:
        write(tmp_path / f"{name}-2023.md", texts[name])
    write(tmp_path / "acceleration-2024.md", texts["acceleration"], abridged=True)
    (tmp_path / "SUMMARY.md").write_text("".join(f"- [x]({path.name})\n" for path in sorted(tmp_path.iterdir())))
    course = spacy_prereq.analyze(tmp_path)
    assert sorted(pairs(course))[:1] == [("acceleration-2023.md", "acceleration-2024.md")]
    assert len(pairs(course)) == 2


def woven(*sources, same, loose="", edges=()):
    chains = [Chain(tuple(source.split()), "a list") for source in sources]
    order = sorted({*(id for chain in chains for id in chain.ids), *loose.split()})
    return " ".join(
        follow_chains(order, chains, edges, [Likeness(*pair.split("="), 0.9, True) for pair in same.split()])
    )


def test_what_one_source_sets_up_comes_before_the_other_uses_it():
    order = woven("intro install configure commit branch", "Intro Init Commit Stash", same="intro=Intro commit=Commit")
    assert order == "intro Intro install configure Init commit Commit branch Stash"


def test_a_page_in_no_order_follows_its_alternative_and_what_it_needs():
    assert woven("a b c d", same="b=B", loose="B") == "a b B c d"
    assert woven("a b c d", same="b=B", loose="B", edges=[Edge("c", "B", 0.9, ())]) == "a b c B d"


def test_one_pair_does_not_weave_two_long_sources():
    first, second = (" ".join(f"{letter}{number}" for number in range(9)) for letter in "ab")
    assert woven(first, second, same="a4=b4") == f"{first} {second}"


def test_every_source_keeps_its_order_however_the_pairs_cross():
    for seed in range(300):
        draw = random.Random(seed)
        chains = [Chain(tuple(f"{s}{n}" for n in range(draw.randint(1, 6))), "") for s in "abcde"[: draw.randint(2, 5)]]
        order = [*(id for chain in chains for id in chain.ids), "x", "y"]
        pairs = [Likeness(*draw.sample(order, 2), draw.random(), draw.random() < 0.7) for _ in range(12)]
        merged = follow_chains(order, chains, [], pairs)
        assert sorted(merged) == sorted(order)
        assert all(tuple(id for id in merged if id in chain.ids) == chain.ids for chain in chains)


def test_a_declared_order_makes_one_source_of_its_folders(texts, tmp_path):
    for name in LESSONS[:4]:
        write(tmp_path / name / "page.md", texts[name])
    for listed, sources in ((LESSONS[:4], [""] * 4), (LESSONS[:3], [LESSONS[0]] * 3 + [LESSONS[3]])):
        (tmp_path / "SUMMARY.md").write_text("".join(f"- [x]({name}/page.md)\n" for name in listed))
        course = spacy_prereq.analyze(tmp_path, unpublished=True)
        assert [course.documents[f"{name}/page.md"].source for name in LESSONS[:4]] == sources


def test_a_lecture_that_spans_several_lessons_waits_for_the_last_with_its_other_edition():
    chains = [Chain(tuple("abcd"), ""), Chain(tuple("AD"), "")]
    pairs = [Likeness(*pair, 0.9, True) for pair in ("aA", "dD", "xy")]
    pairs += [Likeness(*pair, 0.1, False) for pair in ("ax", "cy")]
    assert "".join(follow_chains(list("xyabcdAD"), chains, [], pairs)) == "aAbcxydD"


def test_a_short_concept_list_makes_no_two_lessons_the_same():
    course = spacy_prereq.analyze(EXAMPLE, concepts=["velocity", "acceleration", "force", "speed", "energy"])
    assert not any(document.alternatives for document in course.documents)


def test_the_example_sources_share_their_lessons_on_speed_and_force():
    course = spacy_prereq.analyze([EXAMPLE, EXAMPLE.with_name("example-notes")])
    speed = course.documents["example-notes/1-speed.md"]
    assert speed.alternatives == ("example-course/motion/speed-and-velocity.html",)
    assert course.documents["example-notes/2-force.md"].alternatives == ("example-course/forces/pushes-and-pulls.html",)


@pytest.mark.parametrize(
    ("titles", "are_same"),
    [
        (("Friction 1", "Friction 2"), False),
        (("Drag in air", "Drag in water"), False),
        (("Drag forces", "Drag force"), True),
    ],
)
def test_one_authors_parallel_lessons_are_both_kept(texts, tmp_path, titles, are_same):
    for name in LESSONS[:5]:
        write(tmp_path / f"{name}.md", texts[name])
    for name, title in zip(("one", "other"), titles, strict=True):
        write(
            tmp_path / f"{name}.md", title + texts["friction-and-drag"].removeprefix("Friction and drag"), name == "one"
        )
    assert bool(pairs(spacy_prereq.analyze(tmp_path))) == are_same


def test_what_follows_a_lesson_follows_its_alternative_too():
    assert woven("a b c", same="b=B", loose="B x", edges=[Edge("b", "x", 0.9, ())]) == "a b B x c"


def test_a_glossary_that_is_in_no_order_does_not_part_the_lessons(texts, tmp_path):
    for number, name in enumerate(LESSONS[:5], 1):
        write(tmp_path / "lessons" / f"0{number}-{name}.md", texts[name])
    write(tmp_path / "glossary.md", "Glossary\n\n" + texts["speed-and-velocity"], abridged=True)
    assert spacy_prereq.analyze(tmp_path).order[-1] == "glossary.md"


def test_a_readme_that_is_in_no_order_does_not_part_the_lessons(texts, tmp_path):
    for number, name in enumerate(LESSONS[:5], 1):
        write(tmp_path / "lessons" / f"0{number}-{name}.md", texts[name])
    (tmp_path / "README.md").write_text("# Motion\n\nAn introduction to acceleration, for those who know velocity.")
    course = spacy_prereq.analyze(tmp_path)
    assert {page.id: page.kind for page in course.documents}["README.md"] == "overview"
    assert "README.md" in (course.order[0], course.order[-1])
