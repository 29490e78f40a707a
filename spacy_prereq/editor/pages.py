"""Every page's record, kept in memory. A page is annotated again only if its file or a term on it has changed."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from ..components.base import find_component
from ..components.concepts import ConceptRuler, finder_of
from ..components.conversion import mentions_of, to_doc
from ..components.roles import RoleClassifier
from ..concepts.matcher import TermMatcher
from ..material import Entry, Material, notice, read_entry
from ..pipeline import Recipe, component
from ..readers.resource import Resource
from ..records import Record
from ..running import Progress
from ..running.annotating import SourceAnnotator
from ..running.signature import digest
from ..running.slices import SLICE_CHARACTERS, annotate_source
from ..schema import InputError, Notice, Source, Term
from ..text.tokens import Tokens

TERM_LISTS_KEPT = 8  # So many edits can be undone with no page annotated again.


class Page(NamedTuple):
    source: Source
    record: Record
    tokens: Tokens | None  # to look for new terms in; a page that is annotated in slices has none


@dataclass
class _File:
    """What was read from an entry, and the state of each file that the reader asked for, its own among them."""

    settings: tuple[object, ...]
    states: dict[str, bytes] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    skipped: list[Notice] = field(default_factory=list)


class Pages:
    """The records that `analyze` would make, for one recipe whose terms may change."""

    def __init__(self, recipe: Recipe) -> None:
        self.nlp: Language = replace(recipe, terms=None).build()
        self.by_id: dict[str, Page] = {}
        self.skipped: list[Notice] = []
        self._own_finder = finder_of(self.nlp)  # A trained model may bring a list of its own.
        self._material: Material | None = None
        self._files: dict[str, _File] = {}
        self._terms: tuple[Term, ...] | None = None
        self._earlier: dict[tuple[Term, ...] | None, dict[str, Page]] = {}
        self._set_terms(recipe)

    def update(self, material: Material, recipe: Recipe, progress: Progress | None = None) -> None:
        """Bring the records into line with the recipe's terms and, if `material` is a new one, with the files."""
        if recipe.terms != self._terms:
            self._earlier[self._terms] = self.by_id
            old = finder_of(self.nlp).matcher
            self._set_terms(recipe)
            self.by_id = self._earlier.pop(recipe.terms, {}) or self._with_new_terms(old)
            self._earlier = dict(list(self._earlier.items())[-TERM_LISTS_KEPT:])
        if material is not self._material:
            self._read(material, progress)

    def linked_files(self) -> set[str]:
        """The stylesheets and included files that were asked for, whether or not they exist."""
        root = self._material.root if self._material else ""
        return {f"{root}/{path}" for file in self._files.values() for path in file.states if path}

    def _set_terms(self, recipe: Recipe) -> None:
        if ruler := find_component(self.nlp, ConceptRuler):
            ruler.finder = self._own_finder
        if recipe.terms is not None:
            component(self.nlp, ConceptRuler).add_terms(recipe.terms, discover=recipe.discover)
        self._terms = recipe.terms

    def _read(self, material: Material, progress: Progress | None) -> None:
        files: dict[str, _File] = {}
        pages: dict[str, Page] = {}
        states: dict[str, bytes] = {}
        for done, entry in enumerate(material.entries, 1):
            file = self._files.get(entry.id)
            if file and _is_current(file, entry, states):
                pages |= {source.id: self.by_id[source.id] for source in file.sources}
            else:
                file = _read_file(entry)
                pages |= {source.id: self._annotate(source) for source in file.sources}
            files[entry.id] = file
            if progress:
                progress(done, len(material.entries))
        self._material, self._files, self.by_id, self._earlier = material, files, pages, {}
        self.skipped = [each for file in files.values() for each in file.skipped]

    def _annotate(self, source: Source) -> Page:
        if len(source.text) > SLICE_CHARACTERS:
            return Page(source, annotate_source(self.nlp, source), None)
        doc = self.nlp(to_doc(self.nlp, source))
        return Page(source, component(self.nlp, RoleClassifier).record(doc), mentions_of(doc)[0])

    def _with_new_terms(self, old: TermMatcher) -> dict[str, Page]:
        finder = finder_of(self.nlp)
        new = finder.matcher
        before, after = set(old.terms), set(new.terms)
        gone, added = (finder.for_list(terms).matcher for terms in (before - after, after - before))
        # Elsewhere, being listed can change a concept's scores too, or how the list's other terms are matched.
        only_names = finder.discover and component(self.nlp, RoleClassifier).classifier.judges_terms
        changes_all = old.shouted or new.shouted
        keys = {key for matcher in (gone, added) for pair in matcher.concept_of.items() for key in pair}
        pages, changed = dict(self.by_id), []
        for id, page in self.by_id.items():
            record, tokens = page.record, page.tokens
            is_doubtful = changes_all or any(key in keys for _, key in record.abbreviations)
            known = record if only_names else None
            if tokens is None or is_doubtful or _matches(gone, tokens) or _matches(added, tokens, known):
                changed.append(page)
            elif finder.discover and not keys.isdisjoint(record.keys.tolist()):
                pages[id] = page._replace(record=record.changed(required=new.listed_among(record.keys)))
        records = SourceAnnotator(self.nlp)([page.source for page in changed])
        return pages | {page.source.id: page._replace(record=new) for page, new in zip(changed, records, strict=True)}


def _matches(matcher: TermMatcher, tokens: Tokens, known: Record | None = None) -> bool:
    """Whether there is a match on the page, other than the mentions that are `known`."""
    if not matcher.terms:
        return False
    first, last, keys = matcher(tokens)
    if known is None or not len(keys):
        return bool(len(keys))
    mentions = known.mentions[np.isin(known.keys, keys)[known.mentions["concept"]]]
    have = zip(mentions["start"], mentions["end"], known.keys[mentions["concept"]], strict=True)
    return not set(zip(tokens.start[first], tokens.end[last], keys, strict=True)) <= set(have)


def _read_file(entry: Entry) -> _File:
    file = _File(entry.settings)

    def load(path: str) -> bytes | None:
        file.states[path] = _state(entry, path)
        return entry.store.read(path)

    try:
        data = entry.resource().data
        file.states[""] = digest(data)
        file.sources = read_entry(entry, Resource(entry.id, data, load, entry.includes, entry.notes))
    except InputError as error:
        file.skipped = [notice(entry.id, error)]
    return file


def _is_current(file: _File, entry: Entry, linked: dict[str, bytes]) -> bool:
    """`linked` has the states that are known by now, since many pages share a stylesheet."""
    linked[""] = _state(entry, "")
    linked |= {path: _state(entry, path) for path in file.states.keys() - linked.keys()}
    return file.settings == entry.settings and "" in file.states and file.states.items() <= linked.items()


def _state(entry: Entry, path: str) -> bytes:
    """Of a file that the entry links to or, with no path, of its own. It is empty if that cannot be read."""
    try:
        data = entry.store.read(path) if path else entry.resource().data
    except (OSError, InputError):
        return b""
    return b"" if data is None else digest(data)
