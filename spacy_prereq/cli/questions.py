"""What `path` and `plan` share: the learner's options, the files that they write, and how steps are printed."""

import gc
import json
import shutil
import textwrap
from argparse import ArgumentTypeError, Namespace, _ArgumentGroup
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..course import Course
from ..course.lists import known_names
from ..course.names import Pages
from ..course.paths.guide import Guide
from ..course.paths.results import LearningPath, Step
from ..course.phrases import listed, printable
from ..course.reading_time import duration
from ..schema import InputError
from . import ERROR, add_force_argument, say
from .source import course_from
from .writing import Outputs

NARROWEST, WIDEST = 40, 110
INDENT = 4
MOST_REMARKS = 5
MOST_GAPS = 30  # of each sort, in text
NAMED_PAGES = 3
GOAL_HELP = "a concept, a page or a few words; repeat it for more goals"


def whole_number(least: int) -> Callable[[str], int]:
    """An option's type."""

    def convert(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"{text!r} is not a whole number{f' above {least - 1}' if least else ''}")
        return int(text)

    return convert


def add_learner_arguments(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--known",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE_OR_NAME",
        help="concepts that you know; put it after SOURCE",
    )
    group.add_argument(
        "--read",
        nargs="+",
        action="extend",
        default=[],
        metavar="PAGE",
        help="pages that you have read; put it after SOURCE",
    )
    group.add_argument(
        "--prefer", action="append", default=[], metavar="SOURCE", help="the source to choose where several would do"
    )
    group.add_argument("--depth", type=whole_number(0), metavar="N", help="follow a goal's needs back only N rounds")
    group.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    group.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="save the steps as a course, in the format of the extension",
    )
    add_force_argument(group)


class Question(NamedTuple):
    """A course, and who is asking about it."""

    course: Course
    guide: Guide
    known: list[str]
    read: list[str]
    outputs: Outputs
    arguments: Namespace

    @classmethod
    def of(cls, arguments: Namespace) -> "Question":
        settings = filter(None, (arguments.concepts, arguments.order, arguments.corrections, arguments.previous))
        outputs = Outputs(arguments.output, [*arguments.sources, *settings, *arguments.known], arguments.force)
        course = course_from(arguments, tuple(arguments.output))
        gc.freeze()  # Or each later import, and the exit, would search the whole course for cycles.
        # A page that is given as known has been read.
        read = [*arguments.read, *filter(Pages(course.documents).by_path, arguments.known)]
        known = known_names(given for given in arguments.known if given not in read)
        return cls(course, Guide(course, prefer=arguments.prefer), known, read, outputs, arguments)

    def answer(self, data: Callable[[], object], lines: Iterable[str], path: LearningPath | None = None) -> int:
        """Saves the path if that was asked for, prints the answer, and gives the exit status."""
        if path and self.arguments.output and not path.steps:
            raise InputError(f"{self.arguments.output[0]}: not written, since nothing is left to read")
        for remark in self.guide.unrecognised(self.known, MOST_REMARKS):
            say(remark)
        is_whole = self.outputs.save(path.course) if path and self.arguments.output else True
        print(json.dumps(data(), indent=1) if self.arguments.format == "json" else "\n".join(map(printable, lines)))
        return 0 if is_whole else ERROR


def wrapped(text: str, indent: int = INDENT) -> list[str]:
    width, margin = max(NARROWEST, min(shutil.get_terminal_size().columns, WIDEST)), " " * indent
    return textwrap.wrap(
        text, width, initial_indent=margin, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
    )


def sentence(reason: str) -> str:
    return f"{reason[0].upper()}{reason[1:]}."


def goal_names(path: LearningPath) -> str:
    return listed(dict.fromkeys(f"“{goal.concept or goal.asked}”" for goal in path.goals))


def step_lines(steps: Sequence[Step], first: int = 1, by_concept: bool = True) -> Iterator[str]:
    """`by_concept` also offers the other teachers of what each step is read for."""
    for number, step in enumerate(steps, first):
        yield ""
        yield f"{number:2}. {step.title}  ({step.page}, {duration(step.minutes)})"
        yield from wrapped(sentence(step.reason))
        if step.instead:
            yield from wrapped(f"Or instead: {listed(step.instead, NAMED_PAGES)}")
        for name, others in step.alternatives.items() if by_concept else ():
            if rest := [page for page in others if page not in step.instead]:
                yield from wrapped(f"Or, for {name}: {listed(rest, NAMED_PAGES)}")


def gap_lines(path: LearningPath, guide: Guide) -> Iterator[str]:
    number = {step.page: place for place, step in enumerate(path.steps, 1)}
    nowhere, elsewhere = [], []
    for name, (user, *_) in path.gaps.items():
        if teachers := guide.teachers.get(name):
            teacher = next((f"step {number[page]}" for page in teachers if page in number), teachers[0])
            elsewhere.append(f"{name} (step {number[user]}; see {teacher})")
        else:
            nowhere.append(f"{name} (step {number[user]})")
    for heading, gaps in (("taught on no page", nowhere), ("taught by no earlier step", elsewhere)):
        if gaps:
            yield from ["", f"Assumed, but {heading}:", *wrapped(listed(gaps, MOST_GAPS))]
