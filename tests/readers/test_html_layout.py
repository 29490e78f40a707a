"""Content against chrome, titles and navigation."""

import pytest
from markup_checks import blocks

from spacy_prereq.readers.html import read_markup
from spacy_prereq.schema import InputError

LESSON = "<h1>Tides</h1><p>The moon pulls on the sea.</p><p>So the sea rises and falls twice a day.</p>"
TEXT = ["Tides", "The moon pulls on the sea.", "So the sea rises and falls twice a day."]
LONG = "Some words that have nothing to do with the lesson, and go on for longer than it does. " * 3


def read(markup):
    return read_markup(markup, "page.html")


def items(*targets):
    return "".join(f"<li><a href='{target}'>Page {target}</a></li>" for target in targets)


@pytest.mark.parametrize(
    "chrome",
    [
        f"<nav>{LONG}</nav>",
        "<a href=#main>Skip to content</a>",
        "<div class=page-feedback>Was this helpful? <button>Yes</button></div>",
        "<div class=share-buttons>Share this page: <a href=m>By email</a></div>",
        f"<footer>{LONG}</footer>",
        f"<div id=siteFooter><p>{LONG}</div>",
        f"<aside><h3>About me</h3><p>{LONG}</aside>",
        f"<div class=left-sidebar><p>{LONG}</div>",
        f"<div class=gdpr><p>We use cookies. {LONG}</div>",
        f"<div><p>This site uses cookies. {LONG}</p><div><button>Accept</button></div></div>",
        f"<div id=comments><h2>Comments</h2><p class=comment>{LONG}</div>",
        "<header><h1><a href=/>Sea School</a></h1><p>Learn by the shore</header>",
        "<div><a href=a.html>« Previous</a> | <a href=b.html>Next »</a></div>",
        f"<div><span>This website uses cookies. {LONG}</span><a role=button>Got it!</a></div>",
        f"<div><p>By going on you agree to our use of cookies. {LONG}</p><a href='#'>Accept</a></div>",
        "<div><a href=/>Home</a> | <a href=a>About</a> | <a href=b>Sign in</a></div>",
        "<div><h3>Popular</h3><a href=a>Waves</a><br><a href=b>Reefs</a><br><a href=c>Seas</a></div>",
        f"<ol class=comment-list><li><p>{LONG}</ol>",
        f"<section class=related-posts><h2>Related</h2><p>{LONG}</section>",
        "<p>Next: <a href=b.html>Waves</a>, Up: <a href=c.html>Seas</a></p>",
    ],
)
def test_chrome_is_left_out_before_and_after_the_content(chrome):
    assert blocks(read(f"{chrome}<div>{LESSON}</div>")) == TEXT
    assert blocks(read(f"<div>{LESSON}</div>{chrome}")) == TEXT


def test_an_unnamed_menu_in_a_column_is_left_out():
    source = read(f"<table><tr><td><ul>{items('a', 'b', 'c')}</ul><td>{LESSON}<p>{LONG}</table>")
    assert blocks(source) == [*TEXT, LONG.strip()]


@pytest.mark.parametrize(
    "box",
    [
        "<aside>{}</aside>",
        "<div class=sidebar><p>{}</div>",
        "<div class=card><div class=card-header>{}</div></div>",
        "<section id=cookies><p>{}</section>",
        "<div class=informed-consent><p>{}</div>",
        "<blockquote><footer>{}</footer></blockquote>",
        "<div class=comments>{}</div>",
        "<div class=related-rates>{}</div>",
    ],
)
def test_a_box_within_the_prose_is_content(box):
    assert blocks(read(LESSON + box.format("A spring tide is large."))) == [*TEXT, "A spring tide is large."]


@pytest.mark.parametrize("name", ["has-sidebar", "sidebar-open", "wy-nav-content", "page hide-header", "footer-fixed"])
def test_the_wrapper_of_the_page_is_content_whatever_its_name(name):
    assert blocks(read(f"<div class='{name}'>{LESSON}</div>")) == TEXT


def test_a_section_named_after_its_heading_is_content():
    source = read(f"<div>{LESSON}</div><div id=copyright><h2>Copyright</h2><p>It protects a work.</div>")
    assert blocks(source) == [*TEXT, "Copyright", "It protects a work."]


@pytest.mark.parametrize(
    "markup",
    [
        f"<title>Tides | Sea School</title><div><h1>Sea School</h1></div>{LESSON}",
        f"<title>Sea School - Tides</title><h1><a href=/>Sea School</a></h1>{LESSON}",
        "<title>Tides – Sea School</title><header><h1>Tides</h1></header><main>" + LESSON.partition("</h1>")[2],
        "<header><h1>Tides</h1></header>" + LESSON.partition("</h1>")[2],
        f"<div>Log in</div><main>{LESSON}</main>",
    ],
)
def test_the_text_starts_with_the_title(markup):
    source = read(markup)
    assert (source.title, blocks(source)) == ("Tides", TEXT)


def test_the_title_element_stands_in_for_a_heading():
    assert read("<title>Tides — Sea School</title><p>The sea rises.").title == "Tides"


@pytest.mark.parametrize(
    "pager",
    [
        "<link rel=prev href=a.html><link rel=next href=b.html>",
        "<div><a accesskey=p href=a.html>Seas</a> <a accesskey=n href=b.html>Waves</a></div>",
        "<div><a class=nav-prev href=a.html>Seas</a> <a class=nav-next href=b.html>Waves</a></div>",
        "<div><a href=a.html><img alt=previous></a> <a href=b.html><img alt=next></a></div>",
        "<div><a href=a.html><div>Previous</div><div>Seas</div></a>"
        "<a href=b.html><div>Next</div><div>Waves</div></a></div>",
        "<p><a href=a.html>← Previous lesson</a> <a href=b.html>Next lesson: Waves</a>",
        "<p><b>Previous:</b> <a href=a.html>Seas</a><p><b>Next:</b> <a href=b.html>Waves</a>",
    ],
)
def test_next_and_previous_links(pager):
    source = read(LESSON + pager)
    assert (source.navigation.previous, source.navigation.next) == ("a.html", "b.html")
    assert blocks(source) == TEXT


def test_a_link_in_a_sentence_or_to_a_title_is_no_pager():
    source = read(
        "<p>An iterator gives an item each time that you call <a href=i.html>next</a> on it.</p>"
        "<p>Call <a href=j.html>next</a>.</p><ul><li><a href=s.html>Next steps</a></ul>"
    )
    assert source.navigation.next is None
    assert blocks(source)[1:] == ["Call next.", "Next steps"]


def test_a_short_sentence_beside_a_pager_is_kept():
    assert blocks(read(f"{LESSON}<div><p>It ebbs.</p><a href=b.html>Next</a></div>")) == [*TEXT, "It ebbs."]


def test_a_page_with_thousands_of_pagers():
    source = read(f"<div>{LESSON}{'<a href=b.html>Next</a> ' * 3000}</div>")
    assert (source.navigation.next, blocks(source)) == ("b.html", TEXT)


def test_menus_are_gathered_from_chrome_and_content():
    source = read(
        f"<nav><p>Basics</p><ul>{items('a', '#', '#part')}<li><ul>{items('b')}</ul></ul>"
        f"<p>More</p><ul>{items('c')}</ul></nav>"
        f"<main>{LESSON}<ol>{items('x', 'y')}</ol></main>"
    )
    assert source.navigation.menus == (("a", "#", "b", "c"), ("x", "y"))


@pytest.mark.parametrize(
    "listed",
    [
        f"<h2>See also</h2><ul>{items('a', 'b')}</ul>",
        f"<ol class=breadcrumb>{items('a', 'b')}</ol>",
        "<ul><li><a href=a>A long title for a post about tides</a> 2024-05-01"
        "<li><a href=b>Another long title</a> May 2, 2023</ul>",
        "<ul><li>The sea is salty, as <a href=a>this</a> shows.<li>It is also deep, as <a href=b>that</a> does.</ul>",
    ],
)
def test_some_lists_declare_no_order(listed):
    assert read(LESSON + listed).navigation.menus == ()


@pytest.mark.parametrize(
    "head",
    [
        "<!DOCTYPE html>\n<!-- saved from url=(0025)https://example.org/tides -->\n<html>",
        "<link rel=canonical href=https://example.org/tides>",
        "<meta property=og:url content=https://example.org/tides>",
    ],
)
def test_the_address_of_a_saved_page(head):
    assert read(head + LESSON).navigation.address == "https://example.org/tides"


def test_a_last_line_of_copyright_is_left_out():
    assert blocks(read(f"<div>{LESSON}</div><div>© 2024 Sea School. <a href=t>Terms of use</a></div>")) == TEXT


def test_links_in_a_table_of_the_text_are_content():
    cell = "<a href=a>spring</a>, <a href=b>neap</a>, <a href=c>king</a>"
    assert blocks(read(f"{LESSON}<table><tr><td>Kinds<td>{cell}</table>")) == [*TEXT, "Kinds", "spring, neap, king"]


def test_a_lesson_on_cookies_is_no_notice():
    assert read(f"{LESSON}<div class=cookies><p>A site uses cookies to recall you.</div>").text.endswith("recall you.")


def test_an_article_outside_a_short_main_is_read():
    assert blocks(read(f"<main>Week 3</main><article>{LESSON}</article>")) == ["Week 3", *TEXT]


def test_a_page_that_stands_for_another_says_so():
    with pytest.raises(InputError, match="only redirects"):
        read("<meta http-equiv=Refresh content='0; URL=b.html'><p>Redirecting to <a href=b.html>b</a>.")
    source = read("<h1>Tides</h1><iframe src=page_files/lesson.html></iframe><iframe src=//a.test/b.html></iframe>")
    assert source.warnings == ["the page 'page_files/lesson.html' in its frame was not read as part of it"]


def test_a_wiki_article_has_no_banners():
    banner = '<table class="metadata ambox"><tr><td>This article <b>needs more sources</b>.</td></tr></table>'
    stub = '<div role="note" class="asbox stub">You can help by expanding it.</div>'
    page = f'<div id="siteSub">From a wiki</div><div class="mw-parser-output">{banner}<p>A lake.</p>{stub}</div>'
    assert read_markup(page, "a.html").text == "A lake."
