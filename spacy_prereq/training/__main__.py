"""`python -m spacy_prereq.training STEP`, for project.yml."""

import argparse
import logging
import os
import sys
from pathlib import Path

from ..schema import InputError
from . import shipped
from .assets import fetch
from .lexicon import build_lexicon
from .piles import fit_piles
from .teaching.steps import fit_teaching

PURPOSES = ("roles", "order", "teaching", "papers", "quick")  # the values of the listings' column `needed_for`


def _folders(joined: str) -> list[Path]:
    return [Path(folder) for folder in joined.split(os.pathsep) if folder]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=shipped.__doc__)
    steps = parser.add_subparsers(required=True)
    paths = {
        "fetch": (fetch, "assets"),
        "lexicon": (build_lexicon,),
        "corpus": (shipped.make_corpus, "assets", "corpus"),
        "validate-roles": (shipped.validate_roles, "pipeline", "corpus", "metrics"),
        "ordering": (shipped.fit_ordering, "assets", "weights", "metrics"),
        "piles": (fit_piles, "assets", "folder", "metrics"),
        "ship": (shipped.ship, "pipeline"),
        "teaching": (fit_teaching, "assets", "weights", "metrics"),
    }
    for name, (function, *arguments) in paths.items():
        step = steps.add_parser(name)
        step.set_defaults(function=function)
        for argument in arguments:
            step.add_argument(str(argument), type=Path)
    steps.choices["fetch"].add_argument(
        "--archives", type=_folders, default=(), help=f"folders of .tar.xz and .deb files, joined by {os.pathsep!r}"
    )
    for name in ("fetch", "corpus"):
        steps.choices[name].add_argument(
            "--for", dest="purpose", choices=PURPOSES, help="only what the listings say is needed for this"
        )
    for name in ("validate-roles", "ordering"):
        steps.choices[name].add_argument("--ablate", action="store_true")
    for name in ("ordering", "piles"):
        steps.choices[name].add_argument(
            "--teaching", type=Path, help="a folder with FAMILY.npz: a teaching model that has not seen that family"
        )
    steps.choices["teaching"].add_argument("--plot", type=Path, help="where to draw the learning curve")
    steps.choices["teaching"].add_argument("--unseen", type=Path, help="a folder for the ordering's --teaching")
    steps.choices["ordering"].add_argument("--steps", type=int, default=400)
    return parser


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("spacy_prereq").setLevel(logging.INFO)
    arguments = vars(_parser().parse_args())
    try:
        arguments.pop("function")(**arguments)
    except (InputError, OSError) as error:
        sys.exit(f"spacy-prereq: {error}")
