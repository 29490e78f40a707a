"""The arguments by which a command is given pages or a saved course."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..schema import InputError, Notice
from . import say
from .cache import add_running_arguments, running_options

if TYPE_CHECKING:
    from ..course import Course
    from ..passes import Steps

# They change the analysis, so they mean nothing for a saved course.
ANALYSIS_OPTIONS = (
    "concepts",
    "method",
    "classifier",
    "model",
    "matching",
    "discover",
    "self_fit",
    "content_only",
    "previous",
    "include",
    "exclude",
    "split",
    "unpublished",
    "notes",
)
MEASURES = ("rtf", "tfidf", "entropy", "c-value", "nc-value")
NOTICES_SHOWN = 20


def add_source_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="files and folders, or one saved course.json")
    add_analysis_arguments(parser)
    add_running_arguments(parser)


def add_analysis_arguments(parser: ArgumentParser) -> None:
    """Those that decide the course, wherever the work is done."""
    files = parser.add_argument_group("what to read")
    files.add_argument("--include", action="append", metavar="PATTERN", help="read only the files that match")
    files.add_argument("--exclude", action="append", metavar="PATTERN", help="leave out the files that match")
    files.add_argument(
        "--unpublished", action="store_true", default=None, help="also read drafts and git-ignored pages"
    )
    files.add_argument("--list-left-out", action="store_true", help="name each file that is not read, with the reason")
    files.add_argument("--notes", action="store_true", default=None, help="also read speaker notes, and quote them")
    files.add_argument("--split", type=_level, metavar="LEVEL", help="cut files at headings of level 1 to 6, or 'off'")
    files.add_argument("--strict", action="store_true", help="stop at a file that cannot be read")
    known = parser.add_argument_group("what you know")
    known.add_argument("--concepts", metavar="FILE", help="a concept list; by default concepts are discovered")
    known.add_argument("--order", metavar="FILE", help="the known order, one id a line")
    known.add_argument("--previous", metavar="FILE", help="an earlier course.json: keep its order, place what is new")
    known.add_argument("--corrections", metavar="FILE", help="your corrections, which always win")
    known.add_argument(
        "--content-only", action="store_true", default=None, help="ignore any order that authors declare"
    )
    methods = parser.add_argument_group("methods (see `spacy-prereq info`)")
    methods.add_argument("--method", metavar="NAME", help="the ordering")
    methods.add_argument("--classifier", metavar="NAME", help="the prerequisite/outcome classifier")
    methods.add_argument("--model", metavar="PATH", help="a pipeline that you trained")
    methods.add_argument("--matching", choices=("lemma", "stem"), help="how the forms of a term are matched")
    methods.add_argument("--discover", choices=MEASURES, help="draw up the concept list with this term measure")
    methods.add_argument("--self-fit", action="store_true", default=None, help="fit the classifier to these pages")


def _level(value: str) -> int:
    if value != "off" and not value.isdecimal():
        raise ArgumentTypeError(f"give a heading level from 1 to 6, or 'off', not {value!r}")
    return 0 if value == "off" else int(value)


def is_saved(arguments: Namespace) -> bool:
    """Whether the source is a saved course."""
    return len(arguments.sources) == 1 and arguments.sources[0].lower().endswith(".json")


def analysis_options(arguments: Namespace) -> dict[str, Any]:
    """Those of ANALYSIS_OPTIONS that were given, as keywords for `analyze`."""
    return {name: value for name in ANALYSIS_OPTIONS if (value := getattr(arguments, name)) is not None}


def course_from(
    arguments: Namespace,
    outputs: tuple[str, ...] = (),
    has_summary: bool = False,
    on_count: Callable[[int], None] = lambda files: None,
    is_quiet: bool = False,
    steps: "Steps | None" = None,
) -> "Course":
    """With `has_summary`, the command prints `files_line` itself. `on_count` hears how many files there are to read.

    `is_quiet` is for a second analysis of the same files, whose notices have been printed.
    """
    options = analysis_options(arguments)
    if is_saved(arguments):
        given = [*options, "records", "scheduler"]
        course = _saved(arguments, [name for name in given if f"--{name.replace('_', '-')}" in arguments.argv])
    else:
        from ..api import analyze

        with progress_bar(on_count) as progress:
            course = analyze(
                arguments.sources,
                order=arguments.order,
                corrections=arguments.corrections,
                strict=arguments.strict,
                ignore=outputs,
                progress=progress,
                steps=steps,
                **running_options(arguments),
                **options,
            )
    if not is_quiet:
        report_notices(course, arguments, has_summary)
    return course


def report_notices(course: "Course", arguments: Namespace, has_summary: bool = False) -> None:
    """Says what was skipped or left out, and each warning."""
    _report("skipped", course.skipped)
    _report("warning", course.warnings)
    if arguments.list_left_out:
        for id, reason in course.left_out:
            say(f"left out: {id}: {reason}")
    elif named := _named_but_left_out(course, arguments.sources):
        for id, reason in named[:NOTICES_SHOWN]:
            say(f"left out: {id}: {reason}")
        rest = "; --list-left-out names them all" * (len(named) > NOTICES_SHOWN)
        say(f"Several names are read as their folder would be. To read one of these, give it alone{rest}.")
    if course.left_out and not has_summary:
        say(files_line(course))


def _named_but_left_out(course: "Course", sources: list[str]) -> list[Notice]:
    """Less what the user has asked to leave out, and what could be no lesson."""
    if len(sources) < 2 or not course.left_out:
        return []
    from ..material.accounting import UNPUBLISHED, Reason

    given = {Path(source).expanduser().resolve() for source in sources}
    doubtful = (each for each in course.left_out if each.reason in (*UNPUBLISHED, Reason.PROJECT, Reason.TOOL))
    return [each for each in doubtful if Path(course.root or "", each.id).resolve() in given]


def files_line(course: "Course") -> str:
    """Accounts for every file that the run met."""
    from ..material.accounting import count_files

    return count_files(course.order, course.skipped, course.left_out)


def _saved(arguments: Namespace, needless: list[str]) -> "Course":
    from ..course.loading import load_course

    if needless:
        option = needless[0].replace("_", "-")
        raise InputError(f"{arguments.sources[0]}: --{option} needs the pages, and this is a saved course")
    course = load_course(arguments.sources[0])
    if arguments.order:
        from ..material import read_order

        known = read_order(arguments.order, course.order)
        placed, following = set(known), iter(known)
        order = [next(following) if id in placed else id for id in course.order]
        position = {id: index for index, id in enumerate(order)}
        course = replace(
            course,
            order=order,
            documents=[
                replace(page, placed_by="the given order") if page.id in placed else page for page in course.documents
            ],
            edges=[replace(edge, reversed=position[edge.source] > position[edge.target]) for edge in course.edges],
            topics=course.topics if order == course.order else [],
        )
    if arguments.corrections:
        from ..course.corrections import read_corrections

        course = read_corrections(arguments.corrections).apply(course)
    return course


def _report(kind: str, notices: list[Notice]) -> None:
    for id, reason in notices[:NOTICES_SHOWN]:
        say(f"{kind}: {id}: {reason}")
    if len(notices) > NOTICES_SHOWN:
        say(f"{kind}: {len(notices) - NOTICES_SHOWN} more, which a course.json lists")


@contextmanager
def progress_bar(on_count: Callable[[int], None]) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and a line every ten seconds in a log. Short runs show neither."""
    from tqdm import tqdm

    pause = (1, 0.1) if sys.stderr.isatty() else (10, 10)
    with tqdm(
        desc="reading", unit=" files", delay=pause[0], mininterval=pause[1], leave=not sys.stderr.isatty()
    ) as bar:

        def advance(done: int, total: int) -> None:
            on_count(total)
            bar.total = total
            if done == total:
                bar.set_description("ordering", refresh=False)
            bar.update(done - bar.n)

        yield advance
