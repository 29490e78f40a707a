"""The audit's logistic models. Each weighs the signs of one kind of fault, which a named tuple lists.

Their odds are on one scale: those of a finding at the default `confidence`.
"""

import json
import math
from functools import cache
from operator import mul
from pathlib import Path
from typing import NamedTuple

WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # written by benchmarks/fit_audit.py
LEAST_CHANCE = 0.01


@cache
def _models() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS_FILE.read_bytes())


@cache
def _model(name: str, signs: tuple[str, ...]) -> tuple[float, list[float]]:
    weights = _models()[name]
    return weights["bias"], [weights[sign] for sign in signs]


def odds_of(signs: NamedTuple) -> float:
    """By the model that is named after the tuple's class."""
    bias, weights = _model(type(signs).__name__, signs._fields)
    return math.exp(bias + sum(map(mul, weights, signs)))


def log_chance(chance: float, least: float = LEAST_CHANCE) -> float:
    """Or of a sum of chances. Differences well below `least` do not count."""
    return math.log(max(chance, 0) + least)
