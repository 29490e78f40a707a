"""benchmarks/accuracy.py, on a course so small that its rivals' figures can be worked out by hand."""

import json
import runpy
import shutil

import pytest
from conftest import ROOT

PAGES = {
    "d.html": ("A <b>force</b> is a push or a pull. One force can cancel another force.", ["force"], []),
    "c.html": ("<b>Work</b> is force times distance. It is <i>never</i> a vector.", ["Work"], ["d.html"]),
    "b.html": (
        "Power is the rate of doing work. More work in less time takes more work from you.",
        ["power"],
        ["c.html"],
    ),
    "a.html": ("The unit of power is called the <b>watt</b>. Two watts light a torch.", ["watts (W)"], ["b.html"]),
}
RULES = ["share of mentions", "page with most mentions", "whatever is bold", "whatever is bold or italic"]


@pytest.fixture(scope="module")
def accuracy():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "benchmarks")  # as Python does for a script
        return runpy.run_path(str(ROOT / "benchmarks/accuracy.py"))


@pytest.fixture
def course(tmp_path):
    (tmp_path / "tiny/pages").mkdir(parents=True)
    for file, (text, _, _) in PAGES.items():
        (tmp_path / "tiny/pages" / file).write_text(f"<h1>Lesson</h1><p>{text}</p>")
    units = [
        {"file": file, "topic": "One", "outcomes": terms, "requires": needs}
        for file, (_, terms, needs) in PAGES.items()
    ]
    gold = {"title": "Tiny", "measures": ["terms", "topics", "book", "links"], "units": units}
    (tmp_path / "tiny/gold.json").write_text(json.dumps(gold))
    return tmp_path / "tiny"


def test_it_measures_ours_and_the_rivals_and_writes_the_tables(accuracy, course, tmp_path):
    output = tmp_path / "accuracy.json"
    for systems in (RULES, ["default", "vm-entering"]):  # The second run adds to the first.
        accuracy["main"]([str(course), "-o", str(output), *(f"--only={name}" for name in systems)])
    means = json.loads(output.read_text())["means"]
    assert all("default" in systems for systems in means.values())
    assert means["open_f1"]["whatever is bold"] == pytest.approx(2 * 3 / (3 + 4))
    assert means["open_f1"]["whatever is bold or italic"] == pytest.approx(2 * 3 / (4 + 4))
    assert means["listed_f1"]["page with most mentions"] == pytest.approx(2 * 2 / (4 + 4))
    # The defining pages have shares of 3/4, 1/4, 1/2 and 1, and the others 1/4, 3/4 and 1/2.
    assert means["listed_auc"]["share of mentions"] == pytest.approx((2.5 + 0.5 + 1.5 + 3) / 12)

    (tmp_path / "docs").mkdir()
    for name in ("README.md", "docs/accuracy.md"):
        shutil.copy(ROOT / name, tmp_path / name)
    accuracy["main"](["-o", str(output), "--write", str(tmp_path)])
    readme = (tmp_path / "README.md").read_text("utf-8")
    assert "| 0.86, whatever is bold |" in readme
    assert f"| {means['book_distance']['vm-entering']:.0%}, `vm-entering` |" in readme
    _, _, rest = (ROOT / "README.md").read_text("utf-8").partition("<!-- table: headline -->")
    assert readme.endswith(rest.partition("<!-- end of table -->")[2])
    assert (tmp_path / "docs/accuracy.md").read_text("utf-8").count("| Tiny (4) |") == 2


def test_a_reversed_pair_and_a_missing_page_are_both_wrong(accuracy):
    assert accuracy["reversed_share"](["a", "b", "c"], [("a", "b"), ("c", "b"), ("a", "x"), ("x", "a")]) == 0.75


def test_the_strongest_rival_has_the_least_error_over_all_the_courses(accuracy):
    distances = [
        {"default": 0.1, "pairwise": 0.4, "vm-net": 0.3, "sbm-net": 0.0},
        {"default": 0.1, "pairwise": 0.2, "vm-net": 0.5},
    ]
    results = {
        n: {"systems": {name: {"book_distance": value} for name, value in each.items()}}
        for n, each in enumerate(distances)
    }
    assert accuracy["strongest_rival"](results, "book_distance", "{:.1f}".format) == "0.3, `pairwise`"
