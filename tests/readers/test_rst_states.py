"""Our parser leans on how docutils makes its states, so it is held to the tree that docutils' own gives."""

from docutils import frontend, utils
from docutils.parsers.rst import Parser, states

from spacy_prereq.readers.rst_states import parser_with

TEXT = """\
Title
=====

- One

  1. Inner
  2. Second

- Two::

  > quoted
  > literal

term
  Its *definition*.
other : kind
  Another.

:field: value
:more: value

-a  An option.
-b  Another.

| A line
| block

.. note:: A note.
.. |name| replace:: text
.. _target: https://example.org

=== ===
a   b
=== ===
"""


def test_the_tree_is_that_of_docutils():
    trees = []
    for parser in (parser_with(states.Inliner()), Parser(), parser_with(states.Inliner())):
        document = utils.new_document("page.rst", frontend.get_default_settings(Parser))
        parser.parse(TEXT, document)
        trees.append(document.pformat())
    assert trees[0] == trees[1] == trees[2]
    assert "system_message" not in trees[0]
