import random
from itertools import pairwise

import pytest
from material.folders import TEXT, sources, write

from spacy_prereq.material import declared_chains, find
from spacy_prereq.schema import Navigation, Source

NAMES = ["start", "values", "loops", "functions", "text", "classes", "errors", "modules", "files", "advice"]


def page(id, title="", **navigation):
    return Source(id, title or id.rpartition("/")[2].partition(".")[0], TEXT, navigation=Navigation(**navigation))


def linked(ids, titles=None):
    padded = [None, *(id.rpartition("/")[2] for id in ids), None]
    return [page(id, titles[n] if titles else "", previous=padded[n], next=padded[n + 2]) for n, id in enumerate(ids)]


def orders(pages):
    return [list(chain.ids) for chain in declared_chains(None, sorted(pages, key=lambda page: page.id))]


def from_folder(folder, **options):
    return declared_chains(find(folder), sources(folder, **options))


IDS = [f"{name}.html" for name in NAMES]


def test_next_links_bridge_a_missing_page():
    pages = linked(IDS)
    del pages[4]
    assert declared_chains(None, pages[::-1]) == [(tuple(page.id for page in pages), "next links")]


def test_pages_saved_under_their_titles_are_linked_by_address():
    site = "https://example.org/learn"
    pages = [
        page(f"{name.title()} - Learn.html", address=f"{site}/{name}/", next=f"{site}/{after}")
        for name, after in pairwise(NAMES)
    ]
    assert orders(pages) == [[page.id for page in pages]]


def test_links_that_go_round_open_at_the_index():
    ids = ["index.html", *IDS]
    assert orders([page(id, previous=ids[n - 1], next=ids[(n + 1) % len(ids)]) for n, id in enumerate(ids)]) == [ids]


@pytest.mark.parametrize("folders", [("", ""), ("one/", "two/")])
def test_two_numbered_sites_with_a_third_of_their_pages_missing(folders):
    count = 24
    sites = [
        linked([f"{folder}{word}-{chr(122 - n)}.html" for n in range(count)], [f"{n + 1}. Topic" for n in range(count)])
        for folder, word in zip(folders, ("go", "rust"), strict=True)
    ]
    for seed in range(20):
        chance = random.Random(seed)
        kept = [[site[n] for n in sorted(chance.sample(range(count), 16))] for site in sites]
        assert sorted(orders(kept[0] + kept[1])) == [[page.id for page in site] for site in kept]


def test_sidebars_that_fold_or_leave_out_their_own_page():
    chapters = {"start.html": ["values.html", "loops.html"], "functions.html": ["text.html", "classes.html"]}
    pages = []
    for chapter, sections in chapters.items():
        menu = tuple(id for other in chapters for id in [other, *(sections if other == chapter else [])])
        pages += [page(id, menus=(menu,)) for id in (chapter, *sections)]
    assert orders(pages) == [IDS[:6]]
    assert orders([page(id, menus=(tuple(other for other in IDS if other != id),)) for id in IDS]) == [IDS]


def test_nested_toctrees_are_read_depth_first():
    pages = [
        page("index.rst", menus=(("start", "loops/index"), ("advice",))),
        page("loops/index.rst", menus=(("while", "/loops/for"),)),
        *map(page, ("start.rst", "loops/while.rst", "loops/for.rst", "advice.rst")),
    ]
    assert orders(pages) == [
        ["index.rst", "start.rst", "loops/index.rst", "loops/while.rst", "loops/for.rst", "advice.rst"]
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("docs/SUMMARY.md", "[Z](z.md)\n\n- [M](unit/my%20page.md)\n  - [Gone](gone.md)\n- [A](./a.md#top)"),
        ("mkdocs.yml", "x: !ENV [A, b]\nnav:\n- z.md\n- Unit:\n  - M: unit/my page.md\n- A: a.md"),
        ("docs/_toc.yml", "parts:\n- chapters:\n  - file: unit/my page\n    sections:\n    - file: a\nroot: z"),
        ("docs/_quarto.yml", "book:\n  chapters:\n  - z.md\n  - part: Unit\n    chapters: [unit/my page.md, a.md]"),
    ],
)
def test_files_of_contents(tmp_path, name, content):
    ids = ("docs/z.md", "docs/unit/my page.md", "docs/a.md")
    write(tmp_path, {name: content, **dict.fromkeys(ids, TEXT)})
    assert from_folder(tmp_path) == [(ids, name.removeprefix("docs/"))]


def test_a_cnxml_collection_and_a_broken_file_of_contents(tmp_path):
    module = f'<document xmlns="http://cnx.rice.edu/cnxml"><content><para>{TEXT}</para></content></document>'
    ids = ("modules/m9/index.cnxml", "modules/m4/index.cnxml")
    collection = '<collection xmlns="x"><module document="m9"/><module document="m4"/></collection>'
    write(tmp_path, {"collections/a.collection.xml": collection, "mkdocs.yml": "nav: [", **dict.fromkeys(ids, module)})
    assert from_folder(tmp_path) == [(ids, "CNXML collection")]
    assert [notice.id for notice in find(tmp_path).skipped] == ["mkdocs.yml"]


def test_front_matter_places_pages_and_folders(tmp_path):
    places = {"z.md": 1, "unit/y.md": 2, "unit/b.md": 10, "a.md": 3}
    pages = {id: f"---\nsidebar_position: {place}\n---\n{TEXT}" for id, place in places.items()}
    write(tmp_path, {**pages, "unit/_category_.json": '{"position": 2}'})
    assert from_folder(tmp_path) == [(tuple(places), "front matter")]


def test_the_parts_of_a_file_stay_together():
    ids = [*(f"1-basics.pdf#{number}" for number in range(1, 12)), "2-more.md"]
    assert orders(map(page, ids)) == [ids]
    assert declared_chains(None, [page("b.epub#2"), page("b.epub#1")]) == [
        (("b.epub#1", "b.epub#2"), "place in the file")
    ]


@pytest.mark.parametrize(
    "ids",
    [
        ["README.md", "1-start.md", "2-loops.md", "10-classes.md"],
        ["ch2.html", "ch2-1.html", "ch2-10.html", "ch11.html"],
        ["BIO101 Lecture 9 Cells.pdf", "BIO101 Lecture 9b Walls.pdf", "BIO101 lecture 10.pptx"],
        ["Week 2/1 cells.md", "Week 2/2 walls.md", "Week 10/dna.md"],
        ["part-i.md", "part-iv.md", "part-ix.md"],
        ["010_a.md", "020_b.md", "025_c.md"],
        ["1.html", "2.html", "10.html"],
        ["me101-notes1.md", "me101-notes2.md", "me101-notes10.md"],
        ["CS50_2_loops.pdf", "CS50_3_arrays.pdf", "CS50_10_graphs.pdf"],
        ["18.06-slides1.pdf", "18.06-slides2.pdf", "18.06-slides11.pdf"],
        ["hw1-python3.md", "hw2-python2.md", "hw10-python1.md"],
    ],
)
def test_numbered_names(ids):
    assert orders(page(id, "Untitled") for id in ids) == [ids]


@pytest.mark.parametrize(
    "titles",
    [
        ["Chapter 2. Tables", "2.1. Rows", "2.10. Joins", "Chapter 10. Views"],
        ["Lesson One: Rows", "Lesson Two: Joins", "Lesson 3"],
        ["1 Rows", "2 Joins", "3 Views"],
        ["Learning Go, Part 2", "Learning Go, Part 10"],
    ],
)
def test_numbered_titles(titles):
    assert orders(map(page, IDS, titles)) == [IDS[: len(titles)]]


def test_pages_left_level_keep_the_order_given():
    ids = ["week1/z.md", "week1/a.md", "week2/y.md", "week2/b.md"]
    assert declared_chains(None, [page(ids[n]) for n in (2, 0, 3, 1)])[0].ids == tuple(ids)


def test_stronger_evidence_overrules_weaker():
    ids = ["3-c.html", "1-a.html", "2-b.html"]
    assert orders(linked(ids)) == [ids]


POSTS = [f"2024/0{month}/{name}.html" for month, name in enumerate(NAMES[:6], 1)]
NOTHING = {
    "hashes": [page(f"{name}.md") for name in ("0429980396", "1234567890", "03520e48e0", "12e4567a90", "7abc000d11")],
    "record numbers": [page(f"{name}.md") for name in ("48213", "9177", "120554", "m66898", "m66900", "m66903")],
    "counters": [page(f"doc{number:04}.md") for number in range(20)],
    "versions": [page(f"{name}.md") for name in ("python2", "python3", "2d-arrays", "3d-graphics", "sha256")],
    "site folders": [page("site1/a.md"), page("site2/b.md")],
    "dates": [page(f"{date}-notes.md") for date in ("2024-01-05", "2024-02-05", "01-03-2024", "02-03-2024")],
    "listicles": list(map(page, IDS, ["3 Ways to Loop", "5 Common Mistakes", "7 Tips"])),
    "an index": [page("index.html", menus=(tuple(sorted(IDS)),)), *map(page, IDS)],
    "links by the alphabet": linked(sorted(IDS)),
    "an archive": [page("index.html", menus=(tuple(POSTS),)), *map(page, POSTS)],
    "a lesson's references": [page(IDS[0], menus=(("text.html", "loops.html", "values.html"),)), *map(page, IDS[1:])],
    "related pages": [page(id, menus=(tuple(random.Random(id).sample([o for o in IDS if o != id], 3)),)) for id in IDS],
}


@pytest.mark.parametrize("kind", NOTHING)
def test_what_declares_nothing(kind):
    assert orders(NOTHING[kind]) == []


def test_chains_are_disjoint_however_the_evidence_conflicts():
    for seed in range(60):
        chance = random.Random(seed)
        ids = sorted(
            {
                f"{chance.choice(['', 'a/', '2-b/'])}{chance.choice(['index', '1-x', '2-y', *NAMES])}.md"
                for _ in range(12)
            }
        )
        targets = [f"/{id}" for id in ids] + ["gone.md", "http://[", "", "?page=2"]
        pages = [
            page(
                id,
                chance.choice(["", "1. A", "2.1 B", "Lesson 3"]),
                next=chance.choice(targets),
                previous=chance.choice(targets),
                menus=(tuple(chance.sample(targets, 4)),),
                position=chance.choice([None, 1, 2]),
            )
            for id in ids
        ]
        placed = [id for order in orders(pages) for id in order]
        assert placed and len(placed) == len(set(placed)) and set(placed) <= set(ids)
