import shutil
import subprocess
from pathlib import Path

import pytest
from course.courses import course, page, taught, used
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_prereq import audit
from spacy_prereq.cli import main
from spacy_prereq.course.audit.fixing import plan_fixes
from spacy_prereq.schema import Heading

TEACHERS = {
    "md": "# Functions\n\n## Kept values\n\nA closure is...\n",
    "rst": "F\n=\n\nKept values\n-----------\n\nA closure",
}
LINK = "(b.md#kept-values)"


def fixed(folder, text, kind="md", teacher=None, line=3):
    """The bytes of a page, once a link for "closure" is added."""
    data = text.encode() if isinstance(text, str) else text
    (folder / f"a.{kind}").write_bytes(data)
    (folder / f"b.{kind}").write_text(teacher or TEACHERS[kind])
    pages = (
        page("a", used("closure", line=1)),
        page("b", taught("closure", line=9), headings=(Heading("Kept values", line),)),
    )
    for each in pages:
        each.id = each.id.replace("md", kind)
    audited = course(*pages, root=str(folder))
    for fix in plan_fixes(audited, audit(audited)):
        fix.write()
    return (folder / f"a.{kind}").read_bytes()


NO_PROSE = [
    "# A closure",
    "A closure\n=========",
    "```\nclosure\n```",
    "    closure",
    "Call `make closure` now.",
    "See [the closure here](x.md).",
    "See [the closure][ref].",
    "![closure](x.png)",
    "Open https://example.org/closure now, or closure.py, or closure_of, or a closure-like thing.",
    "<!-- closure -->",
    '<div class="x">\nA closure\n</div>',
    "Press <kbd>closure</kbd> or <a href='x'>closure</a>.",
    '!!! note "A closure"\n\n    Mind.',
    ":::tip A closure\nMind.\n:::",
    '{{< figure title="a closure" >}}',
    "Take $a + closure$ and {term}`closure`.",
    "Disclosures and enclosures.",
]


@pytest.mark.parametrize("block", NO_PROSE)
def test_only_prose_gets_the_link(tmp_path, block):
    text = f"---\ntitle: The closure\n---\n\nFirst.\n\n{block}\n\nPass {{}}, then another closure.\n".replace("{}", "§")
    assert fixed(tmp_path, text.replace("§", "Closures")).decode() == text.replace("§", f"[Closures]{LINK}")


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
    st.lists(st.sampled_from(NO_PROSE), max_size=3),
    st.sampled_from(["§", "**§**", "- §", "> §", "| a |\n|---|\n| § |"]),
    st.sampled_from(["", "\n", " \t\n\n"]),
)
def test_nothing_but_the_link_changes(tmp_path_factory, encoding, newline, blocks, shape, end):
    def saved(use):
        text = "\n\n".join(["# Café", "Déjà vu, très naïve.", *blocks, shape.replace("§", f"Pass a {use} in")]) + end
        return text.replace("\n", newline).encode(encoding)

    assert fixed(tmp_path_factory.mktemp("fix"), saved("closure")) == saved(f"[closure]{LINK}")


@pytest.mark.parametrize(
    ("teacher", "line", "link"),
    [
        (None, 4, ":doc:`closure <b>`"),
        ("F\n=\n\n.. _kept:\n\nKept values\n-----------\n\nIt", 6, ":ref:`closure <kept>`"),
    ],
)
def test_restructured_text(tmp_path, teacher, line, link):
    text = "A closure\n=========\n\nA ``closure``, *one closure*, `a closure <x>`_::\n\n    closure\n\nPass a {} in.\n"
    assert fixed(tmp_path, text.format("closure"), "rst", teacher, line).decode() == text.format(link)


@pytest.mark.parametrize(
    ("settings_file", "teacher", "address"),
    [
        ("conf.py", None, "b.md"),
        ("conf.py", "# F\n(kept)=\n## Kept values\n", "#kept"),
        ("mkdocs.yml", "# F\n\n## Kept values {#own}\n", "b.md#own"),
        ("hugo.toml", None, '{{% relref "b.md#kept-values" %}}'),
    ],
)
def test_the_link_is_one_that_the_generator_follows(tmp_path, settings_file, teacher, address):
    (tmp_path / settings_file).touch()
    assert fixed(tmp_path, "Pass a closure.", teacher=teacher).decode() == f"Pass a [closure]({address})."


def test_a_term_that_is_only_ever_code_is_linked_from_outside(tmp_path):
    assert fixed(tmp_path, "Run `closure`.").decode() == f"Run [`closure`]{LINK}."


def test_a_page_with_no_place_for_the_link_is_left_alone(tmp_path):
    assert fixed(tmp_path, "# A closure\n\nText.") == b"# A closure\n\nText."


@pytest.mark.skipif(not shutil.which("git"), reason="git applies the patch")
def test_the_diff_is_what_the_fix_does_once(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    before = (
        b"# Sorting\r\n\r\nTo sort we pass a closure. The closure receives two items. If the closure agrees, they swap."
    )
    Path("docs").mkdir()
    (early := Path("docs/1-sorting.md")).write_bytes(before)
    Path("docs/2-closures.md").write_text("# Closures\n\nA **closure** is a function that captures variables.")
    Path("order.txt").write_text("1-sorting.md\n2-closures.md")
    command = ["audit", "docs", "--order", "order.txt"]
    assert (main([*command, "--diff"]), early.read_bytes()) == (1, before)
    subprocess.run(["git", "apply"], input=capsysbinary.readouterr().out, check=True)
    patched = early.read_bytes()
    assert patched == before.replace(b"a closure", b"a [closure](2-closures.md)")
    early.write_bytes(before)
    for _ in range(2):
        assert (main([*command, "--fix"]), early.read_bytes()) == (0, patched)
