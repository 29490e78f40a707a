"""`spacy-prereq audit`: exit 0 when clean, 1 for findings and 2 for errors."""

import argparse
import io
import sys
from dataclasses import replace
from pathlib import Path

from ..course import Course
from ..course.audit.baseline import Notes, outdated, read_baseline, unaccepted, updated, write_baseline
from ..course.audit.checks import Auditor
from ..course.audit.findings import OFF_BY_DEFAULT, RULES, Entry, Finding
from ..course.audit.formats import FORMATS, Report
from ..course.audit.scope import judged
from ..course.audit.settings import READINGS, AuditSettings, find_settings, read_settings
from ..course.lists import known_names, read_names
from ..course.loading import load_course
from ..course.phrases import counted
from ..course.saving import check_place, check_writable
from ..schema import InputError
from . import add_force_argument, say
from .source import add_source_arguments, course_from, is_saved

CLEAN, FINDINGS = 0, 1
FIX_ROUNDS = 4
_ADDED_TO = ("known", "ignore", "enable", "exclude")  # An option replaces any other setting.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("audit")
    group.add_argument("--format", choices=FORMATS, default="text", help="how to print the findings (default: text)")
    group.add_argument(
        "--known", nargs="+", action="extend", metavar="FILE_OR_NAME", help="what the audience already knows"
    )
    group.add_argument("--ignore", action="append", choices=RULES, metavar="RULE", help=f"turn off {', '.join(RULES)}")
    group.add_argument(
        "--enable",
        action="append",
        choices=RULES,
        metavar="RULE",
        help=f"widen unlinked-term, or turn on {', '.join(OFF_BY_DEFAULT)}",
    )
    group.add_argument(
        "--read-as", choices=READINGS, help="from end to end, or by section (default: as the folders' names suggest)"
    )
    group.add_argument("--since", metavar="REV", help="report only what was broken since this git revision")
    fixing = group.add_mutually_exclusive_group()
    fixing.add_argument("--fix", action="store_true", help="add the advised links to Markdown and reStructuredText")
    fixing.add_argument("--diff", action="store_true", help="print what --fix would change, and write nothing")
    group.add_argument(
        "--confidence",
        type=float,
        metavar="0..1",
        help=f"report a term used too soon when this sure; lower finds more (default: {AuditSettings.confidence})",
    )
    group.add_argument("--max-new-terms", type=int, metavar="N", help="the most that one page may bring in")
    group.add_argument("--baseline", type=Path, metavar="FILE", help="report only the findings that FILE lacks")
    group.add_argument("--update-baseline", action="store_true", help="accept today's findings into the baseline")
    group.add_argument(
        "--settings", type=Path, metavar="FILE", help="default: the nearest spacy-prereq.toml or pyproject.toml"
    )
    add_force_argument(parser)
    add_source_arguments(parser)


def _settings(arguments: argparse.Namespace) -> AuditSettings:
    """Also gives each option that was left out its value from the settings file."""
    path = arguments.settings or find_settings([Path(arguments.sources[0]), Path()])
    values = read_settings(path) if path else {}
    arguments.known = known_names(arguments.known or ())
    if file := values.pop("known_file", None):
        arguments.known += read_names(file)
    for name, value in values.items():
        given = getattr(arguments, name)
        if name in _ADDED_TO:
            setattr(arguments, name, [*value, *(given or ())])
        elif given is None:
            setattr(arguments, name, value)
    chosen = {name: getattr(arguments, name) for name in AuditSettings.__dataclass_fields__}
    return AuditSettings(**{name: value for name, value in chosen.items() if value is not None})


def _baseline(arguments: argparse.Namespace) -> dict[Entry, Notes]:
    """Read before the work, so that a file that cannot be updated is refused at once."""
    path = arguments.baseline
    if not arguments.update_baseline:
        return read_baseline(path) if path else {}
    if not path:
        raise InputError("--update-baseline needs --baseline FILE, or `baseline` in the settings")
    check_place(path)
    try:
        return read_baseline(path) if path.exists() and path.stat().st_size else {}
    except InputError as error:
        if not arguments.force:
            raise InputError(f"{error}; --force replaces it") from error
    check_writable(str(path), arguments.sources, force=True)
    return {}


def _check_options(arguments: argparse.Namespace) -> None:
    for option in ("since", "fix", "diff"):
        if arguments.update_baseline and getattr(arguments, option):
            raise InputError(f"--update-baseline accepts all of today's findings, so it does not go with --{option}")
    if arguments.diff and arguments.format != "text":
        raise InputError("--diff prints a patch, so it does not go with --format")


def _audit(arguments: argparse.Namespace, settings: AuditSettings) -> tuple[Course, Auditor]:
    before = None
    if arguments.since is None:
        course = course_from(arguments)
    elif arguments.since.lower().endswith(".json"):
        before, course = load_course(arguments.since), course_from(arguments)
    elif is_saved(arguments):
        raise InputError(f"{arguments.sources[0]}: a saved course has no history; give --since another saved course")
    else:
        from .since import versions

        before, course = versions(arguments)
    return course, Auditor(course, settings, before)


def _fixable(auditor: Auditor, baseline: dict[Entry, Notes]) -> list[Finding]:
    pages = {finding.page for finding in unaccepted(auditor.findings(), baseline)}
    return [finding for finding in unaccepted(auditor.findings(every=True), baseline) if finding.page in pages]


def _print_diff(report: Report) -> None:
    from ..course.audit.fixing import plan_fixes

    fixes = plan_fixes(report.course, report.findings)
    _write_exactly("".join(fix.diff(report.file(fix.findings[0].page)) for fix in fixes))
    links = sum(len(fix.findings) for fix in fixes)
    say(f"--fix would settle {links:,} of {counted(len(report.findings), 'finding')}")


def _fix(course: Course, findings: list[Finding]) -> list[Finding]:
    """Gives the findings that it has settled."""
    from ..course.audit.fixing import plan_fixes

    settled = []
    for fix in plan_fixes(course, findings):
        fix.write()
        say(f"{fix.path}: added {counted(len(fix.findings), 'link')}")
        settled += fix.findings
    return settled


def _write_exactly(text: str) -> None:
    """As UTF-8 with its own line endings, whatever a pipe on Windows would make of it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    else:
        sys.stdout.write(text)


def run(arguments: argparse.Namespace) -> int:
    _check_options(arguments)
    # What is typed narrows this run alone, while the settings say what the project's audit is.
    typed_rules, is_filtered = arguments.ignore or (), bool(arguments.include or arguments.exclude)
    settings = _settings(arguments)
    baseline = _baseline(arguments)
    course, auditor = _audit(arguments, settings)
    findings = auditor.findings()
    # A link changes what the model sees, which can tip another finding over. A second --fix must find nothing to do.
    for _ in range(FIX_ROUNDS if arguments.fix else 0):
        if not (settled := _fix(course, _fixable(auditor, baseline))):
            break
        if is_saved(arguments):
            findings = [finding for finding in findings if finding not in settled]
            break
        course, auditor = _audit(arguments, settings)
        findings = auditor.findings()
    notes = [f"{place}: {reason}" for place, reason in auditor.warnings]
    unjudged = [*typed_rules, *settings.unasked]
    checked = judged(course, baseline, unjudged, is_filtered) if baseline and not arguments.since else []
    gone = outdated(checked, findings)
    if arguments.update_baseline:
        write_baseline(arguments.baseline, baseline := updated(baseline, findings, gone))
        others = len(outdated(baseline, findings))
        kept = f", and keeps {others:,} more that this run could not check" if others else ""
        notes.append(f"{arguments.baseline} now holds {counted(len(findings), 'finding')}{kept}")
    elif gone:
        notes.append(
            f"{arguments.baseline}: {len(gone)} of its entries no longer apply; --update-baseline removes them"
        )
    new = unaccepted(findings, baseline)
    for note in notes:
        say(note)
    report = Report(course, new, auditor.moves(new), len(findings) - len(new))
    if arguments.diff:
        _print_diff(replace(report, findings=_fixable(auditor, baseline)))
    elif arguments.format == "github":
        _write_exactly(FORMATS["github"](report) + "\n")
    else:
        print(FORMATS[arguments.format](report))
    return FINDINGS if new else CLEAN
