"""The `spacy-prereq` command. Only the chosen subcommand is imported, which keeps `--help` quick."""

import argparse
import atexit
import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..schema import InputError

# Each is a module here, with `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "analyze": "find what each page teaches and assumes, and the order to read in",
    "path": "give the pages to read for a goal",
    "plan": "choose the course to hand out, and say why each other page is left out",
    "coverage": "say which terms of a curriculum are taught, only used or absent",
    "audit": "check a course's declared order for terms used before they are explained",
    "edit": "correct a course in the browser",
    "fetch": "save web pages to a folder",
    "train": "fit a classifier or the whole pipeline on your own material",
    "evaluate": "score a model against labels",
    "cache": "show or clear the cache of annotated pages",
    "info": "list the version, the model and everything registered",
}
ERROR, INTERRUPTED, BROKEN_PIPE = 2, 130, 141


def add_force_argument(parser: argparse._ActionsContainer) -> None:
    """For every command that writes a file."""
    parser.add_argument(
        "--force", action="store_true", help="replace a file that was changed, or that spacy-prereq did not write"
    )


def say(message: str) -> None:
    """One line on stderr, with nothing in it that could steer a terminal."""
    print("".join(filter(str.isprintable, f"spacy-prereq: {message}")), file=sys.stderr)


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="spacy-prereq", description="Find what each document teaches and assumes, and the order to read in."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subcommands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subcommands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name in argv[:1]:
            command = import_module(f".{name}", __name__)
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser.parse_args(argv or ["--help"], argparse.Namespace(argv=[word.partition("=")[0] for word in argv]))


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes stdout again at exit, and would print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command, and gives its exit status."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, as by `>&-`.
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # Python's last searches for garbage would take a fifth of a short run.
    try:
        try:
            arguments = _parse(sys.argv[1:] if argv is None else argv)
            status: int = arguments.run(arguments)
        finally:
            _flush()
    except BrokenPipeError:
        return BROKEN_PIPE
    except (InputError, OSError) as error:
        print(f"spacy-prereq: {error}", file=sys.stderr)
        return ERROR
    except KeyboardInterrupt:
        print("spacy-prereq: interrupted", file=sys.stderr)
        return INTERRUPTED
    except Exception:  # A fault of ours must not exit with 1, which means that an audit has findings.
        traceback.print_exc()
        return ERROR
    return status
