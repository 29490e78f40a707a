import io

import pytest
from readers.formats import blocks, styled
from reportlab.pdfgen.canvas import Canvas

import spacy_prereq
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
    return read(Resource("notes.pdf", saved(*pages, **options)))


def saved(*pages, **options):
    """Each page is a function of the canvas."""
    data = io.BytesIO()
    canvas = Canvas(data, **options)
    for page in pages:
        canvas.setFont("Times-Roman", 11)
        page(canvas)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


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


def pieces(canvas, *parts, x=72, y=700):
    """Each part is a text, or a text with its size, its rise and how far back it starts."""
    for part in parts:
        text, size, rise, back = (part, 11, 0, 0) if isinstance(part, str) else part
        write(canvas, [text], x := x - back, y + rise, size=size)
        x += canvas.stringWidth(text, "Times-Roman", size)


def test_a_slide_in_steps_is_read_once_without_what_lies_off_the_page():
    def step(count):
        def draw(canvas):
            write(canvas, ["Ways to wait"], y=760, size=18)
            for place, line in enumerate(["A queue waits.", "A stack piles up."]):
                write(canvas, [line], x=72 + 2000 * (place >= count), y=700 - 40 * place)
            write(canvas, ["Never shown."], x=2072)
            write(canvas, [str(count)], y=40)

        return draw

    assert drawn(step(1), step(2)).text == "Ways to wait\n\nA queue waits.\n\nA stack piles up."


def test_steps_with_one_number_keep_the_lines_that_replace_each_other():
    def step(number, line):
        def draw(canvas):
            canvas.addPageLabel(number, prefix="1")
            write(canvas, ["Costs"], y=760, size=18)
            write(canvas, [line, "Both hold items."])

        return draw

    source = drawn(step(0, "An array is fixed."), step(1, "A list can grow."))
    assert " ".join(source.text.split()) == "Costs An array is fixed. A list can grow. Both hold items."


def test_the_mark_of_a_note_goes_and_an_exponent_stays():
    def page(canvas):
        pieces(
            canvas, "A tax", ("1", 7, 4, 0), " on each m", ("2", 7, 4, 0), " of land feeds inflation", ("2,3", 7, 4, 0)
        )
        pieces(canvas, "by the log", ("2", 7, -2, 0), " of its size.", y=686)
        pieces(canvas, ("1", 6, 3, 0), ("A levy.", 8, 0, 0), y=80)
        pieces(canvas, ("2", 6, 3, 0), ("A rise.", 8, 0, 0), y=70)

    texts = [text for _, text in blocks(drawn(page))]
    assert texts == ["A tax on each m2 of land feeds inflation by the log2 of its size.", "A levy.", "A rise."]


@pytest.mark.parametrize("rest", [RIGHT, ["Alpine rocks along its bed, ground to", *RIGHT[1:]]])
def test_a_sentence_runs_past_a_footnote_and_a_figure_into_the_next_column(rest):
    def page(canvas):
        write(canvas, LEFT)
        write(canvas, ["Some move a metre a day."], y=620, size=8)
        write(canvas, ["Snout"], 350, 730)
        write(canvas, ["Figure 7-26."], 310, 700, font="Times-Bold")
        write(canvas, ["A glacier seen from the air"], 372, 700)
        write(canvas, rest, 310, 670)

    assert blocks(drawn(page)) == [
        ("paragraph", " ".join(LEFT + rest)),
        ("paragraph", "Some move a metre a day."),
        ("paragraph", "Snout"),
        ("caption", "A glacier seen from the air"),
    ]


@pytest.mark.parametrize(
    ("letter", "rest", "whole"), [("G", "laciers", "Glaciers"), ("A", "long", "Along"), ("A", "river", "A river")]
)
def test_a_drop_capital_joins_its_word(letter, rest, whole):
    def page(canvas):
        write(canvas, [letter], y=686, size=34)
        write(canvas, [f"{rest} of ice, and then", LEFT[1]], x=100)

    source = drawn(page)
    assert (source.text, source.runs) == (f"{whole} of ice, and then {LEFT[1]}", [])


def test_an_accent_joins_the_letter_that_it_stands_over():
    def page(canvas):
        pieces(
            canvas, "Amp", ("`", 11, 0, -0.6), ("ere of the E", 11, 0, 4.3), ("´", 11, 2.5, 5), ("cole", 11, 0, -1.3)
        )
        write(canvas, ["says it´s `so."], y=686)

    assert drawn(page).text == "Ampère of the École says it´s `so."


@pytest.mark.parametrize("shifts", [[0.3], [0.2, 0.4]])
def test_a_word_drawn_again_is_bold_and_is_read_once(shifts):
    def page(canvas):
        x = 72 + canvas.stringWidth("It is called ", "Times-Roman", 11)
        pieces(canvas, "It is called ", "friction")
        for shift in shifts:
            write(canvas, ["friction"], x + shift)
        pieces(canvas, " and it it slows.", x=x + canvas.stringWidth("friction", "Times-Roman", 11))

    source = drawn(page)
    assert (source.text, styled(source, Style.BOLD)) == ("It is called friction and it it slows.", ["friction"])


@pytest.mark.parametrize(
    ("line", "stays"),
    [("Marta Quillfeather and Oren Baskett", False), ("Prof. Rose Hill", False), ("Frozen Rivers", True)],
)
def test_a_byline_goes_and_a_subtitle_stays(line, stays):
    def page(canvas):
        write(canvas, ["Ice"], y=780, size=20)
        write(canvas, [line], y=745, size=14)
        write(canvas, LEFT + RIGHT)

    assert (line in drawn(page).text) == stays


def headed(title, body):
    def draw(canvas):
        write(canvas, ["Geography for Schools"], y=800, size=20)
        write(canvas, [title], y=745, size=15)
        write(canvas, body)

    return draw


def test_a_large_running_head_is_not_the_title():
    source = drawn(headed("Ice", LEFT), headed("Snow", RIGHT))
    assert (source.title, "Geography" in source.text) == ("Ice", False)


def test_the_pdfs_of_a_course_do_not_share_the_title_at_their_top(tmp_path):
    titles = ["Ice", "Snow", "Rain"]
    for number, title in enumerate(titles):
        (tmp_path / f"{number}.pdf").write_bytes(saved(headed(title, LEFT + RIGHT)))
    assert [page.title for page in spacy_prereq.analyze(tmp_path).documents] == titles
