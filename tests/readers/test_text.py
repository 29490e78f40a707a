import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markup_checks import blocks, kinds, line_of, resource

from spacy_prereq.readers import text


def read(content):
    return text.read(resource("notes.txt", content))


def test_headings_lists_and_wrapped_paragraphs():
    source = read(
        "Heat\n====\n\nHeat flows from a hot body to a cold one until\nboth are equally warm. It moves in ways:\n"
        "- by touch, which\n  is slow\n- by light\n\n2.1 Measuring heat\n\nUse a calorimeter.\n"
    )
    assert blocks(source)[2:] == ["by touch, which is slow", "by light", "2.1 Measuring heat", "Use a calorimeter."]
    assert kinds(source) == [1, "paragraph", "item", "item", 2, "paragraph"]
    assert (source.title, line_of(source, "both")) == ("Heat", 5)


def test_unwrapped_lines_are_paragraphs():
    sentence = "Heat flows from a hot body to a cold one. " * 5
    assert kinds(read(f"Heat\n{sentence}\n{sentence}")) == [1, "paragraph", "paragraph"]


@pytest.mark.parametrize(
    ("wrapped", "joined"),
    [
        ("a thermo-\nmeter.", "a thermometer."),
        ("the conduc-\ntors.", "the conductors."),
        ("a heat-\nresistant glass.", "a heat-resistant glass."),
        ("the Stefan-\nBoltzmann law.", "the Stefan-Boltzmann law."),
        ("a zorbo-\nflux and a zorbo-flux.", "a zorbo-flux and a zorbo-flux."),
        ("an x-\nray.", "an x-ray."),
        ("first-\nand second-order.", "first- and second-order."),
    ],
)
def test_a_hyphen_at_a_line_end(wrapped, joined):
    source = read(f"{wrapped}\nnext")
    assert (source.text, line_of(source, "next")) == (f"{joined} next", 3)


def test_a_lone_phrase_is_no_heading():
    assert [block.kind for block in text.layout("Kinetic energy")] == ["paragraph"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("Ab.-=#1 \n\r", max_size=60))
def test_layout_gives_ordered_blocks_that_hold_every_letter(content):
    found = text.layout(content)
    bounds = [offset for block in found for offset in block[:2]]
    assert bounds == sorted(bounds)
    assert sum(content.count("A", block.start, block.end) for block in found) == content.count("A")


@pytest.mark.parametrize("gap", ["\n\n", "\r\r\n"])
def test_a_blank_line_in_mid_sentence_ends_no_paragraph(gap):
    lines = [
        "Plants make all of their own food from carbon",
        "dioxide and water, in a process called photo-",
        "synthesis.",
    ]
    source = read(gap.join([*lines, "It needs light."]))
    assert blocks(source) == [" ".join(lines).replace("- ", ""), "It needs light."]
    assert line_of(source, "It needs") == 7
