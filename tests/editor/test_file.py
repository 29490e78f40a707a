"""The corrections file is all that the editor remembers, and no edit that was answered as saved is ever lost."""

import errno
import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from editor.editing import Editor

import spacy_prereq
from spacy_prereq.editor.history import Edit
from spacy_prereq.editor.steps import KeptSteps

SPEED = "motion/speed-and-velocity.html"
TYPED = f"# Café notes\n\n  drop:   deceleration   # too fine\n{SPEED} assumes: position, distance  # mine\n\n# End"


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]
)
def test_an_edit_keeps_comments_layout_and_encoding_and_undo_gives_the_bytes_back(editor, encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    editor.file.write_bytes(saved(TYPED))
    assert editor.add(SPEED, "mentions", "position").status_code == 200
    edited = saved(TYPED.replace("position, distance", "distance") + f"\n{SPEED} mentions: position\n")
    assert editor.file.read_bytes() == edited
    editor.undo()
    assert editor.file.read_bytes() == saved(TYPED)
    editor.redo()
    assert editor.file.read_bytes() == edited


def test_a_name_that_the_files_encoding_lacks_is_saved_whole(editor):
    editor.file.write_bytes(TYPED.encode("cp1252"))
    editor.add("", "merge", 'vitesse "Δv", net: #1', "velocity")
    assert "# Café notes" in editor.file.read_text("utf-8")
    assert 'vitesse "Δv", net: #1' in editor.workspace.course.documents[SPEED].named("outcome")
    editor.check_course()


def test_any_edit_can_be_reversed_after_a_line_was_typed_at_the_end():
    draw = random.Random(0)
    for _ in range(500):
        before, after = ("".join(f"{n}\n" for n in sorted(draw.sample(range(9), draw.randrange(7)))) for _ in range(2))
        assert Edit(1, "", before, after).reversed_in(after + "typed\n") == before + "typed\n"


def test_undo_leaves_what_was_typed_since_and_says_when_it_cannot(editor):
    editor.add("", "drop", "friction")
    editor.add("", "drop", "power")
    editor.file.write_text("add: metre\n" + editor.file.read_text().replace("power", "energy") + "drop: mass\n")
    refused = editor.undo()
    assert (refused.status_code, refused.text) == (409, "the file was changed since, at the line 'drop: power'")
    editor.undo()
    assert editor.lines() == ["add: metre", "drop: energy", "drop: mass"]


def test_a_tab_cannot_undo_an_edit_that_it_has_not_seen(editor):
    seen = editor.add("", "drop", "friction").json["editor"]["undo"]["number"]
    editor.add("", "drop", "power")
    assert editor.post("/undo", number=seen).status_code == 409
    assert editor.lines() == ["drop: friction", "drop: power"]


def test_two_editors_on_one_file_lose_none_of_each_others_edits(editor):
    other = Editor(editor.lessons, editor.file)
    names = ["friction", "power", "mass", "weight", "speed", "drag"]
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda tab, name: tab.add("", "drop", name), [editor, other] * 3, names))
    saved = {f"drop: {name}" for name, answer in zip(names, answers, strict=True) if answer.status_code == 200}
    assert len(saved) >= 5
    assert set(editor.lines()) == saved


def test_a_line_typed_while_an_edit_is_worked_out_is_kept(editor, monkeypatch):
    annotate = KeptSteps.annotate

    def typing(*arguments):
        editor.file.write_text("drop: mass\n")
        return annotate(*arguments)

    monkeypatch.setattr(KeptSteps, "annotate", typing)
    editor.add("", "drop", "power")
    assert editor.lines() == ["drop: mass", "drop: power"]


def test_on_a_full_disk_an_edit_is_refused_and_nothing_changes(editor, monkeypatch, tmp_path):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = editor.add("", "drop", "friction").json
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        for refused in (editor.add("", "merge", "pace", "speed"), editor.undo()):
            assert (refused.status_code, refused.text) == (507, f"{editor.file}: No space left on device")
    assert editor.state()["editor"] == before["editor"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corrections.txt", "lessons"]
    editor.add("", "drop", "power")
    assert editor.lines() == ["drop: friction", "drop: power"]
    editor.check_course()


def test_a_line_that_the_command_would_refuse_is_not_saved(editor):
    editor.add("force", "needs", "mass")
    editor.add("mass", "needs", "speed")
    for refused in (editor.add("speed", "needs", "force"), editor.add("", "shred", "x"), editor.add("", "drop", " ")):
        assert refused.status_code == 409
    assert editor.post("/add", statements="drop: x").status_code == 400
    assert len(editor.lines()) == 2


def test_a_fault_typed_into_the_file_is_shown_with_the_last_good_course(editor):
    good = editor.state()
    editor.file.write_text("# mine\ndorp: friction # typo\n")
    shown = editor.state()
    assert shown["editor"]["problem"].startswith(f"{editor.file}:2: cannot read")
    assert shown["pages"] == good["pages"]
    assert editor.add("", "drop", "power").text == shown["editor"]["problem"]
    assert editor.post("/remove", number=2, text="dorp: friction # typo").json["editor"]["problem"] == ""
    assert editor.file.read_text() == "# mine\n# typo\n"


def test_a_page_that_is_moved_step_by_step_leaves_one_line(editor):
    first, *others = editor.workspace.course.order
    for other in others[:3]:
        editor.add(first, "follows", other)
    assert editor.lines() == [f"{first} follows: {others[2]}"]
    editor.undo()
    assert editor.lines() == [f"{first} follows: {others[1]}"]


def test_the_command_prints_its_address_and_a_kill_loses_nothing(lessons):
    """It is run among the lessons, where its own file must not be taken for one."""
    words = [sys.executable, "-m", "spacy_prereq", "edit", ".", "--no-browser"]
    with subprocess.Popen(words, cwd=lessons, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            body = {"statements": [{"verb": "drop", "names": ["friction"]}], "summary": ""}
            request = Request(address.replace("/?", "/add?"), json.dumps(body).encode())
            assert build_opener(ProxyHandler({})).open(request).status == 200
        finally:
            server.kill()
    again = Editor(lessons, lessons / "lessons.corrections.txt")
    assert again.lines() == ["drop: friction"]
    assert sorted(spacy_prereq.analyze(lessons).order) == sorted(again.workspace.course.order)
