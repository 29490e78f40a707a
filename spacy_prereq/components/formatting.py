"""The formatting tagger."""

from spacy.tokens import Doc

from .. import annotations
from ..schema import Run, Style
from .base import Component
from .views import source_of


class FormattingTagger(Component):
    """Gives tokens the styles that their reader saw, or for a bare string, those that its layout shows."""

    def __init__(self, name: str, styles: list[str]) -> None:
        super().__init__(name)
        self.styles = styles
        self._kept = int(Style.FORMULA) + sum(int(Style[style.upper()]) for style in set(styles))

    def predict(self, doc: Doc) -> list[Run]:
        source, kept = source_of(doc), self._kept
        headings = [Run(block.start, block.end, int(Style.HEADING)) for block in source.blocks if block.level]
        runs = source.runs or headings
        if len(self.styles) == len(Style) - 1:
            return runs
        return [Run(start, end, style & kept) for start, end, style, _ in runs if style & kept]

    def __call__(self, doc: Doc) -> Doc:
        annotations.put(doc, annotations.RUNS, self.predict(doc))
        return doc
