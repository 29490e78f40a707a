"""Which terms of a docs site deserve a link, and where it should lead."""

import re

from ...lang import get_language
from ..index import Index
from .findings import Target
from .reach import is_news
from .reliance import Use, rarity

# These were chosen by reading the findings on the docs of pytest and Scrapy.
JARGON = 13.0  # the rarity from which one word is no everyday one. "Plugin" has 12, and "blueprint" 14.
SITE_WORD_SHARE, SITE_WORD_PAGES = 0.3, 8  # A term on so many of the pages is known to whoever uses the site.
HEADING_SLACK = 1  # the content words beside a term, in a title or heading that is about it


def is_worth_a_link(index: Index, page: str, use: Use) -> bool:
    """It is a term of art that the page uses again and again, and a page or section elsewhere is devoted to it."""
    name = use.concept.name
    if use.concept.count < 2 or use.signs.in_title or not is_term_of_art(index, name):
        return False
    outcomes = index.outcomes[use.teacher]
    if use.signs.in_teacher_title:
        return name == next(iter(outcomes)) or _is_about(index.documents[use.teacher].title, name)
    return " " in name and outcomes[name].main and _heading_about(index, use.teacher, name) is not None


def is_term_of_art(index: Index, name: str) -> bool:
    """Neither an everyday word, nor one that the whole site speaks of."""
    if " " not in name and rarity(name) < JARGON:
        return False
    using = sum(not is_news(page) for page in index.occurrences[name])
    return using < SITE_WORD_PAGES or using < SITE_WORD_SHARE * sum(not is_news(page) for page in index.rank)


def target_of(index: Index, teacher: str, name: str) -> Target:
    """The page itself if its title names the term; or else the section about it, or the one that explains it."""
    document, outcome = index.documents[teacher], index.outcomes[teacher][name]
    if get_language().title_names(document.title, name):
        return Target(teacher)
    above = [Target(teacher, *each) for each in document.headings if each.line <= outcome.evidence.line]
    explaining, about = above[-1] if above else Target(teacher), _heading_about(index, teacher, name)
    return explaining if outcome.defined or not about else about


def _heading_about(index: Index, page: str, name: str) -> Target | None:
    return next((Target(page, *each) for each in index.documents[page].headings if _is_about(each.text, name)), None)


def _is_about(heading: str, name: str) -> bool:
    language = get_language()
    if not language.title_names(heading, name):
        return False
    words = [word for word in re.findall(r"[^\W\d]\S*", heading.lower()) if word not in language.function_words]
    return len(words) <= len(name.split()) + HEADING_SLACK
