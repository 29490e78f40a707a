"""The formatting tagger."""

from spacy.tokens import Doc

from .. import annotations
from ..schema import InputError, Run, Source, Style
from .base import Component
from .conversion import source_of


class FormattingTagger(Component):
    """Gives tokens the styles that their reader saw, or for a bare string, those that its layout shows."""

    def __init__(self, name: str, styles: list[str]) -> None:
        super().__init__(name)
        known = [str(style.name).lower() for style in Style if style != Style.FORMULA]
        if unknown := set(styles) - set(known):
            raise InputError(f"unknown style {min(unknown)!r}; choose from {', '.join(known)}")
        self._keeps_all = set(styles) == set(known)
        self._kept = int(Style.FORMULA) + sum(int(Style[style.upper()]) for style in set(styles))

    def predict(self, doc: Doc) -> list[Run]:
        return self.runs_of(source_of(doc))

    def runs_of(self, source: Source) -> list[Run]:
        """Its runs, with only the styles that are kept."""
        kept = self._kept
        runs = source.runs or [Run(each.start, each.end, int(Style.HEADING)) for each in source.blocks if each.level]
        if self._keeps_all:
            return runs
        return [Run(start, end, style & kept) for start, end, style, _ in runs if style & kept]

    def __call__(self, doc: Doc) -> Doc:
        annotations.put(doc, annotations.RUNS, self.predict(doc))
        return doc
