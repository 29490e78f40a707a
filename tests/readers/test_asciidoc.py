import pytest
from markup_checks import blocks, kinds, line_of, links, listings, resource, styled

from spacy_prereq.readers import asciidoc
from spacy_prereq.schema import InputError, Style

GUIDE = """= Baking Bread
The Bakery <bread@example.org>
v1.0, 2020-01-01
:flour: strong \\
  flour
:parts: parts

include::{parts}/dough.adoc[leveloffset=+1]

[[baking]]
== Baking

// spacy-prereq: ignore oven
[WARNING]
.Hot ovens
====
Wear gloves,footnote:[Thick *ones*.] and see
xref:tools.adoc[the tools].
====

////
include::parts/old.adoc[]
////

* Heat it.
+
[source,sh]
----
include::timer.sh[tag=set]
----
. Bake
it.

proofing:: The last rise.
crumb::
  The inside.

[cols="1,2"]
|===
|Loaf 2+|Heat \\| time

a|Rye
bread
|===

image::loaf.png[A loaf]
"""
FILES = {
    "parts/dough.adoc": "= Dough\n\nNOTE: (((gluten)))Wet {flour} makes *gluten*.\n\ninclude::dough.adoc[]\n",
    "parts/old.adoc": "Old.",
    "timer.sh": "ls\n# tag::set[]\ntimer 20\n# end::set[]\n",
    "tags.adoc": "a\n// tag::x[]\nb\n// tag::y[]\nc\n// end::y[]\n// end::x[]\nd\n",
    "partials/note.adoc": "A note.",
}


def read(text):
    return asciidoc.read(resource("index.adoc", text, FILES))


def test_a_guide_is_read_with_its_includes_and_attributes():
    source = read(GUIDE)
    assert list(zip(kinds(source), blocks(source), strict=True)) == [
        *((1, "Baking Bread"), (2, "Dough"), ("paragraph", "Wet strong flour makes gluten."), (2, "Baking")),
        *(("caption", "Hot ovens"), ("paragraph", "Wear gloves, and see the tools."), ("paragraph", "Thick ones.")),
        *(("item", text) for text in ("Heat it.", "Bake it.", "proofing", "The last rise.", "crumb", "The inside.")),
        *(("cell", text) for text in ("Loaf", "Heat | time", "Rye bread")),
    ]
    assert styled(source, Style.TERM) == ["proofing", "crumb"]
    assert (listings(source), links(source)) == ([("code", "timer 20")], [("the tools", "tools.adoc")])
    assert [line_of(source, words) for words in ("Wet", "Wear", "the tools", "Rye")] == [8, 17, 18, 42]
    assert (source.comments, source.warnings) == ([(13, "ignore oven")], [])


@pytest.mark.parametrize(
    "written, shown",
    [
        ("a_b_c, 2 * 3 * 4, C++ and C++, std::vector, {unset}", "a_b_c, 2 * 3 * 4, C++ and C++, std::vector, {unset}"),
        ("\\*a* +*b*+ `+{sp}+` pass:[<u>c</u>] {cpp} &amp;", "*a* *b* {sp} c C++ &"),
        ('H~2~O, x^2^ -- "`so`" -> `a->b` +\nend', "H2O, x2 — “so” → a->b end"),
        ("A ((loaf))(((bread, rye))) [[id]]rises, stem:[a^2].", "A loaf rises, a^2."),
        (
            "<<a>>, <<b,Rye>>, https://a.org/_b_[site^], kbd:[F1] menu:File[Save]",
            "this section, Rye, site, F1 File > Save",
        ),
        (":a:\nifdef::a,b[]\nA\nifdef::a+b[]\nB\nendif::[]\nendif::[]\nifndef::b[C]\nifdef::b[D]", "A C"),
        (':n: 10\n:n2!:\nifeval::[{n} > 9]\nA\nendif::[]\nifeval::["{backend}" == "pdf"]\nB\nendif::[]', "A"),
        ("include::tags.adoc[tag=x]", "b c"),
        ("include::tags.adoc[tags=x;!y]", "b"),
        ("include::tags.adoc[tags=**;!x]", "a d"),
        ("include::tags.adoc[lines=1;8..-1]", "a d"),
        ("A.\n\n[.notes]\n--\nSay this.\n\nAnd this.\n--\n\n[NOTE.speaker]\nPause.\n\nB.", "A.\n\nB."),
        ("include::partial$note.adoc[]", "A note."),
        ("Title\n=====\n\nText.\n\n  literal\n\n[comment]\nGone.\n\n[stem]\n++++\nx\n++++", "Title\n\nText."),
        (',===\na,"b, c"\n,===', "a\n\nb, c"),
    ],
)
def test_what_shows(written, shown):
    assert read(written).text == shown


def test_styles():
    source = read("A *bold _mixed_* word, un**real**, `*code*`, #marked# and a [.term]#lever#.")
    assert styled(source, Style.BOLD) == ["bold", "mixed", "real", "code"]
    assert [styled(source, style) for style in (Style.CODE, Style.COLORED, Style.TERM)] == [
        ["code"],
        ["marked"],
        ["lever"],
    ]


def test_an_include_is_never_read_from_outside():
    source = read("A.\n\ninclude::../b.adoc[]\ninclude::/etc/hostname[]\ninclude::c.adoc[opts=optional]")
    assert [warning.rpartition(": ")[2] for warning in source.warnings] == ["it lies outside the material"] * 2


def test_attributes_cannot_grow_without_end():
    with pytest.raises(InputError, match="over the limit"):
        read(":a: word\n" + ":a: {a}{a}\n" * 20 + "\n" + "{a}" * 10_000)
