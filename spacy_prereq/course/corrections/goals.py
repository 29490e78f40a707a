"""The goals and the time that a plan has, unless it is given others."""

from dataclasses import replace

from ...schema import InputError
from .. import Course
from ..paths.guide import Guide
from .reading import Reading


def with_goals(reading: Reading, course: Course) -> Course:
    """A goal that matches nothing, or a time that nothing fits in, gives a warning. Of two times, the later wins."""
    goals, budgets = list(reading.saying("goal")), list(reading.saying("minutes"))
    if not (goals or budgets):
        return course
    course = replace(course, goals=() if goals else course.goals, minutes=None if budgets else course.minutes)
    guide, reachable = Guide(course), []
    for statement in goals:
        for name in statement.names:
            try:
                guide.path(name, depth=0)
                reachable.append(name)
            except InputError as error:
                reading.warn(statement, str(error))
    course = replace(course, goals=tuple(dict.fromkeys(reachable)) or course.goals)
    for statement in budgets[-1:]:
        try:
            guide.plan(course.goals, minutes=(minutes := int(statement.names[0])))
            course = replace(course, minutes=minutes)
        except InputError as error:
            reading.warn(statement, str(error))
    return course
