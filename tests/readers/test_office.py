import io
import random

import pytest
from pptx import Presentation
from readers.formats import blocks, styled, zipped

from spacy_prereq.readers import docx, limits, pptx
from spacy_prereq.readers.resource import Resource
from spacy_prereq.schema import InputError, Style

SCHEMAS = "http://schemas.openxmlformats.org"
NAMES = (
    f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:mc="{SCHEMAS}/markup-compatibility/2006" '
    f'xmlns:m="{SCHEMAS}/officeDocument/2006/math" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships"'
)


def relations(**targets):
    items = "".join(f'<Relationship Id="{kind}" Type="x/{kind}" Target="{path}"/>' for kind, path in targets.items())
    return f"<Relationships>{items}</Relationships>"


def word(body, styles="", notes="", prolog="", names=NAMES, diagram=None):
    parts = {
        "_rels/.rels": relations(officeDocument="word/main.xml"),
        "word/main.xml": f"{prolog}<w:document {names}><w:body>{body}</w:body></w:document>",
        "word/_rels/main.xml.rels": relations(styles="styles.xml", footnotes="/word/notes.xml", diagram="data.xml"),
        "word/styles.xml": f"<w:styles {names}>{styles}</w:styles>",
        "word/notes.xml": f"<w:footnotes {names}>{notes}</w:footnotes>",
    }
    return docx.read(Resource("notes.docx", zipped(parts | ({"word/data.xml": diagram} if diagram else {}))))


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def style(id, name, inside):
    return f'<w:style w:styleId="{id}"><w:name w:val="{name}"/>{inside}</w:style>'


def test_split_runs_and_inherited_character_styles():
    styles = style("A", "Strong", "<w:rPr><w:b/></w:rPr>") + style("B", "Key Term", '<w:basedOn w:val="A"/>')
    marked = '<w:rStyle w:val="B"/>'
    runs = run("An "), run("isot", marked), run("ope", marked), run(" decays", '<w:rStyle w:val="A"/><w:b w:val="0"/>')
    source = word(paragraph(*runs), styles)
    assert source.text == "An isotope decays"
    assert styled(source, Style.BOLD) == styled(source, Style.TERM) == ["isotope"]


def test_tracked_changes_are_accepted():
    source = word(
        paragraph(run("Cats eat "), f"<w:del>{run('grass')}</w:del>", properties="<w:rPr><w:del/></w:rPr>")
        + paragraph(f"<w:ins>{run('mice')}</w:ins><w:moveFrom>{run('Soon')}</w:moveFrom>", run("key", "<w:vanish/>"))
        + f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph(run('gone'))}</w:tc></w:tr></w:tbl>"
    )
    assert source.text == "Cats eat mice"


def test_headings_come_from_styles_in_any_language_or_from_size():
    source = word(
        paragraph(run("Rocks"), properties='<w:pStyle w:val="berschrift1"/>')
        + paragraph(run("Rocks 3"), properties='<w:pStyle w:val="V1"/>')
        + paragraph(run("Granite", '<w:sz w:val="28"/>'))
        + paragraph(
            run("It cools slowly, deep below the ground."), properties='<w:numPr><w:numId w:val="1"/></w:numPr>'
        ),
        style("berschrift1", "heading 1", '<w:basedOn w:val="berschrift1"/>') + style("V1", "toc 1", ""),
    )
    assert [(block.kind, block.level) for block in source.blocks] == [("heading", 1), ("heading", 2), ("item", 0)]
    assert [line for _, line in source.lines] == [1, 2, 3]


def test_notes_and_text_boxes_follow_their_paragraph_once():
    box = f"<w:txbxContent>{paragraph(run('In the box.'))}</w:txbxContent>"
    drawing = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    math = "<m:oMath><m:r><m:t>x+1</m:t></m:r></m:oMath>"
    body = paragraph(run("Take "), f'<w:r>{drawing}<w:footnoteReference w:id="2"/></w:r>', math, run(" away."))
    source = word(body, notes=f'<w:footnote w:id="2">{paragraph(run("A note."))}</w:footnote>')
    assert [text for _, text in blocks(source)] == ["Take x+1 away.", "In the box.", "A note."]
    assert styled(source, Style.FORMULA) == ["x+1"]


def test_monospaced_paragraphs_are_a_listing_unless_all_are():
    code = paragraph(run("x = 1", '<w:rFonts w:ascii="Consolas"/>'))
    source = word(paragraph(run("Assign a value:")) + code + code)
    assert (source.text, source.listings[0].text) == ("Assign a value:", "x = 1\nx = 1")
    assert word(code).text == "x = 1"


def test_strict_open_xml():
    assert word(paragraph(run("Hi")), names='xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"').text == "Hi"


def test_an_entity_cannot_read_a_file(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    prolog = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert word(paragraph(run("Text &e;")), prolog=prolog).text == "Text"


def test_a_locked_or_oversized_file_says_so(monkeypatch):
    with pytest.raises(InputError, match="password"):
        docx.read(Resource("notes.docx", b"\xd0\xcf\x11\xe0" + bytes(600)))
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MB)
    with pytest.raises(InputError, match="unpacked: 2 MB is over the limit of 1 MB"):
        word(" " * 2 * limits.MB)


def test_slides_in_their_shown_order_with_tables_groups_and_notes():
    deck = Presentation()
    second, hidden, first = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(3))
    deck.slides._sldIdLst.insert(0, deck.slides._sldIdLst[2])
    first.shapes.title.text, first.placeholders[1].text = "Waves", "They carry energy"
    first.notes_slide.notes_text_frame.text = "Ask about the sea."
    second.shapes.title.text = "Sound"
    second.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "Pitch"
    grouped = second.shapes.add_group_shape().shapes.add_textbox(0, 20, 9, 9).text_frame.paragraphs[0]
    grouped.text, grouped.font.italic = "Echo", True
    hidden.shapes.title.text = "Answers"
    hidden.element.set("show", "0")
    deck.save(data := io.BytesIO())

    source = pptx.read(Resource("deck.pptx", data.getvalue(), notes=True))
    assert blocks(source) == [
        ("heading", "Waves"),
        ("item", "They carry energy"),
        ("paragraph", "Ask about the sea."),
        ("heading", "Sound"),
        ("cell", "Pitch"),
        ("paragraph", "Echo"),
    ]
    assert styled(source, Style.ITALIC) == ["Echo"]
    assert (source.line_unit, source.lines) == ("slide", [(0, 1), (source.text.index("Sound"), 2)])


def test_a_deck_that_lacks_a_slide_says_so():
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[1])
    deck.slides._sldIdLst[0].rId = "gone"
    deck.part.package.save(data := io.BytesIO())
    with pytest.raises(InputError, match="slide 1 is missing"):
        pptx.read(Resource("deck.pptx", data.getvalue()))


def test_the_symbol_font_is_greek():
    inserted = '<w:r><w:sym w:font="Symbol" w:char="F061"/></w:r>'
    typed = run("b", '<w:rFonts w:ascii="Symbol"/>')
    assert word(paragraph(inserted, run("-helix and "), typed, run("-sheet"))).text == "α-helix and β-sheet"


def test_a_drop_cap_is_the_first_letter_of_its_paragraph():
    cap = paragraph(run("F", '<w:sz w:val="117"/>'), properties='<w:framePr w:dropCap="drop"/>')
    source = word(cap + paragraph(run("eudalism was a system.")))
    assert (source.text, source.runs) == ("Feudalism was a system.", [])


def field(instruction, result, end=True):
    begin, separate, last = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    instruction = instruction if "<" in instruction else f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return begin + instruction + (separate + result + last) * end


def test_a_field_shows_its_result_and_may_be_a_link():
    nested = field(field("REF a", run("INNER")), run("no "))
    source = word(
        paragraph(run("It is "), nested, field('HYPERLINK "b.docx"', run("lever", '<w:color w:val="0000FF"/>')))
    )
    assert (source.text, source.links, source.runs) == ("It is no lever", [(9, 14, "b.docx")], [])
    assert word(paragraph(run("One."), field("REF a", "", end=False)) + paragraph(run("Two."))).text == "One.\n\nTwo."


def test_what_word_hides_or_deleted_is_in_no_formula_box_or_note():
    letters = "<m:r><m:t>x</m:t></m:r><w:del><m:r><m:t>y</m:t></m:r></w:del><m:r><w:del><m:t>z</m:t></w:del></m:r>"
    box = f"<w:txbxContent>{paragraph(run('Secret.'))}</w:txbxContent>"
    hidden = f'<w:r><w:rPr><w:vanish/></w:rPr><w:drawing>{box}</w:drawing><w:footnoteReference w:id="2"/></w:r>'
    unshown = f'<w:r><w:drawing><anchor><docPr hidden="1"/>{box}</anchor></w:drawing></w:r>'
    body = paragraph(run("Take "), f"<m:oMath>{letters}</m:oMath>", hidden, unshown)
    assert word(body, notes=f'<w:footnote w:id="2">{paragraph(run("Secret."))}</w:footnote>').text == "Take x"


def test_smart_art_is_read_in_the_order_of_its_outline_or_is_reported():
    names = f'xmlns:d="{SCHEMAS}/drawingml/2006/diagram" xmlns:a="{SCHEMAS}/drawingml/2006/main"'
    points = "".join(
        f'<d:pt modelId="{id}"><a:p><a:r><a:t>{id}</a:t></a:r></a:p></d:pt>' for id in ("Rain", "Sea", "Sun")
    )
    outline = ("top", "Rain", 1), ("top", "Sun", 0), ("Sun", "Sea", 0)
    links = "".join(f'<d:cxn srcId="{parent}" destId="{id}" srcOrd="{place}"/>' for parent, id, place in outline)
    diagram = f'<d:dataModel {names}>{points}<d:pt modelId="top" type="doc"/>{links}</d:dataModel>'
    body = paragraph(run("Steps:"), f'<w:r><w:drawing><d:relIds {names} r:dm="diagram"/></w:drawing></w:r>')
    assert word(body, diagram=diagram).text.split() == ["Steps:", "Sun", "Sea", "Rain"]
    assert "SmartArt" in word(body).warnings[0]


INCH = 914_400
MAGMA, SAND = "It forms when magma cools below the ground.", "It forms when layers of sand are pressed."


def slide_of(boxes, layout=6):
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    for text, *inches in boxes:
        slide.shapes.add_textbox(*(int(length * INCH) for length in inches)).text_frame.text = text
    return deck, slide


def slide_texts(deck):
    deck.save(data := io.BytesIO())
    return [text for _, text in blocks(pptx.read(Resource("deck.pptx", data.getvalue())))]


@pytest.mark.parametrize(
    "places",
    [
        [(1, 2, 8, 1), (1, 3, 8, 1), (1, 4, 8, 1), (1, 5, 8, 1)],
        [(1, 2.05, 4, 1), (1, 3, 4, 2), (5, 2, 4, 1), (5, 3, 4, 2)],
        [(1, 2.05, 2, 1), (3, 2, 6, 1), (1, 4, 2, 1), (3, 4, 6, 1)],
    ],
    ids=["down", "in columns", "in rows"],
)
def test_each_label_is_followed_by_its_own_text_in_whatever_order_they_were_drawn(places):
    texts = ["Two kinds", "Igneous", MAGMA, "Sedimentary", SAND, "Learn both"]
    boxes = [(text, *place) for text, place in zip(texts, [(1, 1, 8, 0.5), *places, (1, 6.5, 8, 0.5)], strict=True)]
    random.Random(0).shuffle(boxes)
    assert slide_texts(slide_of(boxes)[0]) == texts


def test_a_placeholder_stands_where_its_layout_has_it():
    deck, slide = slide_of([("Below", 1, 7, 8, 0.4), ("Above", 1, 1.3, 8, 0.3)], layout=1)
    slide.placeholders[1].text = "Body"
    assert slide_texts(deck) == ["Above", "Body", "Below"]


def test_hidden_groups_and_tables_and_what_lies_beside_the_slide_are_not_on_it():
    deck, slide = slide_of([("Secret", 11, 1, 2, 1), ("Secret", 1, -2, 2, 1)])
    group, hidden, shown = slide.shapes.add_group_shape(), *(slide.shapes.add_table(1, 1, 0, 0, 9, 9) for _ in "ab")
    group.shapes.add_textbox(0, 0, 9, 9).text_frame.text = hidden.table.cell(0, 0).text = "Secret"
    for shape in (group, hidden):
        shape.element[0][0].set("hidden", "true")
    shown.table.cell(0, 0).text = "Shown"
    shown.table.cell(0, 0)._tc.set("hMerge", "0")
    assert slide_texts(deck) == ["Shown"]
