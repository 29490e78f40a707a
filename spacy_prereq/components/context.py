"""The context window featurizer."""

from spacy.tokens import Doc

from ..features.page import TEMPLATES, Page
from . import conversion
from .base import Component


class ContextFeaturizer(Component):
    def __init__(self, name: str, templates: list[str] | None) -> None:
        super().__init__(name)
        self.templates = TEMPLATES if templates is None else tuple(templates)

    def predict(self, doc: Doc) -> Page:
        return Page.featurize(*conversion.mentions_of(doc), self.templates)

    def __call__(self, doc: Doc) -> Doc:
        conversion.put_page(doc, self.predict(doc))
        return doc
