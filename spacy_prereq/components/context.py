"""The context window featurizer."""

from spacy.language import Language
from spacy.tokens import Doc

from ..features.page import TEMPLATES, Page
from . import conversion
from .base import Component, find_component
from .roles import RoleClassifier


class ContextFeaturizer(Component):
    """Computes the features of the mentions that `prereq_roles` will classify, and by default those that it reads."""

    def __init__(self, nlp: Language, name: str, templates: list[str] | None) -> None:
        super().__init__(name)
        self._nlp = nlp
        self._templates = None if templates is None else tuple(templates)

    @property
    def templates(self) -> tuple[str, ...]:
        """The features, in the order of the columns of `doc._.prereq_features`."""
        if self._templates is not None:
            return self._templates
        roles = find_component(self._nlp, RoleClassifier)
        return roles.templates if roles else TEMPLATES

    def predict(self, doc: Doc) -> Page:
        """The Doc's mentions with their features."""
        roles = find_component(self._nlp, RoleClassifier)
        conversion.follow_spans(doc, roles.spans_key if roles else "concepts")
        return Page.featurize(*conversion.mentions_of(doc), self.templates)

    def __call__(self, doc: Doc) -> Doc:
        conversion.put_page(doc, self.predict(doc))
        return doc
