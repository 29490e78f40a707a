"""From sources to records. Where nothing but our own components would see a Doc, short pages are taken together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from spacy.language import Language

from ..classifiers.default import DefaultClassifier
from ..components.concepts import ConceptRuler
from ..components.conversion import tokenised
from ..components.formatting import FormattingTagger
from ..components.roles import RoleClassifier
from ..concepts.finder import ConceptFinder
from ..features.page import Page
from ..pipeline import COMPONENTS, component, factories_of
from ..records import Record
from ..schema import Source
from ..text.tokens import MOST_JOINED, Tokens, tabulate
from .slices import SLICE_CHARACTERS, annotate_source

JOINED_CHARACTERS = 100_000  # Past this, the arrays outgrow the processor's cache.


def annotate_sources(nlp: Language, sources: Sequence[Source]) -> list[Record]:
    """The record of each, which is the one that `annotate_source` gives."""
    if factories_of(nlp) != COMPONENTS or type(component(nlp, RoleClassifier).classifier) is not DefaultClassifier:
        return [annotate_source(nlp, source) for source in sources]
    records = []
    for group in _groups(sources):
        is_huge = len(group[0].text) > SLICE_CHARACTERS
        records += [annotate_source(nlp, *group)] if is_huge else _annotate_together(nlp, group)
    return records


def _groups(sources: Sequence[Source]) -> Iterator[list[Source]]:
    """A page of over JOINED_CHARACTERS stands alone."""
    group: list[Source] = []
    size = 0
    for source in sources:
        if group and (max(size, len(source.text)) >= JOINED_CHARACTERS or len(group) == MOST_JOINED):
            yield group
            group, size = [], 0
        group.append(source)
        size += len(source.text)
    if group:
        yield group


def _annotate_together(nlp: Language, sources: list[Source]) -> list[Record]:
    """Each component's step, on the pages end to end."""
    finder, roles = component(nlp, ConceptRuler).finder, component(nlp, RoleClassifier)
    sources = [source if source.title else replace(source, title=source.id) for source in sources]
    tokens = _tokens(nlp, sources, finder)
    page = Page.featurize(tokens, finder(tokens, acronyms=True), roles.templates)
    [prediction] = roles.predict_pages([page])
    return roles.sequencer.records(sources, page, prediction, roles.classifier)


def _tokens(nlp: Language, sources: list[Source], finder: ConceptFinder) -> Tokens:
    formatting = component(nlp, FormattingTagger)
    pages = [tokenised(nlp.tokenizer(source.text), source, formatting.runs_of(source)) for source in sources]
    return tabulate(pages, nlp.vocab.strings, finder.matching, finder.language)  # type: ignore[arg-type]
