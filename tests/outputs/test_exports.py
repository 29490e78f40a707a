"""Each export, read by a program that people use to read it."""

import csv
import dataclasses
import html
import io
import re
import subprocess

import networkx
import pyromark
import pytest
import rdflib
from bs4 import BeautifulSoup
from lxml import etree
from outputs.courses import AWKWARD, awkward, generated, mechanics


@pytest.fixture
def export(tmp_path):
    def export(course, extension):
        course.save(tmp_path / f"out.{extension}")
        return tmp_path / f"out.{extension}"

    return export


def rows(path, **dialect):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""), **dialect))


def test_the_spreadsheet_has_a_row_for_each_concept_and_each_bare_page(export):
    path = export(mechanics(), "csv")
    assert path.read_bytes().startswith(
        b"\xef\xbb\xbfposition,page,title,topic,concept,role,score,count,line,evidence,main,defined,kind,"
    )
    table = rows(path)
    assert table[1][:9] == ["1", "speed.html", "Speed", "Motion", "velocity", "outcome", "0.97", "6", "14"]
    assert table[1][9:12] == ["Velocity is speed in a given direction.", "yes", "yes"]
    assert table[-1] == ["5", "about.html", "About", "Dynamics", *[""] * 8, "lesson", "", ""]
    assert len(table) == 11


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_no_cell_is_a_formula_whatever_the_list_separator(delimiter, export):
    path = export(awkward(["=1+1", "+1", "-1", "@SUM(1)", " \t=1", "a;=1", 'a;"=1', "a\n=1", "＝1"]), "csv")
    assert not [cell for row in rows(path, delimiter=delimiter) for cell in row if re.match(r"\s*[=+\-@＝]", cell)]
    assert rows(path)[1][2] == "'=1+1"


def test_networkx_reads_the_graphml(export):
    graph = networkx.read_graphml(export(mechanics(), "graphml"))
    assert list(graph) == mechanics().order
    assert (
        graph.nodes["force.html"].items()
        >= {"label": "Force", "position": 3, "prerequisites": "acceleration; mass"}.items()
    )
    assert graph.edges["energy.html", "speed.html"] == {"weight": 0.2, "concepts": "energy", "reversed": True}


def test_text_stays_text_in_graphml(export):
    graph = networkx.read_graphml(export(awkward([*AWKWARD, "a\x01", "a\x02"]), "graphml"))
    assert [label for _, label in graph.nodes(data="label")] == [*AWKWARD, "a\\x01", "a\\x02"]


@pytest.mark.needs("dot")
def test_graphviz_draws_a_node_for_each_page_with_its_title_as_text(export):
    drawn = subprocess.run(["dot", "-Tsvg", export(awkward(), "dot")], capture_output=True, check=True)
    picture = etree.fromstring(drawn.stdout, etree.XMLParser(recover=True))
    nodes = picture.iterfind(".//{*}g[@class='node']")
    labels = ["".join(line.text for line in node.iter("{*}text")).replace(" ", "") for node in nodes]
    assert sorted(labels) == [f"{at}.{text}".replace(" ", "") for at, text in enumerate(AWKWARD, 1)]
    assert len(picture.findall(".//{*}g[@class='edge']")) == len(AWKWARD) - 1
    assert not drawn.stderr


@pytest.mark.filterwarnings("ignore:ConjunctiveGraph")
def test_rdflib_reads_the_linked_data_as_schema_org(export):
    graph = rdflib.Graph().parse(export(mechanics(), "jsonld"), format="json-ld")
    assert all(predicate == rdflib.RDF.type or predicate in rdflib.SDO for predicate in graph.predicates())
    pages = {
        str(graph.value(page, rdflib.SDO.name)): page
        for page in graph.subjects(rdflib.RDF.type, rdflib.SDO.LearningResource)
    }
    assert set(graph.objects(None, rdflib.SDO.hasPart)) == set(pages.values())
    velocity = graph.value(pages["Speed"], rdflib.SDO.teaches)
    assert graph.value(pages["Acceleration"], rdflib.SDO.competencyRequired) == velocity
    assert str(graph.value(velocity, rdflib.SDO.description)) == "Velocity is speed in a given direction."
    assert graph.value(pages["Force"], rdflib.SDO.position).value == 3


@pytest.mark.filterwarnings("ignore:ConjunctiveGraph")
def test_linked_data_can_be_pasted_into_a_script_element(export):
    path = export(awkward(), "jsonld")
    graph = rdflib.Graph().parse(path, format="json-ld")
    assert {str(graph.value(term, rdflib.SDO.name)) for term in graph.objects(None, rdflib.SDO.teaches)} == set(AWKWARD)
    assert b"<" not in path.read_bytes()


def rendered(path):
    options = pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
    return BeautifulSoup(pyromark.html(path.read_text(encoding="utf-8"), options=options), "html.parser")


def test_the_syllabus_has_the_order_the_graph_and_a_glossary(export, tmp_path):
    (tmp_path / "my lessons").mkdir()
    (tmp_path / "my lessons/speed.html").touch()
    page = rendered(export(dataclasses.replace(mechanics(), root=str(tmp_path / "my lessons")), "md"))
    assert [heading.text for heading in page.select("h1, h3")] == ["My lessons", "Motion", "Dynamics"]
    assert [item.text.split()[0] for item in page.select("ol > li")] == [
        "Speed",
        "Acceleration",
        "Force",
        "Energy",
        "About",
    ]
    assert page.select("ol")[1]["start"] == "3"
    assert {link["href"] for link in page.select("a")} == {"my%20lessons/speed.html"}
    assert 'n0 -->|"velocity"| n1' in page.select_one(".language-mermaid").text
    assert "velocity (also rapidity): Velocity is speed in a given direction. (Speed)" in page.text


def test_text_stays_text_in_the_syllabus(export):
    texts = [*AWKWARD, "1. one", "- dash", "```", "~~a~~ #"]
    page = rendered(export(awkward(texts), "md"))
    assert [heading.text for heading in page.select("h3")] == texts
    assert [item.find(string=True).strip() for item in page.select("ol > li")] == [f"{text} (1 min)" for text in texts]
    assert not page.select("script, img, a, em, del, .math")
    labels = re.findall(r'^  n\d+\["([\w ,()#;]+)"\]$', page.select_one(".language-mermaid").text, re.MULTILINE)
    assert [html.unescape(label.replace("#", "&#")).split(") ", 1)[1] for label in labels] == texts


def test_a_large_syllabus_draws_its_topics(export):
    graph = rendered(export(generated(300, 15), "md")).select_one(".language-mermaid").text
    assert graph.count("(15 pages)") == graph.count('["') == 20


@pytest.mark.parametrize(
    ("root", "title"),
    [
        ("/a/rust-book", "Rust book"),
        ("/a/rust-book/pages", "Rust book"),
        ("/home/me/pages", "Course"),
        (None, "Course"),
    ],
)
def test_a_course_is_named_for_its_folder(root, title, export):
    assert f"\n# {title}\n" in export(dataclasses.replace(mechanics(), root=root), "md").read_text("utf-8")
