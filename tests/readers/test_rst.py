import pytest
from markup_checks import blocks, kinds, line_of, links, listings, resource, styled

from spacy_prereq.readers import rst
from spacy_prereq.schema import Comment, Style

PAGE = """\
:tocdepth: 2

Queues
======

A :dfn:`queue` is **fair**, like :class:`~collections.deque`
in :doc:`lists <lists>` and |lang|, with :math:`n` `items <items.html>`_ [#]_::

    .. note:: quoted

.. spacy-prereq: ignore fair

Use
---

.. note:: Mind the
   *front*.

   And the back.

.. code-block:: python
   :linenos:

   q.pop()

.. glossary::

   head
      The first item.

.. toctree::
   :maxdepth: 1

   stacks
   Heaps <heaps>

.. unknown-box:: option

   Still prose.

.. |lang| replace:: Python
"""


def read(text):
    return rst.read(resource("page.rst", text))


def test_a_sphinx_page():
    source = read(PAGE)
    prose = "A queue is fair, like deque in lists and Python, with n items :"
    rest = ["Use", "Mind the front.", "And the back.", "head: The first item.", "Still prose."]
    assert blocks(source) == ["Queues", prose, *rest]
    assert kinds(source)[:3] == [1, "paragraph", 2]
    assert styled(source, Style.TERM) == ["queue", "head"]
    assert styled(source, Style.CODE) == ["deque"]
    assert links(source) == [("deque", "#~collections.deque"), ("lists", "lists"), ("items", "items.html")]
    assert listings(source) == [("code", ".. note:: quoted"), ("code", "q.pop()")]
    assert source.navigation.menus == (("", "stacks", "heaps"),)
    assert source.comments == [Comment(11, "ignore fair")]
    words = ("Queues", "in lists", "Use", "Mind", "And the", "head", "Still")
    assert [line_of(source, word) for word in words] == [3, 7, 13, 16, 19, 29, 39]


def test_no_directive_reads_a_file(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("password")
    source = read(
        f"Words |x|.\n\n.. include:: {secret}\n\n.. literalinclude:: {secret}\n\n.. csv-table::\n   :file: {secret}\n\n"
        f".. |x| raw:: html\n   :file: {secret}\n\n1. .. include:: {secret}\n"
    )
    assert "password" not in repr(source)
    assert f"the file '{secret}' that it includes was not read: it is missing" in source.warnings


def test_a_block_that_cannot_be_parsed_is_reported():
    source = read("Words.\n\n+---+\n| a   |\n+--+\n")
    assert len(source.warnings) == 1 and "Malformed table" in source.warnings[0]


def test_the_rows_of_a_csv_table():
    source = read(
        '.. csv-table:: Kinds\n   :header: a, b\n\n   queue, "A **fair**, plain\n   line"\n   stack, A pile\n'
    )
    assert blocks(source) == ["Kinds", "queue", "A fair, plain line", "stack", "A pile"]
    assert (kinds(source)[1:], styled(source, Style.BOLD), line_of(source, "stack")) == (["cell"] * 4, ["fair"], 6)


def test_prose_that_starts_right_after_its_directive():
    source = read(
        ".. glossary::\n   head\n      The first.\n\n.. versionadded:: 2 A tail.\n\n.. deprecated:: 3\n   Use pop.\n\n"
        ".. raw:: html\n\n   <p>Raw words.</p>\n"
    )
    assert blocks(source) == ["head: The first.", "A tail.", "Use pop.", "Raw words."]


def test_autodoc_is_reported_once():
    [warning] = read("Words.\n\n.. automodule:: a\n   :members:\n\n.. autoclass:: a.B\n").warnings
    assert "autodoc" in warning


@pytest.mark.parametrize("unit", ["-", "a-", "/"])
def test_a_very_long_run_without_spaces_is_plain_text(unit):
    run = f"x{unit * 20_000}y"
    source = rst.read(resource("a.rst", f"A **force** {run} is a *push*."))
    assert source.text == f"A force {run} is a push."


def test_a_long_paragraph_keeps_its_words_and_marks():
    source = rst.read(
        resource("a.rst", "It is a **fair queue** and *more\nthan that*. " * 200 + "\n\n" + "`a\n" * 1500)
    )
    assert styled(source, Style.BOLD) == ["fair queue"] * 200
    assert blocks(source) == [("It is a fair queue and more than that. " * 200).strip(), ("`a " * 1500).strip()]
