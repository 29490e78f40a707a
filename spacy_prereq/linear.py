"""Logistic regression over hashed features, as one vector of weights."""

import warnings

import numpy as np
from scipy import sparse

from .arrays import sigmoid

PASSES, CORRECTION_STEPS = 20, 25


def fit_logistic(
    features: sparse.csr_array, labels: np.ndarray, weights: np.ndarray, cost: float, start: np.ndarray | None = None
) -> np.ndarray:
    """Weights of shape (n_features,), for Boolean `labels` and row `weights`. `cost` is scikit-learn's C.

    There is no intercept: every row has the same number of template features, which together stand in for one.
    With `start`, the weights are drawn towards those, and not towards zero.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    if labels.all() or not labels.any():
        return np.zeros(features.shape[1], np.float32) if start is None else start
    if start is not None:
        return start + _correction(features, labels, cost * weights, features @ start)
    model = LogisticRegression(solver="liblinear", dual=True, fit_intercept=False, max_iter=PASSES, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # more passes gain nothing
        model.fit(features, labels, sample_weight=cost * weights)  # the same as C, which scikit-learn 1.10 deprecates
    return model.coef_[0].astype(np.float32)


def _correction(features: sparse.csr_array, labels: np.ndarray, costs: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """scikit-learn's logistic regression takes no offsets."""
    from scipy.optimize import minimize

    used = np.unique(features.indices)
    inputs, correction = features[:, used], np.zeros(features.shape[1], np.float32)

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        logits = offsets + inputs @ change
        value = costs @ (np.logaddexp(0, logits) - labels * logits) + change @ change / 2
        return value, (costs * (sigmoid(logits) - labels)) @ inputs + change

    correction[used] = minimize(
        loss, np.zeros(len(used)), jac=True, method="L-BFGS-B", options={"maxiter": CORRECTION_STEPS}
    ).x
    return correction
