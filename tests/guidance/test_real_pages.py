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
    ],
)
def test_a_signpost_or_link_anywhere_on_the_page_excuses_an_early_use(tmp_path, ending, reported):
    (tmp_path / "1-sorting.md").write_text(f"{USE} {ending}")
    (tmp_path / "2-closures.md").write_text(DEFINITION)
    course = spacy_prereq.analyze(tmp_path, concepts=["closure"], order=["1-sorting.md", "2-closures.md"])
    assert [finding.rule for finding in spacy_prereq.audit(course)] == ["used-before-explained"] * reported
