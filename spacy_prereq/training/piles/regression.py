"""Logistic regression on a few named columns."""

import numpy as np

from ...network import LEAST_SPREAD, Network


def fit_regression(inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray, cost: float) -> Network:
    """A network of one layer, whose output is the log odds. `cost` is scikit-learn's C, on standardised columns."""
    from sklearn.linear_model import LogisticRegression

    mean, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), LEAST_SPREAD)
    model = LogisticRegression(C=cost, max_iter=500).fit((inputs - mean) / spread, labels, sample_weight=weights)
    slopes = (model.coef_ / spread).T.astype(np.float32)
    return Network(inputs.min(axis=0), inputs.max(axis=0), [(slopes, (model.intercept_ - mean @ slopes).astype("f4"))])
