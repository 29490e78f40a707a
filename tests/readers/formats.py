"""Saves one lesson in every format. A lesson is a title and paragraphs, in which **stars** mark bold."""

import io
import json
import re
import textwrap
import zipfile
from email.message import EmailMessage

TITLE = "Moving heat"
PARAGRAPHS = [
    "The transfer of heat by a moving fluid is called **convection**. Warm air has a lower density than cool air, so "
    "it rises, and on a sunny afternoon convection carries heat high above the ground.",
    "Rising air cools until it reaches the **dew point**, which is the temperature at which its water vapour starts "
    "to condense. Below the dew point a cloud forms, and the density of the air changes again.",
    "Water that falls from a cloud is known as **precipitation**. Rain, snow and hail are all kinds of precipitation.",
]


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def _tagged(paragraph, tag):
    return re.sub(r"\*\*(.+?)\*\*", rf"<{tag}>\1</{tag}>", paragraph)


def _saved(document):
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def html(title, paragraphs):
    body = "".join(f"<p>{_tagged(paragraph, 'b')}</p>\n" for paragraph in paragraphs)
    head = f'<html xmlns="http://www.w3.org/1999/xhtml"><head><title>{title}</title></head>'
    return f"{head}<body><h1>{title}</h1>\n{body}</body></html>".encode()


def mhtml(title, paragraphs):
    message = EmailMessage()
    message.add_related(html(title, paragraphs).decode(), subtype="html", cte="quoted-printable")
    return message.as_bytes()


def md(title, paragraphs):
    return "\n\n".join([f"# {title}", *paragraphs]).encode()


def rst(title, paragraphs):
    return "\n\n".join([f"{title}\n{'=' * len(title)}", *paragraphs]).encode()


def adoc(title, paragraphs):
    return "\n\n".join([f"= {title}", *(paragraph.replace("**", "*") for paragraph in paragraphs)]).encode()


def tex(title, paragraphs):
    body = "\n\n".join(re.sub(r"\*\*(.+?)\*\*", r"\\term{\1}", textwrap.fill(paragraph)) for paragraph in paragraphs)
    preamble = rf"\documentclass{{article}}\newcommand{{\term}}[1]{{\textbf{{#1}}}}\title{{{title}}}"
    return f"{preamble}\n\\begin{{document}}\n\\maketitle\n{body}\n\\end{{document}}\n".encode()


def srt(title, paragraphs):
    """Subtitles have no title, so they are not among `WRITERS`."""
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(_tagged(paragraph, "b"), 42)]
    times = [f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02},000" for second in range(len(lines) + 1)]
    return "".join(f"{at + 1}\n{times[at]} --> {times[at + 1]}\n{line}\n\n" for at, line in enumerate(lines)).encode()


def txt(title, paragraphs):
    return rst(title, [textwrap.fill(paragraph.replace("**", "")) for paragraph in paragraphs])


def ipynb(title, paragraphs):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": [text]} for text in (f"# {title}", *paragraphs)]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}, indent=1).encode()


def cnxml(title, paragraphs):
    body = "".join(f"<para>{_tagged(paragraph, 'emphasis')}</para>\n" for paragraph in paragraphs)
    return f'<document xmlns="http://cnx.rice.edu/cnxml"><title>{title}</title><content>{body}</content></document>'.encode()


def epub(title, paragraphs):
    container = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container" version="1.0"><rootfiles>
        <rootfile full-path="book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"""
    package = """<package xmlns="http://www.idpf.org/2007/opf" version="3.0"><metadata/>
        <manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>
        <spine><itemref idref="a"/></spine></package>"""
    parts = {"META-INF/container.xml": container, "book.opf": package, "a.xhtml": html(title, paragraphs)}
    return zipped({"mimetype": "application/epub+zip", **parts})


def pdf(title, paragraphs):
    from reportlab.lib.styles import getSampleStyleSheet
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    styles, data = getSampleStyleSheet(), io.BytesIO()
    body = [Paragraph(_tagged(paragraph, "b"), styles["BodyText"]) for paragraph in paragraphs]
    SimpleDocTemplate(data).build([Paragraph(title, styles["Heading1"]), *body])
    return data.getvalue()


def docx(title, paragraphs):
    from docx import Document

    document = Document()
    document.add_heading(title, 1)
    for text in paragraphs:
        paragraph = document.add_paragraph()
        for index, piece in enumerate(text.split("**")):
            paragraph.add_run(piece).bold = index % 2 == 1 or None
    return _saved(document)


def pptx(title, paragraphs):
    from pptx import Presentation

    deck = Presentation()
    for start in range(0, len(paragraphs), 5):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = "" if start else title
        for text in paragraphs[start : start + 5]:
            paragraph = slide.placeholders[1].text_frame.add_paragraph()
            for index, piece in enumerate(text.split("**")):
                run = paragraph.add_run()
                run.text, run.font.bold = piece, index % 2 == 1 or None
    return _saved(deck)


WRITERS = {
    writer.__name__: writer for writer in (html, mhtml, md, rst, adoc, tex, txt, ipynb, cnxml, epub, pdf, docx, pptx)
}


def styled(source, style):
    """The stretches of a source's text, outside its headings, that have the style."""
    return [source.text[run.start : run.end] for run in source.runs if run.style & style and not run.style & 16]


def blocks(source):
    return [(block.kind, source.text[block.start : block.end]) for block in source.blocks]
