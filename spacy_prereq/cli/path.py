"""`spacy-prereq path`: what to read for a goal, what to read next, and where a concept is taught."""

import argparse
from collections.abc import Iterator

from ..course import Course
from ..course.naming import position
from ..course.paths.guide import Guide, Usage
from ..course.paths.results import LearningPath, Step
from ..course.phrases import counted, listed
from ..course.reading_time import duration
from ..schema import InputError
from .questions import (
    GOAL_HELP,
    Question,
    add_learner_arguments,
    gap_lines,
    goal_names,
    step_lines,
    whole_number,
    wrapped,
)
from .source import add_source_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("path")
    question = group.add_mutually_exclusive_group(required=True)
    question.add_argument("--goal", action="append", help=GOAL_HELP)
    question.add_argument("--next", action="store_true", help="list the pages that you are ready to read")
    question.add_argument(
        "--where", metavar="CONCEPT", help="say where a concept is taught and used, and what it needs"
    )
    group.add_argument(
        "--limit",
        type=whole_number(1),
        default=10,
        metavar="N",
        help="the most pages that --next and --where print in a list (default: 10)",
    )
    add_learner_arguments(group)
    add_source_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if not arguments.goal and (arguments.output or arguments.depth is not None):
        raise InputError("-o and --depth need a --goal")
    question = Question.of(arguments)
    guide, known, read = question.guide, question.known, question.read
    if arguments.goal:
        path = guide.path(arguments.goal, known=known, read=read, depth=arguments.depth)
        return question.answer(path.to_dict, _path(path, guide), path)
    if arguments.next:
        steps = guide.ready(known=known, read=read)
        return question.answer(lambda: {"ready": [step.to_dict() for step in steps]}, _ready(steps, arguments.limit))
    usage = guide.where(arguments.where)
    return question.answer(usage.to_dict, _usage(usage, question.course, arguments.limit))


def _path(path: LearningPath, guide: Guide) -> Iterator[str]:
    if not path.steps:
        yield f"Nothing to read: what you know or have read covers {goal_names(path)}."
        return
    share = f"{len(path.steps)} of {counted(len(path.whole.order), 'page')}"
    yield f"To reach {goal_names(path)}, read {share} ({duration(path.minutes)}):"
    yield from step_lines(path.steps)
    yield from gap_lines(path, guide)


def _ready(steps: list[Step], limit: int) -> Iterator[str]:
    if not steps:
        yield "Nothing is left to read."
        return
    shown = f"; these are the first {limit}" if len(steps) > limit else ""
    yield f"You are ready for {counted(len(steps), 'page')}{shown}:"
    yield from step_lines(steps[:limit])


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
                yield from wrapped(f"“{sentence}”")
        if places[limit:]:
            yield f"  and {len(places) - limit} more"
    if usage.needs:
        yield from ["", "It needs:"]
    for edge in usage.needs:
        text, line = edge.evidence
        place = f"{edge.page}, {position(documents[edge.page].line_unit, line)}" if edge.page else "your correction"
        yield f"  {edge.source}  ({place})"
        if text:
            yield from wrapped(f"“{text}”")
    if usage.needed_by:
        yield from ["", f"Needed by: {listed((edge.target for edge in usage.needed_by), limit)}"]
