"""Holding a classifier to its protocol, so that a plug-in's slip is named where it is made."""

from typing import Any

import numpy as np

from ..features.page import Page
from ..schema import PluginError
from .protocol import CLASSES, Classifier, Prediction

REQUIRED = ("templates", "fit", "predict", "to_bytes", "from_bytes")
OPTIONAL = ("weights_file", "needs_order", "learns_unlabelled", "adjusts", "default_signals", "judges_terms")
ROUNDING = 1e-3  # by which a probability in half precision may pass 0 or 1


def conforming(classifier: Any) -> Classifier:
    """The classifier, with the protocol's defaults for what it does not declare. It need not inherit them."""
    if missing := [name for name in REQUIRED if not hasattr(classifier, name)]:
        raise PluginError(f"the classifier {type(classifier).__name__} lacks {', '.join(missing)}")
    for name in OPTIONAL:
        if not hasattr(classifier, name):
            object.__setattr__(classifier, name, vars(Classifier)[name])
    return classifier


def checked_prediction(prediction: object, page: Page, name: str) -> Prediction:
    """What the classifier `name` made of `page`, with arrays for fields, unless it does not fit the page."""
    owner = f"the classifier {name!r}"
    if not isinstance(prediction, Prediction):
        raise PluginError(f"{owner} returned a {type(prediction).__name__}, not a Prediction")
    scores, evidence, signals, terms = prediction
    if signals is not None and (np.ndim(signals) != 2 or len(signals) != len(page)):
        raise PluginError(f"{owner} returned signals of shape {np.shape(signals)}, not ({len(page)}, columns)")
    return Prediction(
        _probabilities(scores, (len(page),), f"{owner} returned scores"),
        None if evidence is None else _numbers(evidence, page.mentions.first.shape, f"{owner} returned evidence"),
        None if signals is None else np.asarray(signals),
        None if terms is None else _probabilities(terms, (len(page),), f"{owner} returned terms"),
    )


def checked_classes(classes: object, rows: int, classifier: object) -> np.ndarray:
    """What `Refiner.refine` returned, of shape (rows, CLASSES)."""
    return _probabilities(classes, (rows, CLASSES), f"{type(classifier).__name__}.refine returned classes")


def _numbers(values: object, shape: tuple[int, ...], returned: str) -> np.ndarray:
    array = np.asarray(values)
    if array.shape != shape:
        raise PluginError(f"{returned} of shape {array.shape}, not {shape}")
    if array.dtype.kind not in "biuf" or np.isnan(array.min(initial=0)):
        raise PluginError(f"{returned} that are not all numbers")
    return array


def _probabilities(values: object, shape: tuple[int, ...], returned: str) -> np.ndarray:
    array = _numbers(values, shape, returned)
    if array.min(initial=0) < -ROUNDING or array.max(initial=0) > 1 + ROUNDING:
        raise PluginError(f"{returned} from {array.min():.3g} to {array.max():.3g}; a probability is from 0 to 1")
    return array
