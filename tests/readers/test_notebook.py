import json

import pytest
from markup_checks import blocks, line_of, listings, resource

from spacy_prereq.readers import notebook
from spacy_prereq.schema import InputError

CELLS = [
    {"cell_type": "raw", "source": "---\ntitle: Means\n---"},
    {"cell_type": "markdown", "source": ["A *mean* is\n", "a centre é.\n", "\n", "```\n", "unclosed"]},
    {"cell_type": "code", "outputs": [{"text": ["3.5"], "source": "elsewhere"}], "source": ["mean(x)\n", "x"]},
    {"cell_type": "markdown", "source": []},
    {"cell_type": "markdown", "metadata": {"tags": ["remove-cell"]}, "source": "A draft."},
    {"cell_type": "markdown", "source": "The end.\n<!-- spacy-prereq: ignore end -->"},
]


def read(text):
    return notebook.read(resource("a.ipynb", text))


@pytest.mark.parametrize("indent", [1, None])
def test_cells_are_read_apart_and_point_into_the_file(indent):
    text = json.dumps({"cells": CELLS}, indent=indent)
    source, lines = read(text), text.split("\n")
    assert (source.title, blocks(source)) == ("Means", ["Means", "A mean is a centre é.", "The end."])
    assert listings(source) == [("code", "unclosed"), ("code", "mean(x)\nx")]
    assert all(words in lines[line_of(source, words) - 1] for words in ("Means", "a centre", "The end"))
    assert "ignore end" in lines[source.comments[0].line - 1]


def test_version_3():
    cells = [{"cell_type": "heading", "level": 1, "source": ["Means"]}, {"cell_type": "code", "input": ["x"]}]
    source = read(json.dumps({"worksheets": [{"cells": cells}]}))
    assert (source.title, listings(source)) == ("Means", [("code", "x")])


@pytest.mark.parametrize(
    "text", ['{"cells": [', "[]", '{"cells": [{"cell_type": "code", "source": [1]}]}', "[" * 10**5]
)
def test_other_json_is_refused(text):
    with pytest.raises(InputError, match=r"a\.ipynb: this is not a notebook"):
        read(text)


@pytest.mark.parametrize("unclosed", ["<!-- a draft", "<div><b>", "<font color=red>"])
def test_what_a_cell_leaves_open_ends_with_it(unclosed):
    cells = [{"cell_type": "markdown", "source": text} for text in ("A mean is a centre.", unclosed, "The end.")]
    source = read(json.dumps({"cells": cells}))
    assert (blocks(source), source.runs) == (["A mean is a centre.", "The end."], [])


def test_a_notebook_that_is_mostly_outside_its_slide_show_says_so():
    kinds = ("slide", "skip", "notes")
    cells = [
        {"cell_type": "markdown", "source": kind, "metadata": {"slideshow": {"slide_type": kind}}} for kind in kinds
    ]
    source = read(json.dumps({"cells": cells}))
    assert blocks(source) == ["slide"]
    assert source.warnings == ["2 of its cells are not in its slide show; --notes reads them"]
