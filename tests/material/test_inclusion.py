"""Which files are documents where some include others, and where the material may lie."""

import tarfile

import pytest
from markup_checks import line_of
from readers.formats import PARAGRAPHS, zipped

from spacy_prereq import InputError, analyze
from spacy_prereq.course.naming import material_paths
from spacy_prereq.material import find, locating, read_entry


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def read(paths, **options):
    return {source.id: source for entry in find(paths, **options).entries for source in read_entry(entry)}


def texts(paths, **options):
    return {id: source.text for id, source in read(paths, **options).items()}


def test_an_included_file_is_no_document_unless_it_only_lends_a_passage(tmp_path):
    files = {
        "a.md": "A.\n\n{{#include parts/b.md}}\n\n{{#include c.md:1}}",
        "parts/b.md": "B.",
        "c.md": "C.\n\nThe rest of a lesson.",
        "d.rst": "Do.\n\n.. include:: e.rst",
        "e.rst": "End.\n\n.. include:: d.rst",
    }
    expected = {"a.md": "A.\n\nB.\n\nC.", "c.md": files["c.md"], "d.rst": "Do.\n\nEnd."}
    assert texts(write(tmp_path, files)) == expected
    assert find(tmp_path).left_out == [(id, "included in another page") for id in ("e.rst", "parts/b.md")]


def test_what_is_left_out_neither_leaks_nor_takes_a_lesson_with_it(tmp_path):
    site = tmp_path / "site"
    secrets = ("answers.md", "ignored.md", "private/a.md", "draft.md", "../outside.md", "link.md")
    files = dict.fromkeys(secrets[:-1], "Secret.") | {
        "page.md": "Page.\n\n" + "\n\n".join(f"{{{{#include {name}}}}}" for name in secrets),
        "draft.md": "---\ndraft: true\n---\nSecret.\n\n{{#include lesson.md}}",
        "lesson.md": "Lesson.",
        ".gitignore": "ignored.md\nprivate/",
    }
    (write(site, files) / "link.md").symlink_to(tmp_path / "outside.md")
    assert texts(site, exclude=["answers.md"]) == {"lesson.md": "Lesson.", "page.md": "Page."}
    assert len(read(site, exclude=["answers.md"])["page.md"].warnings) == len(secrets)


def test_the_cache_notices_an_included_file(tmp_path):
    site, options = write(tmp_path / "site", {"a.tex": r"Air moves. \input{b}"}), {"cache": tmp_path / "cache"}

    def words(**more):
        [page] = analyze(site, **options, **more).documents
        return page.words

    assert words() == 2
    for text in ("Heat rises.", "Heat rises in air."):
        write(site, {"b.tex": text})
        assert words() == 2 + len(text.split())
    assert words(exclude=["b.tex"]) == 2


BODIES = dict(zip(("rain", "heat", "dew"), (f"{text.replace('**', '')}\n\n" * 15 for text in PARAGRAPHS), strict=True))
BOOKS = {
    "tex": (
        "\\documentclass{book}\\newcommand{\\air}{wet air}\\begin{document}\n%s\\end{document}",
        "\\include{parts/%s}\n",
        "\\chapter{%s}\n\nOn \\air.\n\n%s",
    ),
    "adoc": ("= Weather\n:air: wet air\n\n%s", "include::parts/%s.adoc[]\n\n", "== %s\n\nOn {air}.\n\n%s"),
}


@pytest.mark.parametrize("extension", BOOKS)
def test_a_books_chapters_keep_their_files_and_follow_the_main_file(tmp_path, extension):
    main, include, chapter = BOOKS[extension]
    files = {f"parts/{name}.{extension}": chapter % (name, body) for name, body in BODIES.items()}
    chapters = list(files)
    for edition in ("book", "book-print"):
        write(tmp_path, files | {f"{edition}.{extension}": main % "".join(include % name for name in BODIES)})
    course = analyze(tmp_path)
    assert (course.order, course.skipped, course.warnings) == (chapters, [], [])
    assert {page.placed_by for page in course.documents} == {f"book.{extension}"}
    alone = read(tmp_path / f"book.{extension}")
    assert {id: line_of(source, "On wet air.") for id, source in alone.items()} == dict.fromkeys(chapters, 3)
    assert list(read(tmp_path / f"book.{extension}", split=0)) == [f"book.{extension}"]


def test_a_page_that_shows_all_the_lessons_does_not_swallow_them(tmp_path):
    lessons = {f"{name}.md": f"# {name}\n\n{body}" for name, body in BODIES.items()}
    includes = "".join(f"```{{include}} {name}\n:heading-offset: 1\n```\n" for name in lessons)
    assert list(read(write(tmp_path, lessons | {"all.md": f"# All\n\n{includes}"}))) == sorted(lessons)


def test_a_latex_file_that_nothing_includes_takes_the_nearest_preamble(tmp_path):
    main = r"\documentclass{book}\def\air{wet air}\begin{document}Cover.\end{document}"
    write(tmp_path, {"main.tex": main, "old/a.tex": "\\chapter{A}\nOn \\air.\n\\chapter{B}\nMore."})
    assert texts(tmp_path, include=["old"]) == {"old/a.tex#1": "A\n\nOn wet air.", "old/a.tex#2": "B\n\nMore."}


GLOSSARIES = {
    "md": "# Words\n\n```{glossary}\n:sorted:\n\nlever\n  A rigid bar that turns\n  about a point.\n\n"
    "fulcrum\n: The point about which a bar turns.\n```\n",
    "rst": "Words\n=====\n\n.. glossary::\n   :sorted:\n\n   lever : L\n      A rigid bar that turns\n"
    "      about a point.\n   fulcrum\n\n      The point about which a bar turns.\n",
    "adoc": "= Words\n\n[glossary]\nlever:: A rigid bar that turns\nabout a point.\n"
    "fulcrum::\n  The point about which a bar turns.\n",
}


@pytest.mark.parametrize("extension", GLOSSARIES)
def test_a_glossary_defines_its_terms(extension):
    lesson = "Put the fulcrum close to the stone, and push down on the far end of the lever."
    pages = {page.id: page for page in analyze({f"a.{extension}": GLOSSARIES[extension], "b": lesson}).documents}
    assert {each.name: each.evidence.text for each in pages[f"a.{extension}"].concepts if each.role == "outcome"} == {
        "lever": "lever: A rigid bar that turns about a point.",
        "fulcrum": "fulcrum: The point about which a bar turns.",
    }


def test_chained_addresses(tmp_path):
    files = {"unit/a.md": "A.\n\n{{#include b.md}}", "unit/b.md": "B.", "more/c.md": "C.", "other/d.md": "D."}
    (tmp_path / "all.zip").write_bytes(zipped(files))
    with tarfile.open(tmp_path / "all.tar", "w") as archive:
        archive.add(write(tmp_path / "site", files) / "unit", "unit")
    here, unit = tmp_path.as_uri(), {"a.md": "A.\n\nB."}
    for address in (f"zip://unit::{here}/all.zip", f"tar://unit::{here}/all.tar", f"simplecache::{here}/site/unit"):
        assert texts(address) == unit
    assert list(texts(f"zip://::{here}/all.zip")) == ["more/c.md", "other/d.md", "unit/a.md"]
    addresses = [f"zip://{folder}::{here}/all.zip" for folder in ("more", "unit")]
    course = analyze(addresses)
    assert (sorted(course.order), material_paths(course)) == (["more/c.md", "unit/a.md"], addresses)
    for missing in (f"zip://none::{here}/all.zip", f"zip://unit::{here}/none.zip"):
        with pytest.raises(InputError, match="no such file or folder"):
            find(missing)


def test_sources_on_two_drives(tmp_path, monkeypatch):
    """Two folders stand in for the drives."""
    write(tmp_path, {"C/notes/a.md": "A.\n\n{{#include ../../n.md}}", "D/x/b.md": "B.", "D/x/c.md": "C.", "n.md": "N."})
    monkeypatch.setattr(locating, "drive_of", lambda place: place.relative_to(tmp_path).parts[0])
    given = [tmp_path / "C/notes", tmp_path / "D/x/b.md"]
    assert texts(given) == {"C/a.md": "A.", "D/b.md": "B."}
    assert sorted(analyze(given).order) == ["C/a.md", "D/b.md"]


def test_a_page_that_includes_the_licence_and_the_like_is_no_book(tmp_path):
    names = ("CHANGES.md", "LICENSE.md", "CONTRIBUTING.md")
    files = {name: f"# {name}\n\n" + "\n\n".join(PARAGRAPHS * 4) for name in names}
    files["about.md"] = "# About\n\n" + "".join(f"```{{include}} {name}\n```\n\n" for name in names)
    assert list(texts(write(tmp_path, files))) == ["about.md"]


def test_a_chapter_that_includes_by_the_authors_own_macro_is_not_passed_over(tmp_path):
    files = {
        "book.tex": r"\documentclass{book}\def\get#1{\input{#1}}\def\aside#1{\get{#1}}\begin{document}\input{a}",
        "a.tex": r"\section{Levers} A lever turns. \aside{b}",
        "b.tex": "It has a pivot.",
    }
    assert texts(write(tmp_path, files)) == {"book.tex": "Levers\n\nA lever turns. It has a pivot."}


def test_a_lesson_that_stands_in_its_front_matter_is_named(tmp_path):
    fields = f"---\ndescription: >\n  {PARAGRAPHS[0]}\nmotivation: |\n  {PARAGRAPHS[0]}\n\n  {PARAGRAPHS[1]}\n---\n"
    course = analyze(write(tmp_path, {"all.md": fields, "most.md": fields + PARAGRAPHS[2]}))
    assert ([id for id, _ in course.skipped], [id for id, _ in course.warnings]) == (["all.md"], ["most.md"])
    assert all("front matter (motivation) is not read" in reason for _, reason in course.skipped + course.warnings)
