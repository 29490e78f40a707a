"""Turn a material's files into records."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from spacy.language import Language

from ..components.views import record_of, to_doc
from ..material import Entry, Material, notice, read_entry
from ..records import Record
from ..schema import InputError, Notice

Progress = Callable[[int, int], None]  # files done, and files in all


class Annotated(NamedTuple):
    """What became of one file."""

    records: list[Record]
    skipped: list[Notice]


def annotate_entry(entry: Entry, nlp: Language) -> Annotated:
    try:
        sources = read_entry(entry)
    except InputError as error:
        return Annotated([], [notice(entry.id, error)])
    return Annotated([record_of(nlp(to_doc(nlp, source))) for source in sources], [])


def annotate(material: Material, nlp: Language, progress: Progress | None = None) -> Iterator[Annotated]:
    for done, entry in enumerate(material.entries, 1):
        yield annotate_entry(entry, nlp)
        if progress:
            progress(done, len(material.entries))
