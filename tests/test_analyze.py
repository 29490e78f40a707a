import json
import random
import re
import shutil
from itertools import combinations

import pytest
from conftest import EXAMPLE

import spacy_prereq

MOTION = ["motion/where-things-are.html", "motion/speed-and-velocity.html", "motion/acceleration.md"]
FORCES = ["forces/pushes-and-pulls.html", "forces/laws-of-motion.html", "forces/friction-and-drag.md"]
ENERGY = ["energy/work-and-power.html", "energy/kinds-of-energy.md", "energy/conservation.html"]


def roles(course, id):
    return {concept.name: concept.role for page in course.documents if page.id == id for concept in page.concepts}


def wrong_pairs(order, expected):
    return sum(order.index(a) > order.index(b) for a, b in combinations(expected, 2))


def test_the_example_course_comes_out_much_as_it_was_written(example_course):
    assert wrong_pairs(example_course.order, MOTION + FORCES + ENERGY) <= 3
    assert [id for topic in example_course.topics for id in topic.documents] == example_course.order


def test_roles_and_edges_name_their_concepts(example_course):
    assert roles(example_course, MOTION[1])["velocity"] == "outcome"
    assert roles(example_course, MOTION[2])["velocity"] == "prerequisite"
    assert "velocity" in example_course.graph.edges[MOTION[1], MOTION[2]]["concepts"]
    for edge in example_course.edges:
        assert 0 < edge.weight <= 1
        assert edge.concepts
        assert edge.reversed == (wrong_pairs(example_course.order, [edge.source, edge.target]) == 1)


def test_evidence_is_a_sentence_that_stands_at_its_line(example_course):
    for page in example_course.documents:
        lines = (EXAMPLE / page.id).read_text(encoding="utf-8").lower().splitlines()
        for concept in page.concepts:
            stem = re.findall(r"\w+", concept.name.lower())[0][:4]
            assert stem in concept.evidence.text.lower()
            assert stem in lines[concept.evidence.line - 1]


def test_terms_are_found_in_pages_with_no_emphasis(lessons, example_course):
    for path in lessons.rglob("*.*"):
        path.write_text(re.sub(r"</?(b|strong|em|i|dfn)>|\*\*", "", path.read_text("utf-8")), "utf-8")
    plain, marked = (
        {(page.id, name) for page in course.documents for name in page.named("outcome")}
        for course in (spacy_prereq.analyze(lessons), example_course)
    )
    assert 2 * len(plain & marked) / (len(plain) + len(marked)) > 0.6


def test_a_site_that_shouts_in_bold_does_not_teach_what_it_shouts(lessons):
    shouted = ["car", "ball", "floor", "box", "train", "road", "air", "ground", "table", "hand"]
    for path in lessons.rglob("*.html"):
        markup = re.sub(r"<(/?)(b|strong)>", r"<\1em>", path.read_text("utf-8"))
        path.write_text(re.sub(rf"(?<= )({'|'.join(shouted)})(?=[ .,])", r"<b>\1</b>", markup), "utf-8")
    taught = {name for page in spacy_prereq.analyze(lessons).documents for name in page.named("outcome")}
    assert {"velocity", "displacement"} <= taught
    assert not taught & set(shouted)


def test_a_list_keeps_its_spelling_and_limits_the_concepts():
    course = spacy_prereq.analyze(EXAMPLE, concepts=["Velocity", "Forces", "quasar"])
    assert {concept.name for page in course.documents for concept in page.concepts} == {"Velocity", "Forces"}
    assert roles(course, MOTION[1])["Velocity"] == "outcome"


def test_a_list_that_matches_nothing_still_gives_an_order():
    assert len(spacy_prereq.analyze(EXAMPLE, concepts=["quasar"]).order) == 10


def test_the_result_does_not_depend_on_the_order_of_the_files(example_course):
    paths = sorted(EXAMPLE.glob("*/*.*"))
    random.Random(0).shuffle(paths)
    shuffled, whole = spacy_prereq.analyze(paths).to_dict(), example_course.to_dict()
    for part in ("documents", "order", "edges", "topics"):
        assert json.dumps(shuffled[part]) == json.dumps(whole[part])


@pytest.mark.parametrize("seed", range(6))
def test_any_subset_is_ordered_whole(nlp, seed):
    docs = random.Random(seed).sample(list(spacy_prereq.read(nlp, EXAMPLE)), seed + 1)
    course = spacy_prereq.sequence(nlp.pipe(docs))
    assert sorted(course.order) == [page.id for page in course.documents]
    assert len(course.order) == seed + 1


def test_a_bad_file_and_a_copy_are_reported_and_the_rest_go_on(lessons, example_course):
    (lessons / "week3.html").write_text("<p></p>")
    shutil.copy(lessons / MOTION[0], lessons / "motion/where-things-are (1).html")
    course = spacy_prereq.analyze(lessons)
    assert course.order == example_course.order
    assert dict(course.skipped) == {
        "week3.html": "the page has no text",
        "motion/where-things-are (1).html": f"it is a copy of {MOTION[0]}",
    }
    with pytest.raises(spacy_prereq.InputError, match=r"week3\.html"):
        spacy_prereq.analyze(lessons, strict=True)


@pytest.mark.parametrize(
    ("added", "is_copy"),
    [
        ("Last updated on 12 May 2026.", True),
        ("1,204 views", True),
        ("The rate of change of acceleration is called **jerk**.", False),
        ("Newton was born in 1643.", False),
        ("```\nx = 1\n```", False),
        ("$$\nv = at\n$$", False),
    ],
)
def test_only_a_stamp_may_differ_between_copies(lessons, added, is_copy):
    page = (lessons / "motion/acceleration.md").read_text("utf-8")
    (lessons / "motion/acceleration-2.md").write_text(f"{page}\n\n{added}\n", "utf-8")
    expected = [("motion/acceleration-2.md", "it is a copy of motion/acceleration.md")]
    assert spacy_prereq.analyze(lessons).skipped == expected * is_copy


def test_the_work_of_a_large_corpus_can_be_shared_among_threads(tmp_path):
    terms = [f"{a}{b}{c}on" for a in "bdfgklm" for b in ("ar", "el", "is", "om", "un", "yx") for c in "bdfgklm"]
    for number, term in enumerate(terms):
        text = f"# The {term}\n\nSuch a thing is called a **{term}**. Each {term} holds a {terms[number // 2]}."
        (tmp_path / f"{term}.md").write_text(text)
    one = spacy_prereq.analyze(tmp_path)
    assert len(one.edges) > 200
    assert spacy_prereq.analyze(tmp_path, jobs=2).to_dict() == one.to_dict()


def numbered(lessons, folder, ids):
    (lessons / folder).mkdir()
    names = [f"{folder}/{number}-{id.partition('/')[2]}" for number, id in enumerate(ids, 1)]
    for id, name in zip(ids, names, strict=True):
        (lessons / id).rename(lessons / name)
    return names


def test_a_declared_order_wins_over_content_unless_that_is_turned_off(lessons):
    backwards = numbered(lessons, "unit", (MOTION + FORCES + ENERGY)[::-1])
    course = spacy_prereq.analyze(lessons)
    assert wrong_pairs(course.order, backwards) == 0
    assert {page.placed_by for page in course.documents} == {"content", "numbered file names"}
    assert any(edge.reversed for edge in course.edges)
    assert wrong_pairs(spacy_prereq.analyze(lessons, content_only=True).order, backwards) > 30


def test_content_decides_between_sources_and_where_an_unplaced_page_goes(lessons):
    later, earlier = numbered(lessons, "a", FORCES + ENERGY), numbered(lessons, "b", MOTION)
    order = spacy_prereq.analyze(lessons).order
    assert wrong_pairs(order, earlier + later) == 0
    assert order.index("motion/falling-and-throwing.html") > order.index(earlier[-1])


def test_an_unrelated_page_could_go_anywhere(lessons):
    (lessons / "sonnets.md").write_text(
        "# Sonnets\n\nA **sonnet** is a poem of fourteen rhyming verses, as Petrarch wrote."
    )
    course = spacy_prereq.analyze(lessons)
    assert [page.id for page in course.documents if page.anywhere] == ["sonnets.md"]


def test_mkdocs_navigation_beside_the_folder_is_followed(lessons):
    nav = "".join(f"  - {id}\n" for id in ENERGY + MOTION)
    (lessons.parent / "mkdocs.yml").write_text(f"docs_dir: lessons\nnav:\n{nav}")
    assert wrong_pairs(spacy_prereq.analyze(lessons).order, ENERGY + MOTION) == 0


def test_listed_terms_that_occur_nowhere_are_named():
    (warning,) = spacy_prereq.analyze(EXAMPLE, concepts=["velocity", "quasar"]).warnings
    assert warning.reason == "1 of 2 occur on no page: quasar"


def test_a_lists_aliases_reach_the_course():
    assert spacy_prereq.analyze(EXAMPLE, concepts={"velocity": ["pace"]}).aliases == {"velocity": ("pace",)}


def test_a_page_that_marks_no_term_teaches_its_subject(lessons):
    (lessons / "pulleys.md").write_text(
        "# Pulleys: a tutorial\n\nThis tutorial takes an hour. A pulley turns a force round a corner. With two "
        "pulleys you pull twice as far and half as hard, so a pulley saves no work. Cranes use many pulleys."
    )
    (page,) = (page for page in spacy_prereq.analyze(lessons).documents if page.id == "pulleys.md")
    assert page.named("outcome") == ["pulley"]


def test_corrections_keep_a_lists_spelling_and_may_name_what_a_page_lacks():
    corrections = spacy_prereq.Corrections(f"{ENERGY[0]} assumes: Velocities\n{MOTION[0]} teaches: zebra\ndrop: force")
    course = spacy_prereq.analyze(EXAMPLE, concepts=["velocity", "force"], corrections=corrections)
    assert {concept.name for page in course.documents for concept in page.concepts} == {"velocity", "zebra"}
    assert "the concept list" not in dict(course.warnings)


def test_first_occurrence_refuses_an_order_that_leaves_pages_out():
    with pytest.raises(spacy_prereq.InputError, match="every page"):
        spacy_prereq.analyze(EXAMPLE, concepts=["force"], classifier="first-occurrence", order=MOTION)


def test_a_term_does_not_run_from_one_block_into_the_next(tmp_path):
    (tmp_path / "cells.html").write_text("<p>A plant cell</p><p>wall</p><ul><li>cell</li><li>wall</li></ul>")
    (page,) = spacy_prereq.analyze(tmp_path, concepts=["cell wall", "cell"]).documents
    assert [(concept.name, concept.count) for concept in page.concepts] == [("cell", 2)]
