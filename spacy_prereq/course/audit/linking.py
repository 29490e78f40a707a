"""Which terms of a docs site deserve a link, and where it should lead."""

import posixpath
import re

from ...lang import get_language
from ...schema import Document
from ..index import Index
from ..names import key
from .findings import Target
from .reach import is_example, is_for_contributors, is_news
from .reliance import Use, rarity

# These were chosen by reading the findings on docs sites, other than those that docs/audit.md measures.
JARGON = 13.0  # the rarity from which one word is no everyday one. "Plugin" has 12, and "blueprint" 14.
# A term on this share of the pages, within these bounds, is known to whoever uses the site.
SITE_WORD_SHARE, FEWEST_SITE_PAGES, MOST_SITE_PAGES = 0.3, 8, 20
FEWEST_USES, FEWEST_REFERENCE_USES = 2, 3
ENTRY_WORDS = 300  # A shorter page that defines nothing is an entry of a reference, whatever its kind.
FEWEST_WORDS = 3  # beside the term, in a sentence that is more than a label
ONE_SENSE, LEAST_LIKENESS = 14.0, 0.1
LONGEST_PART = 3  # words, in a heading that lists its subjects
SENTENCE_ENDS = '.:?!…”"'


def is_dwelt_on(use: Use) -> bool:
    """The page uses it more than once, first in a whole sentence, and is not named after it."""
    concept, sentence = use.concept, use.concept.evidence.text
    is_prose = len(sentence.split()) - len(concept.name.split()) >= FEWEST_WORDS and sentence[-1] in SENTENCE_ENDS
    return concept.count >= FEWEST_USES and is_prose and not use.signs.in_title


def is_worth_a_link(index: Index, page: str, use: Use, by_section: bool) -> bool:
    """It is a term of art that the page keeps using, and another page is devoted to it; or a section, `by_section`."""
    concept, name, language = use.concept, use.concept.name, get_language()
    document, teacher = index.documents[page], index.documents[use.teacher]
    if (
        not is_dwelt_on(use)
        or (document.kind == "reference" and concept.count < FEWEST_REFERENCE_USES)
        or _heading_about(index, page, name)
        or not is_term_of_art(index, name)
        or is_example(use.teacher)
        or (is_for_contributors(use.teacher) and not is_for_contributors(page))
    ):
        return False
    outcome, is_titled = index.outcomes[use.teacher][name], _is_about(teacher.title, name)
    is_headed = by_section and outcome.main and outcome.defined and _heading_about(index, use.teacher, name) is not None
    if not name.isalpha():
        is_subject = outcome.defined and name == next(iter(index.outcomes[use.teacher]))
        return is_titled or is_headed or (is_subject and bool(use.signs.in_teacher_title))
    # One word has many senses: an entry called "Identifier" is seldom about the identifier that another page means.
    is_entry = teacher.kind == "reference" or (teacher.words < ENTRY_WORDS and not outcome.defined)
    if is_entry or re.search(language.glossary_title, use.teacher.lower()) or name.upper() in concept.evidence.text:
        return False
    return is_headed or (is_titled and outcome.defined and language.defines(outcome.evidence.text, name))


def names_file(page: Document, other: str) -> bool:
    """Docs that are also read as plain text refer to a page by its path, which their build may turn into a link."""
    from ...text.word_index import count_words  # which loads NumPy

    return any(count_words([page.word_index], [key(posixpath.basename(other))]))


def may_differ_in_sense(name: str, likeness: float) -> bool:
    """Common words, on pages that have little else in common: a large site has "clock sources" of many kinds."""
    return rarity(name) < ONE_SENSE and likeness < LEAST_LIKENESS


def is_term_of_art(index: Index, name: str) -> bool:
    """Neither an everyday word, nor one that the whole site speaks of."""
    if " " not in name and rarity(name) < JARGON:
        return False
    using = sum(not is_news(page) for page in index.occurrences[name])
    if not FEWEST_SITE_PAGES <= using < MOST_SITE_PAGES:
        return using < FEWEST_SITE_PAGES
    return using < SITE_WORD_SHARE * sum(not is_news(page) for page in index.rank)


def target_of(index: Index, teacher: str, name: str) -> Target:
    """The page itself if its title names the term; or else the section about it, or the one that explains it."""
    document, outcome = index.documents[teacher], index.outcomes[teacher][name]
    if get_language().title_names(document.title, name):
        return Target(teacher)
    above = [Target(teacher, *each) for each in document.headings if each.line <= outcome.evidence.line]
    return _heading_about(index, teacher, name) or (above[-1] if above else Target(teacher))


def _heading_about(index: Index, page: str, name: str) -> Target | None:
    return next((Target(page, *each) for each in index.documents[page].headings if _is_about(each.text, name)), None)


def _is_about(heading: str, name: str) -> bool:
    """It, or one of the things that it lists, is just the term. "View decorators" is about less than decorators."""
    language = get_language()
    if not language.title_names(heading, name):
        return False
    for clause in heading.lower().split(": "):
        parts = [re.sub(language.heading_lead, "", part) for part in re.split(language.list_separator, clause)]
        # In "How to cache fixtures and tests", the last word is no subject by itself.
        if key(name) in map(key, parts) and (not parts[1:] or all(len(each.split()) <= LONGEST_PART for each in parts)):
            return True
    return False
