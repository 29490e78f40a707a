"""Our reader is held to docutils, the reference parser, on pages that are made at random."""

import random
import textwrap
from functools import partial

from docutils import nodes
from docutils.core import publish_doctree
from markup_checks import blocks, kinds, links, listings, resource, styled

from spacy_prereq.readers import rst
from spacy_prereq.schema import Style

WORDS = ["queue", "stack", "heap", "a", "tree,", "list.", "snake_case", "2 * 3", "(*)", "é", "東京", "a\\ b", "\\*c"]
MARKED = [
    *("*{}*", "**{}**", "``{}``", "`{}`", "(*{}*)", "“**{}**”", "*{}*\\ s", "x*{}*", ":emphasis:`{}`", "`{}`:strong:"),
    *(":code:`{}`", ":sub:`{}`", "`{} <https://example.org/a_b>`__", "`{} <home_>`__", "home_", "`Two  Words`_"),
    *("|name|", "https://example.org/{}/index.html.", "<https://example.org/{}>", "{}@example.org", "``a\\{} *b*``"),
]
DEFINITIONS = """
.. _home: https://example.org/
   long
.. _two words: home_
.. |name| replace:: plain words
"""
TEXTS = (
    nodes.paragraph | nodes.title | nodes.term | nodes.classifier | nodes.line | nodes.field_name | nodes.attribution
)


def phrase(draw):
    words = (draw.choice(MARKED).format("ring") if draw.random() < 0.3 else draw.choice(WORDS) for _ in range(4))
    return "The " + " ".join(words)


def hang(marker, text):
    return marker + textwrap.indent(text, " " * len(marker))[len(marker) :]


def width(text):
    return len(text) + sum(character in "東京" for character in text)


def padded(text, columns):
    return text + " " * (columns - width(text))


def grid(draw):
    """Two rows of two cells, of which those in a row or those in a column may be one."""
    a, b, c, d = (padded(phrase(draw), 200) for _ in range(4))
    rule, blank = "-" * 200, " " * 200
    return draw.choice(
        [
            f"+{rule}+{rule}+\n|{a}|{b}|\n+{'=' * 200}+{'=' * 200}+\n|{c}|{d}|\n|{a}|{blank}|\n+{rule}+{rule}+",
            f"+{rule}-{rule}+\n|{a} {blank}|\n+{rule}+{rule}+\n|{c}|{d}|\n+{rule}+{rule}+",
            f"+{rule}+{rule}+\n|{a}|{b}|\n|{c}+{rule}+\n|{blank}|{d}|\n+{rule}+{rule}+",
        ]
    )


def simple(draw):
    a, b, c, d = (padded(phrase(draw), 200) for _ in range(4))
    border = f"{'=' * 200}  ==="
    span = f"{a}\n{'-' * 205}\n" * draw.randrange(2)
    return f"{border}\n{span}{a}  {b}\n{border}\n{c}  {d}\n{' ' * 202}{a}\n{d}  {c}\n{border}"


def block(draw, depth):
    def body():
        return "\n\n".join([phrase(draw), *(block(draw, depth + 1) for _ in range(draw.randrange(3)))])

    def items(*markers):
        return draw.choice(["\n", "\n\n"]).join(hang(marker, body()) for marker in markers)

    leaves = [
        lambda: f"{phrase(draw)}\n{phrase(draw)}",
        lambda: f"A. Einstein {phrase(draw)}\nwent on.",
        lambda: f"{phrase(draw)}{draw.choice(['::', ' ::'])}\n\n    code *a*\n\n      more\n\n..",
        lambda: "Quoted::\n\n> one\n> two",
        lambda: ">>> 1 + 1\n2",
        lambda: f"| {phrase(draw)}\n  {phrase(draw)}\n|   {phrase(draw)}",
        lambda: f".. a comment\n   {phrase(draw)}\n\n..",
        lambda: ".. code::\n   :class: wide\n\n   print(1)\n\n..",
        lambda: grid(draw),
        lambda: simple(draw),
    ]
    nested = [
        lambda: items("- ", "- "),
        lambda: items(*draw.choice([("1. ", "2. "), ("#. ", "#. "), ("(a) ", "(b) "), ("iv) ", "v) ")])),
        lambda: items(":one: ", ":two words: "),
        lambda: f"{phrase(draw)}{draw.choice(['', ' : kind'])}\n{hang('  ', body())}",
        lambda: f"Said:\n\n{hang('   ', body())}\n\n   -- {phrase(draw)}",
        lambda: f".. note:: {hang('   ', body()).lstrip()}\n\n..",
        lambda: f".. [#] {hang('   ', body()).lstrip()}\n\n..",
    ]
    return draw.choice(leaves + nested * (depth < 2))()


def page(draw):
    titles = ["=====\n One\n=====", "Two\n---", "Three\n~~~~~", "Four\n----"]
    return "\n\n".join(part for title in titles for part in (title, block(draw, 0))) + "\n" + DEFINITIONS


def nodes_of(tree, types):
    return list(tree.findall(lambda node: isinstance(node, types)))


def plain(node):
    return " ".join(node.astext().split())


def kind(node):
    if isinstance(node, nodes.title):
        return len(node.parent.section_hierarchy())
    node = node.parent if isinstance(node, nodes.classifier) else node
    while node is not None and not isinstance(node, nodes.list_item | nodes.term | nodes.definition | nodes.entry):
        node = node.parent
    return "paragraph" if node is None else "cell" if isinstance(node, nodes.entry) else "item"


def test_the_text_and_its_markup_are_those_of_docutils():
    for seed in range(25):
        text = page(random.Random(seed))
        tree = publish_doctree(text, settings_overrides={"doctitle_xform": False, "halt_level": 2, "report_level": 2})
        for unshown in nodes_of(tree, nodes.system_message):
            unshown.parent.remove(unshown)
        source = rst.read(resource("page.rst", text))

        found = partial(nodes_of, tree)
        assert blocks(source) == list(map(plain, found(TEXTS))), text
        assert kinds(source) == list(map(kind, found(TEXTS))), text
        assert listings(source) == [
            ("code", node.astext()) for node in found(nodes.literal_block | nodes.doctest_block)
        ]
        assert links(source) == [(plain(node), node["refuri"]) for node in found(nodes.reference)], text
        for style, types in (Style.ITALIC, nodes.emphasis | nodes.title_reference), (Style.CODE, nodes.literal):
            assert " ".join(styled(source, style)) == " ".join(map(plain, found(types))), text
