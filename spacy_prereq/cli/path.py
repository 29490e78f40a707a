"""`spacy-prereq path`: what to read for a goal, what to read next, and where a concept is taught."""

import argparse
import gc
import json
import shutil
import textwrap
from collections.abc import Iterator, Sequence

from ..course import Course
from ..course.lists import known_names
from ..course.names import Pages
from ..course.naming import position
from ..course.paths.guide import Guide, LearningPath, Step, Usage
from ..course.phrases import counted, listed, printable
from . import say
from .source import add_source_arguments, course_from

WIDEST = 110
MOST_REMARKS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("path")
    question = group.add_mutually_exclusive_group(required=True)
    question.add_argument("--goal", action="append", help="a concept, a page or a few words; repeat it for more goals")
    question.add_argument("--next", action="store_true", help="list the pages that you are ready to read")
    question.add_argument("--where", metavar="CONCEPT", help="say where a concept is taught, and which pages use it")
    group.add_argument(
        "--known", nargs="+", action="extend", default=[], metavar="FILE_OR_NAME", help="concepts that you know"
    )
    group.add_argument(
        "--read", nargs="+", action="extend", default=[], metavar="PAGE", help="pages that you have read"
    )
    group.add_argument(
        "--limit",
        type=_positive,
        default=10,
        metavar="N",
        help="the most pages that --next and --where print in a list (default: 10)",
    )
    group.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    add_source_arguments(parser)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def run(arguments: argparse.Namespace) -> int:
    course = course_from(arguments)
    gc.freeze()  # Or each later import, and the exit, would search the whole course for cycles.
    guide, pages = Guide(course), Pages(course.documents)
    read = [*arguments.read, *filter(pages.by_path, arguments.known)]  # A page given as known has been read.
    known = known_names(given for given in arguments.known if given not in read)
    remarks = guide.unrecognised(known, MOST_REMARKS)
    data: object
    if arguments.goal:
        path = guide.path(arguments.goal, known=known, read=read)
        data, lines = path.to_dict(), _path(path, course)
    elif arguments.next:
        steps = guide.ready(known=known, read=read)
        data, lines = {"ready": [step.to_dict() for step in steps]}, _ready(steps, arguments.limit)
    else:
        usage = guide.where(arguments.where)
        data, lines = usage.to_dict(), _usage(usage, course, arguments.limit)
    for remark in remarks:
        say(remark)
    print(json.dumps(data, indent=1) if arguments.format == "json" else "\n".join(map(printable, lines)))
    return 0


def _wrapped(text: str, indent: int) -> list[str]:
    width, margin = max(40, min(shutil.get_terminal_size().columns, WIDEST)), " " * indent
    return textwrap.wrap(
        text, width, initial_indent=margin, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
    )


def _duration(minutes: int) -> str:
    return f"{minutes} min" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _steps(steps: Sequence[Step]) -> Iterator[str]:
    for number, step in enumerate(steps, 1):
        yield ""
        yield f"{number:2}. {step.title or step.page}  ({step.page}, {_duration(step.minutes)})"
        yield from _wrapped(f"{step.reason[0].upper()}{step.reason[1:]}.", 4)
        for name, others in step.alternatives.items():
            yield from _wrapped(f"Or, for {name}: {listed(others, 3)}", 4)


def _path(path: LearningPath, course: Course) -> Iterator[str]:
    goals = listed(dict.fromkeys(f"“{goal.concept or goal.asked}”" for goal in path.goals))
    if not path.steps:
        yield f"Nothing to read: what you know or have read covers {goals}."
        return
    share = f"{len(path.steps)} of {counted(len(course.order), 'page')}"
    yield f"To reach {goals}, read {share} ({_duration(path.minutes)}):"
    yield from _steps(path.steps)
    if path.gaps:
        number = {step.page: place for place, step in enumerate(path.steps, 1)}
        gaps = ", ".join(f"{name} (step {number[pages[0]]})" for name, pages in path.gaps.items())
        yield from ["", "Assumed, but taught on no page:", *_wrapped(gaps, 4)]


def _ready(steps: list[Step], limit: int) -> Iterator[str]:
    if not steps:
        yield "Nothing is left to read."
        return
    shown = f"; these are the first {limit}" if len(steps) > limit else ""
    yield f"You are ready for {counted(len(steps), 'page')}{shown}:"
    yield from _steps(steps[:limit])


def _usage(usage: Usage, course: Course, limit: int) -> Iterator[str]:
    documents = {document.id: document for document in course.documents}
    yield f"“{usage.concept}” is taught on {counted(len(usage.taught), 'page') if usage.taught else 'no page'}."
    for heading, places in (
        ("Taught in", usage.taught),
        ("Relied on by", usage.assumed),
        ("Mentioned in", usage.mentioned),
    ):
        if places:
            yield from ["", f"{heading}:"]
        for page, line, sentence in places[:limit]:
            yield f"  {documents[page].title or page}  ({page}, {position(documents[page].line_unit, line)})"
            if places is usage.taught and sentence:
                yield from _wrapped(f"“{sentence}”", 4)
        if places[limit:]:
            yield f"  and {len(places) - limit} more"
