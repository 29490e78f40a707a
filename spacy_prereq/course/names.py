"""From what a person types to a concept or a page."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from unicodedata import normalize

from ..lang import get_language
from ..schema import Document, InputError
from ..text.folding import key_of
from .phrases import listed

SUGGESTIONS, MOST_SOURCES = 3, 10
_INITIAL = re.compile(r"(\w)\w+")
LEAST_SIMILARITY = 0.75  # of a near spelling, by difflib's ratio
_MARK = re.compile("[\u00ad\u0300-\u036f]")


@lru_cache(maxsize=2**16)
def key(name: str) -> int:
    """What the concept matcher sees: case, accents, plurals, hyphens and British spellings do not count."""
    return key_of(name)


def tidy(text: str) -> str:
    """In lower case, with single spaces."""
    return " ".join(normalize("NFKC", text).casefold().split())


def suggest(text: str, choices: Iterable[str]) -> list[str]:
    """Likely meanings of `text`: near spellings, then names that hold it."""
    wanted, spelt = tidy(text), {tidy(choice): choice for choice in choices}
    near = difflib.get_close_matches(wanted, spelt, SUGGESTIONS, cutoff=LEAST_SIMILARITY)
    holding = sorted((choice for choice in spelt if wanted and wanted in choice), key=len)
    found = dict.fromkeys(near + holding)
    return [spelt[each] for each in found if not (each.endswith("s") and each[:-1] in found)][:SUGGESTIONS]


def offer(names: list[str]) -> str:
    """The end of a message about an unknown name."""
    return f"; did you mean {' or '.join(map(repr, names))}?" if names else ""


def hint(text: str, choices: Iterable[str]) -> str:
    """The end of a message, with the likely meanings of `text`."""
    return offer(suggest(text, choices))


class Concepts:
    """A course's concepts, by any name, alias or spelling."""

    def __init__(self, documents: Iterable[Document], aliases: Mapping[str, Iterable[str]]) -> None:
        self.names = {concept.name: None for document in documents for concept in document.concepts}
        self._spellings = {alias: name for name, others in aliases.items() if name in self.names for alias in others}
        self._spellings.update((name, name) for name in self.names)
        self._alike: dict[str, dict[str, list[str]]] = {}

    @cached_property
    def _by_initial(self) -> dict[str, dict[str, str]]:
        """Keys are slow to make, and all the spellings of a term start alike."""
        groups: dict[str, dict[str, str]] = defaultdict(dict)
        for spelling in self._spellings:
            tidied = tidy(spelling)
            groups[_plain(tidied)[:1]][tidied] = spelling
        return groups

    def find(self, text: str) -> str | None:
        """The name that the course shows for this concept, or None."""
        text = text.strip()
        if text in self._spellings:
            return self._spellings[text]
        wanted = tidy(text)
        initial = _plain(wanted)[:1]
        group = self._by_initial.get(initial, {})
        if wanted in group:
            return self._spellings[group[wanted]]
        if initial not in self._alike:
            self._alike[initial] = {}
            for tidied, spelling in group.items():
                self._alike[initial].setdefault(_initials(tidied), []).append(spelling)
        alike = self._alike[initial].get(_initials(wanted), [])
        return next((self._spellings[spelling] for spelling in alike if key(spelling) == key(text)), None)


def _plain(text: str) -> str:
    """With no accents, and no first letters that another spelling would lack."""
    return get_language().silent_initial.sub("", text if text.isascii() else _MARK.sub("", normalize("NFKD", text)))


def _initials(text: str) -> str:
    """Of each word but those of one letter, such as a possessive's s. All the spellings of a term share them."""
    return "".join(_INITIAL.findall(_plain(text)))


class Pages:
    """A course's pages, by id, path or title."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.titles = {document.id: document.title for document in documents}

    @cached_property
    def _by_short_name(self) -> dict[str, list[str]]:
        pages = defaultdict(list)
        for page, title in self.titles.items():
            path = PurePosixPath(page)
            for name in {
                tidy(page),
                tidy(path.name),
                tidy(path.stem),
                tidy(page.removesuffix(path.suffix)),
                tidy(title),
            }:
                pages[name].append(page)
        return pages

    def by_path(self, text: str) -> str | None:
        """The page with this id, or whose id ends this path, as when a shell completes it."""
        parts = text.strip().replace("\\", "/").split("/")
        tails = ("/".join(parts[start:]) for start in range(len(parts)))
        return text if text in self.titles else next((tail for tail in tails if tail in self.titles), None)

    def matching(self, text: str) -> list[str]:
        """Every page that this path, file name or title may mean."""
        page = self.by_path(text)
        return [page] if page else self._by_short_name.get(tidy(text.replace("\\", "/")), [])

    def problem(self, text: str) -> str:
        """Why `text` names no single page."""
        if pages := self.matching(text):
            return f"{text!r} may mean {' or '.join(pages[:SUGGESTIONS])}; give the page's whole path"
        return f"there is no page {text!r}{hint(text, [*self.titles, *self.titles.values()])}"


def find_source(documents: Iterable[Document], text: str) -> str:
    """The source that has this name, in any case, or that this path ends in. Any other raises InputError."""
    sources = dict.fromkeys(document.source for document in documents if document.source)
    wanted = tidy(text), tidy(PurePosixPath(text.replace("\\", "/")).name)
    if found := [name for each in wanted for name in sources if tidy(name) == each]:
        return text if text in sources else found[0]
    choices = f"the sources are {listed(sources, MOST_SOURCES)}" if sources else "give each its own folder"
    raise InputError(f"there is no source {text!r}; {choices}")
