"""What a reader would say of a short course on an invented version-control tool."""

import json
from pathlib import Path

import msgspec
import pytest

import spacy_prereq
from spacy_prereq.training.assets import read_listing
from spacy_prereq.training.teaching.labels import PageLabels

PAGES = {
    "01-creating-a-vault.md": """# Creating a Vault

Before you can track any work you need a vault. Go to your project's folder and run `keep init`:

```sh
keep init
```

The vault now sits in a hidden folder. Everything that you record goes into the vault, so never delete it. Each project
has its own vault, and you should not create a vault inside another vault.

## Checking the vault

Run `keep status` to check that the vault is ready.
""",
    "02-snapshots.md": """# Taking Snapshots

The tool can record the state of every file in the vault at one moment. This is called a *snapshot*. Take a snapshot
whenever the work in your vault reaches a good state, and give each snapshot a message.

## Recording with `keep snap`

`keep snap` records a new snapshot in the vault. Run `keep snap` with a message:

```sh
my_message="First draft"
keep snap -m "$my_message"
```

Here `my_message` holds the text. If you run `keep snap` with no message, it opens an editor.
""",
    "03-undoing.md": """# Undoing Changes with `keep rewind`

Sooner or later you will want an old snapshot back. Pick the snapshot from the vault, and pass it to `keep rewind`:

```sh
keep status
keep snap -m "Before rewinding"
keep rewind 3
```

`keep rewind` puts your files back as they were in that snapshot. The later snapshots stay in the vault, so you can
run `keep rewind` again to return to the newest snapshot. It is a good idea to take a snapshot first.
""",
    "04-exercises.md": "# Exercises\n\n1. Create a vault. What do you see?\n2. Take two snapshots. Which is newer?\n",
    "05-instructor-notes.md": "# Instructor Notes\n\nAllow an hour, and ask the learners to work in pairs.\n",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keep")
    for name, text in PAGES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return spacy_prereq.analyze(folder)


def concepts(course, number):
    return {concept.name: concept for concept in course.documents[number - 1].concepts}


def test_a_page_teaches_its_subject_with_no_definition(course):
    vault = course.documents[0].concepts[0]
    assert (vault.name, vault.role, vault.main, vault.defined) == ("vault", "outcome", True, False)


def test_a_command_is_a_concept_and_a_variable_of_one_example_is_not(course):
    assert concepts(course, 2)["keep snap"].main
    assert concepts(course, 3)["keep rewind"].main
    assert not any("my_message" in document.named(role) for document in course.documents for role in ROLES)


ROLES = ("outcome", "prerequisite")


def test_a_command_is_found_where_only_a_listing_has_it(course):
    assert concepts(course, 3)["keep snap"].evidence.text == 'keep snap -m "Before rewinding"'


def test_a_definition_that_points_back_takes_in_the_sentence_before(course):
    snapshot = concepts(course, 2)["snapshot"]
    assert snapshot.defined
    assert snapshot.evidence.text.startswith("The tool can record")
    assert snapshot.evidence.text.endswith("This is called a snapshot.")


def test_prerequisites_are_what_a_reader_would_be_lost_without(course):
    needs = course.documents[2].named("prerequisite")
    assert set(needs[:2]) == {"snapshot", "vault"}
    assert not {"idea", "good idea", "newest"} & set(needs)


def test_pages_have_kinds(course):
    assert [document.kind for document in course.documents] == ["lesson"] * 3 + ["exercise", "other"]


def test_a_file_name_counts_as_a_title():
    text = "We use recursion here. With recursion a function calls itself. The recursion ends at a base case. " * 2

    def focus(id):
        [document] = spacy_prereq.analyze({id: text}).documents
        return sum(concept.focus for concept in document.concepts if concept.name == "recursion")

    assert focus("recursion.txt") > focus("notes.txt")


def test_every_outcome_is_saved_as_main_or_defined_and_the_main_ones_come_first(course):
    for document in json.loads(json.dumps(course.to_dict()))["documents"]:
        outcomes = [concept for concept in document["concepts"] if concept["role"] == "outcome"]
        assert all(concept["main"] or concept["defined"] for concept in outcomes)
        assert [concept["main"] for concept in outcomes] == sorted((each["main"] for each in outcomes), reverse=True)


def test_the_labels_name_only_pages_that_are_labelled():
    folder = Path(__file__).parents[2] / "assets" / "labels"
    courses = {
        row["name"]: msgspec.json.Decoder(PageLabels).decode_lines((folder / f"{row['name']}.jsonl").read_bytes())
        for row in read_listing(folder / "courses.tsv")
    }
    pages = {(name, page.file) for name, labels in courses.items() for page in labels}
    assert len(pages) >= 1500
    for name, labels in courses.items():
        for page in labels:
            assert {*((name, file) for file in page.read_first), *page.same_as} <= pages - {(name, page.file)}


@pytest.mark.parametrize(
    ("title", "kind"), [("Instructor's Guide", "other"), ("7. Glossary", "reference"), ("Choosing a licence", "lesson")]
)
def test_only_a_whole_title_settles_a_kind(title, kind):
    text = f"# {title}\n{PAGES['01-creating-a-vault.md'].partition(chr(10))[2]}"
    assert spacy_prereq.analyze({"page.md": text}).documents[0].kind == kind


def test_a_short_page_is_an_overview_only_if_it_is_called_one():
    texts = {"a.md": "# Force\n\nWe now turn to force.", "b.md": "# Welcome\n\nWe now turn to force and to mass."}
    assert [document.kind for document in spacy_prereq.analyze(texts).documents] == ["lesson", "overview"]
