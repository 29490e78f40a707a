"""What some methods need of the whole material before any page can be annotated: a concept list, or weights."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from spacy.tokens import Doc

from .classifiers.protocol import UNLABELLED, Example
from .components.base import find_component
from .components.concepts import ConceptRuler
from .components.conversion import mentions_of, page_of, source_of
from .components.roles import RoleClassifier
from .concepts.abbreviations import find_abbreviations
from .concepts.measures import best_terms
from .concepts.names import choose_name
from .features.page import Page
from .material import fingerprint
from .passes import Passes
from .pipeline import Recipe, component
from .schema import InputError, Term
from .sequencing.copies import without_copies
from .text.folding import key_of
from .text.tokens import Tokens


def prepare(recipe: Recipe, passes: Passes, discover: str | None = None, self_fit: bool = False) -> Recipe:
    """`discover` names a term measure. With `self_fit`, the classifier learns from the material, with no labels."""
    if recipe.model is None and recipe.classifier in (None, "default") and discover is None and not self_fit:
        return recipe
    nlp = recipe.build()
    roles, ruler = component(nlp, RoleClassifier), find_component(nlp, ConceptRuler)
    classifier, name = roles.classifier, roles.classifier_name
    if self_fit and not classifier.learns_unlabelled:
        raise InputError(f"the classifier {name!r} cannot fit itself with no labels; seqmodel and titlemodel can")
    discovering = ruler is not None and ruler.finder.discover
    if discover is not None and not discovering:
        raise InputError("a term measure draws up a concept list, and there is one already; give one or the other")
    needs_list = discover is not None or (discovering and not classifier.judges_terms)
    passes.planned += needs_list + self_fit
    if needs_list:
        recipe = _with_list(recipe, passes, discover)
    if self_fit:
        classifier.fit(_Unlabelled([page_of(doc, roles.templates) for doc in _distinct(passes.docs(recipe))]))
        recipe = replace(recipe, weights=classifier.to_bytes())
    return recipe


def _with_list(recipe: Recipe, passes: Passes, measure: str | None) -> Recipe:
    """With no measure, the list is the concepts that a default analysis finds, whose cached pages serve here too."""
    default = Recipe(discover=True, matching=recipe.matching, spans=False)
    if measure is not None:
        terms = _measured(_distinct(passes.docs(default)), measure)
    elif records := without_copies(passes.annotate(default, nlp := default.build())[0])[0]:
        roles = component(nlp, RoleClassifier)
        found = roles.sequencer.decide(records, roles.classifier)
        terms = [Term(name, found.aliases.get(name, ())) for name in sorted(set(found.names.values()))]
    else:
        return recipe  # Nothing could be read, and the analysis will say why.
    given = recipe.terms or ()
    taken = {key_of(name) for term in given for name in (term.name, *term.aliases)}
    terms = [*given, *(term for term in terms if key_of(term.name) not in taken)]
    if not terms:
        raise InputError("no concepts were discovered, and this method needs some; give it a concept list")
    return replace(recipe, terms=tuple(terms), discover=False)


def _distinct(docs: Iterable[Doc]) -> Iterator[Doc]:
    """A page that was saved twice counts once."""
    seen = set()
    for doc in docs:
        if (digest := fingerprint(source_of(doc))) not in seen:
            seen.add(digest)
            yield doc


def _measured(docs: Iterable[Doc], measure: str) -> list[Term]:
    """An abbreviation that scores well is listed under its long form."""
    spelt_out: dict[int, Term] = {}

    def pages() -> Iterator[Tokens]:
        for doc in docs:
            tokens = mentions_of(doc)[0]
            for short, long, _ in find_abbreviations(tokens.text):
                spelt_out.setdefault(key_of(short), Term(choose_name([(long, True)]), (short,)))
            yield tokens

    names = best_terms(pages(), measure)
    return [spelt_out.get(key_of(name), Term(name)) for name in names]


@dataclass
class _Unlabelled:
    pages: list[Page]

    def examples(self, *, listed: bool = True, styled: bool = True) -> Iterator[Example]:
        for position, page in enumerate(self.pages):
            if len(page):
                yield Example(page, np.full(len(page), UNLABELLED), position=position)
