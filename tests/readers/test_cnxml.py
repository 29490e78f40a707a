import pytest
from markup_checks import blocks, kinds, line_of, links, listings, resource, styled

from spacy_prereq.readers import cnxml
from spacy_prereq.schema import InputError, Style

MODULE = """<document xmlns="http://cnx.rice.edu/cnxml" xmlns:m="http://www.w3.org/1998/Math/MathML">
<title>Work</title><metadata><title>Work</title><uuid>1234</uuid></metadata>
<content><section><title>Lifting</title>
<para><term>Work</term><footnote>In joules.</footnote> by <term class="no-emphasis">Joule</term> is <m:math>
<m:mi>W</m:mi>
</m:math>, as in <link document="m7"/>.<equation><m:math><m:mi>Fd</m:mi></m:math></equation></para>
<figure><media alt="A crane"><image src="a.png"/></media>
<caption>A <emphasis effect="italics">crane</emphasis></caption></figure>
</section></content>
<glossary><definition><term>work</term><meaning>energy moved</meaning></definition></glossary></document>"""


def test_a_module():
    source = cnxml.read(resource("m1/index.cnxml", MODULE))
    prose = "Work by Joule is W, as in this section."
    assert blocks(source) == ["Work", "Lifting", prose, "A crane", "work", "energy moved", "In joules."]
    assert kinds(source)[:4] == [1, 2, "paragraph", "caption"]
    assert styled(source, Style.TERM) == styled(source, Style.BOLD) == ["Work", "work"]
    assert links(source) == [("this section", "../m7/index.cnxml")]
    assert listings(source) == [("formula", "Fd")]
    assert line_of(source, "as in") == 6


def test_elements_can_be_left_out():
    source = cnxml.read(resource("index.cnxml", MODULE), skip=lambda element: element.tag.endswith("glossary"))
    assert "energy" not in source.text


def test_an_entity_cannot_read_a_file(tmp_path):
    (tmp_path / "secret").write_text("password")
    entity = f'<!DOCTYPE document [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert cnxml.read(resource("a.cnxml", f"{entity}<document><para>A &e; word</para></document>")).text == "A word"


@pytest.mark.parametrize("content", [MODULE[:300], "<html/>", "<document>" + "<para>" * 5000])
def test_other_files_are_refused(content):
    with pytest.raises(InputError, match=r"^a\.cnxml: [^\n]+$"):
        cnxml.read(resource("a.cnxml", content))
