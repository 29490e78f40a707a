"""The routes. None of them takes a path: a lesson is named by its id, and looked up among those that were read."""

import json
import logging
import socket
from collections.abc import Callable
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from urllib.parse import quote

import msgspec
import waitress
from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from ..course.corrections.statements import MOVES, correction_line
from ..course.naming import course_title
from ..course.paths.guide import Guide
from ..outputs.report import page
from ..outputs.report.findings import audit_contents
from ..registry import outputs
from ..running.tuning import tuned
from ..schema import InputError
from .guards import LOOPBACK, Guard
from .lessons import lesson, sentences
from .state import state
from .unmet import newly_unmet
from .workspace import Workspace

MOST_REQUEST_BYTES = 1_000_000
THREADS = 16  # Each open tab may have one that waits for an analysis.
SCRIPTS = (
    "client",
    "dialogs",
    "concepts",
    "pages",
    "planning",
    "moving",
    "dragging",
    "lesson",
    "review",
    "file",
    "audit",
    "start",
)
Body = TypeVar("Body")


class _Statement(msgspec.Struct):
    verb: str
    names: list[str]
    subject: str = ""


class _Statements(msgspec.Struct):
    statements: list[_Statement]
    summary: str

    def lines(self) -> list[str]:
        return [correction_line(each.verb, *each.names, subject=each.subject) for each in self.statements]


class _Numbered(msgspec.Struct):
    number: int
    text: str = ""


class Server:
    """It takes its port at once, so that a busy one is refused before any long work. Port 0 is any free one."""

    def __init__(self, port: int) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise InputError(f"port {port} cannot be used ({error.strerror}); choose another, or give none") from error
        self.guard = Guard(self._socket.getsockname()[1])

    def serve(self, workspace: Workspace) -> None:
        """Until Ctrl-C."""
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # Requests are meant to wait for an edit.
        app = make_app(workspace, self.guard)
        waitress.create_server(
            app, sockets=[self._socket], threads=THREADS, max_request_body_size=MOST_REQUEST_BYTES
        ).run()

    def close(self) -> None:
        self._socket.close()


def make_app(workspace: Workspace, guard: Guard) -> Flask:
    """Requests take turns, and each first takes in what has changed on disk."""
    app = Flask(__name__, static_folder=None)
    guard.protect(app)
    app.register_error_handler(Exception, _refusal)

    def in_turn(view: Callable[[Workspace], Response]) -> Callable[[], Response]:
        def respond() -> Response:
            with tuned():
                if view is _state:  # The page asks for this between edits, and the next edit need not wait for it.
                    workspace.settle()
                with workspace.lock:
                    workspace.refresh()
                    return view(workspace)

        return respond

    for method, rule, view in _ROUTES:
        app.add_url_rule(rule, view.__name__, in_turn(view), methods=[method])
    return app


def _page(workspace: Workspace) -> Response:
    assets = files(__package__).joinpath("assets")
    script = "".join(assets.joinpath(f"{name}.js").read_text(encoding="utf-8") for name in SCRIPTS)
    html = page(state(workspace), f"{{\n{script}}}\n", assets.joinpath("editor.css").read_text(encoding="utf-8"))
    return Response(html.encode(errors="backslashreplace"), mimetype="text/html")


def _state(workspace: Workspace) -> Response:
    is_current = request.args.get("version", type=int) == workspace.version
    return _json(None if is_current else state(workspace))


def _audit(workspace: Workspace) -> Response:
    """Nothing if the course has changed since the page was drawn, as it soon will be again."""
    is_current = request.args.get("version", type=int) == workspace.version
    return _json(audit_contents(workspace.course) if is_current else None)


def _lesson(workspace: Workspace) -> Response:
    if (id := request.args["page"]) not in workspace.course.documents:
        abort(404, "the course has no such page")
    return _json(lesson(workspace.course, workspace.shown.pages[id]))


def _sentences(workspace: Workspace) -> Response:
    return _json(sentences(workspace.course, workspace.shown.pages, request.args["concept"]))


def _add(workspace: Workspace) -> Response:
    body, before = _body(_Statements), workspace.course
    workspace.add(body.lines(), body.summary)
    is_move = any(each.verb in (*MOVES, "in-topic") for each in body.statements)
    unmet = newly_unmet(before, workspace.course) if is_move else []
    return _json(state(workspace) | {"unmet": [need._asdict() for need in unmet]})


def _retract(workspace: Workspace) -> Response:
    body = _body(_Statements)
    workspace.retract(body.lines(), body.summary)
    return _json(state(workspace))


def _remove(workspace: Workspace) -> Response:
    body = _body(_Numbered)
    workspace.remove(body.number, body.text)
    return _json(state(workspace))


def _undo(workspace: Workspace) -> Response:
    workspace.undo(_body(_Numbered).number)
    return _json(state(workspace))


def _redo(workspace: Workspace) -> Response:
    workspace.redo(_body(_Numbered).number)
    return _json(state(workspace))


def _download(workspace: Workspace) -> Response:
    if (extension := request.args["format"]) not in outputs:
        abort(404, "there is no such output")
    workspace.settle()
    if workspace.problem:
        raise InputError(workspace.problem)
    course, name = workspace.course, course_title(workspace.course)
    if request.args.get("of") == "plan":
        course, name = Guide(course).plan().course, f"{name} plan"
    if extension == "json":  # It gives the way to the lessons from its own folder, which only the browser knows.
        course = replace(course, root=None, folders=())
    with TemporaryDirectory() as folder:
        course.save(path := Path(folder, f"course.{extension}"))
        content = path.read_bytes()
    name = "-".join("".join(letter if letter.isalnum() else " " for letter in name.lower()).split())
    headers = {"Content-Disposition": "attachment", "File-Name": quote(f"{name}.{extension}")}
    return Response(content, headers=headers, mimetype="application/octet-stream")


_ROUTES = (
    ("GET", "/", _page),
    ("GET", "/state", _state),
    ("GET", "/audit", _audit),
    ("GET", "/lesson", _lesson),
    ("GET", "/sentences", _sentences),
    ("GET", "/download", _download),
    ("POST", "/add", _add),
    ("POST", "/retract", _retract),
    ("POST", "/remove", _remove),
    ("POST", "/undo", _undo),
    ("POST", "/redo", _redo),
)


def _body(kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        abort(400, str(error))


def _json(value: object) -> Response:
    return Response(json.dumps(value, allow_nan=False, separators=(",", ":")), mimetype="application/json")


def _refusal(error: Exception) -> Response:
    """One line of plain text, which the page shows as it is."""
    if isinstance(error, HTTPException):
        text, status = error.description or error.name, error.code
    elif isinstance(error, InputError):
        text, status = str(error), 409
    elif isinstance(error, OSError):
        text, status = f"{error.filename}: {error.strerror}" if error.filename else str(error), 507
    else:
        logging.getLogger(__name__).error("a fault in spacy-prereq", exc_info=error)
        text, status = f"a fault in spacy-prereq, which its terminal describes: {error!r}", 500
    return Response(text.encode(errors="backslashreplace"), status, mimetype="text/plain")
