"""Fit the audit's models on the model-labelled courses, and write spacy_prereq/course/audit/weights.json.

usage: python benchmarks/fit_audit.py ASSETS TEACHING

TEACHING is a folder with FAMILY.npz for each family of courses: a teaching model that has not seen it. Each model's
threshold is where, in cross-validation by family, sound pages get as many findings as NOISE allows.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from edits import Edit, deleted, harmless, planted, trimmed
from labelled import HeldOut, held_out, misplaced
from scipy.optimize import minimize
from scipy.special import logit

from spacy_prereq import AuditSettings, Course
from spacy_prereq.course.audit.ignores import Ignores
from spacy_prereq.course.audit.losses import losses
from spacy_prereq.course.audit.models import WEIGHTS_FILE
from spacy_prereq.course.audit.ordering import OrderCheck
from spacy_prereq.course.audit.passages import early_use
from spacy_prereq.course.audit.reliance import explains
from spacy_prereq.course.audit.versions import renamed
from spacy_prereq.course.index import Index
from spacy_prereq.course.names import key
from spacy_prereq.training.teaching.labels import PageLabels

FOLDS, DECAY = 4, 2e-3
PLANTED, DELETED, HARMLESS = 10, 6, 3  # edits of each course
# By model: the findings that it may give for each sound page, or for Loss each sound edit; and how much those cases
# weigh in the fit, beside the faults. Need has no findings of its own, and its threshold is at the chance SURE_NEED.
NOISE = {"Misplacement": 0.058, "EarlyUse": 0.012, "Loss": 0.12}
COST_OF_NOISE = {"Misplacement": 3, "EarlyUse": 3, "Loss": 1, "Need": 1}
SURE_NEED = 0.4
BOOK = AuditSettings(read_as="book")


class Case(NamedTuple):
    """Some candidates for a finding, of which at least one is a fault, or none is."""

    signs: list[NamedTuple]
    is_fault: bool
    weight: float
    family: str
    factors: Sequence[float] = ()  # by which the audit multiplies each one's odds


Cases = Iterator[tuple[str, Case]]  # each with its model's name


def _check(course: Course) -> tuple[Index, OrderCheck]:
    index = Index(course)
    return index, OrderCheck(index, Ignores(index, BOOK), BOOK)


def placement_cases(family: str, course: Course, moved: Sequence[tuple[str, Course]]) -> Cases:
    """Each page as its authors placed it; and each that was moved, beside the pages that it has passed."""
    index, check = _check(course)

    def case(check: OrderCheck, page: str, is_fault: bool, weight: float) -> Case:
        bases = check.later_bases(page, check.declared)
        found = [each for each in bases if (index.rank[each[0].page] < index.rank[page]) == is_fault]
        return Case([basis.signs for basis, _, _ in found], is_fault, weight, family, [each[2] for each in found])

    yield from (("Misplacement", case(check, page, False, 1 / len(course.order))) for page in course.order)
    yield from (("Misplacement", case(_check(each)[1], page, True, 1 / len(moved))) for page, each in moved)


def passage_cases(family: str, course: Course, edited: Sequence[tuple[str, set[int], Course]]) -> Cases:
    def signs(index: Index, check: OrderCheck, page: str, terms: set[int] | None = None) -> list[NamedTuple]:
        uses = list(check.unmet_uses(page, check.declared))
        judged = (use for use in uses if check.is_in_passage(page, use, check.declared.reach))
        chosen = (use for use in judged if terms is None or key(use.concept.name) in terms)
        return [early_use(index, check.declared, page, use, uses) for use in chosen]

    sound = _check(course)
    yield from (("EarlyUse", Case(signs(*sound, page), False, 1 / len(course.order), family)) for page in course.order)
    for page, terms, each in edited:
        yield "EarlyUse", Case(signs(*_check(each), page, terms), True, 1 / len(edited), family)


def loss_cases(family: str, course: Course, edited: Iterable[tuple[str, set[int], Course]]) -> Cases:
    """An edit with no terms at fault is sound."""
    for page, terms, each in edited:
        found = losses(Index(renamed(course, each)), page, each.documents[page])
        yield "Loss", Case([signs for name, signs in found if not terms or key(name) in terms], bool(terms), 1, family)


def need_cases(family: str, course: Course, labels: Sequence[PageLabels]) -> Cases:
    """Each use of a term that another page teaches. It is right if the labels say both things."""
    index, check = _check(course)
    needs, teaches = (
        {page.file: {key(wording) for term in getattr(page, field) for wording in term} for page in labels}
        for field in ("needs", "teaches")
    )
    for page, document in index.documents.items():
        for concept in document.concepts:
            if not explains(concept) and (teacher := check.declared.best_teacher(concept.name)):
                is_right = key(concept.name) in needs[page] & teaches[teacher]
                signs = check.declared.use(page, concept, teacher).signs
                yield "Need", Case([signs], is_right, len(labels) ** -0.5, family)


def cases_of(each: HeldOut) -> Cases:
    def edited(make: Callable[..., Iterator[Edit]], count: int) -> list[tuple[str, set[int], Course]]:
        edits = islice(make(each, random.Random(1)), count)
        return [(source.id, terms, each.edited(source).course()) for source, terms in edits]

    course = each.course()
    yield from need_cases(each.family, course, each.labels)
    read = [page for page in each.labels if page.file in course.order]  # A copy of another page is dropped.
    moves = (*misplaced(read), *misplaced(read, further=True))
    yield from placement_cases(each.family, course, [(page, each.course(order)) for page, order in moves])
    yield from passage_cases(each.family, course, edited(planted, PLANTED))
    cuts = [*edited(deleted, DELETED), *edited(trimmed, DELETED), *edited(harmless, HARMLESS)]
    yield from loss_cases(each.family, course, cuts)


def fit(cases: Sequence[Case], cost: float) -> np.ndarray:
    """Logistic regression, in which a case's odds are the sum of its candidates'. The bias comes first."""
    cases = [case for case in cases if case.signs]
    signs = np.array([each for case in cases for each in case.signs], float)
    mean, spread = signs.mean(axis=0), signs.std(axis=0) + 1e-6
    signs = np.column_stack([np.ones(len(signs)), (signs - mean) / spread])
    owner = np.repeat(np.arange(len(cases)), [len(case.signs) for case in cases])
    faults = np.array([case.is_fault for case in cases])
    shares = np.array([case.weight for case in cases]) * np.where(faults, 1, cost)
    shares = shares / shares.sum()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, decayed = np.exp(np.clip(signs @ weights, -30, 30)), np.concatenate([[0], weights[1:]])
        totals = np.bincount(owner, odds)
        slopes = shares * (1 / (1 + totals) - faults / totals)
        value = shares @ (np.log1p(totals) - faults * np.log(totals)) + DECAY * decayed @ decayed
        return value, signs.T @ (odds * slopes[owner]) + 2 * DECAY * decayed

    bias, *weights = minimize(loss, np.zeros(signs.shape[1]), jac=True, method="L-BFGS-B").x
    return np.array([bias - weights @ (mean / spread), *(weights / spread)])


def cross_validated(cases: Sequence[Case], cost: float) -> np.ndarray:
    """For each case, the log odds of its likeliest candidate, by a model that has not seen its family."""
    fold_of = {family: number % FOLDS for number, family in enumerate(sorted({case.family for case in cases}))}
    models = [fit([case for case in cases if fold_of[case.family] != fold], cost) for fold in range(FOLDS)]

    def best(case: Case) -> float:
        model = models[fold_of[case.family]]
        return max(model[0] + np.array(case.signs, float) @ model[1:] + np.log(case.factors or 1))

    return np.array([best(case) if case.signs else -np.inf for case in cases])


def fitted(name: str, cases: Sequence[Case]) -> dict[str, float]:
    """The model's weights, with its threshold at the default confidence."""
    scores = cross_validated(cases, COST_OF_NOISE[name])
    faults, weights = np.array([case.is_fault for case in cases]), np.array([case.weight for case in cases])
    least = logit(SURE_NEED)
    if name in NOISE:
        least = np.quantile(scores[~faults], 1 - NOISE[name], weights=weights[~faults], method="inverted_cdf")
    caught, noise = (np.average(scores[rows] > least, weights=weights[rows]) for rows in (faults, ~faults))
    print(f"{name}: {caught:.2f} of {faults.sum()} faults, and {noise:.3f} of {(~faults).sum()} sound cases")
    model = fit(cases, COST_OF_NOISE[name])
    model[0] += logit(AuditSettings.confidence) - least
    fields = next(case.signs[0]._fields for case in cases if case.signs)
    return dict(zip(("bias", *fields), model.round(3).tolist(), strict=True))


def write_weights(named: Iterable[tuple[str, Case]]) -> None:
    cases = defaultdict(list)
    for name, case in named:
        cases[name].append(case)
    models = {name: fitted(name, each) for name, each in cases.items()}
    WEIGHTS_FILE.write_text(json.dumps(models, indent=1) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("assets", type=Path)
    parser.add_argument("teaching", type=Path)
    arguments = parser.parse_args()
    write_weights(case for each in held_out(arguments.assets, arguments.teaching) for case in cases_of(each))


if __name__ == "__main__":
    main()
