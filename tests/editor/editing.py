"""An editor in this process, called as its page calls it."""

from argparse import ArgumentParser
from urllib.parse import urlsplit

import spacy_prereq
from spacy_prereq.cli import edit
from spacy_prereq.editor.guards import Guard
from spacy_prereq.editor.server import make_app

PORT = 8765  # Nothing listens on it: the requests go straight to the app.


def workspace_of(*words):
    edit.add_arguments(parser := ArgumentParser())
    return edit.open_workspace(parser.parse_args(list(map(str, words))))


class Editor:
    def __init__(self, lessons, file, *options):
        self.lessons, self.file, self.guard = lessons, file, Guard(PORT)
        self.workspace = workspace_of(lessons, "--corrections", file, *options)
        self.client = make_app(self.workspace, self.guard).test_client()
        self.origin, self.token = f"http://127.0.0.1:{PORT}", urlsplit(self.guard.address).query.removeprefix("token=")

    def get(self, route, **query):
        return self.client.get(route, base_url=self.origin, query_string={"token": self.token, **query})

    def post(self, route, **body):
        return self.client.post(route, base_url=self.origin, query_string={"token": self.token}, json=body)

    def add(self, subject, verb, *names):
        return self.post("/add", statements=[{"subject": subject, "verb": verb, "names": names}], summary=verb)

    def state(self):
        return self.get("/state").json

    def undo(self, route="undo"):
        return self.post(f"/{route}", number=self.state()["editor"][route]["number"])

    def redo(self):
        return self.undo("redo")

    def lines(self):
        return [line for line in self.file.read_text().splitlines() if not line.startswith("#")]

    def check_course(self, **options):
        """The course on show is the one that the command makes from the file."""
        self.state()
        expected = spacy_prereq.analyze(self.lessons, corrections=str(self.file), **options)
        assert self.workspace.course.to_dict() == expected.to_dict()
