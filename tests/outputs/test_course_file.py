import dataclasses
import json
import shutil
import subprocess
import sys
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from outputs.courses import awkward, course_of, mechanics

from spacy_prereq import InputError, load_course
from spacy_prereq.schema import Concept, Document, Edge

SCHEMA = json.loads(files("spacy_prereq").joinpath("course.schema.json").read_text())


@pytest.mark.parametrize("course", [mechanics(), awkward(), awkward(["caf\udce9", "a\0b"]), course_of([])])
def test_a_saved_course_loads_back_equal_and_fits_the_schema(course, tmp_path):
    course.save(tmp_path / "course.json")
    assert load_course(tmp_path / "course.json") == course
    saved = json.loads((tmp_path / "course.json").read_bytes())
    jsonschema.validate(saved, SCHEMA)
    del saved["$comment"]
    assert saved == course.to_dict()


@settings(max_examples=12, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(st.data())
def test_any_value_of_any_field_loads_back(tmp_path_factory, data):
    share = st.floats(0, 1)

    def record(kind, **given):
        return st.builds(kind, **dict.fromkeys((each.name for each in dataclasses.fields(kind)), ...) | given)

    concepts = st.lists(record(Concept, score=share, reliance=share, focus=share, need=share), max_size=2)
    numbers = {
        "confidence": st.none() | share,
        "level": st.floats(-99, 99),
        "draws_on": st.dictionaries(st.text(), share),
    }
    document = data.draw(record(Document, concepts=concepts, alternatives=st.just(()), **numbers))
    edge = data.draw(
        record(Edge, source=st.just(document.id), target=st.just(document.id), weight=share, forward=share)
    )
    course, path = course_of([document], [edge]), tmp_path_factory.mktemp("course") / "course.json"
    course.save(path)
    assert load_course(path) == course


@pytest.mark.parametrize("kind", [Document, Concept, Edge])
def test_the_schema_describes_every_field(kind):
    assert set(SCHEMA["$defs"][kind.__name__.lower()]["properties"]) == {f.name for f in dataclasses.fields(kind)}


def test_the_root_moves_with_the_file_and_stays_out_of_the_data(tmp_path):
    (tmp_path / "old/out").mkdir(parents=True)
    course = dataclasses.replace(mechanics(), root=str(tmp_path / "old/lessons"), folders=("a", "b"))
    course.save(tmp_path / "old/out/course.json")
    shutil.move(tmp_path / "old", tmp_path / "new")
    loaded = load_course(tmp_path / "new/out/course.json")
    assert (loaded.root, loaded.folders) == (str(tmp_path / "new/lessons"), ("a", "b"))
    assert loaded.to_dict() == mechanics().to_dict()
    assert str(tmp_path) not in (tmp_path / "new/out/course.json").read_text()


def test_an_address_is_kept_as_the_root(tmp_path):
    dataclasses.replace(mechanics(), root="s3://bucket/lessons").save(tmp_path / "course.json")
    assert load_course(tmp_path / "course.json").root == "s3://bucket/lessons"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved_again_loads(encoding, tmp_path):
    (tmp_path / "course.json").write_text(json.dumps(awkward().to_dict(), ensure_ascii=False), encoding)
    assert load_course(tmp_path / "course.json") == awkward()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"schema": 1', '"schema": 2', "schema 2.*upgrade"),
        ('"schema": 1', '"version": 1', "not a course file"),
        ('"aliases"', "", "damaged, or is not JSON"),
        ('"role": "outcome"', '"role": "taught"', r"documents\[1\].concepts\[0\].role"),
        ('"line": 14', '"row": 14', r"documents\[4\].concepts\[0\].evidence"),
        ('"evidence"', '"quote"', "required field `evidence`"),
        ('"score": 0.97', '"score": NaN', "NaN is not a number"),
        ('"title": "About", ', "", r"required field `title`.*documents\[0\]"),
        ('"order": ["speed.html", ', '"order": [', "\"order\" lacks 'speed.html'"),
        ('"order": [', '"order": ["force.html", ', "'force.html' 2 times"),
        ('"source": "force.html"', '"source": "gone.html"', "an edge names 'gone.html'"),
        ('"documents": ["speed.html"', '"documents": ["gone.html"', "\"topics\" names 'gone.html'"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_with_the_cause(old, new, cause, tmp_path):
    (tmp_path / "course.json").write_text(json.dumps(mechanics().to_dict()).replace(old, new))
    with pytest.raises(InputError, match=f"course.json: .*{cause}"):
        load_course(tmp_path / "course.json")


@pytest.mark.parametrize("data", [None, b"", b"[]", b"\x80\x81", b"[" * 100_000], ids=range(5))
def test_what_is_no_course_at_all_is_refused(data, tmp_path):
    if data is not None:
        (tmp_path / "course.json").write_bytes(data)
    with pytest.raises(InputError, match=r"course\.json: "):
        load_course(tmp_path / "course.json")


def test_the_graph_has_every_page_and_edge():
    graph = mechanics().graph
    assert list(graph) == mechanics().order
    assert graph.nodes["force.html"]["prerequisites"] == ["acceleration", "mass"]
    assert graph.edges["energy.html", "speed.html"] == {"weight": 0.2, "concepts": ["energy"], "reversed": True}


def test_loading_and_exporting_need_no_spacy(tmp_path):
    mechanics().save(tmp_path / "course.json")
    script = "import sys, spacy_prereq as p; p.load_course('course.json').save('r.html'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split()
    assert "spacy_prereq.outputs.report" in modules
    assert "spacy" not in modules
