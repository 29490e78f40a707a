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
    "path": "give the fewest pages that reach a goal",
    "audit": "check a course's declared order for terms used before they are explained",
    "fetch": "save web pages to a folder",
    "train": "fit a classifier or the whole pipeline on your own material",
    "evaluate": "score a model against labels",
    "cache": "show or clear the cache of annotated pages",
    "info": "list the version, the model and everything registered",
}
ERROR, INTERRUPTED, BROKEN_PIPE = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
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
    arguments = parser.parse_args(
        argv or ["--help"], argparse.Namespace(argv=[word.partition("=")[0] for word in argv])
    )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # Python's last searches for garbage would take a fifth of a short run.
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes stdout again at exit, and would print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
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
