"""`spacy-prereq audit`: exit 0 when clean, 1 for findings and 2 for errors."""

import argparse
from pathlib import Path

from ..course.audit.baseline import Notes, outdated, read_baseline, unaccepted, updated, write_baseline
from ..course.audit.checks import Auditor
from ..course.audit.findings import RULES, Entry
from ..course.audit.formats import FORMATS, Report
from ..course.audit.scope import judged
from ..course.audit.settings import AuditSettings, find_settings, read_settings
from ..course.lists import known_names, read_names
from ..course.phrases import counted
from ..course.saving import check_place, check_writable
from ..schema import InputError
from . import add_force_argument, say
from .source import add_source_arguments, course_from

CLEAN, FINDINGS = 0, 1
_ADDED_TO = ("known", "ignore", "exclude")  # An option replaces any other setting.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("audit")
    group.add_argument("--format", choices=FORMATS, default="text", help="how to print the findings (default: text)")
    group.add_argument(
        "--known", nargs="+", action="extend", metavar="FILE_OR_NAME", help="what the audience already knows"
    )
    group.add_argument("--ignore", action="append", choices=RULES, metavar="RULE", help=f"turn off {', '.join(RULES)}")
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


def run(arguments: argparse.Namespace) -> int:
    # What is typed narrows this run alone, while the settings say what the project's audit is.
    typed_rules, is_filtered = arguments.ignore or (), bool(arguments.include or arguments.exclude)
    settings = _settings(arguments)
    baseline = _baseline(arguments)
    course = course_from(arguments)
    auditor = Auditor(course, settings)
    findings = auditor.findings()
    notes = [f"{place}: {reason}" for place, reason in auditor.warnings]
    gone = outdated(judged(course, baseline, typed_rules, is_filtered), findings) if baseline else []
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
    print(FORMATS[arguments.format](Report(course, new, auditor.moves(new), len(findings) - len(new))))
    return FINDINGS if new else CLEAN
