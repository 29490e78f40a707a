"""Fit the audit's two models on the model-labelled courses, and write spacy_prereq/course/audit/weights.json.

usage: python benchmarks/fit_audit.py ASSETS TEACHING

TEACHING is a folder with FAMILY.npz for each family of courses: a teaching model that has not seen it. The docs sites
are held out, so that they can measure precision. It prints the figures of cross-validation by family.
"""

import argparse
import json
import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from labelled import held_out, misplaced
from scipy.optimize import minimize
from scipy.special import logit

from spacy_prereq import AuditSettings, Course
from spacy_prereq.course.audit.ordering import FURTHER_ODDS
from spacy_prereq.course.audit.reach import Reach
from spacy_prereq.course.audit.reliance import ORDER_FREE, WEIGHTS_FILE, Reading, Signs, Use, explains
from spacy_prereq.course.index import Index
from spacy_prereq.course.names import key
from spacy_prereq.training.teaching.labels import PageLabels

DOCS_SITES = ("flask", "hugo", "redux", "ros2-documentation")
FOLDS, DECAY = 4, 1e-3
COST_OF_NOISE = 2
# At the default confidence: the findings for each page of a sound book, and the chance that a term is labelled a need.
FINDINGS_A_PAGE, SURE_NEED = 0.08, 0.4


class Case(NamedTuple):
    """Some uses, of which at least one is at fault, or none is."""

    uses: list[Use]
    is_fault: bool
    weight: float
    family: str
    move: str = ""


def _reading(course: Course) -> tuple[Index, Reading]:
    index = Index(course)
    return index, Reading(index, Reach(index, {}, index.rank))


def order_cases(family: str, course: Course, moved: Sequence[tuple[str, Course]]) -> Iterable[Case]:
    """Each page as its authors placed it; and each that was moved, both there and at a random earlier place."""

    def case(index: Index, reading: Reading, page: str, move: str, weight: float) -> Case:
        is_judged = index.documents[page].kind in ("lesson", "exercise")
        return Case(list(reading.unmet_uses(page)) if is_judged else [], bool(move), weight, family, move)

    sound, generator = _reading(course), random.Random(0)
    yield from (case(*sound, page, "", 1 / len(course.order)) for page in course.order)
    for page, changed in moved:
        index, reading = _reading(changed)
        further = Reading(index, Reach(index, {}, index.rank | {page: generator.randint(0, index.rank[page]) - 0.5}))
        yield case(index, reading, page, "just ahead", 0.5 / len(moved))
        yield case(index, further, page, "anywhere ahead", 0.5 / len(moved))


def need_cases(family: str, course: Course, labels: Sequence[PageLabels]) -> Iterable[Case]:
    """Each use of a term that another page teaches. It is right if the labels say both things."""
    index, reading = _reading(course)
    needs, teaches = (
        {page.file: {key(wording) for term in getattr(page, field) for wording in term} for page in labels}
        for field in ("needs", "teaches")
    )
    for page, document in index.documents.items():
        for concept in document.concepts:
            if not explains(concept) and (teacher := reading.best_teacher(concept.name)):
                is_right = key(concept.name) in needs[page] & teaches[teacher]
                yield Case([reading.use(page, concept, teacher)], is_right, len(labels) ** -0.5, family)


def fit(cases: Sequence[Case], names: Sequence[str], cost: float) -> np.ndarray:
    """Logistic regression, in which a case's odds are the sum of its uses'. One weight for each of Signs."""
    cases = [case for case in cases if case.uses]
    signs = np.array([use.signs for case in cases for use in case.uses]) * np.isin(Signs._fields, names)
    owner = np.repeat(np.arange(len(cases)), [len(case.uses) for case in cases])
    faults = np.array([case.is_fault for case in cases])
    shares = np.array([case.weight for case in cases]) * np.where(faults, 1, cost)
    shares /= shares.sum()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, decayed = np.exp(np.clip(signs @ weights, -30, 30)), np.append(0, weights[1:])
        totals = np.bincount(owner, odds)
        slopes = shares * (1 / (1 + totals) - faults / totals)
        value = shares @ (np.log1p(totals) - faults * np.log(totals)) + DECAY * decayed @ decayed
        return value, signs.T @ (odds * slopes[owner]) + 2 * DECAY * decayed

    return minimize(loss, np.zeros(len(Signs._fields)), jac=True, method="L-BFGS-B").x


def cross_validated(cases: Sequence[Case], fitted: Callable[[list[Case]], np.ndarray]) -> list[list[float]]:
    """For each case, the odds of each of its teachers, by a model that has not seen its family."""
    fold_of = {family: number % FOLDS for number, family in enumerate(sorted({case.family for case in cases}))}
    models = [fitted([case for case in cases if fold_of[case.family] != fold]) for fold in range(FOLDS)]
    results = []
    for case in cases:
        odds: dict[str, float] = defaultdict(float)
        for use in case.uses:
            odds[use.teacher] += math.exp(models[fold_of[case.family]] @ use.signs)
        results.append(list(odds.values()))
    return results


def order_model(cases: Sequence[Case]) -> tuple[np.ndarray, float]:
    """The weights, and the odds at which sound books get FINDINGS_A_PAGE."""

    def fitted(some: Sequence[Case]) -> np.ndarray:
        return fit(some, Signs._fields, COST_OF_NOISE)

    scored = list(zip(cases, cross_validated(cases, fitted), strict=True))
    sound = [(sorted(each, reverse=True), case.weight) for case, each in scored if not case.is_fault]
    shown = ((odds / (FURTHER_ODDS if n else 1), weight) for each, weight in sound for n, odds in enumerate(each))
    noise = sorted(shown, reverse=True)
    allowed = FINDINGS_A_PAGE * sum(case.weight for case in cases if not case.is_fault)
    least = noise[np.cumsum([weight for _, weight in noise]).searchsorted(allowed)][0]
    for move in sorted({case.move for case in cases} - {""}):
        rows = np.array([(max(each, default=0) > least, case.weight) for case, each in scored if case.move == move])
        print(f"{move}: {np.average(rows[:, 0], weights=rows[:, 1]):.2f} of {len(rows)} moves caught")
    return fitted(cases), least


def need_model(cases: Sequence[Case]) -> tuple[np.ndarray, float]:
    """The weights, and the odds of SURE_NEED."""

    def fitted(some: Sequence[Case]) -> np.ndarray:
        return fit(some, ORDER_FREE, 1)

    least = SURE_NEED / (1 - SURE_NEED)
    sure = [case.is_fault for case, [odds] in zip(cases, cross_validated(cases, fitted), strict=True) if odds >= least]
    print(f"need: precision {np.mean(sure):.2f}, recall {sum(sure) / sum(case.is_fault for case in cases):.2f}")
    return fitted(cases), least


def write_weights(order: Sequence[Case], need: Sequence[Case]) -> None:
    models = {}
    for name, (weights, least) in {"order": order_model(order), "need": need_model(need)}.items():
        weights[0] += logit(AuditSettings.confidence) - math.log(least)
        models[name] = {sign: each for sign, each in zip(Signs._fields, weights.round(2).tolist(), strict=True) if each}
    WEIGHTS_FILE.write_text(json.dumps(models, indent=1) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("assets", type=Path)
    parser.add_argument("teaching", type=Path)
    arguments, order, need = parser.parse_args(), [], []
    for each in held_out(arguments.assets, arguments.teaching):
        if each.name not in DOCS_SITES:
            course = each.course()
            order += order_cases(each.family, course, list(misplaced(each, course)))
            need += need_cases(each.family, course, each.labels)
    write_weights(order, need)


if __name__ == "__main__":
    main()
