"""Small dense networks: plain arrays to run, Thinc to fit."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import softmax

ROWS_AT_ONCE = 2048  # so that a layer's values stay in the processor's cache
ADJUSTING_RATE = 0.03  # of the usual, for a network that is already trained
# Given a batch's row numbers and the network's outputs for them, the gradient of the loss.
Gradient = Callable[[np.ndarray, np.ndarray], np.ndarray]
Batches = Callable[[np.random.Generator], Iterator[np.ndarray]]


@dataclass(frozen=True)
class Network:
    """ReLU layers. Inputs are clipped to the range seen in training, so that odd material cannot run wild."""

    low: np.ndarray
    high: np.ndarray
    layers: list[tuple[np.ndarray, np.ndarray]]

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        if len(inputs) > ROWS_AT_ONCE:
            return np.vstack([self(inputs[at : at + ROWS_AT_ONCE]) for at in range(0, len(inputs), ROWS_AT_ONCE)])
        values = np.maximum(inputs, self.low)
        np.minimum(values, self.high, out=values)  # With arrays for bounds, `np.clip` takes over twice as long.
        for weights, bias in self.layers[:-1]:
            values = values @ weights
            values += bias
            np.maximum(values, 0, out=values)
        weights, bias = self.layers[-1]
        return values @ weights + bias

    def to_arrays(self) -> dict[str, np.ndarray]:
        layers = {f"layer{n}": np.vstack(layer) for n, layer in enumerate(self.layers)}
        return {"low": self.low, "high": self.high, **layers}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Network":
        layers = [arrays[f"layer{n}"] for n in range(len(arrays) - 2)]
        return cls(arrays["low"], arrays["high"], [(layer[:-1], layer[-1]) for layer in layers])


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
    from thinc.api import Adam, Linear, Relu, chain, fix_random_seed

    fix_random_seed(seed)
    low, high = inputs.min(axis=0), inputs.max(axis=0)
    mean, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.05)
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
        optimizer.learn_rate = rate * min(1, (step + 1) / 50) * (1 - step / steps)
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
    """A softmax classifier. `allowed` flags the classes that each row may belong to, so labels can be partial."""

    def gradient(rows: np.ndarray, logits: np.ndarray) -> np.ndarray:
        target = softmax(np.where(allowed[rows], logits, -1e4))
        return (softmax(logits) - target) * (weights[rows] / weights[rows].sum())[:, None]

    def batches(random: np.random.Generator) -> Iterator[np.ndarray]:
        while True:
            yield random.integers(len(inputs), size=512)

    steps = min(steps, 100 + len(inputs) // 20)
    return fit_network(inputs, allowed.shape[1], gradient, batches, hidden=hidden, steps=steps, seed=seed, start=start)
