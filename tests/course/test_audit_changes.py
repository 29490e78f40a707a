import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from course.courses import any_course, course, page, taught, used
from hypothesis import given, settings
from material.folders import write

from spacy_prereq import audit
from spacy_prereq.cli import main
from spacy_prereq.schema import Evidence, Heading

PAGES = {
    "docs/lists.md": "# Lists\n\nA **list** is a sequence of items. You can add an item to a list, or take one out.\n",
    "docs/closures.md": "# Functions\n\nCall one by its name.\n\n## Closures\n\n"
    "A **closure** is a function that captures variables. A closure can be stored.\n",
    "docs/sorting.md": "# Sorting\n\nTo sort we pass a closure. The closure receives two items. "
    "If the closure agrees, they swap.\n",
    "mkdocs.yml": "nav: [lists.md, closures.md, sorting.md]\n",
}
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="it reads a git repository")


def git(*arguments):
    return subprocess.run(["git", "-c", "user.name=n", "-c", "user.email=n@example.org", *arguments], check=True)


@pytest.fixture(scope="module")
def committed(tmp_path_factory):
    write(folder := tmp_path_factory.mktemp("site"), PAGES)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start", "--no-gpg-sign"]):
        git("-C", folder, *command)
    return folder


@pytest.fixture
def repository(committed, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(committed, tmp_path / "site"))


@needs_git
@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"docs/closures.md": PAGES["docs/closures.md"].replace("its name", "the name it has")}, []),
        (
            {"docs/lists.md": PAGES["docs/lists.md"] + "\nTo filter one, pass a closure that picks the items.\n"},
            [("used-before-explained", "lists.md", "closure")],
        ),
        (
            {"docs/closures.md": PAGES["docs/closures.md"].partition("##")[0]},
            [("never-explained", "sorting.md", "closure")],
        ),
        (
            {"docs/closures.md": "# Functions\n\nCall one by its name.\n\n## Names\n\n" + "Keep each name short. " * 5},
            [("never-explained", "sorting.md", "closure")],
        ),
        (
            {"mkdocs.yml": "nav: [lists.md, sorting.md, closures.md]"},
            [("used-before-explained", "sorting.md", "closure")],
        ),
        (
            {
                "docs/first.md": "# Callbacks\n\nPass a closure to the timer. It calls the closure once.\n",
                "mkdocs.yml": "nav: [lists.md, first.md, closures.md, sorting.md]",
            },
            [("used-before-explained", "first.md", "closure")],
        ),
        (
            {
                "docs/lists.md": PAGES["docs/lists.md"]
                + "\nRegister the frobnicator first. The frobnicator is checked on "
                "each run, and a stale frobnicator stops the build. Each list needs its own frobnicator.\n"
            },
            [("never-explained", "lists.md", "frobnicator")],
        ),
    ],
)
def test_since_a_revision(repository, capsys, edits, expected):
    write(Path(), edits)
    assert main(["audit", "docs", "--since", "HEAD", "--format", "json"]) == len(expected)
    findings = json.loads(capsys.readouterr().out)["findings"]
    assert [(each["rule"], each["page"], each["concepts"][0]) for each in findings] == expected
    assert all(each["advice"] for each in findings)


@needs_git
def test_a_revision_or_repository_that_is_missing_is_named(repository, capsys, tmp_path):
    assert main(["audit", "docs", "--since=--output=x"]) == 2
    assert "has no such commit" in capsys.readouterr().err
    write(tmp_path, {"loose/a.md": "Words."})
    assert main(["audit", str(tmp_path / "loose"), "--since", "HEAD"]) == 2
    assert "needs pages in a git repository" in capsys.readouterr().err


def test_an_old_fault_stays_quiet_when_its_page_is_renamed_or_edited():
    teacher = page("z", taught("enthalpy"))
    before = course(page("a", used("enthalpy"), word_index="AAAA"), teacher)
    assert audit(before)
    for changed in (
        page("b", used("enthalpy"), word_index="AAAA"),
        page("a", used("enthalpies", 13), word_index="BBBB"),
    ):
        name = changed.concepts[0].name
        assert audit(course(changed, page("z", taught(name))), since=before) == []


def test_a_deleted_page_is_missed_by_those_that_rely_on_it():
    user = page("b", used("enthalpy"))
    [finding] = audit(course(user), since=course(page("a", taught("enthalpy")), user))
    assert finding.message.startswith("a.md no longer explains “enthalpy”, and this page relies on it.")


def test_on_a_docs_site_a_page_that_comes_earlier_misses_an_explanation_too():
    others = page("guides/a", used("enthalpy"), links=("concepts/b.md",)), page("reference/c")
    before = course(*others, page("concepts/b", taught("enthalpy")))
    after = course(*others, page("concepts/b", words=900))
    assert [(each.rule, each.page) for each in audit(after, since=before)] == [("never-explained", "guides/a.md")]


def test_a_page_that_loses_the_section_on_a_term_no_longer_explains_it():
    user, shown = page("b", used("enthalpy")), taught("enthalpy", main=True)
    before = course(page("a", shown, headings=(Heading("Heat", 2),)), user)
    left = replace(shown, count=2, evidence=Evidence("Mind the enthalpy.", 1))
    assert [each.rule for each in audit(course(page("a", left, words=900), user), since=before)] == ["never-explained"]
    assert audit(course(page("a", replace(shown, count=10), words=900), user), since=before) == []


def test_an_explanation_that_moves_to_another_page_or_has_no_users_left_is_not_missed():
    user = page("c", used("enthalpy"))
    before = course(page("a", taught("enthalpy")), page("b"), user)
    assert audit(course(page("a", words=9), page("b", taught("enthalpy"), words=9), user), since=before) == []
    assert audit(course(page("a", words=9), page("b"), page("c", words=9)), since=before) == []


@settings(derandomize=True, max_examples=50, deadline=None)
@given(any_course(), any_course())
def test_roles_that_turn_on_untouched_pages_raise_nothing(before, other):
    concepts = {each.id: each.concepts for each in other.documents}
    after = replace(before, documents=[replace(each, concepts=concepts.get(each.id, [])) for each in before.documents])
    assert audit(after, since=before) == []
