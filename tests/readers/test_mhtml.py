import pytest
from markup_checks import resource, styled

from spacy_prereq.readers import mhtml
from spacy_prereq.schema import InputError, Style

SAVED = """From: <Saved by Blink>
MIME-Version: 1.0
Content-Type: multipart/related; type="text/html"; boundary="cut"

--cut
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable
Content-Location: https://example.org/rocks/lava.html

<link rel=3Dstylesheet href=3D"../site.css?v=3D1"><link rel=3Dstylesheet href=3D"cid:own@blink">
<p>Hot <span class=3Dk>la=
va</span> is <span class=3Dj>na=EFve</span>.
--cut
Content-Type: text/css
Content-Location: https://example.org/site.css?v=1

@import "more.css";
--cut
Content-Type: text/css
Content-Transfer-Encoding: base64
Content-Location: https://example.org/more.css

Lmt7Zm9udC13ZWlnaHQ6Ym9sZH0=
--cut
Content-Type: text/css
Content-Location: cid:own@blink

.j{font-style:italic}
--cut
Content-Type: text/html

<p>An advert in a frame.
--cut--
""".replace("\n", "\r\n")


def test_a_saved_page_with_its_sheets():
    source = mhtml.read(resource("lava.mhtml", SAVED))
    assert (source.text, source.warnings) == ("Hot lava is naïve.", [])
    assert (styled(source, Style.BOLD), styled(source, Style.ITALIC)) == (["lava"], ["naïve"])
    assert source.navigation.address == "https://example.org/rocks/lava.html"


def test_a_file_cut_short_says_so():
    assert "cut short" in mhtml.read(resource("lava.mhtml", SAVED[: SAVED.index(" is ")])).warnings[0]


def test_a_file_with_no_page_is_refused():
    with pytest.raises(InputError, match=r"a\.mhtml: this is not a saved page"):
        mhtml.read(resource("a.mhtml", "Just words."))
