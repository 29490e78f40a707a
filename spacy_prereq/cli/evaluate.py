"""`spacy-prereq evaluate`."""

import json
from argparse import ArgumentParser, Namespace

from .. import registry
from ..schema import InputError
from .labelled import add_labelled_arguments, corpus_from, inputs_of, require_order, saved_corpus

FIGURES = {
    "prereq_p": "precision",
    "prereq_r": "recall",
    "prereq_f": "F1",
    "prereq_auc": "AUC",
    "prereq_open_f": "F1 with no concept list",
    "prereq_roles_right": "roles right",
    "prereq_order_distance": "pairs in the wrong order",
}


def add_arguments(parser: ArgumentParser) -> None:
    add_labelled_arguments(parser)
    parser.add_argument("--model", metavar="PATH", help="a pipeline that you trained; by default the shipped one")
    parser.add_argument("--classifier", metavar="NAME", help="a built-in classifier, with its shipped weights")
    parser.add_argument("--method", metavar="NAME", help="score this ordering against the known order")
    parser.add_argument("-o", "--output", metavar="FILE.json", help="save the scores, under spaCy's names for them")


def run(arguments: Namespace) -> int:
    from ..components.concepts import ConceptRuler
    from ..components.roles import RoleClassifier
    from ..course.ownership import write_owned
    from ..course.saving import check_targets
    from ..pipeline import component, load
    from ..training.user import evaluate, evaluate_ordering

    if not (arguments.labels or arguments.method or saved_corpus(arguments)):
        raise InputError("there is nothing to score against; give --labels FILE, or --method NAME to score an ordering")
    if arguments.method:
        registry.orderings.get(arguments.method)
    if arguments.output:
        if not arguments.output.endswith(".json"):
            raise InputError(f"{arguments.output}: scores are saved as .json")
        check_targets([arguments.output], inputs_of(arguments), arguments.force)
    nlp = load(arguments.model, classifier=arguments.classifier, matching=arguments.matching)
    roles, scores = component(nlp, RoleClassifier), dict[str, float | None]()
    # With no labels and no list, the concepts are discovered.
    with corpus_from(arguments, "ignored" if arguments.labels else "unlabelled") as (corpus, labelled):
        if labelled:
            if roles.classifier.needs_order:
                require_order(labelled, f"the classifier {roles.classifier_name!r}")
            if arguments.method:
                require_order(labelled, "scoring an ordering")
            if labelled.terms:
                component(nlp, ConceptRuler).add_terms(labelled.terms, discover=not arguments.concepts)
        if arguments.labels or not labelled:
            scores |= evaluate(nlp, corpus)
        if arguments.method:
            scores |= evaluate_ordering(nlp, corpus, arguments.method)
    if arguments.output:
        write_owned(arguments.output, [json.dumps(scores, indent=2).encode() + b"\n"], arguments.force)
    for key, name in FIGURES.items():
        if scores.get(key) is not None:
            print(f"{name:<26}{scores[key]:.3f}")
    return 0
