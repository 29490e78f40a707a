import pytest
from markup_checks import blocks, kinds, line_of, links, listings, resource, styled

from spacy_prereq.readers import html
from spacy_prereq.schema import Comment, InputError, Style

PROSE = "<p>A long plain sentence gives the page the look of its body text, against which the rest stands out.</p>"


def read(markup, files=None, id="unit/page.html"):
    return html.read(resource(id, markup, files))


@pytest.mark.parametrize(
    ("css", "style"),
    [
        (".k{font-weight:600}", Style.BOLD),
        (".k{font:italic 700 1em/1.2 serif}", Style.BOLD | Style.ITALIC),
        (".k{font-weight:bold;font:1em serif}", 0),
        ("p .k{font-style:italic} .k{font-style:normal}", Style.ITALIC),
        ("#t{font-weight:bold} .k{font-weight:normal!important}", 0),
        (":where(#t){font-weight:bold} span{font-weight:normal}", 0),
        ("span{font-weight:bold} @layer base{#t{font-weight:normal}}", Style.BOLD),
        (":root{--w:700;--v:var(--w)} .k{font-weight:var(--v)}", Style.BOLD),
        (".k{--a:var(--b);--b:var(--a);color:var(--a)}", 0),
        (".k{color:var(--missing, rgb(200, 0, 0))}", Style.COLORED),
        (".k{color:oklch(0.6 0.2 30)}", Style.COLORED),
        ("body{color:#222} .k{color:#000}", 0),
        ("p{color:navy;font-size:20px} .k{font-size:20px}", 0),
        ("html{font-size:10px} body{font-size:1.6rem} .k{font-size:2rem}", Style.BIG),
        (".k{font-family:'Courier New'}", Style.CODE),
        ("p{.k{font-weight:bold}}", Style.BOLD),
        ("@media print{.k{font-weight:bold}} @media (max-width:600px){.k{display:none}}", 0),
        ("@media screen and (min-width:40em){.k{font-weight:bold}}", Style.BOLD),
        ("@media (prefers-color-scheme: dark){.k{color:white}}", 0),
        (".k:hover,.k::before,.k:unknown-state{font-weight:bold}", 0),
        (".k{margin:0;background:url(a;b:c/*.png);/* ; */font-weight:bold;top:0}", Style.BOLD),
        (".x::after{content:'/*;a:b}'} .y{margin:0} .k{border:0;font-style:italic}/* */", Style.ITALIC),
        ("@media print{.x{margin:0}} p{margin:0;span:first-child{font-weight:bold}}", Style.BOLD),
        (".x{top:0}} .y{margin:0} .k{font-style:italic}", Style.ITALIC),
        ("@odd; .x{color} .y{;;} .k{font-weight:BOLD", Style.BOLD),
    ],
)
def test_the_cascade_decides_the_style(css, style):
    source = read(f"<style>{css}</style>{PROSE}<p>It is <span id=t class=k>torque</span>.</p>")
    assert [(source.text[run.start : run.end], run.style, run.marker) for run in source.runs] == [
        ("torque", style, "k")
    ]


def test_an_export_with_a_class_for_each_run():
    css = "".join(f"span.c{number}{{font-weight:{700 if number == 7 else 400}}}" for number in range(300))
    spans = " ".join(f"<span class=c{number}>w{number}</span>" for number in range(300))
    assert styled(read(f"<style>{css}</style><p>{spans}"), Style.BOLD) == ["w7"]


def test_a_repeated_sheet_counts_where_it_last_stands():
    bold, plain = "<style>.k{font-weight:bold}</style>", "<style>.k{font-weight:normal}</style>"
    assert styled(read(f"{bold}{plain}{bold}<p>A <span class=k>lever</span>"), Style.BOLD) == ["lever"]


def test_body_text_is_the_commonest_and_not_the_first():
    source = read(f"<p style='color:red'>Warning</p><div style='color:green'>{PROSE}</div>")
    assert styled(source, Style.COLORED) == ["Warning"]


def test_old_tags_and_terms():
    source = read(
        f"{PROSE}<p><font color=cc0000>red</font> <font size=+2>large</font> <dfn>mole</dfn> "
        "<em class=firstterm>tuple</em> <a href=x.html style='color:blue'>link</a> <tt>ls</tt><dl><dt>ion<dd>An atom."
    )
    assert styled(source, Style.COLORED) == ["red"]
    assert styled(source, Style.BIG) == ["large"]
    assert styled(source, Style.TERM) == ["mole", "tuple", "ion"]
    assert styled(source, Style.CODE) == ["ls"]
    assert links(source) == [("link", "x.html")]


def test_linked_sheets_are_followed_within_the_material():
    files = {
        "css/a b.css": "@import 'deep/c.css'; @import url(../../secret.css);",
        "css/deep/c.css": "@import '../a b.css'; .k{font-weight:bold}",
    }
    source = read(
        "<link rel=stylesheet href='../css/a%20b.css?v=2'><link rel=stylesheet href=gone.css>"
        "<link rel=stylesheet href='https://example.org/x.css'><p>A <span class=k>lever</span> turns.",
        files,
    )
    assert styled(source, Style.BOLD) == ["lever"]
    assert source.warnings == ["the stylesheet '../../secret.css' lies outside the material, and was not read"]


@pytest.mark.parametrize(
    "unshown",
    [
        "<span hidden>no</span>",
        "<del>no</del>",
        "<span style='visibility:hidden'>no</span>",
        "<span style='position:absolute;left:-9999px'>no</span>",
        "<span class=sr-only>no</span>",
        "<noscript>no</noscript><svg><text>no</text></svg>",
        "<sup><a href='#fn1'>1</a></sup>",
        "<a href='#here'>¶</a>",
        "<span style='mso-hide:all'>no</span><a class=msocomanchor href='#_msocom_1'>[JS1]</a>",
        "<span style='position:absolute;top:-999em'>no</span>",
        "<sup class='noprint Inline-Template'>[citation needed]</sup>",
        "<span class=copy-btn>Copy</span><a href='#'>Copy to clipboard</a>",
        "\u2066\u2069\u034f",
    ],
)
def test_what_does_not_show_is_left_out(unshown):
    assert blocks(read(f"<p>Mass{unshown} is conserved.</p>")) == ["Mass is conserved."]


@pytest.mark.parametrize(
    "markup",
    [
        "<body style='display:none'><p>Mass is conserved.",
        "<div role=tabpanel hidden>Mass is conserved.</div>",
        "<p>Mass is conserved.</p><META",
        "<p>Mass is conserved.</p><meta<meta",
        "<p>Mass is conserved.<svg><a xlink:href='x'></a></svg>",
        "<details>Mass is conserved.</details>",
        "<div style='visibility:hidden'>no <span style='visibility:visible'>Mass is conserved.</span></div>",
        "<p><button>Mass</button> is conserved.</p>",
        "<div class='lesson math'><p>Mass is conserved.</p></div>",
        "<?xml version='1.0'?><html><head><title/><script src='a.js'/></head><body><p>Mass is conserved.</p>",
    ],
)
def test_what_a_reader_can_see_is_kept(markup):
    assert blocks(read(markup)) == ["Mass is conserved."]


def test_blocks_have_their_kinds():
    source = read(
        "<p class=MsoTitle>Waves</p><h3>Kinds</h3><ul><li><p>Sound<li>Light</ul>"
        "<p class=MsoListParagraph><span style='mso-list:Ignore'>·</span>Water</p>"
        "<table><caption>Speeds</caption><tr><td>air<td>fast</table>One<br>line<br><br>Another"
    )
    assert blocks(source) == [
        "Waves",
        "Kinds",
        "Sound",
        "Light",
        "Water",
        "Speeds",
        "air",
        "fast",
        "One line",
        "Another",
    ]
    assert kinds(source) == [1, 3, "item", "item", "item", "caption", "cell", "cell", "paragraph", "paragraph"]


def test_a_google_docs_export():
    source = read(
        "<style>.title{font-size:26pt}</style><p class=title>Ohm</p>"
        f"{PROSE}<div><p><a href=#cmnt_ref1 id=cmnt1>[a]</a>Is this right?</p></div>"
    )
    assert (source.title, kinds(source)) == ("Ohm", [1, "paragraph"])


def test_a_text_file_in_pre_tags_is_prose():
    source = read(
        "<h1>Notes</h1>\n<pre>\n" + "The load is the weight of a thing that is moved.\n\n" * 5 + "Last.</pre>"
    )
    assert (len(blocks(source)), source.listings, line_of(source, "Last")) == (7, [], 13)
    assert blocks(read("<h1>Code</h1><pre>" + "total = total + price\n" * 20)) == ["Code"]


@pytest.mark.parametrize("css", ["p{width:" + "9" * 5000 + "}", "p{color:" + "(" * 5000], ids=["digits", "brackets"])
def test_an_absurd_sheet_is_ignored(css):
    assert read(f"<style>{css}</style><p style='{css[2:]};color:red'>Words.").text == "Words."


def test_a_code_block_keeps_its_lines():
    source = read("<p>Run:</p><pre><span class=linenos>1</span>a = 1<br><div>  b</div><div>c</div></pre><p>Done.")
    assert blocks(source) == ["Run:", "Done."]
    assert listings(source) == [("code", "a = 1\n  b\nc")]


MATHML = "<math><semantics><mi>x</mi><annotation encoding='application/x-tex'>\\chi</annotation></semantics></math>"


@pytest.mark.parametrize(
    "formula",
    [
        MATHML,
        f"<span class=katex><span class=katex-mathml>{MATHML}</span><span class=katex-html>x</span></span>",
        f"<mjx-container><mjx-math>x</mjx-math><mjx-assistive-mml>{MATHML}</mjx-assistive-mml></mjx-container>",
        "<span class=MathJax_Preview>x</span><span class=MathJax><i>x</i></span><script type=math/tex>x</script>",
        f"<span class=mwe-math-element><span style='display:none'>{MATHML}</span><img alt=x></span>",
        "<span class=math>\\(x\\)</span>",
        "<img class=math alt=x src=x.png>",
        "\\(x\\)",
    ],
)
def test_an_inline_formula_is_read_once(formula):
    source = read(f"<p>Let {formula} grow.</p>")
    assert (source.text, styled(source, Style.FORMULA)) == ("Let x grow.", ["x"])


@pytest.mark.parametrize("formula", ["\\[x\\]", "$$x$$", "<math display=block><mi>x</mi></math>"])
def test_a_display_formula_is_a_listing(formula):
    source = read(f"<p>Then{formula}holds.</p>")
    assert (source.text, listings(source)) == ("Then holds.", [("formula", "x")])


def test_dollars_are_money_unless_the_page_says_otherwise():
    assert read("<p>Pay $x$ now.").text == "Pay $x$ now."
    assert read("<script>MathJax={tex:{inlineMath:[['$','$']]}}</script><p>Pay $x$ or $5.").text == "Pay x or $5."


def test_lines_are_those_of_the_source():
    source = read(
        "<nav>\n<a href=a>second</a>\n</nav><p\nclass=x>first\nsecond <a\nhref=y\n>third</a> <!--\n-->fourth\n"
        "<math>\n<mi>x</mi>\n</math> fifth</p><div><pre>\ncode\n</pre>sixth</div>\n<!-- spacy-prereq: ignore mass -->"
    )
    words = ("first", "second", "third", "fourth", "fifth", "sixth")
    assert [line_of(source, word) for word in words] == [4, 5, 7, 8, 11, 13]
    assert source.comments == [Comment(14, "ignore mass")]


def test_markup_may_be_text_or_bytes():
    markup = "<meta charset=latin1><p>café\r\nau lait"
    assert html.read_markup(markup, "a") == html.read_markup(markup.encode("latin1"), "a")


def test_unclosed_tags_may_nest_deeply():
    assert read("<font>word " * 1500).text == " ".join(["word"] * 1500)


@pytest.mark.parametrize("depth", [3_000, 200_000])
def test_absurd_nesting_is_refused(depth):
    with pytest.raises(InputError, match=r"page\.html: its elements are nested more than 2,000 deep"):
        read("<div>" * depth + "word")


@pytest.mark.parametrize("markup", ["", "<nav><a href=a>Home</a></nav>", "<frameset><frame src=a></frameset>"])
def test_a_page_with_no_text_is_refused(markup):
    with pytest.raises(InputError, match="has no text"):
        read(markup)


def test_code_in_a_table_with_line_numbers_and_a_span_for_each_line():
    code = "<pre><span class=line>a = 1</span><span class=line>b = 2</span></pre>"
    source = read(f"<p>Run:</p><table><tr><td class=gutter><pre>1\n2</pre><td>{code}</table>")
    assert listings(source) == [("code", "a = 1\nb = 2")]


def test_a_word_broken_at_the_end_of_a_source_line_is_rejoined():
    source = read("<p>A thermo-\n  meter is <b>heat-\nresistant</b>, unlike <code>a-\nb</code>.")
    assert (source.text, line_of(source, "unlike")) == ("A thermometer is heat-resistant, unlike a- b.", 3)
