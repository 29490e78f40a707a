import pytest

import spacy_prereq

USE = "# Sorting\n\nTo sort a list we pass a closure. The closure receives two items. If the closure agrees, they swap."
DEFINITION = "# Functions as values\n\nA **closure** is a function that captures variables. A closure can be stored."


@pytest.mark.parametrize(
    ("ending", "reported"),
    [
        ("", True),
        ("We'll see that the closure is quick.", True),
        ("We'll discuss closures in Chapter 2.", False),
        ("That is typical of closures, which we cover in Chapter 2.", False),
        ("Any [closure](2-closures.md) will do.", False),
        ("Any [closure](/2-closures.md) will do.", False),
        ("Any [closure](https://example.org/2-closures.md) will do.", False),
        ("Any closure from [the shop](https://example.org/2-closures.md) will do.", True),
    ],
)
def test_a_signpost_or_link_anywhere_on_the_page_excuses_an_early_use(tmp_path, ending, reported):
    (tmp_path / "1-sorting.md").write_text(f"{USE} {ending}")
    (tmp_path / "2-closures.md").write_text(DEFINITION)
    course = spacy_prereq.analyze(tmp_path, concepts=["closure"], order=["1-sorting.md", "2-closures.md"])
    assert [finding.rule for finding in spacy_prereq.audit(course)] == ["used-before-explained"] * reported


@pytest.mark.parametrize("target", ["2.closures", "2.closures.html", "2.closures/", "./2.closures#top"])
def test_a_link_finds_a_page_with_a_dot_in_its_name(tmp_path, target):
    (tmp_path / "sorting.md").write_text(f"{USE} Any [closure]({target}) will do.")
    (tmp_path / "2.closures.md").write_text(DEFINITION)
    course = spacy_prereq.analyze(tmp_path, concepts=["closure"], order=["sorting.md", "2.closures.md"])
    assert spacy_prereq.audit(course) == []


@pytest.mark.parametrize("filler", ["x" * 400, "and so on, " * 40])
def test_the_evidence_from_a_long_sentence_keeps_the_term(tmp_path, filler):
    (tmp_path / "pumps.md").write_text(f"Take {filler}(**zeta pump**),{filler} as a pump.")
    (concept,) = spacy_prereq.analyze(tmp_path, concepts=["zeta pump"]).documents[0].concepts
    assert "(zeta pump)," in concept.evidence.text
    assert len(concept.evidence.text) < 330


def test_corrections_win_in_an_analysis_even_for_a_concept_that_the_page_lacks(tmp_path):
    (tmp_path / "1-closures.md").write_text(DEFINITION)
    (tmp_path / "2-sorting.md").write_text(USE)
    corrections = spacy_prereq.Corrections("2-sorting.md assumes: linear logic\n2-sorting.md mentions: closures")
    course = spacy_prereq.analyze(tmp_path, corrections=corrections)
    roles = {concept.name: concept.role for concept in course.documents[1].concepts if concept.corrected}
    assert roles == {"linear logic": "prerequisite", "closure": "mention"}
    assert [warning.reason for warning in course.warnings] == ["'linear logic' was not found on 2-sorting.md"]


@pytest.mark.parametrize(("role", "reported"), [("setting", False), ("samp", True)])
def test_a_role_that_a_sphinx_project_defines_is_taken_for_a_link(tmp_path, role, reported):
    use = f"To sort we pass a :{role}:`closure`. The closure receives two items. If the closure agrees, they swap."
    (tmp_path / "1-sorting.rst").write_text(f"Sorting\n=======\n\n{use}\n")
    explanation = "A **closure** is a function that captures variables. A closure can be stored."
    (tmp_path / "2-closures.rst").write_text(f"Closures\n========\n\n{explanation}\n")
    assert bool(spacy_prereq.audit(spacy_prereq.analyze(tmp_path))) == reported
