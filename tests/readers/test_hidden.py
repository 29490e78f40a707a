"""What a reader of the material would not see is not read, and speaker notes only on request."""

import io
import json
from dataclasses import replace

import pytest
from markup_checks import blocks, line_of, resource
from pptx import Presentation

import spacy_prereq
from spacy_prereq.cli import main
from spacy_prereq.registry import readers

DECK = '<div class="reveal"><div class="slides">{}</div></div>'
NOTES = [
    ("qmd", "::: {.notes}\nMARKER\n\n::: callout\n```\n:::\n```\nMARKER\n:::\n:::"),
    ("md", "::: notes\nMARKER\n:::"),
    ("md", ":::::::::instructor\nMARKER\n::::::::::::"),
    ("md", '<aside class="notes">\n\nMARKER\n\n</aside>'),
    ("md", '<!-- .slide: id="a" -->\nNote: MARKER\n\nMARKER\n\n---'),
    ("md", "???\nMARKER\n\n---"),
    ("mdx", "<Notes>\n\nMARKER <Tip>MARKER</Tip>\n\n</Notes>"),
    ("html", DECK.format('<section><aside class="notes">\nMARKER\n</aside></section>')),
    ("html", DECK.format('<section data-notes="MARKER"></section>')),
    ("html", DECK.format("<section data-markdown>\nNote:\nMARKER <b>MARKER</b></section>")),
    ("html", '<div class="slide"><div class="notes"><p>MARKER</p></div></div>'),
    ("tex", "\\note[item]{MARKER}"),
]
HIDDEN = [
    ("md", "{% if false %}\nMARKER\n\nMARKER\n{% endif %}"),
    ("rst", ".. only:: instructor\n\n   MARKER"),
    ("rst", ".. only:: html and (solutions or latex)\n\n   MARKER"),
    ("rst", ".. ifconfig:: show_solutions\n\n   MARKER"),
    ("rst", ".. container:: hidden\n\n   MARKER"),
    ("md", "````{only} instructor\nMARKER\n```{note}\nMARKER\n```\nMARKER\n````"),
    ("md", "::::{only} latex\nMARKER\n:::{note}\nMARKER\n:::\nMARKER\n::::"),
    ("tex", r"\begin{frame}<presentation:0>{MARKER} MARKER \end{frame}\only<0|handout:1>{MARKER}"),
    ("tex", r"\documentclass[12pt]{exam}\begin{document}\begin{solution}MARKER\end{solution}\ifprintanswers MARKER\fi"),
    ("md", "%% MARKER %%"),
    ("md", "%%\nMARKER\n\n```\nMARKER\n```\n%%"),
    ("md", "{% comment %}\n```\nMARKER\n```\nMARKER\n{% endcomment %}"),
    ("md", "{{< comment >}}MARKER{{< /comment >}} {# MARKER #} {>> MARKER <<}"),
    ("md", "<b></b> <!-- MARKER\n\nMARKER -->"),
    ("md", '<div hidden markdown="1">\n\nMARKER\n\n</div>'),
    ("md", "```{code-cell}\n:tags: [remove-cell]\nMARKER\n```"),
    ("md", "```{code-cell} ipython3\n---\ntags:\n  - remove-input\n---\nMARKER\n```"),
    ("md", '+++ {"tags": ["remove-cell"]}\n\nMARKER\n\n+++'),
    ("mdx", "{/*\n```\nMARKER\n```\n*/}"),
    ("mdx", "<div style={{display: 'none'}}>\n<div>MARKER</div>\n\nMARKER\n</div>"),
    ("qmd", "::: {.content-hidden}\nMARKER\n:::"),
    ("qmd", '::: {.content-hidden when-format="html"}\nMARKER\n:::'),
    ("qmd", '::: {.content-visible when-format="pdf"}\nMARKER\n:::'),
    ("qmd", '::: {.content-visible when-profile="teacher"}\nMARKER\n:::'),
    ("qmd", '::: {.content-hidden when-profile="student"}\nMARKER\n:::'),
    ("qmd", "::: hidden\nMARKER\n:::"),
    ("qmd", "[MARKER\nMARKER]{.content-hidden}"),
    ("qmd", '## MARKER {visibility="hidden"}\n\n### MARKER\n\n```\n# MARKER\n```\nMARKER\n\n---'),
    ("qmd", "```{python}\n#| label: a\n#| echo: false\nMARKER\n```"),
    ("rmd", "```{r a, include=FALSE}\nMARKER\n```"),
    ("html", DECK.format('<section class="slide" data-visibility="hidden"><h1>MARKER</h1></section>')),
    ("html", '<p class="d-none">MARKER</p><p style="font-size: 0">MARKER</p>'),
    ("html", '<div style="visibility: hidden"><pre>MARKER</pre><span class="math">MARKER</span></div>'),
]
SHOWN = [
    ("rst", ".. only:: latex or not (instructor and html)\n\n   MARKER"),
    ("md", "```{only} html\nMARKER\n```"),
    ("tex", r"\begin{frame}<1-|handout:0> MARKER \end{frame}"),
    ("tex", r"\documentclass[12pt, answers]{exam}\begin{document}\begin{solution}MARKER\end{solution}"),
    ("tex", r"\documentclass{exam}\printanswers\begin{document}\begin{solution}MARKER\end{solution}"),
    ("md", "Note: MARKER\n\n---"),
    ("md", "`%%` MARKER `%%`"),
    ("md", "```\n%% MARKER %%\n::: notes\n```"),
    ("md", "<details>\n\nMARKER\n\n</details>"),
    ("md", ":::note\nMARKER\n:::"),
    ("qmd", '::: {.content-visible when-format="html"}\nMARKER\n:::'),
    ("qmd", '::: {.content-hidden unless-format="html"}\nMARKER\n:::'),
    ("qmd", '::: {.callout-tip title="On hidden notes"}\nMARKER\n:::'),
    ("html", '<div class="notes">MARKER</div>'),
    ("html", '<p class="hidden md:block">MARKER</p>'),
    (
        "html",
        "<style>.slides > section {display: none} .fragment {visibility: hidden}</style>"
        + DECK.format('<section><p class="fragment">MARKER</p></section>'),
    ),
]


def read(kind, content, notes=False):
    return readers.get(kind)(replace(resource(f"page.{kind}", content), notes=notes))


def between(kind, written, notes=False):
    page = "<p>Before.</p>\n\n{}\n\n<p>After.</p>" if kind == "html" else "Before.\n\n{}\n\nAfter."
    return read(kind, page.replace("{}", written), notes)


@pytest.mark.parametrize(("kind", "written"), NOTES + HIDDEN)
def test_it_is_left_out_and_the_lines_stay(kind, written):
    source = between(kind, written)
    assert "MARKER" not in repr(source)
    assert (blocks(source), line_of(source, "After")) == (["Before.", "After."], written.count("\n") + 5)


@pytest.mark.parametrize(("kind", "written"), NOTES + HIDDEN)
def test_asking_for_notes_gives_the_notes_alone(kind, written):
    assert ("MARKER" in between(kind, written, notes=True).text) == ((kind, written) in NOTES)


@pytest.mark.parametrize(("kind", "written"), SHOWN)
def test_what_only_looks_hidden_is_read(kind, written):
    assert "MARKER" in repr(between(kind, written))


def test_front_matter_says_what_kind_of_deck_it_is():
    slides = '::: {.content-visible when-format="revealjs"}\nShown.\n:::'
    assert read("qmd", f"---\nformat:\n  revealjs:\n    theme: dark\n---\n{slides}").text == "Shown."
    assert read("md", "---\ntype: slide\n---\nShown.\n\nNote:\nMARKER").text == "Shown."


@pytest.mark.parametrize(
    "top",
    [
        "---\nexecute:\n  echo: false\n---",
        "---\nformat: revealjs\n---",
        "```{r, include=FALSE}\nknitr::opts_chunk$set(echo = FALSE)\n```",
    ],
)
def test_a_page_may_hide_all_its_code_but_for_the_chunks_that_ask(top):
    source = read("qmd", f"{top}\nWords.\n\n```{{r}}\nMARKER\n```\n\n```{{r, echo=TRUE}}\na\n```\n\n```r\nb\n```")
    assert [listing.text for listing in source.listings] == ["a", "b"]


def test_a_notebook_leaves_out_its_notes_and_hidden_code():
    cells = [
        {"cell_type": "markdown", "source": "Shown."},
        {"cell_type": "markdown", "source": "Said.", "metadata": {"slideshow": {"slide_type": "notes"}}},
        {"cell_type": "code", "source": "#| include: false\nMARKER"},
    ]
    unasked, asked = (read("ipynb", json.dumps({"cells": cells}), notes) for notes in (False, True))
    assert (blocks(unasked), blocks(asked), asked.listings) == (["Shown."], ["Shown.", "Said."], [])


def test_the_option_reaches_the_readers_and_the_cache_knows_of_it(tmp_path):
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "Waves"
    slide.notes_slide.notes_text_frame.text = "The height of a wave is called its amplitude, and is in the exam."
    deck.save(data := io.BytesIO())
    (tmp_path / "deck.pptx").write_bytes(data.getvalue())
    options = {"concepts": ["amplitude", "wave"], "cache": tmp_path / "cache"}
    for notes in (True, False):
        course = spacy_prereq.analyze(tmp_path / "deck.pptx", notes=notes, **options)
        assert ("in the exam" in json.dumps(course.to_dict())) == notes
    main(["analyze", str(tmp_path / "deck.pptx"), "--notes", "--no-cache", "-o", str(tmp_path / "course.json")])
    assert "in the exam" in (tmp_path / "course.json").read_text()


def test_a_jekyll_page_in_html_takes_its_title_and_place_from_its_front_matter():
    page = "---\ntitle: Levers\nnav_order: 2\n---\n{% comment %}\nNo.{% endcomment %}\n<p>It turns.{{ page.x }}"
    page += "{% raw %} {{ x }}{% endraw %}"
    source = readers.get("html")(resource("a.html", page))
    assert (blocks(source), source.navigation.position, line_of(source, "turns")) == (
        ["Levers", "It turns. {{ x }}"],
        2,
        7,
    )
