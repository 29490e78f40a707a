import io

import pytest
from readers.formats import blocks, styled
from reportlab.pdfgen.canvas import Canvas

from spacy_prereq.readers import limits
from spacy_prereq.readers.pdf import read
from spacy_prereq.readers.resource import Resource
from spacy_prereq.schema import InputError, Style

LEFT = [
    "A glacier is a large body of ice that",
    "moves slowly down a valley under its",
    "own weight, and as it moves it drags",
]
RIGHT = [
    "rocks along its bed and grinds them to",
    "a fine powder, which the meltwater then",
    "carries down into the lakes below.",
]


def drawn(*pages, **options):
    """Each page is a function of the canvas."""
    data = io.BytesIO()
    canvas = Canvas(data, **options)
    for page in pages:
        canvas.setFont("Times-Roman", 11)
        page(canvas)
        canvas.showPage()
    canvas.save()
    return read(Resource("notes.pdf", data.getvalue()))


def write(canvas, lines, x=72, y=700, font="Times-Roman", size=11):
    canvas.setFont(font, size)
    for index, line in enumerate(lines):
        canvas.drawString(x, y - 1.25 * size * index, line)


def test_fonts_give_emphasis_headings_and_code():
    def page(canvas):
        write(canvas, ["Ice"], y=760, font="Helvetica-Bold", size=20)
        write(canvas, ["Glaciers"], y=725, font="Helvetica-Bold", size=14)
        write(canvas, LEFT + RIGHT)
        text = canvas.beginText(72, 600)
        for font, color, words in [
            ("Times-Roman", "black", "The rubble is a "),
            ("Times-Bold", "black", "moraine"),
            ("Times-Roman", "black", ", made of "),
            ("Times-Italic", "black", "till"),
            ("Times-Roman", "black", " and "),
            ("Times-Roman", "red", "erratics"),
            ("Times-Roman", "black", "."),
        ]:
            text.setFont(font, 11)
            text.setFillColor(color)
            text.textOut(words)
        canvas.drawText(text)
        write(canvas, ["speed = 3", "print(speed)"], y=570, font="Courier")

    source = drawn(page)
    assert [(block.kind, block.level) for block in source.blocks[:3]] == [
        ("heading", 1),
        ("heading", 2),
        ("paragraph", 0),
    ]
    assert source.text.endswith("The rubble is a moraine, made of till and erratics.")
    assert [styled(source, style) for style in (Style.BOLD, Style.ITALIC, Style.COLORED)] == [
        ["moraine"],
        ["till"],
        ["erratics"],
    ]
    assert [listing.text for listing in source.listings] == ["speed = 3\nprint(speed)"]


def test_a_hyphen_at_a_line_end_stays_only_in_a_compound():
    lines = [
        "Plants carry out photo-",
        "synthesis in two stages, and the light-",
        "dependent stage is first in non-",
        "Martian life.",
    ]
    assert drawn(lambda canvas: write(canvas, lines)).text == (
        "Plants carry out photosynthesis in two stages, and the light-dependent stage is first in non-Martian life."
    )


@pytest.mark.parametrize("drawing", ["by column", "right first", "by row"])
def test_two_columns_are_read_down_and_then_across(drawing):
    places = [(72, row, line) for row, line in enumerate(LEFT)] + [(310, row, line) for row, line in enumerate(RIGHT)]
    places.sort(key={"by column": lambda p: p[0], "right first": lambda p: -p[0], "by row": lambda p: p[1]}[drawing])

    def page(canvas):
        write(canvas, ["How glaciers shape the valleys that they fill"], y=750, size=20)
        for x, row, line in places:
            write(canvas, [line], x, 700 - 14 * row)

    assert blocks(drawn(page))[1:] == [("paragraph", " ".join(LEFT + RIGHT))]


def test_running_lines_and_watermarks_go_and_a_sentence_crosses_pages():
    def page(number, lines):
        def draw(canvas):
            write(canvas, ["Geography for schools"], y=800, size=9)
            write(canvas, lines)
            write(canvas, [f"Page {number} of 2"], y=40, size=9)
            canvas.rotate(45)
            write(canvas, ["DRAFT"], 400, 100, size=60)

        return draw

    source = drawn(page(1, LEFT), page(2, RIGHT))
    assert source.text == " ".join(LEFT + RIGHT)
    assert (source.line_unit, source.lines) == ("page", [(0, 1), (source.text.index("rocks"), 2)])


def test_a_footnote_does_not_break_the_sentence_above_it():
    def first(canvas):
        write(canvas, LEFT)
        write(canvas, ["Some move a metre a day."], y=80, size=8)

    source = drawn(first, lambda canvas: write(canvas, RIGHT))
    assert [text for _, text in blocks(source)] == [" ".join(LEFT + RIGHT), "Some move a metre a day."]


def test_a_page_turned_on_its_side_reads_the_same():
    def page(canvas):
        canvas.rotate(90)
        write(canvas, LEFT + RIGHT, y=-100)

    assert drawn(page).text == " ".join(LEFT + RIGHT)


def test_bookmarks_become_the_outline():
    def chapter(title):
        def draw(canvas):
            canvas.bookmarkPage(title)
            canvas.addOutlineEntry(title, title)
            write(canvas, [title], y=750, size=18)
            write(canvas, LEFT + RIGHT)

        return draw

    source = drawn(chapter("Ice"), chapter("Snow"))
    assert source.outline == [(0, 1, "Ice"), (source.text.index("Snow"), 1, "Snow")]


def test_a_scan_a_locked_file_and_a_file_too_long_say_so(monkeypatch):
    def picture(canvas):
        canvas.rect(50, 50, 400, 600, fill=True)

    def text(canvas):
        write(canvas, LEFT)

    with pytest.raises(InputError, match=r"notes\.pdf: .*scan"):
        drawn(picture)
    assert "1 of 2 pages are pictures" in drawn(text, picture).warnings[0]
    with pytest.raises(InputError, match="password"):
        drawn(text, encrypt="secret")
    monkeypatch.setattr(limits, "PDF_PAGES", 1)
    with pytest.raises(InputError, match="2 pages are over the limit"):
        drawn(text, text)


def test_a_stretched_space_does_not_end_a_line_but_a_column_of_cells_does():
    def page(canvas):
        write(canvas, [LEFT[0], "moves"])
        write(canvas, ["slowly downhill."], 140, 686.25)
        for row, cells in enumerate([("Snow", "fresh"), ("Firn", "packed")]):
            write(canvas, cells[:1], 72, 600 - 14 * row)
            write(canvas, cells[1:], 150, 600 - 14 * row)

    texts = [text for _, text in blocks(drawn(page))]
    assert texts == [f"{LEFT[0]} moves slowly downhill.", "Snow", "fresh", "Firn", "packed"]


def test_a_footer_goes_even_where_the_text_comes_close_to_it():
    def page(top):
        def draw(canvas):
            write(canvas, LEFT + RIGHT, y=top)
            write(canvas, ["Geography for schools"], y=40, size=9)

        return draw

    assert "Geography" not in drawn(page(700), page(120), page(600)).text
