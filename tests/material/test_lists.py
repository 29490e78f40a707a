import json

import openpyxl
import pytest
from material.folders import write

from spacy_prereq.material import read_order, read_terms
from spacy_prereq.schema import InputError, Term

TERMS = [Term("nitric oxide", ("NO",)), Term("1,3-butadiene"), Term("ångström")]
PATTERNS = [
    {"label": "T", "id": "no", "pattern": [{"LOWER": "nitric"}, {"lower": "oxide"}]},
    {"label": "T", "id": "Q1", "pattern": "1,3-butadiene"},
    {"label": "T", "pattern": [{"TEXT": "ångström"}]},
]
LISTS = {
    "plain.txt": "nitric oxide | NO\n1,3-butadiene\nångström",
    "typed.txt": "Key terms\r\n# week 1\r\n1. nitric oxide|NO\r\n\r\n- 1,3-butadiene \r\n• ångström: a small length",
    "unicode.txt": "Term\tSynonyms\r\nnitric oxide\tNO\r\n1,3-butadiene\t\r\nångström\t\r\n".encode("utf-16"),
    "bare.csv": 'nitric oxide,NO\n"1,3-butadiene"\nångström,\n',
    "defined.csv": 'No.,Term,Notes,Aliases\n1,nitric oxide,a gas,NO\n1,"1,3-butadiene",,\n2,ångström,a unit,-',
    "excel.csv": "Glossary;\n;\nName;Acronym\nnitric oxide ;NO\n;\n1,3-butadiene;\nångström;".encode("cp1252"),
    "stated.csv": "\ufeffsep=|\nterm|alias\nnitric oxide|NO\n1,3-butadiene|\nångström|",
    "fenced.csv": '```csv\nnitric oxide,NO,Unit 1\n"1,3-butadiene",,Unit 1\nångström\n```',
    "summed.csv": 'Term,Alias,N\nWeek 1: Gases\nnitric oxide,NO,2\n"1,3-butadiene",,1\n#N/A,,\nångström,,4\nTotal,,7',
    "beside.csv": 'Terms (week 1),Alias,Terms (week 2)\nnitric oxide,NO,ångström\n"1,3-butadiene",,',
    "table.md": "# Terms\n| Term | Alias |\n|:---|---|\n| **nitric oxide** | NO |\n| 1,3-butadiene | |\n| ångström | |",
    "ticked.md": "- [x] nitric oxide | NO\n- [ ] 1,3-butadiene\n- **ångström** – small length",
    "weeks.yaml": "week 1:\n- nitric oxide: NO\n- 1,3-butadiene\nweek 2:\n- ångström",
    "tabs.tsv": "nitric oxide\tNO\n1,3-butadiene\nångström\n",
    "records.json": '[{"name": "nitric oxide", "aliases": ["NO"]}, "1,3-butadiene", {"term": "ångström"}]',
    "mapping.json": '{"concepts": {"nitric oxide": "NO", "1,3-butadiene": null, "ångström": "a unit of length"}}',
    "list.yaml": "- nitric oxide: [NO]\n- 1,3-butadiene\n- name: ångström",
    "ruler.jsonl": "\n".join(
        map(json.dumps, [{**PATTERNS[0], "id": "a"}, {"id": "a", "pattern": "NO"}, *PATTERNS[1:]])
    ),
}


@pytest.mark.parametrize("name", LISTS)
def test_every_way_of_saving_a_list(tmp_path, name):
    assert read_terms(write(tmp_path, {name: LISTS[name]}) / name) == TERMS


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet()
    for row in [["Chemistry"], [], [None, "Term", "Aliases"], *([None, name, *aliases] for name, aliases in TERMS)]:
        sheet.append(row)
    workbook.save(tmp_path / "terms.xlsx")
    assert read_terms(tmp_path / "terms.xlsx") == TERMS


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "#include\nC#\n||\n*args", ["#include", "C#", "||", "*args"]),
        ("a.txt", "acid, base; salt", ["acid", "base", "salt"]),
        ("a.csv", "sentence\nterm\nword", ["sentence", "term", "word"]),
        ("a.csv", "acid,Unit 1\nbase,Unit 1", ["acid", "base"]),
        ("a.csv", "Chemistry\nTerm\nacid\nbase", ["acid", "base"]),
        ("a.csv", "Term,Meaning\nSum,What adding gives\nTotal,The whole amount", ["Sum", "Total"]),
        ("a.csv", "sum,4\ntotal,7", ["sum", "total"]),
        ("a.csv", "acid\nbase\n\nTotal: 2 terms", ["acid", "base"]),
        ("a.csv", ",0\n0,acid\n1,base", ["acid", "base"]),
        ("a.csv", "Column1\nacid\nbase", ["acid", "base"]),
        ("a.jsonl", '{"pattern": [{"LOWER": "x"}, {"IS_PUNCT": true}, {"LOWER": "ray"}]}', ["x-ray"]),
    ],
)
def test_what_is_and_is_not_a_name(tmp_path, name, content, expected):
    assert read_terms(write(tmp_path, {name: content}) / name) == list(map(Term, expected))


BY_WEEK = {
    "columns.csv": "Week 1,Week 2,Week 3\nvelocity,force,energy\nspeed,,\n",
    "titled.csv": "Physics;;\n;;\nUnit 1: Motion;Unit II;Wk3 terms\nvelocity;force;energy\nspeed;;\n",
    "defined.csv": "Topic A,Meaning,Topic B,Meaning\nvelocity,a rate,force,a push\nspeed,how fast,energy,work\n",
    "blocks.csv": "Term 1,Term 2\nvelocity,force\n,\nTerm 3,Term 4\nspeed,energy\n",
    "again.csv": "Week 1,Week 2,Review\nvelocity,force,energy\nforce,force,\nvelocity,speed,\n",
    "numbered.csv": "Lesson,Concept 1,Concept 2\nMotion,velocity,speed\nPushes,force,energy\n",
    "rows.csv": "Week 1,velocity,speed\nWeek 2,force,energy\n",
    "labelled.csv": "Week 1,velocity\nWeek 1,speed\nWeek 2,force\nWeek 3,energy\n",
    "ticked.csv": "Topic,Week 1,Week 2\nvelocity,x,\nspeed,x,x\nforce,,x\nenergy,,x\n",
    "days.md": "| Monday | Tuesday |\n|---|---|\n| velocity | force |\n| speed | energy |",
    "ragged.txt": "Week 1\tWeek 2\nvelocity\tforce\nspeed\nenergy\n",
}


@pytest.mark.parametrize("name", BY_WEEK)
def test_columns_that_are_not_aliases(tmp_path, name):
    terms = read_terms(write(tmp_path, {name: BY_WEEK[name]}) / name)
    assert sorted(terms) == [Term("energy"), Term("force"), Term("speed"), Term("velocity")]


def test_a_workbook_with_a_sheet_for_each_week(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    for week, term in enumerate(["velocity", "force"], 1):
        workbook.create_sheet(f"Week {week}").append([term])
    workbook.save(tmp_path / "terms.xlsx")
    assert read_terms(tmp_path / "terms.xlsx") == [Term("velocity"), Term("force")]


def test_names_from_python_keep_their_spelling():
    assert read_terms(["a | b (C)", Term("x", ("y",)), "x"]) == [Term("a | b (C)"), Term("x", ("y",))]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "\n# nothing\n", "no concepts"),
        ("a.json", "[1,", "not a valid concept list"),
        ("a.json", '[{"colour": "red", "size": 1}]', "entry 1 has no name"),
        ("a.jsonl", '{"pattern": "x"}\n{', "line 2"),
        ("a.jsonl", '{"pattern": [{"POS": "NOUN"}]}', "pattern 1 names no words"),
        ("a.csv", 'acid\n"base\nsalt\nester\nketone\n', "never closed"),
        ("a.csv", "Aliases,Week\nNO,1", "no column holds the concepts"),
        ("a.json", '[{"aliases": ["NO"]}]', "entry 1 has no name"),
        ("a.csv", "velocity,force\nspeed,mass", "'force' stands beside 'velocity', and may be an alias"),
        ("a.csv", "Motion,Waves\nvelocity,period\nmass,phase\nforce,period", "'Waves' stands beside 'Motion'"),
        ("a.txt", "velocity\tforce\nspeed\nmass", "'force' stands beside 'velocity'"),
        ("a.xlsx", "acid", "not a valid concept list"),
        ("a.xls", "acid", "save it as XLSX"),
    ],
)
def test_a_bad_list_is_named_with_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_terms(write(tmp_path, {name: content}) / name)


def test_an_order_file(tmp_path):
    ids = ["a.md", "book.pdf#10", "book.pdf#2", "unit/b.md", "unlisted.md"]
    write(tmp_path, {"order.txt": "\ufeff# autumn\r\n.\\unit\\b.md \r\n\r\nbook.pdf\r\na.md"})
    assert read_order(tmp_path / "order.txt", ids) == ["unit/b.md", "book.pdf#2", "book.pdf#10", "a.md"]
    with pytest.raises(InputError, match=r"entry 2: 'unit/c\.md' is not among .* did you mean 'unit/b\.md'"):
        read_order(["a.md", "unit/c.md"], ids)
    with pytest.raises(InputError, match="already listed"):
        read_order(["a.md", "a.md"], ids)
