import pytest
from markup_checks import blocks, line_of, listings, resource

from spacy_prereq.readers import markdown, rst
from spacy_prereq.schema import InputError

FILES = {
    "guide/lever.md": "---\ntitle: Part\n---\nA lever turns.\n",
    "guide/lever.rst": "A lever turns.\n",
    "_includes/tip.md": "A {{ include.tool }} turns.",
    "shared/all.md": "No.\n<!-- ANCHOR: x -->\n<!-- --8<-- [start:y] -->\nA lever turns.\n"
    "<!-- --8<-- [end:y] -->\n<!-- ANCHOR_END: x -->\nNor this.",
    "shared/all.txt": "No.\nBEGIN\nA lever turns.\nEND\nNor this.",
    "guide/loop.md": "Once.\n\n{{#include loop.md}}\n{{#include page.md}}",
    "guide/page.md": "The page itself.",
    "guide/code.py": "import os\n# ANCHOR: m\nturn()\n# ANCHOR_END: m\n",
    "guide/.env": "password",
}


def read(text, extension="md"):
    return (rst if extension == "rst" else markdown).read(resource(f"guide/page.{extension}", text, FILES))


@pytest.mark.parametrize(
    "extension, directive",
    [
        ("md", "```{include} lever.md\n```"),
        ("md", ":::{include} /shared/all.txt\n:start-after: BEGIN\n:end-before: END\n:::"),
        ("md", "```{include} ../shared/all.txt\n---\nstart-line: 2\nend-line: 3\n---\n```"),
        ("md", "{{#include lever.md}}"),
        ("md", "{{#include ../shared/all.md:x}}"),
        ("md", "{{#include ../shared/all.txt:3}}"),
        ("md", '--8<-- "shared/all.md:y"'),
        ("md", '--8<-- "docs/shared/all.txt:3:3"'),
        ("md", "--8<--\nguide/lever.md\n; shared/all.md\n--8<--"),
        ("md", '{% include tip.md tool="lever" %}'),
        ("md", "{% include_relative lever.md %}"),
        ("md", '{% include-markdown "../shared/all.txt" start="BEGIN" end="END" %}'),
        ("md", '{{% include "/guide/lever" %}}'),
        ("md", '{{< readfile file="lever.md" >}}'),
        ("md", "<!--@include: ./lever.md-->"),
        ("md", "[part](lever.md ':include')"),
        ("md", "[!INCLUDE [part](lever.md)]"),
        ("md", "{!lever.md!}"),
        ("qmd", "{{< include lever.md >}}"),
        ("rmd", "```{r, child='lever.md'}\n```"),
        ("mdx", "import Lever from './lever.md';\n\n<Lever />"),
        ("rst", ".. include:: lever.rst"),
        ("rst", ".. note::\n\n   .. include:: /shared/all.txt\n      :start-after: BEGIN\n      :end-before: END"),
    ],
)
def test_a_file_is_read_where_it_is_included(extension, directive):
    source = read(f"Before.\n\n{directive}\n\nAfter.\n", extension)
    assert (blocks(source), source.warnings) == (["Before.", "A lever turns.", "After."], [])
    assert 3 <= line_of(source, "A lever") <= 3 + directive.count("\n")
    assert line_of(source, "After") == 5 + directive.count("\n")


@pytest.mark.parametrize(
    "extension, text",
    [
        ("md", "```python\n{{#include code.py:m}}\n```"),
        ("md", "```{literalinclude} code.py\n:lines: 3\n```"),
        ("rst", ".. literalinclude:: code.py\n   :start-at: turn\n   :end-at: )"),
    ],
)
def test_included_code_is_code(extension, text):
    source = read(f"Run it.\n\n{text}\n", extension)
    assert (source.text, listings(source)) == ("Run it.", [("code", "turn()")])


@pytest.mark.parametrize(
    "extension, text",
    [
        ("md", "````md\n```{include} lever.md\n```\n````"),
        ("md", "```\n{% include_relative lever.md %}\n```"),
        ("md", "Write `{{#include lever.md}}` or \\{{#include lever.md}}."),
        ("md", "<!--\n{{#include lever.md}}\n-->"),
        ("mdx", "import A from './lever.md';\n\n{/*\n<A />\n*/}"),
        ("md", "{% raw %}\n{% include_relative lever.md %}\n{% endraw %}"),
        ("rst", "Write::\n\n   .. include:: lever.rst"),
        ("rst", ".. code-block:: rst\n\n   .. include:: lever.rst\n\n..\n   .. include:: lever.rst"),
    ],
)
def test_a_directive_that_is_quoted_or_commented_out_includes_nothing(extension, text):
    assert "turns" not in repr(read(f"Words.\n\n{text}\n", extension))


def test_too_many_includes_are_refused_even_if_they_are_the_same():
    with pytest.raises(InputError, match="more than 10,000 includes"):
        read("{{#include lever.md}}\n" * 10_001)


def test_a_circle_is_read_once():
    assert read("Start.\n\n{{#include loop.md}}\n\n{{#include loop.md}}").text == "Start.\n\nOnce."


@pytest.mark.parametrize(
    "text, cause",
    [
        ("{{#include ../../lever.md}}", "it lies outside the material"),
        ("```{include} .env\n```", "it is hidden, unpublished or excluded"),
        ("{{#include lever.md:nowhere}}", "the part that is asked for is not in it"),
        ("{{#include lever.rst}}", "it is in another markup"),
    ],
)
def test_what_is_not_read_is_reported(text, cause):
    source = read(f"Words.\n\n{text}\n")
    assert (source.text, [warning.rpartition(": ")[2] for warning in source.warnings]) == ("Words.", [cause])
