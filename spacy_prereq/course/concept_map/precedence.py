"""The probability that one concept needs another, for any two. It is worked out from the course alone."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ...arrays import section, sigmoid, unpack
from ...features.columns import stack
from ...model import shipped
from ...network import Network
from ..names import Concepts
from .graph import ancestors, needs_of
from .profiles import Columns, Profiles

if TYPE_CHECKING:
    from .. import Course

CONCEPT_MAP, ANY_PAIR, BASE_RATE = "concept-map", "any pair", "base rate"  # the weights, and two parts of them


def chances(arrays: Mapping[str, np.ndarray], columns: Columns) -> np.ndarray:
    """For each pair, by the network that `arrays` hold."""
    inputs = stack(columns, len(next(iter(columns.values()))))
    return sigmoid(Network.from_arrays(arrays, columns)(inputs)[:, 0])


@cache
def _shipped() -> dict[str, np.ndarray]:
    return unpack(shipped(CONCEPT_MAP) or b"")


class Precedence:
    """Answers for one course, which must not change meanwhile."""

    def __init__(self, course: "Course") -> None:
        self._concepts = Concepts(course.documents, course.aliases)
        self._profiles = Profiles(course.documents, course.order) if self._concepts.names else None
        self._needs = needs_of(course.concept_edges)
        self._stated = needs_of(edge for edge in course.concept_edges if edge.corrected)
        self._denied = set(course.denied_needs)

    def __call__(self, first: str, second: str) -> float:
        needed, needing = self._concepts.find(first), self._concepts.find(second)
        if needed is None or needing is None:
            return float(_shipped()[BASE_RATE])
        if needed == needing or (needed, needing) in self._denied or needing in ancestors(self._stated, needed):
            return 0.0
        if needed in ancestors(self._stated, needing):
            return 1.0
        return float(chances(section(ANY_PAIR, _shipped()), self.columns([(needed, needing)]))[0])

    def columns(self, pairs: Sequence[tuple[str, str]]) -> Columns:
        """What the network sees of pairs of names, as the course shows them."""
        assert self._profiles
        numbers = self._profiles.numbers
        above = {name: ancestors(self._needs, name) for name in {name for pair in pairs for name in pair}}
        return self._profiles.columns(*np.array([[numbers[name] for name in pair] for pair in pairs]).T) | {
            "path": np.array([1 / above[second].get(first, np.inf) for first, second in pairs]),
            "path back": np.array([1 / above[first].get(second, np.inf) for first, second in pairs]),
            "first: ancestors": np.log1p([len(above[first]) for first, _ in pairs]),
            "second: ancestors": np.log1p([len(above[second]) for _, second in pairs]),
        }
