"""Texts in memory, JSONL and Parquet."""

import json
import pickle

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from readers.formats import PARAGRAPHS, WRITERS

import spacy_prereq
from spacy_prereq import InputError, analyze
from spacy_prereq.cli import main
from spacy_prereq.documents import gather
from spacy_prereq.material import read_entry

TEXTS = dict(zip(("heat.md", "dew.md", "rain.md"), PARAGRAPHS, strict=True))
ROWS = [{"id": id, "text": text} for id, text in TEXTS.items()]


def summary(course):
    return course.order, course.documents, course.edges, course.skipped, course.left_out


def sources(given, **options):
    return [source for entry in gather(given, **options).entries for source in read_entry(entry)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    for id, text in TEXTS.items():
        (folder / id).write_text(text)
    return folder


@pytest.fixture(scope="module")
def expected(folder):
    return summary(analyze(folder))


@pytest.mark.parametrize(
    "form",
    [
        lambda: TEXTS,
        lambda: reversed(ROWS),
        lambda: pd.DataFrame(ROWS).assign(title=None, views=1),
        lambda: pd.DataFrame(ROWS).set_index("id"),
        lambda: pd.Series(TEXTS),
        lambda: pa.Table.from_pylist(ROWS),
        lambda: {"id": list(TEXTS), "text": list(TEXTS.values())},
    ],
)
def test_texts_give_the_course_that_files_do(expected, form):
    course = analyze(form())
    assert (summary(course), course.root) == (expected, None)


def test_docs_keep_their_formatting(folder, expected):
    nlp = spacy_prereq.load()
    assert summary(analyze(spacy_prereq.read(nlp, folder))) == expected
    assert [source.id for source in sources(nlp.pipe(PARAGRAPHS[:2]))] == ["document-1", "document-2"]


def test_workers_are_sent_their_own_texts_and_the_cache_sees_a_change(expected, tmp_path):
    assert summary(analyze(TEXTS, jobs=2, cache=tmp_path)) == expected
    [page] = analyze([{**ROWS[0], "title": "Winds"}], cache=tmp_path).documents
    assert page.title == "Winds"
    sent = pickle.dumps(gather(TEXTS).entries[0])
    assert b"moving fluid" in sent and b"Rising air" not in sent


def test_the_command_reads_jsonl_and_parquet(expected, tmp_path):
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(row) + "\r\n\r\n" for row in ROWS), "utf-16")
    (tmp_path / "b.parquet").mkdir()
    (tmp_path / "b.parquet/_SUCCESS").touch()
    for number, rows in enumerate((ROWS[:2], ROWS[2:])):
        pq.write_table(pa.Table.from_pylist(rows), tmp_path / f"b.parquet/{number}.parquet", row_group_size=1)
    for name in ("a.jsonl", "b.parquet"):
        assert main(["analyze", str(tmp_path / name), "-q", "-o", str(tmp_path / "course.json")]) == 0
        assert spacy_prereq.load_course(tmp_path / "course.json").order == expected[0]


def test_the_format_comes_from_the_row_or_else_from_the_id():
    rows = [
        {"id": 1, "text": "A **bar**.", "title": "Levers"},
        {"id": "b", "text": "<meta charset=latin1><p>A <b>café</b>.</p>", "format": "HTML"},
        {"id": "c.pdf", "text": "Text that was taken out."},
        {"id": "d.docx", "text": WRITERS["docx"]("Work", ["A push."])},
        {"id": "e", "text": r"A \emph{bar}.", "format": "latex"},
    ]
    assert {source.id: source.text for source in sources(rows, exclude=["x*"])} == {
        "1": "Levers\n\nA **bar**.",
        "b": "A café.",
        "c.pdf": "Text that was taken out.",
        "d.docx": "Work\n\nA push.",
        "e": "A bar.",
    }


def test_a_bad_row_is_skipped_and_the_rest_are_read(tmp_path):
    lines = [json.dumps(ROWS[0]), '{"id": "cut', '{"id": "b", "text": null}', '{"id": "c", "text": "x", "format": "z"}']
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    material = gather(tmp_path / "a.jsonl")
    assert [entry.id for entry in material.entries] == ["heat.md"]
    assert [(id, reason[:18]) for id, reason in material.skipped] == [
        ("a.jsonl:2", "the line is not on"),
        ("b", "it has no text"),
        ("c", "the format 'z' is "),
    ]


@pytest.mark.parametrize(
    "given, message",
    [
        (["Long text. " * 900], "looks like text; give texts as a mapping"),
        (["A lever turns."], "looks like text"),
        ([{"id": "a", "body": "Text."}], r"row 1: it has no `text`; its fields are \['id', 'body'\]"),
        ([{"id": None, "text": "Text."}], "row 1: its id, None, is not"),
        (ROWS + ROWS, "heat.md: two texts have this id"),
        (["a.md", ROWS[0]], "either paths or texts"),
        ([("a", "Text.")], "item 1 is of type tuple"),
        (7, "a value of type int"),
    ],
)
def test_what_cannot_be_used_is_refused_with_the_cause(given, message):
    with pytest.raises(InputError, match=message):
        gather(given)


def test_a_table_that_cannot_be_used_is_named(tmp_path):
    pq.write_table(pa.table({"id": [1], "body": ["Text."]}), tmp_path / "a.parquet")
    (tmp_path / "b.parquet").write_text("no table")
    for name, message in {"a": "it has no column `text`; it has 'id', 'body'", "b": "it is damaged"}.items():
        with pytest.raises(InputError, match=f"{name}.parquet: {message}"):
            gather(tmp_path / f"{name}.parquet")
