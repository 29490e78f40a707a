"""What a page teaches is decided once, and all that follows only reads it."""

import csv
import json
import re
from random import Random

import networkx as nx
import pytest
from conftest import EXAMPLE

import spacy_prereq
from spacy_prereq import Course, Guide
from spacy_prereq.schema import Concept, Document, Edge, Evidence

TERMS = ("borrowing", "closure", "iterator", "lifetime", "macro", "slice", "trait", "vector")


def random_course(seed):
    """Pages are often named for a term that they use heavily and half define, which tempts a second opinion."""
    random = Random(seed)

    def concept(name):
        role = random.choice(("outcome", "prerequisite", "prerequisite", "mention"))
        score = random.uniform(0.4, 1) if role == "outcome" else random.uniform(0, 0.3)
        evidence = Evidence(f"A {name} is a thing." if role == "outcome" else f"Use the {name}.", 1)
        return Concept(name, role, round(score, 2), random.randint(1, 30), evidence, reliance=0.9)

    pages = []
    for number in range(12):
        names = random.sample(TERMS, 4)
        pages.append(Document(f"{number:02}.md", f"The {names[0]} {number}", list(map(concept, names)), 400, "list"))
    pairs = {tuple(random.sample(range(12), 2)) for _ in range(30)}
    edges = [
        Edge(pages[a].id, pages[b].id, round(random.uniform(0.1, 0.9), 2), (pages[a].concepts[0].name,), a > b)
        for a, b in sorted(pairs)
    ]
    return Course(pages, [page.id for page in pages], edges)


@pytest.fixture(params=["example", *range(8)])
def course(request, example_course):
    return example_course if request.param == "example" else random_course(request.param)


def taught(course):
    return {(page.id, name) for page in course.documents for name in page.named("outcome")}


def test_paths_say_that_a_page_teaches_only_its_outcomes(course):
    guide, truth = Guide(course), taught(course)
    assert {(id, name) for name, ids in guide.teachers.items() for id in ids} == truth
    for name in {concept.name for page in course.documents for concept in page.concepts}:
        usage = guide.where(name)
        for role, places in zip(
            ("outcome", "prerequisite", "mention"), (usage.taught, usage.assumed, usage.mentioned), strict=True
        ):
            assert {place.page for place in places} == {
                page.id for page in course.documents if name in page.named(role)
            }
    paths = [guide.path(goal) for goal in (*course.order, *guide.teachers)]
    for step in [*guide.ready(), *(step for path in paths for step in path.steps)]:
        said = " ".join(re.findall(r"teaches (.*?)(?:, needed for|;|$)", step.reason))
        assert {
            (step.page, name) for name in step.concepts if re.search(rf"(^|, |and ){re.escape(name)}($|,| and)", said)
        } <= truth
        assert {(id, name) for name, ids in step.alternatives.items() for id in ids} <= truth
    for path in paths:
        needs = {name for step in path.steps for name in course.documents[step.page].named("prerequisite")}
        assert set(path.gaps) <= needs


def test_findings_keep_to_the_roles(course):
    truth = taught(course)
    for finding in spacy_prereq.audit(course, spacy_prereq.AuditSettings(confidence=0.05, max_new_terms=1)):
        for name in finding.concepts if finding.rule != "page-too-early" else ():  # It makes no claim of a role.
            assert ((finding.page, name) in truth) == (finding.rule in ("defined-twice", "too-many-new-terms"))
            if finding.definition:
                assert (finding.definition.page, name) in truth
            if finding.rule == "never-explained":
                assert all(name != other for _, other in truth)


def test_every_output_keeps_to_the_roles(course, tmp_path):
    def saved(kind):
        course.save(tmp_path / f"course.{kind}")
        return tmp_path / f"course.{kind}"

    truth = taught(course)
    assert taught(spacy_prereq.load_course(saved("json"))) == truth
    rows = csv.DictReader(saved("csv").read_text("utf-8-sig").splitlines())
    assert {(row["page"], row["concept"]) for row in rows if row["role"] == "outcome"} == truth
    nodes = nx.read_graphml(saved("graphml")).nodes
    assert all(name in nodes[id]["outcomes"] for id, name in truth)
    teachers = json.JSONDecoder().raw_decode(re.split(r'"teachers": ?', saved("html").read_text("utf-8"))[1])[0]
    assert {(course.order[place], name) for name, places in teachers for place in places} == truth
    glossary = saved("md").read_text("utf-8").partition("# Glossary")[2]
    entries = dict(re.findall(r"^- \*\*(.+?)\*\*(.*)", glossary, re.MULTILINE))
    assert entries.keys() == {each.name for page in course.documents for each in page.concepts if each.defined}
    for name, entry in entries.items():
        assert any(course.documents[id].title in entry for id, other in truth if other == name)


@pytest.mark.parametrize("settings", [{}, {"concepts": ["velocity", "force", "mass"]}, {"classifier": "logistic"}])
def test_a_doc_is_a_corpus_of_one(settings):
    nlp = spacy_prereq.load(**settings)
    for doc in nlp.pipe(spacy_prereq.read(nlp, EXAMPLE)):
        (page,) = spacy_prereq.sequence([doc], nlp=nlp).documents
        assert (doc._.outcomes, doc._.prerequisites) == (page.named("outcome"), page.named("prerequisite"))
        on_spans = {(span.label_, span._.prereq_role, span._.prereq_score) for span in doc.spans["concepts"]}
        assert on_spans == {(concept.name, concept.role, concept.score) for concept in page.concepts}


def test_the_courses_roles_can_be_written_onto_its_docs(nlp, tmp_path):
    docs = list(nlp.pipe(spacy_prereq.read(nlp, EXAMPLE)))
    alone = sum(len(doc._.prerequisites) for doc in docs)
    spacy_prereq.sequence(docs).save(tmp_path / "course.json")
    course = spacy_prereq.load_course(tmp_path / "course.json")
    for doc in spacy_prereq.set_roles(docs, course):
        page = course.documents[doc._.prereq_id]
        assert (doc._.outcomes, doc._.prerequisites) == (page.named("outcome"), page.named("prerequisite"))
        roles = sorted((span.label_, span._.prereq_role) for span in doc.spans["concepts"])
        assert roles == sorted((each.name, each.role) for each in page.concepts for _ in range(each.count))
    assert sum(len(doc._.prerequisites) for doc in docs) > alone
    assert spacy_prereq.sequence(docs).to_dict() == course.to_dict()
    with pytest.raises(spacy_prereq.InputError, match="document-1: the course has no such page"):
        spacy_prereq.set_roles([nlp("Another page.")], course)


def test_a_concept_keeps_its_id_however_it_is_spelled(example_course):
    names = {concept.name for page in example_course.documents for concept in page.concepts}
    assert len({example_course.id_of(name) for name in names}) == len(names)
    listed = spacy_prereq.analyze(EXAMPLE, concepts={"Net-Forces": ["resultant"]})
    renamed = spacy_prereq.Corrections("merge: resultant, net force").apply(example_course)
    assert list(listed.concept_ids) == ["Net-Forces"] and "net force" not in renamed.concept_ids
    ids = {course.id_of(name) for course in (listed, renamed) for name in ("resultant", "Net forces")}
    assert ids == {example_course.concept_ids["net force"]}
