import random
from contextlib import suppress

import pytest
from markup_checks import blocks, kinds, line_of, links, listings, resource, styled

from spacy_prereq.readers import rst
from spacy_prereq.readers.builder import NoText
from spacy_prereq.schema import Comment, InputError, Style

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


@pytest.mark.parametrize(
    "table",
    [
        "+---+---+\n| A long | b |\n| cell | |\n+--+",
        "=== ===\nA long cell  b\n=== ===",
        "=== ===\nA long cell  b",
    ],
)
def test_a_table_whose_columns_do_not_line_up_is_read(table):
    source = read(f"{table}\n\nWords.\n\nTitle\n=======\n\nEnd.")
    assert blocks(source) == ["A long cell", "b", "Words.", "Title", "End."]
    assert kinds(source)[:2] == ["cell", "cell"]


def raw(markup):
    return f".. raw:: html\n\n   {markup}\n\n"


@pytest.mark.parametrize(
    "hidden",
    [
        ".. Only:: teacher\n\n   Secret.",
        ".. only:: teacher\n   Secret.",
        ".. comment::\n\n   Secret.",
        ".. rst-class:: hidden\n\n   Secret.",
        ".. rst-class:: hidden\n\nSecret::\n\n   Secret",
        ".. rst-class:: hidden\n\n- Secret.\n\n  Secret.\n\n- Secret.",
        ".. note::\n   :class: hidden\n\n   Secret.",
        ".. code:: python\n   :class: hidden\n\n   Secret",
        ".. reveal:: key\n   :instructoronly:\n\n   Secret.",
        raw("<div hidden>") + "Secret.\n\n" + raw("<p>Secret</p>") + "Secret.\n\n" + raw("Secret</div>"),
        raw("<style>.key {display: none}</style>") + raw("<p class=key>Secret</p>"),
        raw("<div class=key>") + "Secret.\n\n" + raw("</div><style>.key {display: none}</style>"),
        ".. |x| raw:: html\n\n   <script>Secret</script><i hidden>Secret</i><!-- > Secret -->\n\n|x|",
    ],
)
@pytest.mark.parametrize("before", ["One.\n\n", "One.\n", "One.::\n\n"])
def test_what_is_hidden_is_not_read(before, hidden):
    source = read(f"{before}{hidden}\n\nTwo.")
    assert [each.rstrip(":") for each in blocks(source)] == ["One.", "Two."] and "Secret" not in repr(source)


def test_raw_html_hides_no_more_than_it_encloses():
    source = read(
        raw("<p>One.</p><div hidden>") + "Secret.\n\n" + raw("</div><p>Two.</p>") + raw("<div hidden>") + "End."
    )
    assert (blocks(source), line_of(source, "Two")) == (["One.", "Two.", "End."], 9)


@pytest.mark.parametrize(
    "head",
    [".. container:: box", ".. only:: html", ".. figure:: a.png", ".. raw:: HTML", ".. note::\n   :name: a\n      b"],
)
def test_content_needs_no_blank_line_before_it(head):
    source = read(f"{head}\n   Words.\n\n.. code:: c\n   a = 1\n\n.. math::\n   :label: e\n   b = 2\n\nSo::\n   c = 3")
    assert (blocks(source), source.warnings) == (["Words.", "So:"], [])
    assert listings(source) == [("code", "a = 1"), ("formula", "b = 2"), ("code", "c = 3")]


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


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Edit :file:`~/.bashrc`, `vector<int>` and :file:`a\\\\b`.", ["Edit ~/.bashrc, vector<int> and a\\b."]),
        ("See :ref:`isa\\<> here <isa>` and :pep:`8#imports`.", ["See isa<> here and PEP 8."]),
        ("P. Smith wrote it.\nJ. Stat, 79.", ["P. Smith wrote it. J. Stat, 79."]),
        ("A :command:`target <add_target>` and :variable:`X <X\\<N\\>>`.", ["A target and X."]),
        ("1. One\n1. Two", ["One", "Two"]),
        ("-a, --all  Shows all.\n-f FILE    Reads it.", ["-a, --all", "Shows all.", "-f FILE", "Reads it."]),
        (".. deprecated:: 3 Use pop\n   instead.", ["Use pop instead."]),
        (".. only:: html\n\n   Inner\n   -----\n\n   Words.", ["Inner", "Words."]),
        ("A\n=\n\nB\n-\n\nC\n=\n\nSkips\n~~~~~\n\n-----\n\nEnd.", ["A", "B", "C", "Skips", "End."]),
        ("A |c| |br| |X| |no|.\n\n.. |c| unicode:: U+A9 .. sign\n.. |br| raw:: html\n\n   <br>\n.. |x| replace:: |c|",
         ["A © © no."]),
        ("A |a|.\n\n.. |a| replace:: b |a|", ["A b a."]),
        ("A well-\nknown *unclosed rule.\n\nIt is $$x$$ so.", ["A well-known *unclosed rule.", "It is so."]),
        ("One.\n\n.. raw:: html\n\n   <!--\n\nHidden.\n\n.. raw:: html\n\n   --><b>Two.</b>", ["One.", "Two."]),
    ],
)  # fmt: skip
def test_what_shows(text, shown):
    assert blocks(read(text)) == shown


def test_a_link_may_be_anonymous_or_lead_through_other_names():
    source = read(
        "One__, `two`__, three_, `four <b.rst>`_, Four_, |five|_ and loop_.\n\n__ a.rst\n.. __: three_\n"
        ".. _three: c.rst\n.. _five: e.rst\n.. |five| replace:: ``5``\n.. _loop: loop_"
    )
    targets = {"One": "a.rst", "two": "c.rst", "three": "c.rst", "four": "b.rst", "Four": "b.rst", "5": "e.rst"}
    assert dict(links(source)) == targets
    assert styled(source, Style.CODE) == ["5"]


def test_lines_are_true_after_a_broken_link_and_in_every_cell():
    source = read("A `link\n<a.rst>`_ and\nmore.\n\n+---+-----+\n| x | top |\n| y |     |\n+---+-----+")
    assert [line_of(source, word) for word in ("and", "more", "y", "top")] == [2, 3, 7, 6]


def test_a_list_of_links_and_a_next_link_declare_an_order():
    source = read(
        "Course\n======\n\n- :doc:`Start <a>`\n- `Loops <b.rst>`_\n\nSee also\n--------\n\n- :doc:`c`\n- :doc:`d`\n\n"
        "Next: `Start <a.rst>`_"
    )
    assert (source.navigation.menus, source.navigation.next) == ((("a", "b.rst"),), "a.rst")
    assert "Next" not in source.text


def test_a_listing_in_raw_html_is_a_listing():
    source = read(
        "Words.\n\n.. raw:: html\n\n   <pre><b>it</b> is the a &lt; b of the code that is to be run</pre>"
        "<div hidden><pre>answer</pre></div>"
    )
    assert (source.text, listings(source)) == ("Words.", [("code", "it is the a < b of the code that is to be run")])


def test_blocks_that_nest_without_end_are_refused():
    with pytest.raises(InputError, match="nested too deeply"):
        read("- " * 5_000 + "a")


def test_any_jumble_of_markup_is_read_or_refused():
    marks = [*"*`_|\\:<>[]#-+=. \n\n\na1é", "::", ".. ", "``", "\n   ", "+--+\n", "== ==\n", "x:: ", "csv-table::", '"']
    for seed in range(1_000):
        with suppress(NoText):
            source = read("".join(random.Random(seed).choices(marks, k=40)))
            assert all(0 <= start < end <= len(source.text) for start, end, *_ in source.runs + source.links)
