import random

import pytest
from selectolax.lexbor import LexborHTMLParser

from spacy_prereq.readers.html import read_markup, searching, styling

TESTS = (
    *("p", "DIV", "span", "*", ".c{}", "div.c{}", "#e{}", "[title]", '[title="a{} b"]', "[title~=a{}]", "[title^=a{}]"),
    *(
        '[title$="{} b"]',
        '[title*="{} "]',
        "[title|=a{}]",
        "[title^=A{} i]",
        ":not(.c{})",
        ":is(.c{} p)",
        ":first-child",
    ),
    *(":is(.c{}, p)", ":is(.c{} + p)", "div:has(.c{})", ".C{}", "#E{}", "*.c{}", "p.c{}#e1"),
)


def element(rng, depth):
    tag, number = rng.choice(("div", "section") if depth else ("p", "span")), rng.randrange(10)
    inside = " ".join(element(rng, depth - 1) for _ in range(4)) if depth else "x"
    return f'<{tag} class="c{number}" id=e{rng.randrange(10)} title="a{rng.randrange(10)} b">{inside}</{tag}>'


def selector(rng):
    parts = [rng.choice(TESTS).format(rng.randrange(10)) for _ in range(rng.randint(1, 3))]
    return parts[0] + "".join(rng.choice((" ", ">", " > ", "+", " + ", " ~ ")) + part for part in parts[1:])


def test_the_index_finds_what_a_search_of_the_whole_page_does(monkeypatch):
    monkeypatch.setattr(searching, "_SEARCH_COST", 0)
    rng = random.Random(0)
    tree = LexborHTMLParser(element(rng, 4))
    index, found = searching.ElementIndex(tree), 0
    for written in (selector(rng) for _ in range(1000)):
        expected = set(searching.search(tree, written))
        assert set(index.search(written)) == expected, written
        found += bool(expected)
    assert found > 300


@pytest.mark.parametrize("doctype", ["", "<!doctype html>"])
def test_a_rule_hides_the_elements_that_lexbor_finds_for_it(doctype):
    rng, found = random.Random(1), 0
    pieces = element(rng, 3).split(">x<")
    page = pieces[0] + "".join(f">w{number}<{piece}" for number, piece in enumerate(pieces[1:]))
    tree = LexborHTMLParser(f"{doctype}<main>{page}</main>")
    for written in (selector(rng) for _ in range(300)):
        hidden = {word for node in tree.css(f"main :is({written})") for word in node.text().split()}
        sheet = f"{written} {{display: none}} b {{display: inline !important}}"
        source = read_markup(f"{doctype}<style>{sheet}</style><main>{page}<b> end</b></main>", "a.html")
        assert set(source.text.split()) == {*tree.text().split(), "end"} - hidden, written
        found += bool(hidden)
    assert found > 60


@pytest.mark.parametrize(
    ("selector", "searched"),
    [(".c{} span", 0), ("body .c{} > span", 0), ('[title="t{}-"] span', 200), ('[title*="t{}-"] span', 200)],
)
def test_each_of_many_rules_searches_only_its_own_elements(selector, searched, monkeypatch):
    roots, search = [], searching.search
    for module in (searching, styling):
        monkeypatch.setattr(module, "search", lambda root, text: roots.append(root) or search(root, text))
    sheet = "".join(f"{selector.format(number)} {{font-weight: bold}}" for number in range(200))
    body = "".join(f'<p class="c{number}" title="t{number}-">A <span>term</span>.</p>' for number in range(200))
    assert len(read_markup(f"<style>{sheet}</style>{body}", "a.html").runs) == 200
    assert [root.tag for root in roots] == ["p"] * searched
