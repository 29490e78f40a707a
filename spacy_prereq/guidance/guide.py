"""A learner's questions: what to read for a goal, what to read next, and where a concept is taught."""

import math
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ..course import Course
from ..schema import InputError
from .findings import Place, listed
from .goals import Goal, resolve
from .index import Index
from .names import hint
from .needs import Need, Needs

WORDS_PER_MINUTE = 200
NAMED_OUTCOMES = 4

Names = str | Iterable[str]


@dataclass(frozen=True)
class Step:
    page: str
    title: str
    minutes: int
    reason: str
    concepts: tuple[str, ...] = ()  # what it is read for
    needed_by: tuple[str, ...] = ()
    alternatives: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the other pages that teach each concept

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class LearningPath:
    goals: tuple[Goal, ...]
    steps: tuple[Step, ...]
    gaps: dict[str, tuple[str, ...]]  # each concept that no page teaches, and the steps that assume it

    @property

def _each(names: Names) -> Iterable[str]:
    return [names] if isinstance(names, str) else names
