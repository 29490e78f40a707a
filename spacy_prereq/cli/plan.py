"""`spacy-prereq plan`: the course to hand out."""

import argparse
from collections.abc import Iterator

from ..course.paths.guide import Guide
from ..course.paths.results import Omission, Plan
from ..course.phrases import counted, listed
from ..course.reading_time import duration, minutes_of
from .questions import (
    GOAL_HELP,
    Question,
    add_learner_arguments,
    gap_lines,
    goal_names,
    sentence,
    step_lines,
    whole_number,
    wrapped,
)
from .source import add_source_arguments

PAGES_SHOWN = 1000  # of the steps and of the pages left out, when the plan goes to a file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("plan")
    group.add_argument("--goal", action="append", default=[], help=f"{GOAL_HELP}. By default, the whole course")
    group.add_argument("--minutes", type=whole_number(1), metavar="N", help="keep the most that fits in this time")
    group.add_argument("--weeks", type=whole_number(1), metavar="N", help="cut the plan into this many even parts")
    add_learner_arguments(group)
    add_source_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    question = Question.of(arguments)
    plan = question.guide.plan(
        arguments.goal,
        known=question.known,
        read=question.read,
        depth=arguments.depth,
        minutes=arguments.minutes,
        weeks=arguments.weeks,
    )
    most = PAGES_SHOWN if arguments.output else len(question.course.order)
    return question.answer(plan.to_dict, _lines(plan, question.guide, most), plan)


def _lines(plan: Plan, guide: Guide, most: int) -> Iterator[str]:
    pages = plan.whole.documents
    share = f"{len(plan.steps):,} of {counted(len(pages), 'page')}"
    time = f"{duration(plan.minutes)} of {duration(minutes_of(pages))}"
    if not plan.steps:
        yield "Nothing is left to read."
    elif plan.unreached:
        missed = listed(dict.fromkeys(f"“{goal.concept or goal.asked}”" for goal in plan.unreached))
        yield f"The time does not reach {missed}. On the way, read {share} ({time}):"
    else:
        yield f"To reach {goal_names(plan)}, read {share} ({time}):" if plan.goals else f"Read {share} ({time}):"
    shown, start = plan.steps[:most], 0
    for week in plan.weeks:
        if steps := shown[start : start + len(week.pages)]:
            yield from ["", f"== {week.name} ({duration(week.minutes)})"]
            yield from step_lines(steps, start + 1, bool(plan.goals))
        start += len(week.pages)
    yield from step_lines(shown[start:], by_concept=bool(plan.goals))
    if plan.steps[most:]:
        yield f"... and {len(plan.steps) - most:,} more pages"
    yield from gap_lines(plan, guide)
    yield from _left_out(plan.left_out, most)


def _left_out(omissions: tuple[Omission, ...], most: int) -> Iterator[str]:
    explained = [each for each in omissions if each.cause != "goal"]
    if omissions:
        yield from ["", f"Left out ({counted(len(omissions), 'page')}):"]
    for each in explained[:most]:
        yield f"  {each.title}  ({each.page})"
        text = sentence(each.reason)
        if each.covered_by and each.cause in ("correction", "kind", "time"):
            text += f" For its subject, see {listed(each.covered_by)}."
        if each.uncovered and each.cause in ("alternative", "covered", "correction"):
            text += f" No step teaches {listed(each.uncovered)}."
        yield from wrapped(text)
    if explained[most:]:
        yield f"  ... and {len(explained) - most:,} more"
    if needless := len(omissions) - len(explained):
        yield f"  {counted(needless, 'other page' if explained else 'page')} that no goal needs."
