"""Fit and score a pipeline on a user's own material, through spaCy's training and scoring."""

from .labelling import Labelled, label_material
from .pipelines import build_config, check_folder, evaluate, evaluate_ordering, save_pipeline, train

__all__ = [
    "Labelled",
    "build_config",
    "check_folder",
    "evaluate",
    "evaluate_ordering",
    "label_material",
    "save_pipeline",
    "train",
]
