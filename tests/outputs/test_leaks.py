"""A marker stands in each place that a reader of the material would not see. No output may hold one."""

import io
import json
import re
import zipfile

import docx
import openpyxl
import pptx
import pypdf
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from outputs.test_cartridge import write
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.shapes import PROG_ID
from pypdf.annotations import FreeText, Rectangle, Text
from pypdf.generic import NameObject, TextStringObject
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

from spacy_prereq.cli import main
from spacy_prereq.outputs import BUILT_IN
from spacy_prereq.outputs.cartridge.pdf import shown_pdf
from spacy_prereq.readers.resource import Resource

# A picture of one pixel.
GIF = b"GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"


def secret(place):
    """Worded as a definition, so that it would be quoted if it were read."""
    return f"A leak{place} is the answer to a question, and we call it a leak{place}."


def shown(name):
    return f"A seen{name} is a kind of lever that turns about a point, and we call it a seen{name}."


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook(place):
    book = openpyxl.Workbook()
    book.active["A1"] = secret(place)
    return saved(book)


def pdf():
    """With remarks of several kinds, a box over an answer, and an earlier version within it."""
    canvas = Canvas(buffer := io.BytesIO())
    canvas.setSubject(secret("pdfproperty"))
    canvas.drawString(50, 700, shown("pdf"))
    canvas.linkURL("https://example.org/levers", (50, 690, 90, 710))
    canvas.bookmarkPage("start")
    canvas.addOutlineEntry("Levers", "start")
    canvas.textAnnotation(secret("pdfearlier"))
    canvas.save()
    writer = pypdf.PdfWriter(io.BytesIO(buffer.getvalue()), incremental=True)
    del writer.pages[0]["/Annots"][-1]
    box, place = Rectangle((50, 600, 90, 620), interior_color="000000"), (50, 500, 300, 520)
    box[NameObject("/Contents")] = TextStringObject(secret("pdfbox"))
    for remark in (box, Text(text=secret("pdfnote"), rect=place), FreeText(text=secret("pdftyped"), rect=place)):
        added = writer.add_annotation(0, remark)
    writer.root_object[NameObject("/StructTreeRoot")] = added.indirect_reference  # as a tagged file refers to each
    writer.add_attachment("leakkey.txt", secret("pdfattachment").encode())
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def word_file():
    document = docx.Document()
    document.core_properties.comments = secret("wordproperty")
    paragraph = document.add_paragraph(shown("word"))
    document.add_comment(paragraph.runs, secret("wordcomment"), author="leakauthor")
    paragraph.add_run(secret("wordhidden")).font.hidden = True
    document.styles.add_style("Key", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.add_paragraph(secret("wordstyle"), "Key").add_run().add_picture(io.BytesIO(GIF + b"leakwordpicture"))
    document.sections[0].header.paragraphs[0].add_run(secret("wordheader")).font.hidden = True
    for tag, run in (
        ("del", f"<w:delText>{secret('deleted')}</w:delText>"),
        ("ins", f"<w:t> {shown('inserted')}</w:t>"),
    ):
        paragraph._p.append(
            parse_xml(f'<w:{tag} {nsdecls("w")} w:id="9" w:author="leakeditor"><w:r>{run}</w:r></w:{tag}>')
        )
    document.add_picture(io.BytesIO(GIF))
    part = Part(PackURI("/word/embeddings/a.xlsx"), "application/zip", workbook("wordobject"), document.part.package)
    id = document.part.relate_to(part, RELATIONSHIP_TYPE.PACKAGE)
    ole = f'<OLEObject xmlns="urn:schemas-microsoft-com:office:office" ProgID="Excel.Sheet.12" r:id="{id}"/>'
    paragraph._p.append(parse_xml(f"<w:r {nsdecls('w', 'r')}><w:object>{ole}</w:object></w:r>"))
    inner = docx.Document()
    inner.add_comment(inner.add_paragraph("Levers").runs, secret("innercomment"))
    part = Part(PackURI("/word/inner.docx"), "application/zip", saved(inner), document.part.package)
    id = document.part.relate_to(part, RELATIONSHIP_TYPE.A_F_CHUNK)
    paragraph._p.addnext(parse_xml(f'<w:altChunk {nsdecls("w", "r")} r:id="{id}"/>'))
    return saved(document)


def deck():
    presentation = pptx.Presentation()
    first, hidden, last = (presentation.slides.add_slide(presentation.slide_layouts[1]) for _ in range(3))
    for slide, text in ((first, shown("slide")), (hidden, secret("hiddenslide")), (last, shown("lastslide"))):
        slide.shapes.title.text, slide.placeholders[1].text = "Levers", text
    hidden._element.set("show", "0")
    hidden.shapes.add_picture(io.BytesIO(GIF + b"leakslidepicture"), 0, 0)
    first.shapes.add_picture(io.BytesIO(GIF), 0, 0).click_action.target_slide = hidden
    first.notes_slide.notes_text_frame.text = secret("speakernote")
    box = first.shapes.add_textbox(0, 0, 9, 9)
    box.text = secret("hiddenshape")
    box._element.nvSpPr.cNvPr.set("hidden", "1")
    last.shapes.add_textbox(-(10**7), 0, 9, 9).text = secret("offslide")
    values = CategoryChartData()
    values.categories = ["short", "long"]
    values.add_series("Effort", (4, 2))
    chart = last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, values).chart
    chart.part.chart_workbook.update_from_xlsx_blob(workbook("chartdata"))
    last.shapes.add_ole_object(io.BytesIO(workbook("slideobject")), PROG_ID.XLSX, 0, 0, icon_file=io.BytesIO(GIF))
    return saved(presentation)


def notebook():
    def cell(kind, text, output="", **metadata):
        outputs = [{"output_type": "stream", "name": "stdout", "text": output}] if output else []
        return {"cell_type": kind, "source": text, "metadata": metadata, "outputs": outputs}

    cells = [
        cell("markdown", f"{shown('cell')} <!-- {secret('cellcomment')} -->"),
        cell("markdown", secret("removedcell"), tags=["remove-cell"]),
        cell("code", secret("removedcode"), secret("removedresult"), tags=["remove-cell"]),
        cell("code", secret("removedinput"), tags=["remove-input"]),
        cell("code", "print(1)", secret("removedoutput"), tags=["remove-output"]),
        cell("markdown", secret("cellnote"), slideshow={"slide_type": "notes"}),
        cell("code", secret("skippedcell"), secret("skippedresult"), slideshow={"slide_type": "skip"}),
        cell("raw", secret("rawcell")),
    ]
    return json.dumps({"cells": cells, "metadata": {"note": secret("notebookmetadata")}})


def material():
    return {
        ".gitignore": "leakignored.md\n",
        "leakignored.md": secret("ignored"),
        "_drafts/a.md": secret("draftfolder"),
        "leakdraft.md": f"---\ndraft: true\n---\n{secret('draft')}",
        "b.md": f"---\npublished: false\n---\n{secret('unpublished')}",
        "answers/key.md": secret("excluded"),
        "answers/key.py": secret("excludedcode"),
        ".private/key.png": "leakdotfolder",
        "unseen.png": "leakunseenpicture",
        "look.css": f"/* {secret('stylecomment')} */ .key {{ display: none }}",
        "drawing.svg": f"<svg><!-- {secret('svgcomment')} --></svg>",
        "page.html": f"""<!-- saved from url=(0042)https://example.org/a?access_token=leakaddress -->
            <link rel=stylesheet href=look.css><meta name=description content="{secret("meta")}">
            <p>{shown("html")}<!-- {secret("htmlcomment")} --><span class=key>{secret("css")}<img src=unseen.png></span>
            <p hidden>{secret("attribute")}<p style="visibility: hidden">{secret("invisible")}</p>
            <template>{secret("template")}</template><div class=msocomtxt>{secret("exportedcomment")}</div>
            <input type=hidden value=leakfield><script type=application/json>"{secret("data")}"</script>
            <img src=.private/key.png><img src=drawing.svg><img src="file:///home/leakuser/a.png">
            <a href="https://example.org/b?access_token=leaktoken">b</a> <a href="../../leakfolder/c.html">c</a>""",
        "jekyll.html": f"---\ntitle: Levers\nremark: {secret('htmlfrontmatter')}\n---\n<p>{shown('jekyll')}</p>\n"
        f"{{% comment %}}<p>{secret('htmlliquid')}</p>{{% endcomment %}}{{% include leaktemplate.html %}}",
        "reveal.html": f"""<div class=reveal><div class=slides><section data-notes="{secret("datanotes")}">
            <p>{shown("reveal")}</p><aside class=notes>{secret("revealnote")}</aside></section>
            <section data-visibility=hidden>{secret("revealslide")}</section></div></div>""",
        "note.md": f"---\nremark: {secret('frontmatter')}\n---\n{shown('markdown')} %%{secret('obsidian')}%%\n\n"
        f"<!-- {secret('markdowncomment')} -->\n\n[//]: # ({secret('linkcomment')})\n\n"
        f"{{% comment %}}{secret('liquid')}{{% endcomment %}}\n\n![](.private/key.png)\n",
        "myst.md": f"{shown('myst')}\n\n% {secret('mystcomment')}\n\n```{{include}} answers/key.md\n```\n\n"
        "```{literalinclude} answers/key.py\n```\n\n```{include} b.md\n```\n\n"
        f"```{{code-cell}}\n:tags: [remove-cell]\n{secret('mystcell')}\n```\n\n"
        f'+++ {{"slideshow": {{"slide_type": "notes"}}}}\n\n{secret("mystnote")}\n\n'
        f"```{{code-cell}}\n---\nslideshow:\n  slide_type: skip\n---\n{secret('mystskip')}\n```\n\n"
        f'<!-- #region slideshow={{"slide_type": "notes"}} -->\n{secret("jupytext")}\n<!-- #endregion -->\n',
        "talk.qmd": f"{shown('quarto')}\n\n::: {{.notes}}\n{secret('quartonote')}\n:::\n\n"
        f"::: {{.content-hidden}}\n{secret('quartohidden')}\n\n::: solution\n{secret('quartonested')}\n:::\n:::\n\n"
        f"```{{r}}\n#| include: false\n{secret('chunk')}\n```\n",
        "guide.rst": f"{shown('rst')}\n\n.. {secret('rstcomment')}\n\n.. include:: answers/key.py\n",
        "book.adoc": f"{shown('asciidoc')}\n\n// {secret('adoccomment')}\n\n"
        f"ifdef::teacher[]\n{secret('ifdef')}\nendif::[]\n",
        "paper.tex": f"{shown('latex')} % {secret('texcomment')}\n\\iffalse {secret('iffalse')} \\fi\n"
        f"\\note{{{secret('beamer')}}}",
        "lecture.vtt": f"WEBVTT\n\nNOTE {secret('cuenote')}\n\n00:01.000 --> 00:04.000\n{shown('subtitles')}\n",
        "handout.docx": word_file(),
        "deck.pptx": deck(),
        "notes.pdf": pdf(),
        "lab.ipynb": notebook(),
    }


def unpacked(data):
    if data.startswith(b"%PDF"):
        reader = pypdf.PdfReader(io.BytesIO(data))
        objects = [reader.get_object(number) for number in reader.xref[0] if number]
        streams = [each.get_data() for each in objects if hasattr(each, "get_data")]
        return b"\n".join([data, repr(objects).encode(), *streams])
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"\n".join(name.encode() + unpacked(archive.read(name)) for name in archive.namelist())


@pytest.fixture(scope="module")
def handed_out(tmp_path_factory):
    """Every format, from the pages and again from the saved course, in a folder far from the material."""
    folder = tmp_path_factory.mktemp("leaks")
    course = write(folder / "leakfolders/course", material())
    (out := folder / "out").mkdir()
    excluded = ("--exclude", "answers", "--exclude", "../leakpattern/none")
    for name, source in (("first", [str(course), *excluded]), ("again", [str(out / "first.json")])):
        assert main(["analyze", *source, "-q", *(f"-o{out}/{name}.{extension}" for extension in BUILT_IN)]) == 0
    return out


@pytest.mark.parametrize("name", [f"{run}.{extension}" for run in ("first", "again") for extension in BUILT_IN])
def test_no_output_holds_what_a_reader_would_not_see(handed_out, name):
    markers = set(re.findall(rb"leak[a-z]+", unpacked((handed_out / name).read_bytes()).lower()))
    assert markers == set()


def test_all_that_shows_is_still_quoted_and_packed(handed_out):
    expected = set(
        re.findall(
            rb"seen[a-z]+(?= is)",
            b"".join(unpacked(each if isinstance(each, bytes) else each.encode()) for each in material().values()),
        )
    )
    assert len(expected) == 16
    for name in ("again.imscc", "again.csv"):
        assert set(re.findall(rb"seen[a-z]+(?= is)", unpacked((handed_out / name).read_bytes()))) == expected


def test_the_packed_word_file_and_deck_open_with_their_pictures(handed_out):
    with zipfile.ZipFile(handed_out / "first.imscc") as archive:
        document = docx.Document(io.BytesIO(archive.read("web_resources/handout.docx")))
        slides = pptx.Presentation(io.BytesIO(archive.read("web_resources/deck.pptx"))).slides
    assert (document.paragraphs[0].text, len(document.inline_shapes)) == (f"{shown('word')} {shown('inserted')}", 1)
    assert [slide.placeholders[1].text for slide in slides] == [shown("slide"), shown("lastslide")]
    assert slides[0].shapes[-1].image.blob == GIF
    *_, chart, picture = slides[1].shapes
    assert (chart.chart.plots[0].series[0].values, picture.image.blob) == ((4, 2), GIF)


def test_the_packed_pdf_keeps_its_links_bookmarks_and_covers(handed_out):
    first, again = (zipfile.Path(handed_out / f"{run}.imscc", "web_resources/notes.pdf") for run in ("first", "again"))
    reader = pypdf.PdfReader(io.BytesIO(first.read_bytes()))
    assert [each["/Subtype"] for each in reader.pages[0].annotations] == ["/Link", "/Square"]
    assert (reader.outline[0].title, first.read_bytes()) == ("Levers", again.read_bytes())


def test_a_pdf_that_may_not_be_printed_stays_so(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"), encrypt=StandardEncryption("", "owner", canPrint=0, strength=128))
    canvas.drawString(50, 700, shown("pdf"))
    canvas.textAnnotation(secret("pdfnote"))
    canvas.save()
    assert main(["analyze", str(tmp_path), "-q", "--no-cache", f"-o{tmp_path}/a.imscc"]) == 0
    reader = pypdf.PdfReader(io.BytesIO(zipfile.Path(tmp_path / "a.imscc", "web_resources/a.pdf").read_bytes()))
    assert (reader.pages[0].extract_text().strip(), reader.pages[0].annotations) == (shown("pdf"), [])
    assert not reader.user_access_permissions.to_dict()["print"]


def test_a_pdf_with_a_long_chain_of_bookmarks_is_packed():
    canvas = Canvas(buffer := io.BytesIO())
    canvas.bookmarkPage("start")
    for number in range(600):
        canvas.addOutlineEntry(f"Section {number}", "start")
    canvas.showPage()
    canvas.save()
    assert len(pypdf.PdfReader(io.BytesIO(shown_pdf(Resource("a.pdf", buffer.getvalue())))).outline) == 600
