"""Fit the audit's weights, and write them to spacy_prereq/course/audit/weights.json.

usage: python benchmarks/fit_audit.py FOLDER

FOLDER holds saved courses in their authors' order. Use training books only, each analysed by a model that has not
seen it. The weights are those that best tell a page which was moved from the pages of the untouched books.
"""

import argparse
import json
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from spacy_prereq import Course, load_course
from spacy_prereq.course.audit.reliance import WEIGHTS_FILE, Reading, Signs
from spacy_prereq.course.index import Index

MOVES = 150
FULL_WEIGHT = 25  # pages; a shorter course counts for less
SMALL_COURSE, EXCERPT_WEIGHT = 12, 0.1
LATE_WEIGHT = 0.3  # of a page that is moved past one that needs it
SHARPNESS = 2
COST_OF_NOISE = 1.2
DECAY = 3e-4


def pages(course: Course, weight: float, generator: random.Random) -> Iterator[tuple[list[Signs], float]]:
    """Each page's early uses, and what flagging it is worth: less than nothing unless the page was moved."""
    index = Index(course)
    declared = Reading(index, index.rank)
    for page in course.order:
        yield [use.signs for use in declared.early_uses(page)], -weight * COST_OF_NOISE / len(course.order)
    for _ in range(MOVES):
        start = generator.randrange(1, len(course.order))
        moved = Reading(index, {**index.rank, course.order[start]: generator.randrange(start) - 0.5})
        yield [use.signs for use in moved.early_uses(course.order[start])], weight / MOVES
    forward = [edge for edge in course.edges if index.rank[edge.source] < index.rank[edge.target]]
    for edge in generator.choices(forward, [edge.weight for edge in forward], k=MOVES) if forward else ():
        moved = Reading(
            index, {**index.rank, edge.source: generator.randrange(index.rank[edge.target], len(index.rank)) + 0.5}
        )
        uses = [use.signs for use in moved.early_uses(edge.target) if use.teacher == edge.source]
        yield uses, LATE_WEIGHT * weight / MOVES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--flagged", type=float, default=0.09, help="the share of sound pages that get a finding")
    arguments, generator, found = parser.parse_args(), random.Random(1), []
    for file in sorted(arguments.folder.glob("*.json")):
        course = load_course(file)
        start = generator.randrange(max(1, len(course.order) - SMALL_COURSE))
        kept = course.order[start : start + SMALL_COURSE]
        edges = [edge for edge in course.edges if edge.source in kept and edge.target in kept]
        excerpt = replace(course, order=kept, edges=edges)
        weight = min(1, len(course.order) / FULL_WEIGHT)
        found += [(*each, True) for each in pages(course, weight, generator)]
        found += [(*each, False) for each in pages(excerpt, EXCERPT_WEIGHT * weight, generator)]
    sound = -sum(worth for _, worth, whole in found if whole and worth < 0)
    found = [(uses, worth / sound, whole) for uses, worth, whole in found if uses]
    signs = np.array([use for uses, _, _ in found for use in uses])
    page = np.repeat(np.arange(len(found)), [len(uses) for uses, _, _ in found])
    worths = np.array([worth for _, worth, _ in found])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(signs @ weights, -50, 50))
        totals = np.bincount(page, odds)
        flagged, decayed = expit(SHARPNESS * np.log(totals)), np.append(0, weights[1:])
        slopes = -worths * flagged * (1 - flagged) * SHARPNESS / totals
        return DECAY * decayed @ decayed - worths @ flagged, signs.T @ (odds * slopes[page]) + 2 * DECAY * decayed

    weights = minimize(loss, np.zeros(len(Signs._fields)), jac=True, method="L-BFGS-B").x
    untouched = np.array([whole and worth < 0 for _, worth, whole in found])
    totals = np.log(np.bincount(page, np.exp(signs @ weights)))[untouched]
    loudest = np.argsort(-totals)
    weights[0] -= totals[loudest][np.searchsorted(np.cumsum(-worths[untouched][loudest]), arguments.flagged)]
    fitted = json.dumps(dict(zip(Signs._fields, weights.round(2).tolist(), strict=True)), indent=1)
    WEIGHTS_FILE.write_text(f"{fitted}\n", encoding="utf-8")
    print(fitted)


if __name__ == "__main__":
    main()
