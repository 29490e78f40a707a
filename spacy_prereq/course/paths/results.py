"""The answers that a Guide gives."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal

from ...schema import Topic
from .. import Course
from ..choice import excerpt
from ..reading_time import in_minutes
from .goals import Goal

Cause = Literal["correction", "read", "known", "alternative", "covered", "kind", "goal", "time"]


@dataclass(frozen=True)
class Step:
    """A page to read, how long it takes, and why."""

    page: str
    title: str
    minutes: int
    reason: str
    concepts: tuple[str, ...] = ()  # what it is read for
    needed_by: tuple[str, ...] = ()
    alternatives: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the best other teachers of each concept
    instead: tuple[str, ...] = ()  # the pages that would do in its place
    seconds: int = 0

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class LearningPath:
    """The steps to some goals, in reading order."""

    goals: tuple[Goal, ...]
    steps: tuple[Step, ...]
    gaps: dict[
        str, tuple[str, ...]
    ]  # each concept that is neither known nor taught in time, and the steps that need it
    whole: Course = field(repr=False, compare=False)  # the course that the steps were chosen from

    @property
    def minutes(self) -> int:
        """Of all the steps, summed before it is rounded."""
        return in_minutes(sum(step.seconds for step in self.steps))

    @cached_property
    def course(self) -> Course:
        """A course of the steps alone, whose `save` writes them in any output format."""
        return excerpt(self.whole, [step.page for step in self.steps], self._topics())

    def _topics(self) -> list[Topic] | None:
        return None

    def to_dict(self) -> dict[str, Any]:
        return {
            "goals": [goal._asdict() for goal in self.goals],
            "minutes": self.minutes,
            "steps": [step.to_dict() for step in self.steps],
            "gaps": self.gaps,
        }


@dataclass(frozen=True)
class Omission:
    """A page that a plan leaves out, and why."""

    page: str
    title: str
    cause: Cause
    reason: str
    covered_by: tuple[str, ...] = ()  # the steps, or pages that were read, which teach its main outcomes
    uncovered: tuple[str, ...] = ()  # its main outcomes that are not known, and that no step teaches


@dataclass(frozen=True)
class Week:
    """One of a plan's even parts."""

    name: str
    pages: tuple[str, ...]
    minutes: int


@dataclass(frozen=True)
class Plan(LearningPath):
    """The course to hand out. Every page is either a step or left out."""

    left_out: tuple[Omission, ...] = ()
    weeks: tuple[Week, ...] = ()
    unreached: tuple[Goal, ...] = ()  # the goals that the time does not reach

    def _topics(self) -> list[Topic] | None:
        return [Topic(week.name, week.pages) for week in self.weeks] or None

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "left_out": list(map(asdict, self.left_out)),
            "weeks": list(map(asdict, self.weeks)),
            "unreached": [goal._asdict() for goal in self.unreached],
        }
