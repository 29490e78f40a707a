"""Large files and interrupted output, through the whole product."""

import os
import subprocess
import sys

from material.folders import TEXT, write
from readers.formats import PARAGRAPHS, TITLE, html
from reportlab.pdfgen.canvas import Canvas

from spacy_prereq import analyze, load_course


def counts(course):
    return [concept.count for document in course.documents for concept in document.concepts]


def test_a_page_of_five_megabytes_is_read_to_its_end(tmp_path):
    page = html(TITLE, PARAGRAPHS * 9300)
    assert len(page) > 5_000_000
    assert counts(analyze(write(tmp_path, {"a.html": page}), concepts=["dew point"])) == [2 * 9300]


def test_a_pdf_of_two_thousand_pages_is_split_at_its_bookmarks(tmp_path):
    canvas = Canvas(str(tmp_path / "book.pdf"))
    for page in range(2000):
        if page % 100 == 0:
            canvas.bookmarkPage(str(page))
            canvas.addOutlineEntry(f"Chapter {page // 100 + 1}", str(page))
        canvas.drawString(72, 300 + page % 97 * 2, f"{TEXT} This one is {page} inches long.")
        canvas.showPage()
    canvas.save()
    course = analyze(tmp_path / "book.pdf", concepts=["lever"])
    assert course.order == [f"book.pdf#{number}" for number in range(1, 21)]
    assert counts(course) == [100] * 20


def test_a_closed_pipe_ends_quietly_and_leaves_a_whole_output(tmp_path):
    write(tmp_path, ["a.md"])
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "spacy_prereq", "analyze", "a.md", "-o", "course.json"]
    done = subprocess.run(command, cwd=tmp_path, stdout=writing, stderr=subprocess.PIPE, text=True, check=False)
    os.close(writing)
    assert (done.returncode, "Error" in done.stderr) == (141, False)
    assert load_course(tmp_path / "course.json").order == ["a.md"]
