"""The arguments by which `train` and `evaluate` are given labelled material."""

import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ..schema import InputError
from . import add_force_argument
from .source import _level, _report

if TYPE_CHECKING:
    from ..training.user.labelling import Labelled, Rest


def add_labelled_arguments(parser: ArgumentParser) -> None:
    """The material, its labels, and how to read it."""
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="files and folders, or one corpus.spacy")
    parser.add_argument("--labels", metavar="FILE", help="a table of document, concept and role, or corrections")
    parser.add_argument("--complete", action="store_true", help="the labels name every outcome of every page")
    parser.add_argument("--concepts", metavar="FILE", help="a concept list, with any aliases")
    parser.add_argument("--order", metavar="FILE", help="the known order, one id a line")
    parser.add_argument("--include", action="append", default=[], metavar="PATTERN", help="read only what matches")
    parser.add_argument("--exclude", action="append", default=[], metavar="PATTERN", help="leave out what matches")
    parser.add_argument("--split", type=_level, metavar="LEVEL", help="cut files at headings of level 1 to 6, or 'off'")
    parser.add_argument("--matching", choices=("lemma", "stem"), help="how the forms of a term are matched")
    parser.add_argument("--save-corpus", metavar="FILE.spacy", help="keep the labelled pages, for spaCy's own commands")
    add_force_argument(parser)


def inputs_of(arguments: Namespace) -> list[str]:
    """The files and folders that the command reads."""
    return [*arguments.sources, *filter(None, (arguments.labels, arguments.concepts, arguments.order))]


def saved_corpus(arguments: Namespace) -> Path | None:
    """The .spacy file, if that is what was given in place of pages."""
    return Path(arguments.sources[0]) if [source[-6:] for source in arguments.sources] == [".spacy"] else None


def require_order(labelled: "Labelled", purpose: str) -> None:
    """An order that content gave is no truth to learn from or to score against."""
    if not labelled.ordered:
        raise InputError(f"{purpose} needs a known order; give --order FILE")


@contextmanager
def corpus_from(arguments: Namespace, rest: "Rest") -> Iterator[tuple[Path, "Labelled | None"]]:
    """A .spacy file and, unless it is the one that was given, what went into it."""
    from spacy.tokens import DocBin

    from ..course.ownership import write_owned
    from ..course.saving import check_writable
    from ..pipeline import load
    from ..training.corpus import write_corpus
    from ..training.user import label_material

    if saved := saved_corpus(arguments):
        for option in ("labels", "complete", "concepts", "order", "include", "exclude", "split", "save_corpus"):
            if getattr(arguments, option):
                raise InputError(f"{saved}: --{option.replace('_', '-')} needs the pages, and this is a saved corpus")
        try:
            labelled_pages = any(DocBin().from_disk(saved).user_data)
        except ValueError as error:
            raise InputError(f"{saved}: it is damaged, or is not a spaCy corpus") from error
        if not labelled_pages:
            raise InputError(f"{saved}: it holds no labelled pages; make one with --save-corpus")
        yield saved, None
        return
    if arguments.complete and not arguments.labels:
        raise InputError("--complete says that the labels are complete, and no --labels are given")
    if arguments.save_corpus and not arguments.save_corpus.endswith(".spacy"):
        raise InputError(f"{arguments.save_corpus}: spaCy reads a corpus only if its name ends in .spacy")
    if arguments.save_corpus:
        check_writable(arguments.save_corpus, inputs_of(arguments), arguments.force)
    labelled = label_material(
        arguments.sources,
        arguments.labels,
        "others" if arguments.complete else rest,
        ignore=filter(None, (arguments.output, arguments.save_corpus)),
        **{name: getattr(arguments, name) for name in ("concepts", "order", "include", "exclude", "split")},
    )
    _report("warning", labelled.warnings)
    with tempfile.TemporaryDirectory() as scratch:
        write_corpus(load(), labelled.units, path := Path(scratch, "material.spacy"))
        if arguments.save_corpus:
            write_owned(arguments.save_corpus, [path.read_bytes()], arguments.force)
        yield path, labelled
