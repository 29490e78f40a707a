"""`spacy-prereq train`."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import registry
from .labelled import add_labelled_arguments, corpus_from, require_order

if TYPE_CHECKING:
    from ..classifiers.protocol import Classifier
    from ..training.user import Labelled


def add_arguments(parser: ArgumentParser) -> None:
    add_labelled_arguments(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="where to save the pipeline")
    parser.add_argument("--classifier", metavar="NAME", help="by default, the term finder and the default classifier")
    parser.add_argument("--method", metavar="NAME", help="fit this ordering, default or pairwise, to the known order")
    parser.add_argument(
        "--set", action="append", default=[], type=_setting, metavar="KEY=VALUE", help="a setting of the classifier"
    )
    parser.add_argument("--tagger", metavar="PIPELINE", help="use its tags and dependencies, such as en_core_web_sm's")


def _setting(text: str) -> tuple[str, Any]:
    """The value is JSON, or else a string."""
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    try:
        return key, json.loads(value)
    except ValueError:
        return key, value


def run(arguments: Namespace) -> int:
    from ..classifiers.checks import conforming
    from ..training import user

    name, settings, folder = arguments.classifier or "default", dict(arguments.set), Path(arguments.output)
    user.check_folder(folder, arguments.force)
    # With only an order to learn from, the roles stay the shipped model's.
    fits_roles = not arguments.method or bool(arguments.labels or arguments.classifier or settings or arguments.tagger)
    config = user.build_config(name, settings, arguments.matching, arguments.tagger, arguments.method, fits_roles)
    classifier = conforming(registry.classifiers.get(name)(**settings))
    with corpus_from(arguments, "unlabelled" if classifier.learns_unlabelled else "guessed") as (corpus, labelled):
        if labelled and arguments.method:
            require_order(labelled, "fitting an ordering")
        if labelled and fits_roles:
            print(_summary(labelled, arguments.complete, classifier), flush=True)
        nlp = user.train(config, corpus, labelled.terms if labelled else (), listed=bool(arguments.concepts))
        user.save_pipeline(nlp, folder, arguments.force)
    if fits_roles and not classifier.adjusts:
        print(
            f"{name!r} was fitted from nothing, and may be worse than the shipped model. Compare them with `evaluate`."
        )
    saved = [repr(name)] * fits_roles + [f"the ordering {arguments.method!r}"] * bool(arguments.method)
    print(f"Saved {' and '.join(saved)} to {folder}. Use it with: spacy-prereq analyze SOURCE --model {folder}")
    return 0


def _summary(labelled: "Labelled", complete: bool, classifier: "Classifier") -> str:
    if complete:
        rest = " No other concept is an outcome."
    else:
        rest = (
            " The classifier infers the rest."
            if classifier.learns_unlabelled
            else " The shipped model labels the rest."
        )
        rest = rest * (not classifier.adjusts) + " If yours name every outcome, say --complete." * bool(labelled.given)
    return f"Pages: {len(labelled.units):,}. Labels given: {labelled.given:,}.{rest}"
