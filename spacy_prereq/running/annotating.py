"""From sources to records. Where nothing but our own components would see a Doc, short pages are taken together."""

from collections.abc import Sequence
from dataclasses import replace

from spacy.language import Language

from ..components.concepts import ConceptRuler
from ..components.formatting import FormattingTagger
from ..components.roles import RoleClassifier
from ..concepts.finder import ConceptFinder
from ..features.joining import short_runs
from ..features.page import Page
from ..pipeline import COMPONENTS, component, factories_of
from ..records import Record
from ..schema import Source
from ..text.tokenizer import CACHED_WORDS, Splitter, token_pattern
from ..text.tokens import Tokenised, Tokens, tabulate
from .slices import SLICE_CHARACTERS, annotate_source


class SourceAnnotator:
    """Gives each source the record that `annotate_source` would."""

    def __init__(self, nlp: Language) -> None:
        self._nlp, self._roles = nlp, component(nlp, RoleClassifier)
        is_ours = factories_of(nlp) == COMPONENTS and self._roles.joins_pages
        self._pattern = token_pattern(nlp) if is_ours else None
        self._splitter = Splitter(self._pattern or "")

    def __call__(self, sources: Sequence[Source]) -> list[Record]:
        records = []
        for group in short_runs(sources, lambda source: len(source.text)):
            if self._pattern and len(group[0].text) <= SLICE_CHARACTERS:
                records += self._together(group)
            else:
                records += [annotate_source(self._nlp, source) for source in group]
        return records

    def _together(self, sources: list[Source]) -> list[Record]:
        """Each component's step, on the pages end to end."""
        finder, roles = component(self._nlp, ConceptRuler).finder, self._roles
        sources = [source if source.title else replace(source, title=source.id) for source in sources]
        tokens = self._tokens(sources, finder)
        page = Page.featurize(tokens, finder(tokens, acronyms=True), roles.templates)
        [prediction] = roles.predict_pages([page])
        return roles.sequencer.records(sources, page, prediction, roles.classifier)

    def _tokens(self, sources: list[Source], finder: ConceptFinder) -> Tokens:
        if len(self._splitter) > CACHED_WORDS:
            self._splitter = Splitter(self._pattern or "")
        split, runs_of = self._splitter, component(self._nlp, FormattingTagger).runs_of
        pages = [Tokenised(each.text, split(each.text), each.blocks, runs_of(each)) for each in sources]
        return tabulate(pages, split.strings, finder.matching, finder.language)
