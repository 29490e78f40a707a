"""The rules about how often a term is explained: never, twice, or among too many others."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import mean, median

from ...lang import get_language
from ...schema import Concept
from ..index import Index
from ..names import key
from .findings import Finding
from .ignores import Ignores
from .linking import target_of
from .reach import is_news
from .reliance import rarity
from .wording import are, place, section, unexplained

POSSIBLE_DEFINITION, SURE_DEFINITION = 0.15, 0.6  # scores of the role `outcome`
SURE_RELIANCE, FEWEST_USES = 0.65, 3
COINED_USES, COINED_RELIANCE, UNHEARD_OF = 4, 0.15, 18.0  # The last is the rarity of a word that the lexicon lacks.
RARE, FEWEST_PAGES, MOST_PAGES = 12.0, 5, 5000  # for a strange phrase, each of which costs a search of all the pages
WORDS_PER_USE = 1000  # A definition of a term that its page uses more rarely than this is a passing gloss.
NEW_TERMS_FLOOR, NEW_TERMS_RATIO = 25, 4  # Too many are more than the floor, and than so many times the median page's.


def never_explained(index: Index, ignores: Ignores, is_asked: bool) -> Iterator[Finding]:
    """Most terms that no page explains are common knowledge. Unless asked, only those that cannot be are reported."""
    for name, pages in index.occurrences.items():
        if name in index.teachers:
            continue
        uses = {page: use for page, use in pages.items() if use.role == "prerequisite"}
        if any(use.corrected for use in uses.values()):
            users = list(uses)
        elif any(use.signposted or use.linked or use.corrected for use in pages.values()):
            continue
        else:
            users = list(uses) if is_asked and _is_relied_on(index, name, uses) else _coiners(index, name)
        if users and ignores.reportable("never-explained", users[0], [name]):
            yield unexplained(index, name, users)


def _is_relied_on(index: Index, name: str, uses: Mapping[str, Concept]) -> bool:
    return (
        sum(use.count for use in uses.values()) >= FEWEST_USES
        and max(use.score for use in index.occurrences[name].values()) < POSSIBLE_DEFINITION
        and mean(map(index.reliance, uses.values())) >= SURE_RELIANCE
    )


def _coiners(index: Index, name: str) -> list[str]:
    """The lesson, if it alone has the term."""
    [(page, use), *others] = index.occurrences[name].items()
    if others or use.reliance < COINED_RELIANCE or index.documents[page].kind != "lesson" or is_news(page):
        return []
    if is_coined(use):
        return [page] if any(word == name or not index.concepts.find(word) for word in _unheard_of(name)) else []
    return [page] if _is_spoken_of(use) and _is_strange_phrase(index, name) else []


def is_coined(use: Concept) -> bool:
    """The page keeps speaking of "the frobnicator", a word that English lacks."""
    return _is_spoken_of(use) and bool(_unheard_of(use.name))


def _is_spoken_of(use: Concept) -> bool:
    """Often, and as a common noun: it is no name or code."""
    if use.count < COINED_USES or not re.fullmatch("[a-z ]+", use.name):
        return False
    return bool(re.search(rf"\b(?:{get_language().determiners}) {use.name}", use.evidence.text, re.IGNORECASE))


def _is_strange_phrase(index: Index, name: str) -> bool:
    """Such as "flux manifold": its words are all rare, and of a fair number of pages, only one has any of them."""
    words = name.split()
    if len(words) < 2 or min(map(rarity, words)) < RARE or not FEWEST_PAGES <= len(index.rank) <= MOST_PAGES:
        return False
    from ...text.word_index import count_words  # which loads NumPy

    indexes = (page.word_index for page in index.documents.values())
    return all(len(pages) == 1 for pages in count_words(indexes, list(map(key, words))))


def _unheard_of(name: str) -> list[str]:
    """Its words that English lacks. Whoever knows "command" can read "subcommand"."""
    bare = {word: re.sub(f"^(?:{get_language().prefixes})(?=....)", "", word) for word in name.split()}
    return [word for word in bare if min(rarity(word), rarity(bare[word])) >= UNHEARD_OF]


def defined_twice(index: Index, ignores: Ignores) -> Iterator[Finding]:
    """Only lessons count: it is the job of a glossary or a summary to say things again."""
    repeats = defaultdict(list)
    for name, teachers in index.teachers.items():
        if len(teachers) < 2:
            continue
        pages = index.occurrences[name]
        sure = [page for page, each in pages.items() if _defines(index, page, each)]
        for page in sure[1:]:
            if page not in pages[sure[0]].links and sure[0] not in pages[page].links:
                repeats[page, sure[0]].append(name)
    for (page, first), concepts in repeats.items():
        if names := ignores.reportable("defined-twice", page, concepts):
            message = f"{are(names)} defined here and also in {first}."
            advice = f"Keep one definition, or link this one to {section(index, target_of(index, first, names[0]))}."
            again, before = place(index, page, names[0]), place(index, first, names[0])
            yield Finding("defined-twice", *again, message, tuple(names), before, advice=advice)


def _defines(index: Index, page: str, concept: Concept) -> bool:
    document, language = index.documents[page], get_language()
    return concept.role == "outcome" and (
        concept.corrected
        or (
            concept.defined
            and document.kind == "lesson"
            and not re.search(language.glossary_title, f"{page} {document.title}", re.IGNORECASE)
            and concept.score >= SURE_DEFINITION
            and concept.count * WORDS_PER_USE >= document.words
            and language.defines(concept.evidence.text, concept.name)
            and not language.points_elsewhere(concept.evidence.text)
        )
    )


def too_many_new_terms(index: Index, ignores: Ignores, limit: int | None) -> Iterator[Finding]:
    new = defaultdict(list)
    for name, teachers in index.teachers.items():
        new[min(teachers, key=index.rank.__getitem__)].append(name)
    usual = median(map(len, new.values())) if new else 0
    limit = limit or max(NEW_TERMS_FLOOR, int(NEW_TERMS_RATIO * usual))
    for page, concepts in new.items():
        names = ignores.reportable("too-many-new-terms", page, concepts)
        if len(names) > limit and index.documents[page].kind != "reference":
            names.sort(key=lambda name: (place(index, page, name).line, name))
            message = (
                f"This page brings in {len(names)} new terms; the limit is {limit}, and {usual:.0f} is usual here."
            )
            advice = "Split the page, or put some of the terms off until they are needed."
            yield Finding("too-many-new-terms", *place(index, page, names[0]), message, tuple(names), advice=advice)
