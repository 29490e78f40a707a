"""The default ordering's edges and topics, and how still its order holds."""

import random
from itertools import combinations, pairwise

import pytest
from conftest import EXAMPLE
from test_analyze import ENERGY, FORCES, MOTION, wrong_pairs

import spacy_prereq
from spacy_prereq import InputError
from spacy_prereq.arrays import pack, unpack
from spacy_prereq.cli import main
from spacy_prereq.components.conversion import source_of, to_doc
from spacy_prereq.sequencing.weights import ORDERING, Weights

WRITTEN = [*MOTION, "motion/falling-and-throwing.html", *FORCES, *ENERGY]
CONTACT = "# Contact us\n\nQuestions about this course? Write to the course office, or call us on weekdays."


@pytest.fixture(scope="module")
def docs(nlp):
    return {doc._.prereq_id: doc for doc in nlp.pipe(spacy_prereq.read(nlp, EXAMPLE))}


def into(course, page):
    return sorted((edge for edge in course.edges if edge.target == page), key=lambda edge: -edge.weight)


@pytest.mark.parametrize("seed", range(5))
def test_in_any_declared_order_a_page_builds_first_on_an_earlier_one(docs, seed):
    order = random.Random(seed).sample(WRITTEN, len(WRITTEN))
    course = spacy_prereq.sequence(docs.values(), order=order)
    assert any(edge.forward for edge in course.edges)
    for page in order:
        assert not any(edge.reversed for edge in into(course, page)[:1])
        taught = {name for id in order[: order.index(page)] for name in course.documents[id].named("outcome")}
        for edge in into(course, page):
            assert edge.concepts
            assert bool(edge.forward) == edge.reversed
            assert not (edge.forward and taught.intersection(edge.concepts))


def test_a_forward_reference_names_what_is_needed_and_survives_saving(docs, tmp_path):
    position, speed, acceleration, *rest = WRITTEN
    spacy_prereq.sequence(docs.values(), order=[position, acceleration, speed, *rest]).save(tmp_path / "course.json")
    first, *others = into(spacy_prereq.load_course(tmp_path / "course.json"), acceleration)
    (ahead,) = (edge for edge in others if edge.source == speed)
    assert first.source == position
    assert "velocity" in ahead.concepts
    assert ahead.forward > ahead.weight


def test_a_link_among_the_prerequisites_strengthens_an_edge(lessons, example_course):
    page, needed = FORCES[2], MOTION[2]
    title, text = (lessons / page).read_text("utf-8").split("\n\n", 1)
    link = f"## Prerequisites\n\n- [This page](../{needed})\n\n## Rubbing"
    (lessons / page).write_text(f"{title}\n\n{link}\n\n{text}", "utf-8")
    before, after = (
        sum(edge.weight for edge in into(course, page) if edge.source == needed)
        for course in (example_course, spacy_prereq.analyze(lessons))
    )
    assert after > before + 0.1


def test_no_page_plainly_needs_the_one_just_after_it(example_course):
    neighbours = set(pairwise(example_course.order))
    assert [
        edge for edge in example_course.edges if (edge.target, edge.source) in neighbours and edge.weight > 0.5
    ] == []


def test_a_contact_page_comes_last_and_moves_nothing(lessons, example_course):
    (lessons / "contact.md").write_text(CONTACT)
    course = spacy_prereq.analyze(lessons)
    assert course.order == [*example_course.order, "contact.md"]
    assert course.topics[-1] == ("Contact us", ("contact.md",))


@pytest.mark.parametrize("seed", range(4))
def test_a_typo_turns_round_few_pairs(nlp, docs, example_course, seed):
    generator = random.Random(seed)
    page = generator.choice(WRITTEN)
    source = source_of(docs[page])
    word = generator.choice([word for word in source.text.split() if len(word) > 5 and word.isalpha()])
    source.text = source.text.replace(word, word[:2] + word[3] + word[2] + word[4:], 1)
    order = spacy_prereq.sequence((docs | {page: nlp(to_doc(nlp, source))}).values()).order
    others = [id for id in example_course.order if id != page]
    assert wrong_pairs(order, others) <= 0.04 * len(list(combinations(others, 2)))


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("{chapter}-{subject}/{page}-{file}", ["Motion", "Forces", "Energy"]),
        ("unit{chapter}/{page}-{file}", None),
        ("ch{chapter}-{page}-{file}", None),
    ],
)
def test_declared_chapters_are_the_topics(lessons, name, titles):
    chapters = []
    for chapter, ids in enumerate([WRITTEN[:4], FORCES, ENERGY], 1):
        chapters.append([])
        for page, id in enumerate(ids, 1):
            subject, file = id.split("/")
            chapters[-1].append(name.format(chapter=chapter, subject=subject, page=page, file=file))
            (lessons / chapters[-1][-1]).parent.mkdir(exist_ok=True)
            (lessons / id).rename(lessons / chapters[-1][-1])
    course = spacy_prereq.analyze(lessons)
    assert [list(topic.documents) for topic in course.topics] == chapters
    if titles:
        assert [topic.name for topic in course.topics] == titles
    else:
        subjects = ["velocity", "force", "energy"]
        assert all(subject in topic.name.lower() for subject, topic in zip(subjects, course.topics, strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_a_rerun_keeps_any_previous_order_and_places_every_new_page(docs, seed):
    generator = random.Random(seed)
    last_term, now = generator.sample(WRITTEN, 7), generator.sample(WRITTEN, 8)
    previous = spacy_prereq.sequence([docs[id] for id in last_term], order=last_term)
    course = spacy_prereq.sequence([docs[id] for id in now], previous=previous)
    assert sorted(course.order) == sorted(now)
    assert [id for id in course.order if id in last_term] == [id for id in last_term if id in now]
    assert [id for topic in course.topics for id in topic.documents] == course.order
    old, new = ({id: name for name, ids in each.topics for id in ids} for each in (previous, course))
    assert all(new[id] == old[id] for id in old.keys() & new.keys())


def test_the_command_places_a_new_page_after_what_it_needs_and_follows_a_renamed_one(lessons, tmp_path):
    saved, new = tmp_path / "course.json", lessons / MOTION[2]
    text = new.read_bytes()
    new.unlink()
    kept = [*WRITTEN[:2], *ENERGY, WRITTEN[3], *FORCES]
    spacy_prereq.analyze(lessons, order=kept).save(saved)
    new.write_bytes(text)
    (lessons / ENERGY[0]).rename(lessons / "work.html")
    assert main(["analyze", str(lessons), "--previous", str(saved), "-o", str(saved), "-q"]) == 0
    order = spacy_prereq.load_course(saved).order
    assert [id for id in order if id != MOTION[2]] == [id.replace(ENERGY[0], "work.html") for id in kept]
    assert order.index(MOTION[1]) < order.index(MOTION[2]) < order.index(WRITTEN[3])


def test_a_previous_order_that_the_authors_have_since_changed_is_kept_with_a_warning():
    pages = {f"{number}-page.md": f"Some text about part {word}." for number, word in enumerate(["one", "two"], 1)}
    previous = spacy_prereq.analyze(pages, order=sorted(pages, reverse=True))
    course = spacy_prereq.analyze(pages, previous=previous)
    assert course.order == previous.order
    assert {page.placed_by for page in course.documents} == {"the previous course"}
    assert "numbered file names" in course.warnings[0].reason


def test_a_previous_course_that_cannot_apply_is_refused(docs, example_course, tmp_path):
    with pytest.raises(InputError, match="none of these pages"):
        spacy_prereq.analyze({"a": "Some text."}, previous=example_course)
    with pytest.raises(InputError, match="either a previous course or a known order"):
        spacy_prereq.sequence(docs.values(), previous=example_course, order=WRITTEN)
    with pytest.raises(InputError, match=r"last\.json"):
        spacy_prereq.sequence(docs.values(), previous=tmp_path / "last.json")


def test_weights_with_no_prior_still_order_the_pages(nlp, docs, monkeypatch):
    arrays = {name: array for name, array in unpack(Weights()[ORDERING]).items() if not name.startswith("prior")}
    monkeypatch.setattr(nlp.get_pipe("prereq_roles").sequencer, "weights", Weights({ORDERING: pack(arrays)}))
    assert wrong_pairs(spacy_prereq.sequence(docs.values(), nlp=nlp).order, WRITTEN) <= 8
