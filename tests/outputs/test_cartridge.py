import dataclasses
import html
import io
import json
import posixpath
import unittest
import zipfile

import pytest
from bs4 import BeautifulSoup
from lxml import etree
from outputs.courses import course_of

from spacy_prereq import InputError, analyze, load_course
from spacy_prereq.material import find, read_entry
from spacy_prereq.schema import Document, Topic

PROSE = "<p>Velocity is speed in a given direction.</p>"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def course_in(folder, **options):
    """The pages in the reverse order of their names."""
    sources = [source for entry in find(folder, **options).entries for source in read_entry(entry)]
    return course_of([Document(source.id, source.title, []) for source in reversed(sources)], root=str(folder))


class Cartridge:
    def __init__(self, course, path):
        course.save(path)
        with zipfile.ZipFile(path) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
            assert len(self.files) == len(archive.namelist())
        self.manifest = etree.fromstring(self.files.pop("imsmanifest.xml"))
        # Moodle looks a name up as it stands, with no unescaping.
        assert sorted(file.get("href") for file in self.manifest.iter("{*}file")) == sorted(self.files)
        hrefs = {each.get("identifier"): each.get("href") for each in self.manifest.iter("{*}resource")}
        items = self.manifest.iterfind(".//{*}item[@identifierref]")
        self.items = {item.findtext("{*}title"): hrefs[item.get("identifierref")] for item in items}

    def page(self, title):
        return BeautifulSoup(self.files[self.items[title]], "html.parser")

    def follow(self, base, target):
        return posixpath.normpath(posixpath.join(posixpath.dirname(base), target))


@pytest.fixture
def lessons(tmp_path):
    speed = '<link rel=stylesheet href="../look.css"><h1>Speed &lt;b></h1><img srcset="a%20b.png 1x, c.png 2x">'
    return write(
        tmp_path / "lessons",
        {
            "unit 1/speed.html": f'{speed}{PROSE}<a href="../force.md#laws">next</a>',
            "unit 1/a b.png": "small",
            "unit 1/c.png": "large",
            "look.css": "@import 'look.css'; p > b { background: url(missing.png), url('/tile é.gif') }",
            "tile é.gif": "tile",
            "force.md": "---\nlayout: x\n---\n# Force\n\nA **force** is a push or a pull. ![arrow](<unit 1/c.png>)\n",
            "energy.html": f"<meta charset=latin1><h1>Énergie</h1>{PROSE}".encode("latin1"),
        },
    )


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
def test_pyslet_finds_the_cartridge_conformant_and_its_pages_in_order(lessons, tmp_path):
    from pyslet import imscc_profilev1p0, imscc_profilev1p1

    course = course_in(lessons)
    course.topics = [Topic("Motion", tuple(course.order[:1])), Topic("Dynamics", tuple(course.order[1:]))]
    course.save(tmp_path / "course.json")
    cartridge = Cartridge(load_course(tmp_path / "course.json"), tmp_path / "c.imscc")
    titles = [item.findtext("{*}title") for item in cartridge.manifest.iter("{*}item")][1:]
    assert titles == ["Motion", "Speed <b>", "Dynamics", "Force", "Énergie"]
    package = imscc_profilev1p1.ContentPackage(str(tmp_path / "c.imscc"))
    try:
        read = imscc_profilev1p1.CommonCartridge(package)
        assert [str(each.href) for each in read.cwcList if each.href] == list(cartridge.items.values())
        result = imscc_profilev1p0.CCTestSuite(read).run(unittest.TestResult())
        assert result.testsRun and result.wasSuccessful()
    finally:
        package.close()


def test_pages_point_at_the_packed_copies_of_their_styles_images_and_neighbours(lessons, tmp_path):
    cartridge = Cartridge(course_in(lessons), tmp_path / "c.imscc")
    name, speed, files = cartridge.items["Speed <b>"], cartridge.page("Speed <b>"), cartridge.files
    images = [files[cartridge.follow(name, each.split()[0])] for each in speed.img["srcset"].split(",")]
    assert images == [b"small", b"large"]
    sheet = cartridge.follow(name, speed.link["href"])
    assert files[cartridge.follow(sheet, files[sheet].decode().split('"')[-2])] == b"tile"
    assert cartridge.follow(name, speed.a["href"]) == cartridge.items["Force"] + "#laws"
    force = cartridge.page("Force")
    assert (force.strong.text, "layout" in force.text) == ("force", False)
    assert files[cartridge.follow(cartridge.items["Force"], force.img["src"])] == b"large"
    assert cartridge.page("Énergie").h1.text == "Énergie"


def test_nothing_outside_the_material_is_packed_nor_any_file_that_is_not_media(tmp_path):
    targets = ["../secret.png", f"{tmp_path}/secret.png", f"file://{tmp_path}/secret.png", "link.png", "grades.csv"]
    page = "".join(f'<img src="{target}"><p style="background: url({target})">' for target in targets)
    write(tmp_path, {"secret.png": "SECRET", "lessons/grades.csv": "SECRET", "lessons/a.html": page + PROSE})
    (tmp_path / "lessons/link.png").symlink_to(tmp_path / "secret.png")
    assert list(Cartridge(course_in(tmp_path / "lessons"), tmp_path / "c.imscc").files) == ["web_resources/a.html"]


def test_a_folder_beside_the_ones_given_is_outside_the_material(tmp_path):
    page = f'<img src="../private/x.png"><img src="../b/y.png">{PROSE}'
    write(tmp_path, {"a/a.html": page, "b/y.png": "y", "private/x.png": "x"})
    course = dataclasses.replace(course_in(tmp_path), folders=("a", "b"))
    assert set(Cartridge(course, tmp_path / "c.imscc").files) == {"web_resources/a/a.html", "web_resources/b/y.png"}


def test_pages_in_a_zip_and_the_parts_of_a_book_are_packed(tmp_path):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("page.html", f'<h1>Zipped</h1><img src="x.png">{PROSE}')
        archive.writestr("x.png", "x")
    book = "# Book\n\nIt starts.\n\n## One\n\nA **force** is a push.\n\n## Two\n\n- It pulls.\n\n```\na < b\n```\n"
    lessons = write(tmp_path / "lessons", {"saved.zip": saved.getvalue(), "book.md": book})
    course = course_in(lessons, split=2)
    assert {"saved.zip/page.html", "book.md#3"} < set(course.order)
    cartridge = Cartridge(course, tmp_path / "c.imscc")
    assert list(cartridge.items) == ["Zipped", "Two", "One", "Book", "book.md"]
    assert cartridge.files["web_resources/saved.zip/x.png"] == b"x"
    assert (cartridge.page("One").strong.text, "pulls" in cartridge.page("One").text) == ("force", False)
    assert (cartridge.page("Two").li.text, cartridge.page("Two").pre.text.strip()) == ("It pulls.", "a < b")
    write(lessons, {"book.md": book.replace("## One", "## Three")})
    with pytest.raises(InputError, match=r"book\.md has changed since"):
        course.save(tmp_path / "c.imscc")


def test_a_page_that_was_read_only_because_it_was_named_is_packed(lessons, tmp_path):
    write(lessons, {".drafts/new.html": PROSE})
    course = course_of([Document(".drafts/new.html", "New", [])], root=str(lessons))
    assert list(Cartridge(course, tmp_path / "c.imscc").items) == ["New"]


def test_moved_sources_are_named_and_the_earlier_cartridge_is_kept(lessons, tmp_path):
    course, target = course_in(lessons), tmp_path / "c.imscc"
    course.save(target)
    before = target.read_bytes()
    course.save(target)
    (lessons / "force.md").unlink()
    with pytest.raises(InputError, match=r"c\.imscc: .*no longer in .*lessons \(force\.md\)"):
        course.save(target)
    lessons.rename(tmp_path / "moved")
    with pytest.raises(InputError, match=r"no longer in .*lessons; put them back"):
        course.save(target)
    with pytest.raises(InputError, match="not read from files"):
        dataclasses.replace(course, root=None).save(target)
    assert target.read_bytes() == before


QUESTION, ANSWER, AFTER = "What is the speed of the car?", "It is five metres a second.", "We now turn to force."
SOLUTIONS = {
    "carpentries.md": "::::: challenge\n\n{0}\n\n::::: solution\n\n## Solution\n\n{1}\n\n:::::::\n:::::\n\n{2}",
    "myst.md": "```{{exercise}}\n{0}\n```\n\n````{{solution}} car\n:class: dropdown\n{1}\n```\nv = 5\n```\n````\n{2}",
    "gated.md": "{0}\n\n```{{solution-start}} car\n```\n\n{1}\n\n```{{solution-end}}\n```\n\n{2}",
    "quarto.qmd": '{0}\n\n::: {{.callout-tip collapse="true"}}\n{1}\n:::\n\n{2}',
    "mkdocs.md": '{0}\n\n??? success "Answer"\n\n    {1}\n\n{2}',
    "kramdown.md": "> {0}\n>\n> > ## Solution\n> > {1}\n> {{: .solution}}\n{{: .challenge}}\n\n{2}",
    "obsidian.md": "{0}\n\n> [!tip]- Answer\n> {1}\n\n{2}",
    "docusaurus.mdx": "{0}\n\n<details>\n<summary>Answer</summary>\n\n{1}\n\n</details>\n\n{2}",
    "sphinx.rst": "{0}\n\n.. solution:: car\n\n   {1}\n\n{2}",
    "notes.tex": "{0}\n\\begin{{solution}}\n{1}\n\\end{{solution}}\n{2}",
    "book.adoc": "{0}\n\n.Answer\n[%collapsible]\n====\n{1}\n====\n\n{2}",
    "module.cnxml": '<?xml version="1.0"?><document><content><exercise><problem><para>{0}</para></problem>'
    "<solution><para>{1}</para></solution></exercise><para>{2}</para></content></document>",
}


def only_page(tmp_path, files):
    cartridge = Cartridge(course_in(write(tmp_path / "lessons", files)), tmp_path / "c.imscc")
    [title] = cartridge.items
    return cartridge.page(title)


@pytest.mark.parametrize("name", SOLUTIONS)
def test_a_solution_stays_folded(tmp_path, name):
    page = only_page(tmp_path, {name: SOLUTIONS[name].format(QUESTION, ANSWER, AFTER)})
    fold = page.details.extract()
    assert (fold.summary is not None, ANSWER in fold.text, "Prereq" in f"{page}{fold}") == (True, True, False)
    assert [text in page.body.text for text in (QUESTION, ANSWER, AFTER)] == [True, False, True]


def test_roles_figures_formulas_and_includes_are_rendered(tmp_path):
    text = (
        "A {term}`force <push>` is {math}`m a`, or $a<b$, and costs $5-$10.\n\n```{figure} a.png\nAn arrow.\n```\n\n"
        "```{include} _part.md\n```\n\n````\n::: solution\nx\n:::\n```{figure} b.png\n```\n````\n"
    )
    page = only_page(tmp_path, {"a.md": text, "a.png": "a", "_part.md": AFTER})
    assert page.p.text == r"A force is \(m a\), or \(a< b\), and costs $5-$10."
    assert (page.img["src"], AFTER in page.text) == ("./a.png", True)
    assert page.pre.text == "::: solution\nx\n:::\n```{figure} b.png\n```\n"


def test_a_notebook_is_a_page_with_its_outputs(tmp_path):
    shown = [{"output_type": "stream", "text": ["5"]}, {"output_type": "display_data", "data": {"image/png": "AAAA"}}]
    cells = [
        {"cell_type": "markdown", "source": f"# Speed\n\n<b>{QUESTION}"},
        {"cell_type": "code", "source": "plot(v)", "outputs": shown, "metadata": {"tags": ["remove-input"]}},
        {"cell_type": "code", "source": "v = 5", "outputs": shown, "metadata": {"tags": ["remove-output"]}},
    ]
    page = only_page(tmp_path, {"a.ipynb": json.dumps({"cells": cells})})
    assert [each.text for each in page(["h1", "pre"])] == ["Speed", "5", "v = 5"]
    [image] = page("img")
    assert zipfile.Path(tmp_path / "c.imscc", f"web_resources/{image['src']}").read_bytes() == bytes(3)


def test_a_page_reads_the_same_once_moodle_has_kept_its_body_and_unescaped_it(tmp_path):
    markup = (
        "<style>.k { font-weight: bold } .key { display: none }</style><p>A <span class=k>tag</span> is a name."
        "<span class=key>Hidden.</span><pre>&lt;div&gt;a &lt; b&lt;/div&gt;</pre>"
    )
    page = only_page(tmp_path, {"a.html": markup})
    imported = BeautifulSoup(html.unescape(page.body.decode_contents()), "html.parser")
    assert (imported.text, imported.span["style"]) == ("A tag is a name.<div>a < b</div>", "font-weight: bold")


def test_texts_that_are_no_files_are_packed_in_the_run_that_reads_them(tmp_path):
    texts = [
        {"id": "../https://a.org/speed#2", "text": f"{QUESTION} {ANSWER}", "title": "Speed"},
        {"id": "force", "text": f"# Force\n\n{AFTER} <!-- unseen -->", "format": "md"},
    ]
    course = analyze(texts)
    cartridge = Cartridge(course, tmp_path / "c.imscc")
    assert ANSWER in cartridge.page("Speed").text and AFTER in cartridge.page("Force").text
    assert all(name.endswith(".html") and ".." not in name for name in cartridge.files)
    course.save(tmp_path / "course.json")
    with pytest.raises(InputError, match="in the run that analyses its texts"):
        load_course(tmp_path / "course.json").save(tmp_path / "c.imscc")


def test_a_title_in_front_matter_heads_its_page(tmp_path):
    lessons = write(tmp_path / "lessons", {"a.md": "---\ntitle: Work & <power>\n---\nWork is force times distance."})
    page = Cartridge(course_in(lessons), tmp_path / "c.imscc").page("Work & <power>")
    assert [heading.text for heading in page("h1")] == ["Work & <power>"]


@pytest.mark.parametrize(
    ("body", "headings"),
    [("## Work\n\nWords.", ["Work"]), ("One.\n\nTwo.\n\nThree.\n\nFour.\n\n# Power\n\nWords.", ["Work", "Power"])],
)
def test_a_page_has_the_headings_that_were_analysed(tmp_path, body, headings):
    lessons = write(tmp_path / "lessons", {"a.md": f"---\ntitle: Work\n---\n{body}"})
    page = Cartridge(course_in(lessons), tmp_path / "c.imscc").page("Work")
    assert [heading.text for heading in page(["h1", "h2"])] == headings


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        (
            "a.rst",
            "Before it.\n\n.. figure:: /img/lever.*\n   :alt: A lever\n\n   After it.\n\n.. image:: ../../key.png",
        ),
        ("a.adoc", ":imagesdir: img\n\nBefore it.\n\nimage::lever.png[A lever]\n\nAfter it.\n// image::key.png[]"),
        ("a.tex", r"\graphicspath{{img/}} Before it.\par\includegraphics[width=2in]{lever.pdf}\par After it."),
        ("a.tex", r"\def\fig#1{\includegraphics{img/#1}}Before it.\par\fig{lever}\par After it.\iffalse\fig{key}\fi"),
        (
            "a.cnxml",
            '<document xmlns="http://cnx.rice.edu/cnxml"><content><para>Before it.</para><figure><media alt="A lever">'
            '<image src="../img/lever.png"/></media><caption>After it.</caption></figure></content></document>',
        ),
    ],
)
def test_a_source_format_keeps_its_figures_in_their_places(tmp_path, name, markup):
    files = {f"unit/{name}": markup, "img/lever.png": b"lever", "img/key.png": b"key", "../key.png": b"key"}
    cartridge = Cartridge(course_in(write(tmp_path / "pages", files)), tmp_path / "a.imscc")
    [(title, page)] = cartridge.items.items()
    [picture] = cartridge.page(title).find_all("img")
    assert (picture.parent.find_previous_sibling().text, picture.find_next("p").text) == ("Before it.", "After it.")
    assert cartridge.files[cartridge.follow(page, picture["src"])] == b"lever"
    assert picture["alt"] == ("" if name == "a.tex" else "A lever")
    assert b"key" not in cartridge.files.values()


def test_a_course_finds_distant_material_without_naming_its_folders_and_moves_with_it(tmp_path):
    pages = write(tmp_path / "old/jane/private/pages", {"a.html": PROSE})
    (tmp_path / "old/out").mkdir()
    course_in(pages).save(tmp_path / "old/out/course.json")
    assert not {"jane", "private"} & set(json.loads((tmp_path / "old/out/course.json").read_text())["root"].split("/"))
    new = (tmp_path / "old").rename(tmp_path / "new")
    assert load_course(new / "out/course.json").root == str(new / "jane/private/pages")
    (new / "jane/private").rename(new / "gone")
    with pytest.raises(InputError, match="no longer in"):
        load_course(new / "out/course.json").save(new / "a.imscc")
