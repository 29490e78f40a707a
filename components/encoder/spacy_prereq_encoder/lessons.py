"""The labelled courses, as what the reader learns from."""

from collections.abc import Iterator

import numpy as np

from spacy_prereq.teaching.model import TeachingModel
from spacy_prereq.training.teaching.examples import View
from spacy_prereq.training.teaching.fitting import OTHER_SENTENCE

from .excerpts import choose_excerpt
from .reader import Excerpt, Targets

OTHER_VIEWS = 5  # Of pages with a concept list or no emphasis, and of single passages, one in so many is read.


def lessons_of(view: View, model: TeachingModel) -> Iterator[tuple[Excerpt, Targets]]:
    """`model` has not seen the course."""
    for each in view.examples[:: 1 if view.as_published else OTHER_VIEWS]:
        appraisal = model.appraise([each.source], each.page, each.prediction)
        if choice := choose_excerpt(each.source.title, each.page, appraisal):
            excerpt, concepts, mentions, _ = choice
            quoted = np.bincount(excerpt.spans[:, 3], each.defining[mentions], len(concepts)) > 0
            defined = each.defined[concepts] * np.where(quoted, 1, OTHER_SENTENCE)
            yield excerpt, Targets(each.classes[concepts], defined, each.defining[mentions])
