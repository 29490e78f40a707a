"""Logistic regression over hashed features, as one vector of weights."""

import warnings

import numpy as np
from scipy import sparse


def fit_logistic(
    features: sparse.csr_array, labels: np.ndarray, weights: np.ndarray, cost: float, start: np.ndarray | None = None
) -> np.ndarray:
    """There is no intercept: every row has the same number of template features, which together stand in for one.

    With `start`, the result is a multiple of those weights plus a correction.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    if labels.all() or not labels.any():
        return np.zeros(features.shape[1], np.float32) if start is None else start
    if start is not None:
        opinion = sparse.csr_array((features @ start)[:, None])
        fitted = fit_logistic(sparse.hstack([features, opinion], format="csr"), labels, weights, cost)
        return fitted[:-1] + fitted[-1] * start
    model = LogisticRegression(C=cost, solver="liblinear", dual=True, fit_intercept=False, max_iter=20, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # more passes gain nothing
        model.fit(features, labels, sample_weight=weights)
    return model.coef_[0].astype(np.float32)
