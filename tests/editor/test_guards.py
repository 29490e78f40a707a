"""Who may call the server, and what it will give."""

import socket
from pathlib import Path

import pytest
from editor.editing import PORT, Editor

from spacy_prereq.cli import main
from spacy_prereq.editor.server import Server

EXAMPLE = Path(__file__).parents[2] / "assets" / "example-course"
DROP = {"statements": [{"verb": "drop", "names": ["friction"]}], "summary": ""}


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    return Editor(EXAMPLE, tmp_path_factory.mktemp("guards") / "corrections.txt")


@pytest.mark.parametrize(
    ("token", "headers"),
    [
        ("", {}),
        ("wröng", {}),
        (None, {"Host": f"lessons.example:{PORT}"}),
        (None, {"Host": f"127.0.0.1:{PORT + 1}"}),
        (None, {"Origin": "http://lessons.example"}),
        (None, {"Origin": f"http://127.0.0.1:{PORT + 1}"}),
        (None, {"Origin": "null"}),
    ],
)
def test_every_route_refuses_a_stranger(editor, token, headers):
    query = {"token": editor.token if token is None else token, "page": "motion/acceleration.md", "format": "json"}
    for rule in editor.client.application.url_map.iter_rules():
        method = "POST" if "POST" in rule.methods else "GET"
        answer = editor.client.open(
            rule.rule, method=method, base_url=editor.origin, query_string=query, headers=headers, json=DROP
        )
        assert answer.status_code == 403
        assert editor.token not in answer.text
    assert not editor.file.exists()


def test_its_own_page_is_let_in_under_either_name(editor):
    for origin in (editor.origin, f"http://localhost:{PORT}"):
        answer = editor.client.get(f"{origin}/?token={editor.token}", headers={"Origin": origin})
        assert answer.status_code == 200
        assert "Set-Cookie" not in answer.headers


def test_the_address_that_starts_the_browser_works_once(editor):
    assert editor.token not in editor.guard.first_address
    assert editor.origin + editor.client.get(editor.guard.first_address).location == editor.guard.address
    assert editor.client.get(editor.guard.first_address).status_code == 403


def test_no_file_is_served(editor):
    for path in ("../../README.md", str(EXAMPLE.parents[1] / "README.md"), "lesson.css", "motion/../lesson.css"):
        assert editor.get("/lesson", page=path).status_code == 404
        assert editor.get("/download", format=path).status_code == 404
    for route in ("/motion/acceleration.md", "/static/editor.css", "/../README.md"):
        assert editor.get(route).status_code == 404


def test_it_listens_on_loopback_alone():
    server = Server(0)
    assert server._socket.getsockname()[0] == "127.0.0.1"
    server.close()


def test_what_cannot_be_edited_gets_one_clear_line(lessons, tmp_path, capsys):
    (lessons / "headings.md").write_text("# A lesson that would read as comments\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for words, cause in [
            ([lessons, "--port", taken.getsockname()[1]], "cannot be used (Address already in use"),
            ([tmp_path / "course.json"], "give their folder"),
            ([lessons, "--corrections", lessons / "headings.md"], "name a .txt file that is no input"),
            ([lessons, "--corrections", tmp_path / "absent" / "c.txt"], "does not exist"),
        ]:
            assert main(["edit", "--no-browser", *map(str, words)]) == 2
            said = capsys.readouterr()
            assert cause in said.err and said.err.count("\n") == 1 and not said.out
