import io
import zipfile

import pytest
from markup_checks import blocks, line_of, resource, styled

from spacy_prereq.material import find, read_entry
from spacy_prereq.readers import epub
from spacy_prereq.schema import InputError, Style

NAV = (
    '<nav epub:type="toc"><ol><li><a href="z%201.xhtml">One</a>'
    '<ol><li><a href="a.xhtml#top">Two</a></li></ol></li></ol></nav>'
)
NCX = (
    '<ncx><navMap><navPoint><navLabel><text>One</text></navLabel><content src="z%201.xhtml"/>'
    '<navPoint><navLabel><text>Two</text></navLabel><content src="a.xhtml#top"/></navPoint></navPoint></navMap></ncx>'
)


def book(version=3, **changes):
    chapters = {"cover": "cover.xhtml", "one": "z%201.xhtml", "rest": "m.xhtml", "two": "a.xhtml", "index": "i.xhtml"}
    manifest = "".join(
        f'<item id="{id}" href="{to}" media-type="application/xhtml+xml"/>' for id, to in chapters.items()
    )
    manifest += (
        '<item id="nav" href="nav.xhtml" properties="nav" media-type="application/xhtml+xml"/>'
        if version == 3
        else '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
    )
    spine = "".join(f'<itemref idref="{id}"/>' for id in ("nav", *chapters))
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="text/book.opf"/></container>',
        "text/book.opf": f'<package xmlns="http://www.idpf.org/2007/opf"><metadata><title>Stars</title></metadata>'
        f"<manifest>{manifest}</manifest><spine>{spine}</spine></package>",
        "text/nav.xhtml": NAV,
        "text/toc.ncx": NCX,
        "text/cover.xhtml": '<img src="cover.png"/>',
        "text/z 1.xhtml": '<title/><link rel="stylesheet" href="../a.css"/>'
        '<h1>Light</h1><p>A <span class="k">nova</span>.</p>',
        "text/m.xhtml": "<p>It fades.</p>",
        "text/a.xhtml": "<h1>Mass</h1><p>It pulls.</p>",
        "text/i.xhtml": "<h1>Index</h1><p>nova, 1</p>",
        "a.css": ".k{font-weight:bold}",
    } | changes
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            if content is not None:
                archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("version", [2, 3])
def test_the_spine_gives_the_order_and_the_contents_give_the_parts(version):
    source = epub.read(resource("stars.epub", book(version)))
    assert (source.title, blocks(source)) == ("Stars", ["Light", "A nova.", "It fades.", "Mass", "It pulls."])
    assert source.outline == [(0, 1, "One"), (source.text.index("Mass"), 2, "Two")]
    assert styled(source, Style.BOLD) == ["nova"]
    assert (source.line_unit, line_of(source, "It fades"), line_of(source, "It pulls")) == ("paragraph", 3, 5)


def test_a_missing_chapter_is_reported():
    source = epub.read(resource("stars.epub", book(**{"text/m.xhtml": None})))
    assert source.warnings == ["its chapter 'text/m.xhtml' is missing"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (book()[:400], "cut short"),
        (book(**{"text/book.opf": None}), "lacks text/book.opf"),
        (book(**{"META-INF/encryption.xml": '<e><CipherReference URI="text/a.xhtml"/></e>'}), "locked by DRM"),
    ],
    ids=["truncated", "no package", "locked"],
)
def test_an_unusable_book_is_refused(data, cause):
    with pytest.raises(InputError, match=rf"^stars\.epub: .*{cause}"):
        epub.read(resource("stars.epub", data))


def test_chapters_that_share_a_file_are_cut_at_their_anchors(tmp_path):
    targets = {"Light": "z%201.xhtml", "Heat": "m.xhtml#h", "Dust": "m.xhtml#d%C3%A9", "Mass": "m.xhtml#m"}
    entries = "".join(f'<li><a href="{target}">{title}</a></li>' for title, target in targets.items())
    shared = (
        '<title>Heat</title><p>It fades.</p><div id="h"><h1>Heat</h1><p>It flows.</p></div>'
        '<h1>Dust<a id="dé"/></h1><p>It drifts.</p><p><a name="m"/></p><p>It is matter.</p>'
    )
    (tmp_path / "a.epub").write_bytes(
        book(**{"text/nav.xhtml": f"<nav><ol>{entries}</ol></nav>", "text/m.xhtml": shared})
    )
    parts = read_entry(find(tmp_path).entries[0])
    assert {part.title: blocks(part) for part in parts} == {
        "Light": ["Light", "A nova.", "It fades."],
        "Heat": ["Heat", "It flows."],
        "Dust": ["Dust", "It drifts."],
        "Mass": ["It is matter.", "Mass", "It pulls."],
    }
    assert (parts[2].id, line_of(parts[2], "It drifts")) == ("a.epub#3", 2)


@pytest.mark.parametrize(
    "changes",
    [
        {"text/nav.xhtml": NAV + '<nav epub:type="landmarks"><a epub:type="cover" href="cover.xhtml">Cover</a></nav>'},
        {"text/cover.xhtml": '<body epub:type="frontmatter cover"><p>By a teacher.</p></body>'},
        {
            "text/cover.xhtml": "",
            "text/m.xhtml": '<p>It fades.</p><section role="doc-index"><p>teacher, 1</p></section>',
        },
    ],
)
def test_epub_3_says_which_parts_are_its_cover_and_index(changes):
    source = epub.read(resource("stars.epub", book(**{"text/cover.xhtml": "<p>By a teacher.</p>"} | changes)))
    assert blocks(source) == ["Light", "A nova.", "It fades.", "Mass", "It pulls."]
