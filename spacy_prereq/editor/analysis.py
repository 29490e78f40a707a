"""The course that a corrections file gives: in full, or at once as a preview."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from threading import Lock
from typing import NamedTuple

from ..course import Course
from ..course.corrections import Corrections
from ..passes import Steps
from .pages import Page
from .steps import KeptSteps
from .watching import Watcher

Analyze = Callable[[Corrections, Steps], Course]
MOST_WORDS_AT_ONCE = 30_000  # For more, analysing after an edit can take over half a second.


class Result(NamedTuple):
    course: Course
    pages: Mapping[str, Page]
    is_preview: bool = False

    @property
    def is_large(self) -> bool:
        return sum(document.words for document in self.course.documents) > MOST_WORDS_AT_ONCE

    def preview(self, lines: Iterable[str], corrections: Corrections) -> "Result":
        """With new lines applied as to a saved course, so that nothing is read or ordered anew.

        `corrections` are all of the file's, and raise InputError if they contradict each other on these pages.
        """
        corrections.correct_documents(self.course.documents)
        goals = (str(each) for each in corrections.statements if each.verb in ("goal", "minutes"))
        course = Corrections("\n".join([*lines, *goals])).apply(self.course)
        return Result(replace(course, warnings=self.course.warnings), self.pages, is_preview=True)


class Analysis:
    """`analyze` with the user's options. Calls from several threads take turns."""

    def __init__(self, analyze: Analyze, watcher: Watcher) -> None:
        self._analyze, self._watcher = analyze, watcher
        self._steps, self._lock = KeptSteps(), Lock()

    def __call__(self, corrections: Corrections) -> Result:
        with self._lock:
            return Result(self._analyze(corrections, self._steps), self._steps.pages.by_id)

    def notice_changes(self) -> bool:
        """Whether the material has changed on disk. If so, the next call reads what did."""
        if is_changed := self._watcher.has_changed(self._steps.pages.linked_files()):
            with self._lock:
                self._steps.forget_files()
        return is_changed
