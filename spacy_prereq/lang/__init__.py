"""One folder a language, named by its spaCy code. Each defines `LANGUAGE`, and nothing else in it is used."""

import pkgutil
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from ..schema import InputError

DEFAULT_CODE = "en"


class Usage(NamedTuple):
    """What is known of a word in general use."""

    rarity: float  # minus the log of its probability
    cluster: int  # its Brown cluster
    proper: float  # the log odds of a capital letter
    classes: int = 0  # flags for the word classes in which it is a lemma


class Furniture(NamedTuple):
    """The words that readers and `material` look for around a lesson. Those before `contents_titles` are patterns."""

    stamp: str  # a sentence with a date or a counter that changes each time a page is saved
    site_controls: str
    unordered_links: str  # how a heading starts whose links are in no order
    consent: str  # on the button of a notice about cookies
    byline: str  # what stands before an author's name
    figure_labels: str
    chapter_labels: str
    part_labels: str  # for a group of chapters
    pager_units: str  # what may follow "Next"
    counted_things: str  # after a number in a title that is no place in a series, as in "10 tips"
    months: str  # their first letters
    contents_titles: tuple[str, ...]
    index_titles: tuple[str, ...]
    copy_labels: tuple[str, ...]  # of a link that copies code
    series: Mapping[str, str]  # the labels that number pages, each with its spellings parted by spaces
    numbers: str  # from one up, parted by spaces
    spoken_openers: frozenset[str]  # which often start a sentence, in speech with no punctuation
    spoken_joints: frozenset[str]  # and which sometimes do


@dataclass(frozen=True, eq=False, kw_only=True)
class LanguageData:
    """All that the analysis knows of a language, besides the weights. Words are given and returned in lower case."""

    code: str
    token: str  # a pattern with no groups, whose matches cover all but white space, and look at nothing beyond it
    furniture: Furniture

    function_words: frozenset[str]  # which are never part of a term
    leading_words: frozenset[str]  # those of them with which no phrase ends
    commonest_words: frozenset[str]  # by which prose is known to be in this language
    asking_words: frozenset[str]  # those of a learner's goal that do not say what it is about
    course_parts: tuple[str, ...]  # what headings call the parts of any course
    container_names: frozenset[str]  # what folders and titles call a group of pages, whatever it is about
    articles: tuple[str, ...]
    linking_words: tuple[str, str]  # the preposition that a term may hold, and the article that may follow it
    abbreviations: frozenset[str]  # after which a full stop does not end the sentence
    possessives: frozenset[str]  # as tokens
    possessive: re.Pattern[str]  # as the ending of a word
    contraction: re.Pattern[str]  # the ending that makes a word a function word

    usage: Callable[[str], Usage]
    is_word: Callable[[str], bool]  # and not only an acronym in lower case
    word_class: Callable[[str], str]  # a label for the parts of speech that it can have
    is_nominal: Callable[[str], bool]  # whether a word with that label can end a term
    lemma: Callable[[str], str]  # one form for a noun's singular and plural, in every accepted spelling
    # For a search that cannot call `lemma`: patterns and replacements that may lead to it, which JavaScript can read
    # too, and pairs of a word that they miss and its base.
    lemma_rules: tuple[tuple[str, str], ...]
    irregular_forms: Callable[[], Iterable[tuple[str, str]]]
    silent_initial: re.Pattern[str]  # a first letter that some of those spellings lack
    stem: Callable[[str], str]
    regular_singular: Callable[[str], str]  # a name, put in the singular only where that is certain
    ambiguous_plurals: Callable[[], Mapping[str, str]]  # by singular, those that `lemma` takes for another word's
    described_words: Path | None = None  # `text.words.describe` for the commonest spellings, which saves time

    bracket_openers: str  # a pattern for what may stand between "(" and an abbreviation
    signposts: Mapping[str, str]  # patterns for "this is explained elsewhere", by the words of which each holds one
    signposted_place: str  # a pattern for "and that is where"
    defines: Callable[[str, str], bool]  # whether a sentence defines a name
    title_names: Callable[[str, str], bool]  # whether a title holds a name, in any of its forms
    points_back: re.Pattern[str]  # a definition that needs the sentence before it, as "This is called..." does
    placeholder: re.Pattern[str]  # the start of a name that an example makes up
    sections: Mapping[str, str]  # patterns for the headings of each of `features.outline.SECTIONS`
    page_titles: Mapping[str, str]  # by kind of page, a pattern for the whole titles that settle it
    page_kinds: Mapping[str, str]  # patterns for the titles of pages that are no lessons
    glossary_title: str  # a pattern for the title or file name of the authors' own glossary
    docs_parts: str  # a pattern for the whole name of a file or folder that a docs site has, and a book has not
    guides: str  # for that of a folder which is enough to tell a docs site
    getting_started: str  # and for that of one which all its readers start with
    installing: str  # of one whose pages are each for another system
    tutorial: str  # of one that is read in order
    tutorials: str  # of one whose folders each hold a tutorial
    contributing: str  # of one that is for those who work on the project
    examples: str  # of one that holds examples
    news: str  # and of one that records the past
    heading_lead: str  # a pattern for the words of a heading, in lower case, that only lead up to its subject
    list_separator: str  # a pattern for what stands between the names in a list
    openings: Mapping[str, frozenset[str]]  # by kind of opening lesson, the words that title one on any subject
    title_places: Mapping[str, str]  # patterns, with no groups, for the words of a title that hint at its place
    prefixes: str  # a pattern for those that leave a word's meaning plain
    determiners: str  # a pattern for the words before a noun that show it to be no name
    recalls: Callable[[str], bool]  # whether a sentence speaks of something as already seen
    points_elsewhere: Callable[[str], bool]  # whether a sentence recalls or announces, and does not explain

    def __reduce__(self) -> tuple:
        return get_language, (self.code,)


@cache
def get_language(code: str = DEFAULT_CODE) -> LanguageData:
    """The data for a spaCy language code, such as `nlp.lang`. A language with no folder raises InputError."""
    codes = sorted(module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
    if code not in codes:
        raise InputError(f"spacy-prereq has no rules or weights for the language {code!r}; it has {', '.join(codes)}")
    language: LanguageData = import_module(f".{code}", __name__).LANGUAGE
    return language


def word_hash(word: str) -> int:
    """64 bits, which are the same in every process."""
    return int.from_bytes(blake2b(word.encode(errors="replace"), digest_size=8).digest())
