"""The editor redoes only what an edit changes, and still has the course that `analyze --corrections` makes."""

import random
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from editor.editing import Editor

from spacy_prereq.editor import analysis
from spacy_prereq.sequencing.sequencer import Sequencer

SPEED, LAWS = "motion/speed-and-velocity.html", "forces/laws-of-motion.html"


@pytest.fixture
def annotated(monkeypatch):
    """The ids of the pages that go through the pipeline."""
    ids, records = [], Sequencer.records

    def noted(self, sources, *rest):
        ids.extend(source.id for source in sources)
        return records(self, sources, *rest)

    monkeypatch.setattr(Sequencer, "records", noted)
    return ids


def any_statement(draw, workspace):
    course = workspace.course
    page, other = draw.sample(course.documents, 2)
    words = workspace.shown.pages[page.id].source.text.split()
    at = draw.randrange(len(words))
    phrase = " ".join(words[at : at + draw.randint(1, 3)])
    name, second = (draw.choice([each.name for each in among.concepts] or [phrase]) for among in (page, other))
    return draw.choice(
        [
            (page.id, draw.choice(["teaches", "explains", "assumes", "mentions"]), name),
            (page.id, draw.choice(["teaches", "assumes"]), phrase),
            ("", "add", phrase),
            ("", "drop", name),
            ("", "merge", draw.choice([second, phrase]), name),
            (name, "needs", second),
            (page.id, draw.choice(["precedes", "follows", "topic-follows"]), other.id),
            ("", "same", page.id, other.id),
            ("", "leave-out", page.id),
        ]
    )


@pytest.mark.parametrize(
    ("terms", "is_large"), [(None, False), (None, True), (["speed", "force", "Newton's second law", "SI"], False)]
)
def test_after_any_edits_the_course_is_the_commands(lessons, tmp_path, monkeypatch, terms, is_large):
    monkeypatch.setattr(analysis.Result, "is_large", is_large)
    (lessons / "units.md").write_text(
        "# Units\n\nThe **International System (SI)** is a set of units. SI gives a speed in m/s, as in 10km each hour."
    )
    (tmp_path / "terms.txt").write_text("\n".join(terms or ()))
    options = {"concepts": tmp_path / "terms.txt"} if terms else {}
    editor = Editor(lessons, tmp_path / "corrections.txt", *(f"--{name}={value}" for name, value in options.items()))
    draw = random.Random(1)
    editor.add("", "merge", "metric system", "International System")
    for step in range(1, 25):
        assert editor.add(*any_statement(draw, editor.workspace)).status_code in (200, 409)
        if step % 5 == 0:
            editor.undo()
        if step % 8 == 0:
            editor.check_course(**options)


def test_a_large_course_shows_an_edit_at_once_and_takes_more_while_it_is_analysed(editor, monkeypatch, annotated):
    monkeypatch.setattr(analysis.Result, "is_large", True)
    editor.add("", "goal", LAWS)
    editor.add("", "goal", SPEED)
    shown = editor.add("", "merge", "pace", "speed").json
    assert shown["editor"]["isPreview"] and annotated == []
    assert {"pace", "speed"} & dict(shown["teachers"]).keys() == {"pace"}
    assert shown["plan"]["goals"] == [LAWS, SPEED]

    begun, may_end, annotate = Event(), Event(), Sequencer.records
    monkeypatch.setattr(Sequencer, "records", lambda *given: (begun.set(), may_end.wait(60)) and annotate(*given))
    with ThreadPoolExecutor(1) as pool:
        polled = pool.submit(editor.state)
        assert begun.wait(60)
        editor.add("", "drop", "friction")
        assert not polled.done()
        may_end.set()
    assert "friction" not in dict(polled.result()["teachers"])  # The analysis that was overtaken is not shown.
    assert editor.get("/download", format="csv").status_code == 200
    assert not editor.workspace.shown.is_preview
    editor.check_course()


def test_an_edit_annotates_only_the_pages_whose_mentions_it_changes(editor, annotated):
    editor.add(SPEED, "precedes", LAWS)
    editor.add("", "drop", "power")
    editor.add(SPEED, "mentions", "displacement")
    assert annotated == []
    editor.add("", "merge", "sluggishness", "inertia")
    assert annotated == [
        id for id, page in editor.workspace.shown.pages.items() if "inertia" in page.source.text.lower()
    ]
    annotated.clear()
    editor.undo()
    assert annotated == []
    editor.check_course()


def test_lessons_and_corrections_that_change_on_disk_are_picked_up(editor, lessons, annotated):
    version = editor.state()["editor"]["version"]
    assert editor.get("/state", version=version).json is None
    editor.file.write_text("drop: friction\n")
    (lessons / "momentum.md").write_text("# Momentum\n\n**Momentum** is the mass of a body times its velocity.")
    (lessons / "energy/kinds-of-energy.md").unlink()
    (lessons / SPEED).write_text((lessons / SPEED).read_text().replace("elocity", "elozity"))
    assert "momentum.md" in [page["id"] for page in editor.get("/state", version=version).json["pages"]]
    assert annotated == ["momentum.md", SPEED]
    editor.check_course()
    annotated.clear()
    (lessons / "lesson.css").write_text("p { font-weight: bold }")
    editor.state()
    assert annotated and all(id.endswith(".html") for id in annotated)
    editor.check_course()


def test_every_output_downloads_and_none_names_the_users_folders(editor, tmp_path):
    editor.add("", "leave-out", SPEED)
    for extension in editor.state()["editor"]["formats"]:
        for part in ("course", "plan"):
            answer = editor.get("/download", format=extension, of=part)
            assert answer.status_code == 200 and answer.headers["File-Name"].endswith(f".{extension}")
            assert answer.data and tmp_path.name.encode() not in answer.data


def test_a_move_ahead_of_a_need_is_reported_with_the_sentence(editor):
    user, teacher = "energy/conservation.html", "forces/friction-and-drag.md"
    editor.add(teacher, "teaches", "friction")
    editor.add(user, "assumes", "friction")
    editor.add(teacher, "precedes", user)
    unmet = editor.add(user, "precedes", teacher).json["unmet"]
    assert [(need["page"], need["teacher"], need["concept"]) for need in unmet] == [(user, teacher, "friction")]
    assert "friction" in unmet[0]["sentence"].lower()
    assert unmet[0]["sentence"] in editor.workspace.shown.pages[user].source.text
    assert editor.add(user, "follows", teacher).json["unmet"] == []


def test_a_lesson_comes_whole_with_its_concepts_marked(lessons, tmp_path):
    (lessons / "units.md").write_text(
        "# Units 📏\n\nA 🧪 **frame of** reference has `metres`.\n\n```\nx = 1\n```\n\n- Frames of reference differ."
    )
    editor = Editor(lessons, tmp_path / "corrections.txt")
    editor.add("units.md", "teaches", "frame of reference")
    blocks = editor.get("/lesson", page="units.md").json
    assert [block["kind"] for block in blocks] == ["heading", "paragraph", "listing", "item"]
    pieces = [piece for block in blocks for piece in block.get("pieces", ())]
    assert [runs for name, runs in pieces if name == "frame of reference"] == [
        [["frame of", "b"], [" reference", ""]],
        [["Frames of reference", ""]],
    ]
    for id, page in editor.workspace.shown.pages.items():
        prose = [block["pieces"] for block in editor.get("/lesson", page=id).json if "pieces" in block]
        texts = ["".join(text for _, runs in block for text, _ in runs) for block in prose]
        assert "\n\n".join(texts) == page.source.text
    offered = [each["text"] for each in editor.get("/sentences", concept="frame of reference").json]
    assert "Frames of reference differ." in offered


@pytest.mark.parametrize(
    ("first", "name", "lines"),
    [
        (("", "merge", "rubbing force", "friction"), "rubbing force", ["drop: friction"]),
        (("", "merge", "speed", "velocity"), "speed", ["drop: speed, velocity"]),
        (("", "add", "is the"), "is the", []),
    ],
)
def test_dropping_a_name_that_the_file_made_leaves_no_warning(lessons, tmp_path, first, name, lines):
    editor = Editor(lessons, tmp_path / "corrections.txt")
    editor.add(*first)
    editor.add("", "drop", name)
    course = editor.workspace.course
    assert (editor.lines(), course.warnings) == (lines, [])
    assert not {each.name for page in course.documents for each in page.concepts} & set(first[2:])
