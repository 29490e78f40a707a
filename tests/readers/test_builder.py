import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markup_checks import blocks, check_offsets, line_of, links, styled

from spacy_prereq.readers.builder import SourceBuilder, one_line
from spacy_prereq.readers.decoding import decode, decode_markup
from spacy_prereq.schema import InputError, Style


def built(*pieces):
    builder = SourceBuilder("notes/week1.txt")
    for piece in pieces:
        builder.add(*piece) if isinstance(piece, tuple) else builder.add(piece)
    return builder.build()


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("in\u00adfla\u200btion", "inflation"),
        ("ﬁeld eﬀect", "field effect"),
        ("Schro\u0308dinger", "Schrödinger"),
        ("half\u2011life and X\u2010ray", "half-life and X-ray"),
        (" heat\u00a0 \t engine\u202f", "heat engine"),
        ("m² and ½ stay", "m² and ½ stay"),
        ("bell\x07 \ud800rings", "bell rings"),
    ],
)
def test_text_is_normalised(written, shown):
    assert built(written).text == shown


def test_pieces_of_one_style_make_one_run_unless_a_plain_space_parts_them():
    source = built(("chloro", Style.BOLD), ("phyll ", Style.BOLD), ("a", Style.BOLD), " ", ("b", Style.BOLD))
    assert styled(source, Style.BOLD) == ["chlorophyll a", "b"]


def test_a_link_leaves_out_the_space_before_it():
    builder = SourceBuilder("a")
    builder.add("See ")
    start = builder.offset
    builder.add("mass ")
    builder.link(start, "mass.html")
    assert links(builder.build()) == [("mass", "mass.html")]


def test_a_long_formula_leaves_an_ellipsis():
    builder = SourceBuilder("a")
    builder.formula("x" * 31)
    assert styled(builder.build(), Style.FORMULA) == ["…"]


def test_newlines_count_as_lines():
    source = built("one\ntwo\n", "\n", "four")
    assert [line_of(source, word) for word in ("one", "two", "four")] == [1, 2, 4]


def test_the_file_names_a_document_with_no_heading():
    assert built("Words.").title == "week1"


def test_a_document_with_no_text_is_refused():
    with pytest.raises(InputError, match=r"week1\.txt: the page has no text"):
        built(" \u200b\n")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.text("ab \n\t\u00a0\u00adﬁ", max_size=6), st.integers(0, 2), st.booleans()), max_size=12))
def test_splitting_text_into_pieces_changes_nothing(pieces):
    builder, expected = SourceBuilder("a"), ["x"]
    builder.add("x")
    for text, style, ends_block in pieces:
        builder.add(text, style)
        expected[-1] += text
        if ends_block:
            builder.block()
            expected.append("")
    source = builder.build()
    check_offsets(source)
    assert blocks(source) == [line for line in map(one_line, expected) if line]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_alike_however_it_was_saved(encoding, line_end):
    text = "The café’s “menu” – in full.\nIt lists crème brûlée.\n"
    assert decode(text.replace("\n", line_end).encode(encoding), "a.txt") == text


def test_a_quoted_charset_counts_only_in_a_page():
    data = '<meta charset="latin1"> é'.encode()
    assert decode(data, "a.md").endswith(" é")
    assert decode_markup(data, "a.html").endswith("Ã©")


def test_a_binary_file_is_refused():
    with pytest.raises(InputError, match=r"a\.txt: this is a binary file"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.txt")
