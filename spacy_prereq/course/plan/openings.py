"""Each source opens with its own introduction and set-up, and a course that is made of several needs one of each."""

from collections import Counter
from collections.abc import Container, Iterable

from ...lang import get_language
from ...schema import Document
from ...text.folding import pieces
from ..index import Index

OPENING_LESSONS = 2  # of a source
OWN_WORDS = 1  # in the title of one that stands for others, as in "Running and quitting"


def repeated_openings(index: Index, lessons: Iterable[Document], chosen: Container[str]) -> dict[str, tuple[str]]:
    """By each opening lesson that is needless, the one that is read instead. `lessons` start with the first choice.

    Its title must name nothing but the pile's subject, and the two sources must overlap, or both with a third.
    """
    pages, language = index.documents, get_language()
    overlaps: dict[str, set[str]] = {}  # by source: itself, and those with which it shares a lesson
    for page in (page for page in pages.values() if page.alternatives):
        overlaps.setdefault(page.source, {page.source}).update(
            pages[id].source for id in page.alternatives if id in pages
        )
    if not overlaps:
        return {}
    subject = max(index.occurrences, key=lambda name: len(index.occurrences[name]), default="")
    plain = language.function_words | language.container_names | set(pieces(subject.lower()))
    plain = plain.union(*language.openings.values())
    openers = _first_lessons(pages.values())
    kept: dict[str, list[Document]] = {kind: [] for kind in language.openings}
    found = {}
    for page in (page for page in lessons if page.id in openers and page.source in overlaps):
        words = {word for word in pieces(page.title.lower()) if word.isalpha()}
        own = words - plain
        cued = (kind for kind, cues in language.openings.items() if words & cues)
        if len(own) <= OWN_WORDS and (kind := next(cued, None)):
            others = (each for each in kept[kind] if each.source != page.source)
            other = next((each for each in others if overlaps[page.source] & overlaps[each.source]), None)
            if other and not own and page.id not in chosen:
                found[page.id] = (other.id,)
            else:
                kept[kind].append(page)
    return found


def _first_lessons(pages: Iterable[Document]) -> set[str]:
    counts: Counter[str] = Counter()
    first = set()
    for page in (page for page in pages if page.kind == "lesson" and page.source):
        counts[page.source] += 1
        if counts[page.source] <= OPENING_LESSONS:
            first.add(page.id)
    return first
