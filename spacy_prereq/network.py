"""Small dense networks: plain arrays to run, Thinc to fit."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import column_numbers, softmax
from .model import column_names
from .schema import InputError

ROWS_AT_ONCE = 2048  # so that a layer's values stay in the processor's cache
ADJUSTING_RATE = 0.03  # of the usual, for a network that is already trained
WARM_UP_STEPS, BATCH_ROWS = 50, 512
LEAST_STEPS, ROWS_A_STEP = 100, 20  # Few rows get few steps, or they would be learned by heart.
LEAST_SPREAD = 0.05  # of a column, when it is standardised
IMPOSSIBLE = -1e4  # the logit of a class that a row cannot belong to
# Given a batch's row numbers and the network's outputs for them, the gradient of the loss.
Gradient = Callable[[np.ndarray, np.ndarray], np.ndarray]
Batches = Callable[[np.random.Generator], Iterator[np.ndarray]]


@dataclass(frozen=True)
class Network:
    """ReLU layers. Inputs are clipped to the range seen in training, so that odd material cannot run wild."""

    low: np.ndarray  # (n_features,)
    high: np.ndarray
    layers: list[tuple[np.ndarray, np.ndarray]]  # weights of shape (n_in, n_out), and biases of shape (n_out,)

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        """Outputs of shape (n_rows, n_outputs), for inputs of shape (n_rows, n_features)."""
        if len(inputs) > ROWS_AT_ONCE:
            return np.vstack([self(inputs[at : at + ROWS_AT_ONCE]) for at in range(0, len(inputs), ROWS_AT_ONCE)])
        values = np.maximum(inputs, self.low)
        np.minimum(values, self.high, out=values)  # With arrays for bounds, `np.clip` takes over twice as long.
        for weights, bias in self.layers[:-1]:
            values = values @ weights
            values += bias
            np.maximum(values, np.zeros_like(bias), out=values)  # twice as fast as with a scalar
        weights, bias = self.layers[-1]
        return values @ weights + bias

    def to_arrays(self, features: Iterable[str] | None = None) -> dict[str, np.ndarray]:
        """The weights, for `pack`. `features` names the input columns."""
        arrays = {"low": self.low, "high": self.high}
        arrays |= {f"layer{n}": np.vstack(layer) for n, layer in enumerate(self.layers)}
        if features is not None:
            arrays["features"] = np.array(list(features))
            if len(arrays["features"]) != len(self.low):
                raise ValueError(f"{len(arrays['features'])} names were given for {len(self.low)} columns")
        return arrays

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, np.ndarray], features: Iterable[str] | None = None, kind: str = ""
    ) -> "Network":
        """The network that `to_arrays` saved, for input columns with these names, in this order.

        A column that it was not trained on has no weight. One that it needs and is not given raises InputError.
        `kind` finds the names for weights that version 0.1 saved: see `model.column_names`.
        """
        saved = [arrays[f"layer{n}"] for n in range(sum(name.startswith("layer") for name in arrays))]
        (weights, bias), *rest = [(layer[:-1], layer[-1]) for layer in saved]
        if features is None:
            return cls(arrays["low"], arrays["high"], [(weights, bias), *rest])
        features = list(features)
        columns = column_numbers(column_names(arrays, "features", kind), features)
        if len(columns) != len(weights):
            raise InputError("the model's weights are damaged")

        def placed(by_column: np.ndarray) -> np.ndarray:
            result = np.zeros_like(by_column, shape=(len(features), *by_column.shape[1:]))
            result[columns] = by_column
            return result

        return cls(placed(arrays["low"]), placed(arrays["high"]), [(placed(weights), bias), *rest])


def averaged(networks: Sequence[Network]) -> Network:
    """One wide network that gives the mean of several with one hidden layer each."""
    hidden, output = ([network.layers[n] for network in networks] for n in (0, 1))
    first = np.hstack([weights for weights, _ in hidden]), np.concatenate([bias for _, bias in hidden])
    second = (
        np.vstack([weights for weights, _ in output]) / len(networks),
        np.mean([bias for _, bias in output], axis=0),
    )
    return Network(networks[0].low, networks[0].high, [first, second])


def fit_network(
    inputs: np.ndarray,
    outputs: int,
    gradient: Gradient,
    batches: Batches,
    *,
    hidden: tuple[int, ...],
    steps: int,
    decay: float = 0.5,
    rate: float = 0.004,
    seed: int = 0,
    start: Network | None = None,
) -> Network:
    """Fit by Adam, on `inputs` of shape (n_rows, n_features), to the loss whose `gradient` is given.

    `batches` yields the row numbers for each of `steps`. `hidden` has the width of each hidden layer, and `decay` is
    the weight decay. A network given as `start` is adjusted, at a lower rate.
    """
    from thinc.api import Adam, Linear, Relu, chain, fix_random_seed

    fix_random_seed(seed)
    low, high = inputs.min(axis=0), inputs.max(axis=0)
    mean, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), LEAST_SPREAD)
    layers: list[Any] = [*(Relu(width) for width in hidden), Linear(outputs)]
    model: Any = chain(*layers)
    model.initialize(X=inputs[:1])
    if start:
        low, high = np.minimum(low, start.low), np.maximum(high, start.high)
        spread = np.maximum(spread, (high - low) / 4)  # What hardly varies here must not get huge weights.
        (weights, bias), *rest = start.layers
        for layer, given in zip(layers, [(weights * spread[:, None], bias + mean @ weights), *rest], strict=True):
            layer.set_param("W", given[0].T.copy())
            layer.set_param("b", given[1].copy())
        rate *= ADJUSTING_RATE
    optimizer = Adam(rate, L2=decay, L2_is_weight_decay=True, use_averages=False, grad_clip=0.0)
    for step, rows in zip(range(steps), batches(np.random.default_rng(seed)), strict=False):
        predicted, backpropagate = model.begin_update((inputs[rows] - mean) / spread)
        backpropagate(gradient(rows, predicted).astype(np.float32))
        optimizer.learn_rate = rate * min(1, (step + 1) / WARM_UP_STEPS) * (1 - step / steps)
        model.finish_update(optimizer)
    fitted = [(layer.get_param("W").T.copy(), layer.get_param("b").copy()) for layer in layers]
    weights, bias = fitted[0]
    fitted[0] = (weights / spread[:, None], bias - (mean / spread) @ weights)
    return Network(low, high, fitted)


def fit_classes(
    inputs: np.ndarray,
    allowed: np.ndarray,
    weights: np.ndarray,
    *,
    hidden: tuple[int, ...],
    steps: int,
    seed: int = 0,
    start: Network | None = None,
) -> Network:
    """A softmax classifier. `allowed`, of shape (n_rows, n_classes), flags those that each row may belong to.

    So labels can be partial. `weights` has one entry a row, and the rest is as for `fit_network`.
    """

    def gradient(rows: np.ndarray, logits: np.ndarray) -> np.ndarray:
        target = softmax(np.where(allowed[rows], logits, IMPOSSIBLE))
        return (softmax(logits) - target) * (weights[rows] / weights[rows].sum())[:, None]

    def batches(random: np.random.Generator) -> Iterator[np.ndarray]:
        while True:
            yield random.integers(len(inputs), size=BATCH_ROWS)

    steps = min(steps, LEAST_STEPS + len(inputs) // ROWS_A_STEP)
    return fit_network(inputs, allowed.shape[1], gradient, batches, hidden=hidden, steps=steps, seed=seed, start=start)
