import pytest
from markup_checks import blocks, kinds, line_of, links, listings, resource, styled

from spacy_prereq.readers import markdown
from spacy_prereq.schema import Comment, Style


def read(text, id="page.md"):
    return markdown.read(resource(id, text))


def test_commonmark():
    source = read(
        "Ratios\n======\n\nA **ratio** is *é* `a*b*` [here][r] ![a chart](c.png)and <b>so</b>.[^1]\n\n- one\n\n"
        "| a |\n|---|\n| b |\n\nrate\n: A ratio.\n\n```py\nx = '<b>'\n```\n\n[r]: rate.md\n[^1]: A note.\n"
    )
    assert blocks(source) == [
        "Ratios",
        "A ratio is é a*b* here and so.",
        "one",
        "a",
        "b",
        "rate",
        "A ratio.",
        "A note.",
    ]
    assert kinds(source) == [1, "paragraph", "item", "cell", "cell", "item", "item", "paragraph"]
    assert styled(source, Style.BOLD) == ["ratio", "so"]
    assert styled(source, Style.TERM) == ["rate"]
    assert links(source) == [("here", "rate.md")]
    assert listings(source) == [("code", "x = '<b>'")]
    assert [line_of(source, words) for words in ("A ratio is", "one", "rate", "A note")] == [4, 6, 12, 20]


@pytest.mark.parametrize(
    "front_matter",
    [
        "---\ntitle: 'Week 2: rates'\nsidebar_position: 3\n---",
        "---\ntitle: Week 2: rates\ntags: [unclosed\nnav_order: 3\n...",
        "\ufeff---\r\ntitle: >-\r\n  Week 2:\r\n  rates\r\nsidebar:\r\n  order: 3\r\n---",
        '+++\ntitle = "Week 2: rates"\nweight = 3\n+++',
        '{\n  "title": "Week 2: rates",\n  "tags": ["a"],\n  "weight": 3\n}',
    ],
)
def test_front_matter(front_matter):
    source = read(f"{front_matter}\n\n## First\n\nWords.")
    assert (source.title, source.navigation.position) == ("Week 2: rates", 3)
    assert blocks(source) == ["Week 2: rates", "First", "Words."]
    assert line_of(source, "Week 2") == 2
    assert line_of(source, "Words") == front_matter.count("\n") + 5


def test_a_title_in_front_matter_reads_as_the_heading_that_a_site_shows():
    body = "## Uses\n\nA **rate** is [a ratio](ratio.md).\n\n```\nx\n```\n<!-- spacy-prereq: ignore rate -->"
    fields = "# spacy-prereq: ignore-next-line\ntitle: The `rate` function"
    shown = "<!-- spacy-prereq: ignore-next-line -->\n# The `rate` function"
    assert read(f"---\n{fields}\n---\n{body}") == read(f"\n{shown}\n\n{body}")


@pytest.mark.parametrize("title", ["", "null", "~", "# to do", "{{ site.title }}"])
def test_a_title_that_names_nothing_gives_no_heading(title):
    source = read(f"---\ntitle: {title}\n---\nWords.")
    assert (source.title, blocks(source)) == ("page", ["Words."])


@pytest.mark.parametrize("heading", ["# On rates", "## Rates"])
def test_a_page_with_its_own_heading_gets_no_second(heading):
    assert blocks(read(f"---\ntitle: Rates\n---\n{heading}\n\nWords.")) == [heading.lstrip("# "), "Words."]


def test_stray_characters_do_not_undo_the_markup():
    assert kinds(read("#\u00a0Rates\n\n\x1b[32m- a\x1b[0m ra\0tio")) == [1, "item"]


def test_prose_between_rules_is_not_front_matter():
    assert blocks(read("---\n\nA rate is a ratio.\n\n---\n\nMore.")) == ["A rate is a ratio.", "More."]


@pytest.mark.parametrize(
    "callout",
    [
        '!!! note "Keep this"\n\n    A **rate** is a ratio.\n',
        '???+ tip "Keep this"\n    A **rate** is a ratio.\n',
        '=== "Keep this"\n\n    !!! note\n\n        A **rate** is a ratio.\n',
        ":::tip Keep this\nA **rate** is a ratio.\n:::",
        ":::tip[Keep this]\n\nA **rate** is a ratio.\n\n:::",
        '::: {.callout-note title="Keep this"}\nA **rate** is a ratio.\n:::',
        "/// note | Keep this\nA **rate** is a ratio.\n///",
        "> [!NOTE] Keep this\n> A **rate** is a ratio.\n",
        "```{admonition} Keep this\n:class: tip\n\nA **rate** is a ratio.\n```",
        "````{prf:definition} Keep this\n---\nlabel: rate\n---\nA **rate** is a ratio.\n```\ncode\n```\n````",
        ":::{admonition} Keep this\nA **rate** is a ratio.\n:::",
    ],
)
def test_a_callout_is_prose(callout):
    text = f"Before.\n\n{callout}\nAfter.\n"
    source = read(text)
    assert blocks(source) == ["Before.", "Keep this", "A rate is a ratio.", "After."]
    assert kinds(source)[1] == "caption"
    assert styled(source, Style.BOLD) == ["rate"]
    assert line_of(source, "After") == text.count("\n")


def test_myst():
    source = read(
        "(start)=\n# Book\n\n% spacy-prereq: ignore set\nA {dfn}`set` of {term}`items <item>` {cite}`k`, "
        "{math}`n` in {doc}`all <all>`.\n\n```{code-cell} python\n:tags: [x]\nlen(s)\n```\n\n"
        "```{toctree}\n:maxdepth: 1\n\nsets\nMaps <maps>\n```\n\n```{glossary}\nbag\n  A loose set.\n```\n"
    )
    assert blocks(source) == ["Book", "A set of items, n in all.", "bag: A loose set."]
    assert styled(source, Style.TERM) == ["set", "bag"]
    assert links(source) == [("items", "#item"), ("all", "all")]
    assert listings(source) == [("code", "len(s)")]
    assert source.navigation.menus == (("", "sets", "maps"),)
    assert source.comments == [Comment(4, "ignore set")]
    assert line_of(source, "bag") == 21


@pytest.mark.parametrize("id", ["page.mdx", "page.md"])
def test_mdx(id):
    source = read(
        "import {\n  Tabs,\n} from '@theme/Tabs';\n\nimport Tip from './tip';\n\n"
        "export const meta = {\n  a: 1,\n\n  b: 2,\n};\n\n"
        "Firms that\nexport goods earn <Tip text={'a > b'}>more</Tip>, as `<Tabs>` shows.\n\n"
        "{/* spacy-prereq: ignore firm */}\n\n"
        "<Tabs\n  values={[{label: 'A'}]}\n>\n  <TabItem value=\"a\">\n    A **duty** is a tax.\n\n    It is paid.\n"
        "  </TabItem>\n</Tabs>\n\nLast.",
        id,
    )
    assert blocks(source) == [
        "Firms that export goods earn more, as <Tabs> shows.",
        "A duty is a tax.",
        "It is paid.",
        "Last.",
    ]
    assert source.comments == [Comment(16, "ignore firm")]
    assert [line_of(source, words) for words in ("export", "A duty", "Last")] == [14, 22, 28]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("It costs $5-$10, or $20 and $30.", "It costs $5-$10, or $20 and $30."),
        ("Let $a_1*b_2*$ and \\(x^2\\) be \\(as usual\\).", "Let a_1*b_2* and x^2 be (as usual)."),
        ("The <title> tag and <script> go first.", "The <title> tag and <script> go first."),
        ("See [the list][elsewhere] and grid[row][column].", "See the list and grid[row][column]."),
        ("A {{< ref x >}}tax{% include a.html %} on `{% raw %}`.\n{: .note}", "A tax on {% raw %}."),
        ("Well done\n:tada: for now", "Well done :tada: for now"),
        ("import duties are taxes.", "import duties are taxes."),
        ("<div markdown=1>\nA *tax*.\n</div>", "A tax."),
        ("<Callout>A *tax*.</Callout>", "A tax."),
        ("A ==tax rate== is due. ^rate-def\n![[2024 chart.png|300]]", "A tax rate is due."),
        ("If a == b and c == d, then 7 %% 2 and 9 %% 4 are 1.", "If a == b and c == d, then 7 %% 2 and 9 %% 4 are 1."),
        ("Both %%time and %%bash run a cell.", "Both %%time and %%bash run a cell."),
        ("H~2~O, Ca^2+^ and ~5 or ~6 m.", "H2O, Ca2+ and ~5 or ~6 m."),
        ("A tax\\index{tax!rate} is due [see @ab, p. 4;\n@cd]. Ask [@me](me.md).", "A tax is due. Ask @me."),
        ("A tax^[Paid once a year.] is [due]{.smallcaps}.", "A tax (Paid once a year.) is due."),
        ("Call `f`{.cpp} now.![](a.png){alt='A \"tax\"\nform' width=50%}", "Call f now."),
        ("Use {{ site.version | strip }} the set {a, b} or {:ok, x}.", "Use the set {a, b} or {:ok, x}."),
        ("From US$4 at [a shop](a.md), or US$5.", "From US$4 at a shop, or US$5."),
        ("Let $ \\alpha_1 * 2 $ be it, for $5 or 6 $.", "Let \\alpha_1 * 2 be it, for $5 or 6 $."),
        ("<img src=a.png>\nSee [the **tax**](tax.md) on $x$.", "See the tax on x."),
        ("See <doc:Taxes#Flat-Rates>.", "See Flat Rates."),
        ("- ::: {glue} chart\n  :doc: a.md\n  :::\n\nA tax.", "A tax."),
    ],
)
def test_inline_syntax(written, shown):
    assert blocks(read(written)) == [shown]


@pytest.mark.parametrize(
    ("written", "listing"),
    [
        ("$$\na\n- b\n$$", ("formula", "a\n- b")),
        ("```math\na\n```", ("formula", "a")),
        (
            "~~~\n:::tip\n!!! note\n<!-- spacy-prereq: no -->\n~~~",
            ("code", ":::tip\n!!! note\n<!-- spacy-prereq: no -->"),
        ),
        ("{% highlight c %}\nint *a, *b;\n{% endhighlight %}", ("code", "int *a, *b;")),
        ("```{r setup, echo=TRUE}\nx <- 1\n```", ("code", "x <- 1")),
        ("{{< code-toggle file=a >}}\n[b]\nc = 1\n{{< /code-toggle >}}", ("code", "[b]\nc = 1")),
        ("\\begin{align}\na\n- b\n\\end{align}", ("formula", "\\begin{align} a - b \\end{align}")),
        ("$$a\n+ b$$", ("formula", "a + b")),
        ("<ul><li>\n$$\na\n$$\n</li></ul>", ("formula", "a")),
        ("    indented", ("code", "indented")),
    ],
)
def test_listings(written, listing):
    source = read(f"Before.\n\n{written}\n\nAfter.")
    assert (blocks(source), listings(source), source.comments) == (["Before.", "After."], [listing], [])


def test_a_summary_is_a_menu_and_a_last_line_may_be_a_pager():
    navigation = read("# Summary\n\n- [A](a.md)\n  - [B](b.md)\n- [C](c.md)\n\nNext: [A](a.md)").navigation
    assert (navigation.menus, navigation.next) == ((("a.md", "b.md", "c.md"),), "a.md")


@pytest.mark.parametrize(
    "top",
    [
        "<!-- A licence. -->\n---\ntitle: Rates\n---",
        "---\nlesson number: 2\ntitle: Rates\n---",
        '%{\n  version: "1.5.0",\n  title: "Rates",\n  excerpt: """\n  On ratios.\n  """\n}\n---',
        '%{title: "Rates", tags: ~w(a b)}\n---',
        "---\nname: Rates\ntags: []\n---",
        "Title: Rates\nDate: 2020-01-01",
        "\ufeff\ufeff---\n$schema: page\ntitle: Rates\n---",
    ],
)
def test_rarer_front_matter(top):
    source = read(f"{top}\n\nWords.")
    assert (source.title, blocks(source)) == ("Rates", ["Rates", "Words."])


@pytest.mark.parametrize(
    ("id", "heading", "shown"),
    [
        ("page.mdx", "# Unit rates [[step2]]", "Unit rates"),
        ("page.md", "# Unit rates[[rates]]", "Unit rates"),
        ("page.md", "# Unit rates [[on-rates]]", "Unit rates"),
        ("page.md", "# More on [[ratios]]", "More on ratios"),
    ],
)
def test_an_anchor_is_no_part_of_its_heading(id, heading, shown):
    assert read(f"{heading}\n\nWords.", id).title == shown


def test_a_note_between_rules_is_not_front_matter():
    source = read("---\nNote: read this first.\n\nA rate is a ratio.\n\n---\nMore.")
    assert blocks(source) == ["Note: read this first.", "A rate is a ratio.", "More."]


def test_a_tag_that_is_never_closed_is_a_word():
    words = "A List<String> or <name> goes in <svg> or <b> tags."
    source = read(f"{words}<br>It is <i>so</i>.")
    assert (source.text, styled(source, Style.BOLD | Style.ITALIC)) == (f"{words} It is so.", ["so"])


def test_wiki_links_and_liquid_comments():
    source = read(
        "A [[Unit rate|rate]] is a [[ratio]]{% comment %} check {% endcomment %}, as x[[i]] and [[1, 2]] are."
    )
    assert source.text == "A rate is a ratio, as x[[i]] and [[1, 2]] are."
    assert links(source) == [("rate", "Unit rate.md"), ("ratio", "ratio.md")]


@pytest.mark.parametrize("include", ["```{include} b.md\n```", '--8<-- "b.md"', "{{#include b.md}}"])
def test_an_included_file_is_reported(include):
    source = read(f"Words.\n\n{include}\n")
    assert (source.text, source.warnings) == (
        "Words.",
        ["the file 'b.md' that it includes was not read: it is missing"],
    )


def test_json_that_opens_a_sentence_is_not_front_matter():
    assert blocks(read('{"title": "Ada"} is an object.')) == ['{"title": "Ada"} is an object.']


@pytest.mark.parametrize(
    ("written", "target"),
    [
        ("{{ site.baseurl }}/loam/", "/loam/"),
        ("{{ '/loam/' | relative_url }}", "/loam/"),
        ("{{ site.baseurl }}{% link soil/loam.md %}#top", "/soil/loam.md#top"),
        ('{{< relref "loam.md" >}}', "loam.md"),
    ],
)
def test_a_template_in_a_link_gives_its_path(written, target):
    source = read(f'It is [loam]({written}){{:target="_blank"}} here.')
    assert (source.text, links(source)) == ("It is loam here.", [("loam", target)])


def test_r_markdown_shows_no_keys_labels_or_inline_code():
    source = read("It is `r mean(x)`, says @quill2011, in Figure \\@ref(fig:a). Write to a@b.org.", "page.Rmd")
    assert source.text == "It is …, says, in Figure. Write to a@b.org."


def test_a_grid_table_is_read_cell_by_cell():
    table = "+-----+-------+\n| Tax | A sum |\n|     | owed  |\n+=====+=======+\n| Fee | Paid  |\n+-----+-------+"
    source = read(f"{table}\nEnd.")
    assert (blocks(source), line_of(source, "End")) == (["Tax", "A sum owed", "Fee", "Paid", "End."], 7)


def test_a_folders_own_page_and_a_list_of_contents_give_no_title():
    assert read("## Contents\n\nWords.", "rates/index.md").title == "rates"


def test_a_table_needs_no_outer_bars():
    assert blocks(read("Tax|Rate\n:--|:-:\nSales|5")) == ["Tax", "Rate", "Sales", "5"]


@pytest.mark.parametrize(
    "hidden", ["```{note}\n:class: hidden\nSecret\n```", ":::{tip}\n---\nclass: hidden\n---\nSecret\n:::"]
)
def test_a_directive_of_a_hidden_class_is_not_read(hidden):
    source = read(f"One.\n\n{hidden}\n\nTwo.")
    assert (source.text, source.line_at(6)) == ("One.\n\nTwo.", hidden.count("\n") + 5)
