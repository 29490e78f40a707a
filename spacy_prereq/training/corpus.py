"""Labelled pages as spaCy's DocBin files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from .. import annotations
from ..components.conversion import to_doc
from .books import Unit


def labelled_docs(nlp: Language, units: Iterable[Unit]) -> Iterator[Doc]:
    """A Doc for each page, which carries its labels."""
    for source, labels in units:
        doc = to_doc(nlp, source)
        annotations.put(doc, annotations.LABELS, labels)
        yield doc


def write_corpus(nlp: Language, units: Iterable[Unit], path: Path) -> None:
    """Save the pages as a .spacy file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(["ORTH"], store_user_data=True, docs=labelled_docs(nlp, units)).to_disk(path)


def read_corpus(nlp: Language, folder: Path) -> Iterator[Doc]:
    """The Docs of every .spacy file in the folder."""
    for path in sorted(folder.glob("*.spacy")):
        yield from DocBin().from_disk(path).get_docs(nlp.vocab)
