"""`python -m spacy_prereq.training.experiments changuel|labutov|weights`."""

import argparse
import logging
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from ...schema import InputError
from .material import Library
from .weights import fit_weights


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description="Rerun a paper's experiments.")
    parser.add_argument("task", choices=("changuel", "labutov", "weights"), help="`weights` fits the shipped ones")
    parser.add_argument("books", type=Path, help="the folder that holds a folder for each book")
    parser.add_argument("output", type=Path, help="the folder to write to")
    parser.add_argument("--courses", default="", help="for labutov, the folder that holds metacademy and opendsa")
    parser.add_argument("--cache", type=Path, default=Library.cache, help="where parsed books are kept")
    parser.add_argument("--quick", action="store_true", help="a few chapters and two folds, to check that it runs")
    arguments = parser.parse_args(argv)
    try:
        library = Library(arguments.books, arguments.cache, arguments.quick)
        arguments.output.mkdir(parents=True, exist_ok=True)
        if arguments.task == "weights":
            fit_weights(library, arguments.output)
        elif not find_spec("matplotlib"):
            raise InputError("the plots need matplotlib; install spacy-prereq[experiments]")
        elif arguments.task == "changuel":
            from . import changuel

            changuel.run(library, arguments.output)
        else:
            from . import labutov

            labutov.run(library, arguments.output, Path(arguments.courses) if arguments.courses else None)
    except (InputError, OSError) as error:
        print(f"spacy-prereq: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger(__package__).setLevel(logging.INFO)
    sys.exit(main())
