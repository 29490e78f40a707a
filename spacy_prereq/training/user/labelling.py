"""A user's material and labels as the pages of one book."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from ...api import analyze
from ...components.concepts import finder_of
from ...components.conversion import read_tokens, to_doc
from ...course.names import Pages
from ...material import find, read_entry, read_terms
from ...pipeline import Recipe
from ...schema import Document, InputError, Labels, Notice, Source, Term
from ...text.folding import key_of
from ..books import Unit
from .label_file import Label, read_labels

# What a concept with no label is taken for: no outcome, what the shipped model says, or unknown. With `ignored`,
# it is unknown and no concepts are discovered.
Rest = Literal["others", "guessed", "unlabelled", "ignored"]
BOOK = "material"


class Labelled(NamedTuple):
    """A user's pages with their labels."""

    units: list[Unit]
    terms: list[Term]  # the user's own, with their aliases
    given: int  # labels
    ordered: bool  # whether the user or the authors state the order, or else content gave it
    warnings: list[Notice]


def label_material(
    paths: Sequence[str],
    labels: str | None = None,
    rest: Rest = "guessed",
    *,
    concepts: str | None = None,
    order: str | None = None,
    ignore: Iterable[str] = (),
    **reading: Any,
) -> Labelled:
    """`reading` is `analyze`'s include, exclude and split."""
    given, corrections = read_labels(labels) if labels else ([], None)
    listed = read_terms(concepts) if concepts else []
    terms = _with_names([*listed, *(corrections.terms if corrections else ())], [label.concept for label in given])
    reading["ignore"] = [*ignore, *filter(None, (labels, concepts, order))]
    discover = rest in ("guessed", "unlabelled") and not listed
    course = analyze(paths, concepts=None if discover else terms, order=order, corrections=corrections, **reading)
    sources: dict[str, Source] = {}
    for entry in find(paths, **reading).entries:
        with suppress(InputError):  # The course lists what it skipped.
            sources |= {source.id: source for source in read_entry(entry)}
    name_of = {key_of(name): term.name for term in terms for name in term.aliases}
    name_of |= {key_of(term.name): term.name for term in terms}
    known = _by_page(given, Pages(course.documents), name_of)
    units = []
    for position, document in enumerate(course.in_order()):
        source = sources[document.id]
        units.append(Unit(source, _labels(source, document, known.get(document.id, {}), name_of, rest, position)))
    ordered = any(document.placed_by != "content" for document in course.documents)
    warnings = [*course.skipped, *_not_found(known, sources, terms)]
    return Labelled(units, terms, sum(map(len, known.values())), ordered, warnings)


def _with_names(terms: list[Term], names: list[str]) -> list[Term]:
    taken, added = {key_of(name) for term in terms for name in (term.name, *term.aliases)}, dict[int, Term]()
    for name in names:
        if (key := key_of(name)) not in taken:
            added.setdefault(key, Term(name))
    return [*terms, *added.values()]


def _by_page(labels: list[Label], pages: Pages, name_of: dict[int, str]) -> dict[str, dict[str, Label]]:
    known: dict[str, dict[str, Label]] = {}
    for label in labels:
        if len(ids := pages.matching(label.page)) != 1:
            raise InputError(f"{label.origin}: {pages.problem(label.page)}")
        earlier = known.setdefault(ids[0], {}).setdefault(name_of[key_of(label.concept)], label)
        if earlier.role != label.role:
            raise InputError(
                f"{label.origin}: {label.concept!r} is labelled both {earlier.role} and {label.role} on {ids[0]}"
            )
    return known


def _labels(
    source: Source, document: Document, known: dict[str, Label], name_of: dict[int, str], rest: Rest, position: int
) -> Labels:
    found = {name_of.get(key_of(concept.name), concept.name): concept for concept in document.concepts}
    taught = {name: concept.role == "outcome" for name, concept in found.items() if rest == "guessed"}
    taught |= {name: label.role == "outcome" for name, label in known.items()}
    outcomes = tuple(name for name in taught if taught[name])
    # Nobody says which mention defines an outcome, so the shipped model's evidence stands in.
    sentences = {found[name].evidence.text for name in outcomes if name in found and found[name].role == "outcome"}
    return Labels(
        BOOK,
        position,
        outcomes,
        others=tuple(name for name in taught if not taught[name]),
        unlabelled=tuple(name for name in found if name not in taught),
        complete=rest in ("others", "guessed"),
        defining=tuple(sorted((at, at + len(text)) for text in sentences if (at := source.text.find(text)) >= 0)),
        needed=tuple(name for name, label in known.items() if label.role == "prerequisite"),
        mentioned=tuple(name for name, label in known.items() if label.role == "mention"),
        given=tuple(known) if rest == "guessed" else None,
        glossary=False,
        placed=document.placed_by != "content",
    )


def _not_found(known: dict[str, dict[str, Label]], sources: dict[str, Source], terms: list[Term]) -> list[Notice]:
    nlp = Recipe().build()
    matcher, missing = finder_of(nlp).for_list(terms).matcher, []
    for id, labels in known.items():
        found = set(matcher(read_tokens(to_doc(nlp, sources[id]), "lemma"))[2].tolist())
        absent = (label for name, label in labels.items() if key_of(name) not in found)
        missing += [Notice(label.origin, f"{label.concept!r} was not found on {id}") for label in absent]
    return missing
