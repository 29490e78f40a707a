"""The spaCy project, from archives to an installable pipeline, on small books made from the example course."""

import csv
import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from conftest import EXAMPLE, ROOT
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_prereq.components.conversion import source_of
from spacy_prereq.material import find, read_entry
from spacy_prereq.schema import Style
from spacy_prereq.training.assets import content_digest, read_listing

BOOKS = {"first": "train", "second": "train", "third": "test"}


def module(source):
    paragraphs = []
    for block in source.blocks[1:]:
        markup, at = "", block.start
        for run in source.runs:
            if block.start <= run.start < block.end and run.style == Style.BOLD:
                markup += (
                    f"{escape(source.text[at : run.start])}<term>{escape(source.text[run.start : run.end])}</term>"
                )
                at = run.end
        paragraphs.append(f"<para>{markup}{escape(source.text[at : block.end])}</para>")
    paragraphs.append('<para>See <link document="m0"/>.</para>')
    body = f"<title>{escape(source.title)}</title><content>{''.join(paragraphs)}</content>"
    return f'<document xmlns="http://cnx.rice.edu/cnxml">{body}</document>'


def write_book(folder):
    sources = [source for entry in find(EXAMPLE).entries for source in read_entry(entry)]
    for number, source in enumerate(sources):
        (folder / f"modules/m{number}").mkdir(parents=True)
        (folder / f"modules/m{number}/index.cnxml").write_text(module(source), "utf-8")
    modules = [f'<module document="m{number}"/>' for number in range(len(sources))]
    chapters = (
        f"<subcollection><title>{start}</title>{''.join(modules[start:stop])}</subcollection>"
        for start, stop in ((0, 3), (3, 6), (6, 10))
    )
    (folder / "collections").mkdir()
    (folder / "collections/book.collection.xml").write_text(f"<collection>{''.join(chapters)}</collection>")
    return folder


@pytest.fixture
def project(tmp_path):
    book = write_book(tmp_path / "book")
    folder = tmp_path / "project"
    shutil.copytree(ROOT / "configs", folder / "configs")
    shutil.copy(ROOT / "project.yml", folder)
    (folder / "assets/labels").mkdir(parents=True)
    for name in ("manuals", "tutorials", "labels/courses"):
        (folder / f"assets/{name}.tsv").write_text("name\n")
    with (folder / "assets/books.tsv").open("w", newline="") as listing:
        rows = csv.writer(listing, delimiter="\t")
        rows.writerow(read_listing(ROOT / "assets/books.tsv")[0])
        for name, use in BOOKS.items():
            rows.writerow([name, "some/book", "0" * 40, "book", use, name, "", "roles", content_digest(book, "book")])
            with tarfile.open(tmp_path / f"{name}.tar.xz", "w:xz") as archive:
                archive.add(book, ".")
    return folder


def python(project, *words):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, check=False)


def run(project, step):
    return python(project, "-m", "spacy", "project", "run", step, ".", "--vars.archives", project.parent)


def test_the_workflow_trains_scores_and_packages_a_pipeline(project):
    result = run(project, "all")
    assert result.returncode == 0, result.stdout + result.stderr
    scores = json.loads((project / "metrics/test.json").read_text())
    assert scores["prereq_f"] > 0.9
    tested = DocBin().from_disk(project / "corpus/test/third.spacy").get_docs(Vocab())
    assert not [run for doc in tested for run in source_of(doc).runs if run[2] & Style.TERM]
    (meta,) = project.glob("packages/*/meta.json")
    assert json.loads(meta.read_text())["performance"]["prereq_open_f"] == pytest.approx(scores["prereq_open_f"])
    (wheel,) = project.glob("packages/*/dist/*.whl")
    (metadata,) = (path / "METADATA" for path in zipfile.Path(wheel).iterdir() if path.suffix == ".dist-info")
    assert "Requires-Dist: spacy-prereq>=" in metadata.read_text("utf-8")
    assert python(project, "-m", "uv", "pip", "install", "--no-deps", "--target", "site", wheel).returncode == 0
    program = f"""
import sys; sys.path.insert(0, "site")
import spacy_prereq
course = spacy_prereq.analyze({str(EXAMPLE)!r}, model="en_prereq_default")
print(course.graph.nodes["motion/acceleration.md"]["outcomes"])
"""
    assert "'acceleration'" in python(project, "-c", program).stdout

    files = ["assets", "ordering.npz", "figures.json", "--steps", 20]
    result = python(project, "-m", "spacy_prereq.training", "ordering", *files)
    assert result.returncode == 0, result.stderr
    # Each book is ordered by networks that learnt from a copy of it, so few pairs may be wrong. Chance is 0.5.
    assert json.loads((project / "figures.json").read_text())["ordering"]["topic_distance"] < 0.2
    assert list(project.glob("site/**/prereq_roles/sequencer/ordering.npz"))


def test_an_archive_that_differs_from_its_listing_is_refused(project):
    changed = project.parent / "book/modules/m0/index.cnxml"
    changed.write_text(changed.read_text("utf-8").replace("the", "a"), "utf-8")
    with tarfile.open(project.parent / "first.tar.xz", "w:xz") as archive:
        archive.add(project.parent / "book", ".")
    result = run(project, "fetch")
    assert result.returncode != 0
    assert "first.tar.xz: this is not some/book" in result.stderr
    assert not (project / "assets/books/first").exists()
