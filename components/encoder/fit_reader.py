"""Fits the reader that ships with this plug-in, on the model-labelled courses.

usage: python fit_reader.py ASSETS [--validate]

ASSETS is the spaCy project's folder, after its `fetch` step. With `--validate` nothing is saved: each fold of families
is scored by a teaching model and a reader that have not seen it, and by that teaching model alone.
"""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from spacy_prereq_encoder import BASE, EncoderClassifier
from spacy_prereq_encoder.lessons import lessons_of
from spacy_prereq_encoder.reader import PageReader

from spacy_prereq import load
from spacy_prereq.components.concepts import finder_of
from spacy_prereq.folds import FOLDS
from spacy_prereq.teaching.model import TeachingModel
from spacy_prereq.training.teaching.examples import View, views_of
from spacy_prereq.training.teaching.fitting import Settings, fit_models, folds_of
from spacy_prereq.training.teaching.labels import read_courses
from spacy_prereq.training.teaching.validation import held_out, mean_figures


def fitted_reader(views: Sequence[View], models: Mapping[int, TeachingModel], fold_of: Mapping[str, int]) -> PageReader:
    torch.manual_seed(0)
    reader = PageReader(BASE)
    if torch.cuda.is_available():
        reader.to("cuda", torch.float32)
    reader.fit([lesson for view in views for lesson in lessons_of(view, models[fold_of[view.course.family]])])
    return reader


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("assets", type=Path)
    parser.add_argument("--validate", action="store_true")
    arguments, nlp, encoder = parser.parse_args(), load(), EncoderClassifier()
    encoder.from_bytes(encoder.weights_file.read_bytes())
    default = nlp.get_pipe("prereq_roles").classifier
    views = [
        view for course in read_courses(arguments.assets, nlp) for view in views_of(course, finder_of(nlp), default)
    ]
    fold_of = folds_of(views)
    models = fit_models(views, default, fold_of, Settings())
    if arguments.validate:
        decided = []
        for fold in range(FOLDS):
            seen, unseen = ([v for v in views if (fold_of[v.course.family] == fold) == out] for out in (False, True))
            encoder.reader = fitted_reader(seen, models, fold_of)
            decided += held_out(unseen, encoder, models, fold_of)
        print("default", mean_figures(list(held_out(views, default, models, fold_of))))
        print("with the reader", mean_figures(decided))
    else:
        encoder.reader = fitted_reader(views, models, fold_of)
        encoder.weights_file.write_bytes(encoder.to_bytes())
