"""Fit the search for a goal's page, and write its weights to spacy_prereq/course/paths/weights.json.

usage: python benchmarks/fit_goals.py ASSETS

Each term that a model-labelled page teaches is a goal. Those that the course has no teacher for go to the search, and
a conditional logit learns which of the pages that have their words is the labelled one. The figure that is printed is
cross-validated, with related courses in one fold.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

import spacy_prereq
from spacy_prereq.components.conversion import to_doc
from spacy_prereq.course.index import Index
from spacy_prereq.course.paths.search import WEIGHTS_FILE, Search
from spacy_prereq.training.teaching.labels import LabelledCourse, read_courses

DECAY = 1.0


class Example(NamedTuple):
    family: str
    signs: dict[str, np.ndarray]  # each of shape (n_pages,)
    is_right: np.ndarray  # (n_pages,)

    @property
    def matrix(self) -> np.ndarray:
        return np.column_stack(list(self.signs.values()))


def examples(labelled: LabelledCourse, index: Index) -> Iterator[Example]:
    teachers = defaultdict(set)
    for lesson in labelled.lessons:
        for wordings in lesson.labels.teaches:
            teachers[wordings[0]].add(lesson.source.id)
    for goal, right in teachers.items():
        if (concept := index.concepts.find(goal)) not in index.teachers:
            search = Search(index, goal, concept)
            if len(pages := search.complete) > 1 and right.intersection(pages):
                yield Example(labelled.family, search.signs(pages), np.array([page in right for page in pages]))


def fit(found: list[Example]) -> np.ndarray:
    matrices = [(example.matrix, example.is_right) for example in found]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = DECAY * weights @ weights / 2, DECAY * weights
        for signs, is_right in matrices:
            chances = softmax(signs @ weights)
            right = chances * is_right
            total -= np.log(right.sum())
            gradient = gradient + (chances - right / right.sum()) @ signs
        return total, gradient

    return minimize(loss, np.zeros(len(found[0].signs)), jac=True, method="L-BFGS-B").x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("assets", type=Path)
    nlp, found = spacy_prereq.load(), []
    for labelled in read_courses(parser.parse_args().assets, nlp):
        sources = [lesson.source for lesson in labelled.lessons]
        docs = nlp.pipe(to_doc(nlp, source) for source in sources)
        found += examples(labelled, Index(spacy_prereq.sequence(docs, nlp=nlp, order=[each.id for each in sources])))
    hits = 0
    for family in {example.family for example in found}:
        weights = fit([example for example in found if example.family != family])
        hits += sum(each.is_right[(each.matrix @ weights).argmax()] for each in found if each.family == family)
    print(f"Of {len(found)} goals whose words are on several pages, {hits / len(found):.0%} find a labelled one.")
    named = dict(zip(found[0].signs, fit(found).round(2).tolist(), strict=True))
    WEIGHTS_FILE.write_text(json.dumps(named, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
