import random

import pytest
from selectolax.lexbor import LexborHTMLParser

from spacy_prereq.readers.html import read_markup, selectors
from spacy_prereq.readers.html.css import parse_sheet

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
    *(":is(.c{}, p)", ":is(.c{} + p)", "div:has(.c{})"),
)


def element(rng, depth):
    tag, number = rng.choice(("div", "section") if depth else ("p", "span")), rng.randrange(10)
    inside = " ".join(element(rng, depth - 1) for _ in range(4)) if depth else "x"
    return f'<{tag} class="c{number}" id=e{rng.randrange(10)} title="a{rng.randrange(10)} b">{inside}</{tag}>'


def test_the_index_finds_what_a_search_of_the_whole_page_does(monkeypatch):
    monkeypatch.setattr(selectors, "_SEARCH_COST", 0)
    rng = random.Random(0)
    tree = LexborHTMLParser(element(rng, 4))
    index, found = selectors.ElementIndex(tree), 0
    for _ in range(1000):
        parts = [rng.choice(TESTS).format(rng.randrange(10)) for _ in range(rng.randint(1, 3))]
        written = parts[0] + "".join(rng.choice((" ", ">", " > ", "+", " + ", " ~ ")) + part for part in parts[1:])
        (rule,) = parse_sheet(f"{written} {{color: red}}").rules
        expected = set(selectors.search(tree, written))
        assert set(index.search(rule.selector, rule.keys)) == expected, written
        found += bool(expected)
    assert found > 300


@pytest.mark.parametrize("selector", [".c{} span", "body .c{} > span", '[title="t{}-"] span', '[title*="t{}-"] span'])
def test_each_of_many_rules_searches_only_its_own_elements(selector, monkeypatch):
    roots, search = [], selectors.search
    monkeypatch.setattr(selectors, "search", lambda root, text: roots.append(root) or search(root, text))
    sheet = "".join(f"{selector.format(number)} {{font-weight: bold}}" for number in range(200))
    body = "".join(f'<p class="c{number}" title="t{number}-">A <span>term</span>.</p>' for number in range(200))
    assert len(read_markup(f"<style>{sheet}</style>{body}", "a.html").runs) == 200
    assert [root.tag for root in roots] == ["p"] * 200
