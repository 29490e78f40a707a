"""Which files are not read, and that each is accounted for."""

import json
import random
import shutil
import subprocess

import pytest
from material.folders import TEXT, ids, write
from readers.formats import zipped

import spacy_prereq
from spacy_prereq.cli import main
from spacy_prereq.material import find
from spacy_prereq.schema import InputError

FIRST_CELL = {"cell_type": "raw", "source": ["---\n", "draft: true\n", "---"]}
UNPUBLISHED = {
    "_drafts/a.md": TEXT,
    "answers/key.md": TEXT,
    "unit/marks.private.txt": TEXT,
    "unit/local.md": TEXT,
    "yaml.md": f"\ufeff---\r\ntitle: A\r\nDraft: True  # for now\r\n---\r\n{TEXT}",
    "toml.md": f"+++\ndraft = true\n+++\n{TEXT}",
    "json.md": f'{{\n"title": "A",\n"draft": true\n}}\n{TEXT}',
    "jekyll/a.html": f"---\npublished: false\n---\n<p>{TEXT}",
    "cells.ipynb": json.dumps({"cells": [FIRST_CELL, {"cell_type": "markdown", "source": TEXT}]}),
    "hugo/_index.md": f"---\ncascade:\n  draft: true\n---\n{TEXT}",
    "hugo/inner/a.md": TEXT,
    "mkdocs/docs/later/a.md": TEXT,
    "quarto/listed.qmd": TEXT,
    "quarto/later/a.qmd": TEXT,
}
PUBLISHED = {
    "a.md": f"---\ndraft: false\npublished: 2024-01-01\noutput:\n  draft: true\n---\n{TEXT}\n\ndraft: true",
    "unit/kept.private.txt": TEXT,
    "hugo/done.md": f"---\ndraft: false\n---\n{TEXT}",
}
SETTINGS = {
    "../.gitignore": "/course/answers/\n*.private.txt\n",
    "unit/.gitignore": "local.md\n!kept.*\n",
    "jekyll/_config.yml": "",
    "mkdocs/mkdocs.yml": "draft_docs: |\n  later/",
    "quarto/_quarto.yml": "website: {drafts: [listed.qmd]}",
    "quarto/later/_metadata.yml": "draft: true",
}


def test_unpublished_pages_are_read_only_when_asked_for(tmp_path):
    course = write(tmp_path / "course", UNPUBLISHED | PUBLISHED | SETTINGS)
    assert ids(course) == sorted(PUBLISHED)
    assert ids(course, unpublished=True) == sorted(PUBLISHED | UNPUBLISHED)
    assert ids(course, include=["_drafts", "yaml.md", "answers"]) == ["_drafts/a.md", "answers/key.md", "yaml.md"]
    assert ids([course / "yaml.md", course / "_drafts", course / "answers"]) == [
        "_drafts/a.md",
        "answers/key.md",
        "yaml.md",
    ]
    with pytest.raises(InputError, match=r"no published page.* 1 marked as draft.*--unpublished"):
        find(course / "jekyll")


CLUTTER = ["CHANGELOG.md", "node_modules/a.md", "env/pyvenv.cfg", "env/a.md", "photo.png"]


@pytest.mark.parametrize("pattern", ["*", "*/", "*.md", "*/*.md", "**/*.md"])
def test_a_pattern_that_the_shell_expands_reads_what_the_folder_would(tmp_path, pattern):
    course = write(tmp_path / "course", UNPUBLISHED | PUBLISHED | SETTINGS | dict.fromkeys(CLUTTER, TEXT))
    given = sorted(course.glob(pattern))
    below = [each for each in PUBLISHED if any((course / each).is_relative_to(path) for path in given)]
    material = find(given)
    assert ([entry.id for entry in material.entries], material.skipped) == (sorted(below), [])
    accounted = {id.rstrip("/") for id, _ in material.left_out} | set(below)
    assert {path.relative_to(course).as_posix() for path in given if path.is_file()} <= accounted


def test_what_can_only_be_meant_is_read(tmp_path):
    course = write(tmp_path / "course", UNPUBLISHED | PUBLISHED | SETTINGS | {"answers/more.md": TEXT})
    assert ids(course / "yaml.md") == ["yaml.md"]
    assert ids(course.glob("answers/*.md")) == ["key.md", "more.md"]
    assert ids(course.glob("*.md"), unpublished=True) == ["a.md", "json.md", "toml.md", "yaml.md"]


def test_a_named_file_that_is_left_out_is_named_but_in_no_output(tmp_path, capsys):
    write(tmp_path, {"a.md": TEXT, "key.md": UNPUBLISHED["toml.md"]})
    assert main(["analyze", *map(str, tmp_path.glob("*.md")), "-q", "--no-cache", "-o", f"{tmp_path}/c.json"]) == 0
    assert "left out: key.md: marked as draft" in capsys.readouterr().err
    assert "key.md" not in (tmp_path / "c.json").read_text()


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({".gitignore": "site/\nsecret*"}, ["a.html"]),
        ({".gitignore": "site/*\n!site/.gitkeep\nsecret*"}, ["a.html"]),
        ({".gitignore": "/site/**\nsecret*"}, ["a.html"]),
        ({".gitignore": "secret*", "site/.gitignore": "*"}, ["a.html"]),
        ({".git/info/exclude": "secret*"}, ["a.html"]),
        ({"site/.gitignore": "*\n!a.html"}, ["a.html"]),
        ({".gitignore": "site\n*.html"}, ["a.html", "secret.html"]),
        ({".gitignore": "secret*", "site/.git/HEAD": ""}, ["a.html", "secret.html"]),
    ],
)
def test_a_folder_that_is_itself_ignored_can_be_read(tmp_path, rules, expected):
    write(tmp_path, {"site/a.html": TEXT, "site/secret.html": TEXT, **rules})
    assert ids(tmp_path / "site") == expected


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_same_files_are_ignored_as_by_git(tmp_path):
    steps = ["a", "b", "ab", "a.md", "*", "**", "a*", "?", "[ab]", "[!a]*", "*.md", "b.md", "\\[x].md"]
    folders = ["", "a/", "b/", "a/b/", "a/ab/", "a/b/a/"]
    for seed in range(40):
        chance = random.Random(seed)
        files = {f"{seed}/{folder}{name}.md": TEXT for folder in folders for name in ("a", "b", "[x]")}
        for folder in chance.sample(folders, 3):
            patterns = ("/".join(chance.choices(steps, k=chance.randint(1, 3))) for _ in range(4))
            lines = (chance.choice(["", "", "!", "/"]) + each + chance.choice(["", "", "/", " "]) for each in patterns)
            files[f"{seed}/{folder}.gitignore"] = "\n".join(lines)
        write(tmp_path, files)
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    listing = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore", "*.md"]
    assert ids(tmp_path) == sorted(subprocess.check_output(listing, cwd=tmp_path, text=True).splitlines())


@pytest.mark.parametrize(
    "pattern",
    ["course/answers", "./course/answers/", "course\\answers", "{}/course/answers", "~/course/answers", "*/answers/*",
     "../{name}/course/answers", "course/ans*", "course/answers/[key] é.md", "link/answers"],
)  # fmt: skip
def test_a_path_as_typed_matches(tmp_path, monkeypatch, pattern):
    write(tmp_path, ["course/a.md", "course/answers/[key] e\u0301.md"])
    (tmp_path / "link").symlink_to("course")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    patterns = [pattern.format(tmp_path, name=tmp_path.name)]
    assert (ids("course", exclude=patterns), find("course", exclude=patterns).warnings) == (["a.md"], [])
    assert ids("course", include=patterns) == ["answers/[key] e\u0301.md"]


def test_a_pattern_that_matches_nothing_is_reported(tmp_path):
    write(tmp_path, ["a.md", "_drafts/b.md"])
    course = spacy_prereq.analyze(tmp_path, include=["*.md", "*.pdf"], exclude=["b.md", f"{tmp_path}/anwsers"])
    assert course.warnings == [
        ("*.pdf", "this --include pattern matches nothing"),
        ("anwsers", "this --exclude pattern matches nothing"),
    ]


def test_only_what_is_surely_no_lesson_is_passed_over(tmp_path):
    lessons = [
        *("_modules/week-01.md", "_includes/a.md", "NOTICE-AND-WONDER.md", "LICENSE-TO-DRIVE.md", "AUTHORS_CRAFT.md"),
        *("requirements-analysis.txt", "requirements.txt", "data.html", "data-files/csv.md", "data_files/csv.md"),
        *("http/403.md", "http/404.md", "built/print.html", "own_files/part.html", "SUMMARY.md"),
    ]
    others = [
        *("built/searchindex.js", "built/genindex.html", "built/_modules/a.html", "built/_sources/a.txt", "404.md"),
        *("site/_config.yml", "site/_includes/a.md", "LICENSE-APACHE-2.0.txt", "NOTICE.md", "data_files/frame.html"),
    ]
    special = {
        "own.html": '<a href="own_files/part.html">The next part</a>',
        "requirements-dev.txt": "# tools\n-r base.txt\nnumpy >= 2  # new\nruff\n\ngit+https://example.org/a.git",
    }
    material = find(write(write(tmp_path, lessons + others), special))
    assert ([entry.id for entry in material.entries], material.skipped) == (sorted([*lessons, "own.html"]), [])


def test_documents_that_cannot_be_read_are_named_and_the_rest_counted(tmp_path):
    prose = "A lever is a bar that turns about a fixed point, and it lets a small force lift a load.\n" * 9
    documents = {"a.odt": "x", "b.typ": "x", "c.unknown": prose, "lecture": prose, "d.key": b"PK\3\4", "e.tar.gz": "x"}
    rest = {"a.png": prose, "a.py": prose, "a.f90": prose.replace("A ", "! A "), "b.key": "---BEGIN", "a.dat": b"\0"}
    material = find(write(tmp_path, {"a.md": TEXT} | documents | rest))
    assert [id for id, _ in material.skipped] == sorted(documents)
    assert material.left_out == [(id, "of media, code or data") for id in sorted(rest)]


def test_every_file_is_accounted_for_once(tmp_path):
    names = ["a.md", "b.txt", "c.png", "d.doc", "LICENSE", ".x.md", "mkdocs.yml", "SUMMARY.md", "robots.txt", "skip.md"]
    folders = ["", "unit/", "_drafts/", "old/", "node_modules/", "unit/.git/", "unit/old/"]
    for seed in range(15):
        chance = random.Random(seed)
        files = {chance.choice(folders) + chance.choice(names): TEXT for _ in range(25)}
        files |= {"z.md": TEXT, ".gitignore": "old\n"}
        root = write(tmp_path / str(seed), {**files, "more.zip": zipped(files)})
        material = find(root, exclude=["skip.md"], include=chance.choice([(), ["*.md"]]))
        told = [each.id for each in (*material.entries, *material.skipped, *material.left_out)]
        for path in (*files, *(f"more.zip/{name}" for name in files)):
            assert sum(path == id or (id.endswith("/") and path.startswith(id)) for id in told) == 1, path


def test_the_summary_counts_the_files(tmp_path, capsys):
    files = ["a.md", "copy.md", "old.doc", "a.png", "b.png", "_drafts/secret.md", "node_modules/a.md", "key.md"]
    course, saved = write(tmp_path / "course", files), tmp_path / "course.json"
    write(course, {"_drafts/secret.md": "A pulley is a wheel with a groove."})
    assert main(["analyze", str(course), "--exclude", "key.md", "--list-left-out", "-o", str(saved)]) == 0
    shown = capsys.readouterr()
    assert shown.out.splitlines()[-1] == (
        "Files: 1 read, 2 skipped, 1 excluded, 1 marked as draft, 1 folder left by tools, 2 of media, code or data. "
        "--unpublished reads drafts and git-ignored pages."
    )
    assert "left out: _drafts/secret.md: marked as draft" in shown.err and "secret" not in saved.read_text()
    assert main(["analyze", str(course), "--unpublished", "--quiet", "-o", str(tmp_path / "all.imscc")]) == 0
    assert "Files: 2 read, 3 skipped," in capsys.readouterr().err


def test_a_cartridge_among_the_lessons_is_an_output_and_no_unread_document(tmp_path):
    write(tmp_path, {"lesson.md": TEXT, "theirs.imscc": TEXT})
    spacy_prereq.analyze(tmp_path).save(tmp_path / "ours.imscc")
    course = spacy_prereq.analyze(tmp_path)
    assert [notice.id for notice in course.skipped] == ["theirs.imscc"]
    assert ("ours.imscc", "written by spacy-prereq") in course.left_out
