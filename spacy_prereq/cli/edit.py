"""`spacy-prereq edit`."""

import webbrowser
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from ..schema import InputError
from . import say
from .source import add_analysis_arguments, analysis_options, is_saved, progress_bar, report_notices

if TYPE_CHECKING:
    from ..editor.workspace import Workspace

HIGHEST_PORT = 65535


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="files and folders; they are never written")
    parser.add_argument("--port", type=_port, default=0, metavar="N", help="the port; by default, any that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_analysis_arguments(parser)
    parser.epilog = "Edits are saved in the file that --corrections names, by default ./SOURCE.corrections.txt."


def _port(value: str) -> int:
    if not value.isdecimal() or int(value) > HIGHEST_PORT:
        raise ArgumentTypeError(f"give a number from 1 to {HIGHEST_PORT}, not {value!r}")
    return int(value)


def run(arguments: Namespace) -> int:
    from ..editor.server import Server

    if is_saved(arguments):
        raise InputError(f"{arguments.sources[0]}: the editor shows the lessons themselves; give their folder")
    with closing(Server(arguments.port)) as server:
        workspace = open_workspace(arguments)
        report_notices(workspace.course, arguments)
        say(f"edits are saved at once in {workspace.file.name}; press Ctrl-C to stop")
        say("other commands use those edits if you give them that file as --corrections")
        print(server.guard.address, flush=True)
        if not arguments.no_browser:  # A browser in the terminal would not return until it had its page.
            Thread(target=webbrowser.open, args=[server.guard.first_address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve(workspace)
    return 0


def open_workspace(arguments: Namespace) -> "Workspace":
    """Analyses the sources for the first time."""
    from ..api import analyze
    from ..editor.analysis import Analysis
    from ..editor.store import CorrectionsFile
    from ..editor.watching import Watcher
    from ..editor.workspace import Workspace
    from ..outputs.limits import MOST_IN_REPORT

    def check_count(files: int) -> None:
        if files > MOST_IN_REPORT:
            raise InputError(f"the editor holds up to {MOST_IN_REPORT:,} pages, and there are {files:,}; use --include")

    file = CorrectionsFile(arguments.corrections or _usual_name(arguments.sources[0]))
    options = {
        "order": arguments.order,
        "strict": arguments.strict,
        "ignore": [file.path],
        **analysis_options(arguments),
    }
    inputs = [*arguments.sources, *filter(None, [arguments.concepts, arguments.order, arguments.previous])]
    file.check(inputs)
    with progress_bar(check_count) as options["progress"]:
        analysis = Analysis(
            lambda corrections, steps: analyze(arguments.sources, corrections=corrections, steps=steps, **options),
            Watcher(inputs, but=file.path),
        )
        workspace = Workspace(analysis, file)
    del options["progress"]
    return workspace


def _usual_name(source: str) -> str:
    path = Path(source).expanduser().resolve()
    return f"{path.stem if path.is_file() else path.name}.corrections.txt".lstrip(".")
