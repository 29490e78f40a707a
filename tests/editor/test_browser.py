"""Whole jobs, from the first click to the exported file, against the real command in real browsers."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from editor.browsing import AXE, DESKTOP, PHONE, PROGRAMS, Tab, launch
from selenium.webdriver import Keys

from spacy_prereq.cli import main
from spacy_prereq.editor.analysis import MOST_WORDS_AT_ONCE

EXAMPLE = Path(__file__).parents[2] / "assets" / "example-course"
SPEED, FRICTION, CONSERVATION = "Speed and velocity", "Friction and drag", "Where energy goes"
MARKUP = "<img src=x onerror=alert(1)></script>"
ESCAPED = MARKUP.replace("<", "&lt;")
SCRIPTED = f"""<title>Gears {ESCAPED}</title><script>document.title = "ran"</script><h1>Gears {ESCAPED}</h1>
<p onclick="document.title = 'ran'">A <b>gear</b> is a wheel with teeth, and {ESCAPED} is only text.</p>
<p>A small cog turns faster than the large one that drives it.</p><pre>{ESCAPED}</pre>"""
BOTH = [pytest.param(name, marks=pytest.mark.needs(*programs)) for name, programs in PROGRAMS.items()]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editor")
    lessons = shutil.copytree(EXAMPLE, folder / "lessons")
    (lessons / "forces/gears.html").write_text(SCRIPTED)
    files = {path: path.read_bytes() for path in lessons.rglob("*.*")}
    words = [sys.executable, "-m", "spacy_prereq", "edit", "lessons", "--no-browser"]
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            yield SimpleNamespace(address=address, lessons=lessons, file=folder / "lessons.corrections.txt")
        finally:
            process.terminate()
    assert {path: path.read_bytes() for path in lessons.rglob("*.*")} == files


@pytest.fixture(scope="module")
def browsers(tmp_path_factory):
    """Each is started once, when a test first asks for it."""
    started = {}

    def tab_in(name):
        if name not in started:
            downloads = tmp_path_factory.mktemp(name)
            started[name] = Tab(launch(name, downloads), downloads)
        return started[name]

    yield tab_in
    for each in started.values():
        each.driver.quit()


@pytest.fixture
def tab(request, browsers, server):
    """The editor, with no edits yet. A script error, or anything that the page's policy blocks, fails the test."""
    server.file.write_text("")
    tab = browsers(request.param)
    tab.driver.get("about:blank")
    tab.open(server.address)
    yield tab
    assert tab.run("return faults") == []


def statements(server):
    return [line for line in server.file.read_text().splitlines() if not line.startswith("#")]


def by_command(server, command, target):
    assert main([command, str(server.lessons), "--corrections", str(server.file), "-o", str(target)]) == 0
    return target.read_text()


def without_place(text):
    """A course file that the command saves also says where the lessons are, and its checksum covers that."""
    return {name: part for name, part in json.loads(text).items() if name not in ("root", "$comment")}


def order_of(tab):
    return tab.run("return [...document.querySelectorAll('#order .page .title')].map((each) => each.firstChild.data)")


def titles_in(text):
    course = json.loads(text)
    titles = {page["id"]: page["title"] for page in course["documents"]}
    return [titles[id] for id in course["order"]]


def open_page(tab, title):
    tab.click("#tabs button", "Course")
    tab.click("#order .page", title)


def fill_in(tab, *keys):
    tab.find("dialog")
    tab.press(*keys, Keys.ENTER)


@pytest.mark.parametrize("tab", BOTH, indirect=True)
def test_a_teacher_reads_lessons_corrects_their_concepts_and_exports(tab, server, tmp_path):
    open_page(tab, "Gears")
    tab.click("#details button", "Read the lesson")
    tab.click(".lesson p", "is only text")
    tab.press(Keys.ESCAPE)
    assert "".join(tab.texts(".lesson")).count(MARKUP) == 3
    assert tab.texts("img") == [] and tab.driver.title != "ran"
    tab.select_text("small cog")
    tab.click(".selection-bar button", "Taught here")
    tab.click(".lesson .concept.outcome", "small cog")
    tab.click("dialog button", "Rename")
    fill_in(tab, "pinion")
    tab.saved("is now called “pinion”")
    tab.find('.lesson [data-concept="pinion"]')
    tab.select_text("A small cog turns faster than the large one")
    tab.click(".selection-bar button", "Defines “pinion”")
    tab.saved("new definition")

    open_page(tab, SPEED)
    tab.click('#details .roles[aria-label$="“velocity”"] button', "Mentions")
    tab.saved("mentions “velocity”")
    tab.shortcut("z")
    tab.saved("Undone")
    tab.click('#details [aria-label="Rename, merge or drop “velocity”"]')
    tab.click("dialog button", "Definition")
    tab.click("dialog .choice input")
    sentence = tab.texts("dialog .choice blockquote")[0]
    tab.click("dialog .primary")
    tab.saved("“velocity” has a new definition")
    tab.click('#details [aria-label="Rename, merge or drop “velocity”"]')
    tab.click("dialog button", "Merge")
    fill_in(tab, "speed")
    tab.saved("merged into “speed”")

    tab.click("button", "Review")
    asked = []
    for key in "sn":
        asked.append(tab.texts(".question h3 a")[1])
        tab.press(key)
    tab.saved("is not a concept")
    page, concept = tab.texts(".question h3 a")
    tab.press("a")
    tab.saved(f"“{page}” assumes “{concept}”")
    assert len({*asked, concept}) == 3
    assert f"drop: {asked[1]}" in statements(server)
    assert {"merge: pinion, small cog", f"velocity means: {sentence}", "merge: speed, velocity"} < {*statements(server)}
    assert len(statements(server)) == 7

    expected = by_command(server, "analyze", tmp_path / "course.json")
    assert without_place(tab.download("json").read_text()) == without_place(expected)
    assert "A small cog turns faster than the large one" in tab.download("md").read_text()


@pytest.mark.parametrize("tab", BOTH, indirect=True)
def test_a_teacher_reorders_the_course_plans_it_and_hands_it_out(tab, server, tmp_path):
    typed = f"# Mine\n{FRICTION} teaches: friction\n{CONSERVATION} assumes: friction  # it does\n"
    typed += "".join(f"{name.lower()}/ in-topic: {name}\n" for name in ("Energy", "Forces", "Motion"))
    typed += "Motion topic-precedes: Forces\nEnergy topic-follows: Forces\n"
    server.file.write_text(f"{typed}{CONSERVATION} follows: {FRICTION}\n")
    tab.find("[data-key='tab edits']", "8")
    tab.drag(tab.handle(CONSERVATION), tab.find("#order .page", FRICTION))
    tab.find(".notice", "which teaches “friction”")
    assert "friction" in tab.texts(".notice blockquote mark")[0].lower()
    assert order_of(tab).index(CONSERVATION) + 1 == order_of(tab).index(FRICTION)
    tab.click(".notice button", "Undo the move")
    tab.saved("Undone")

    first, second, third = order_of(tab)[:3]
    tab.handle(first).send_keys(Keys.ARROW_DOWN)
    tab.until(lambda: order_of(tab)[:3] == [second, first, third])
    tab.press(Keys.ARROW_UP)  # The focus has followed the page.
    tab.until(lambda: order_of(tab)[:3] == [first, second, third])

    tab.drag(tab.handle("Energy"), tab.find("#order summary", "Forces"))
    tab.saved("“Energy” now comes before “Forces”")
    tab.click(".notice button", "Dismiss")
    tab.handle("Energy").click()
    tab.click("dialog button", "Rename the topic")
    fill_in(tab, MARKUP)
    tab.until(lambda: tab.texts("#order summary .title") == ["Motion", MARKUP, "Forces"])

    open_page(tab, "Gears")
    tab.click("#details button", "Leave out")
    tab.saved("is left out")
    open_page(tab, "Pushes and pulls")
    tab.click("#details button", "Same as")
    tab.choose("dialog select", "forces/laws-of-motion.html")
    tab.click("dialog .primary")
    tab.click('#details [data-key="prefer forces/laws-of-motion.html"]')
    tab.saved("is chosen")

    tab.click("#tabs button", "Plan")
    tab.click(".plan-settings button", "Add a goal")
    fill_in(tab, CONSERVATION)
    tab.saved("is a goal")
    tab.click(".plan-settings button", "Set a time")
    fill_in(tab, "90")
    tab.saved("The plan has 1 h 30 min")
    tab.choose(".plan-settings select", "motion")
    tab.saved("“motion” is preferred")
    assert server.file.read_text().startswith(typed)
    plan = by_command(server, "plan", tmp_path / "plan.json")
    assert titles_in(plan)[-2:] == [FRICTION, CONSERVATION]
    assert tab.texts(".planned [data-page] > div > :first-child a") == titles_in(plan)
    assert without_place(tab.download("json", of="plan").read_text()) == without_place(plan)
    tab.click(".plan-settings .chip")
    tab.saved("no longer a goal")
    assert not any(line.startswith("goal") for line in statements(server))
    tab.click("#tabs button", "Course")
    assert order_of(tab) == titles_in(by_command(server, "analyze", tmp_path / "course.json"))


@pytest.mark.parametrize("tab", BOTH[:1], indirect=True)
def test_an_edit_that_cannot_be_saved_says_so_until_it_is_dismissed(tab, server):
    open_page(tab, SPEED)
    server.file.write_text("not a statement\n")
    tab.click("#details button", "Leave out")
    tab.find(".notice.failure", "lessons.corrections.txt:1: cannot read")
    server.file.write_text("")
    tab.run("window.answering = fetch; window.fetch = () => Promise.reject(new TypeError())")
    tab.click("#details button", "Leave out")
    tab.find(".notice.failure", "the editor does not answer")
    tab.find(".editing > .warning", "Nothing can be saved now")
    tab.run("window.fetch = answering")
    tab.click("#details button", "Leave out")
    tab.saved("is left out")
    assert len(tab.texts(".notice.failure")) == 2


@pytest.mark.parametrize("tab", BOTH[:1], indirect=True)
def test_a_new_lesson_appears_and_in_a_large_course_the_full_analysis_follows_an_edit(tab, server, request):
    long = server.lessons / "long.md"
    request.addfinalizer(long.unlink)
    long.write_text("# A long lesson\n\n" + "It is so, and it is not otherwise.\n\n" * (MOST_WORDS_AT_ONCE // 8))
    tab.find("#order .page", "A long lesson")
    open_page(tab, SPEED)
    tab.click("#details button", "Read the lesson")
    tab.select_text("direction of travel")
    tab.click(".selection-bar button", "Add as a concept")
    tab.find('.lesson [data-concept="direction of travel"]')  # which no preview can know
    tab.until(lambda: tab.run("return document.querySelector('.working').hidden"))
    assert tab.run("return Object.keys(course.rules)") == []
    tab.click("#tabs button", "Audit")
    tab.find("#audit h2", "finding")
    assert tab.run("return Object.keys(course.rules)") != []


@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core, from `npm ci`")
@pytest.mark.parametrize("tab", BOTH[:1], indirect=True)
@pytest.mark.parametrize(("size", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_no_view_has_a_wcag_aa_fault(tab, server, size, scheme, request):
    tab.emulate(size, scheme)
    request.addfinalizer(lambda: tab.emulate(DESKTOP, "light"))
    server.file.write_text(f"# Mine\ndrop: levity\nsame: {SPEED}, acceleration.md\nleave-out: gears\ngoal: friction\n")
    tab.find("[data-key='tab edits']", "4")
    faults = {}
    for view in visit_every_view(tab):
        faults[view] = tab.accessibility_faults()
        assert tab.run("return document.documentElement.scrollWidth <= innerWidth"), view
    assert {view: found for view, found in faults.items() if found} == {}


def visit_every_view(tab):
    tab.click("#tabs button", "Course")
    tab.handle(FRICTION).send_keys(Keys.ENTER)
    tab.choose("dialog [name=id]", "motion/where-things-are.html")
    yield "form"
    tab.click("dialog .primary")
    tab.find(".notice")
    yield "order"
    tab.click(".notice button", "Dismiss")
    open_page(tab, SPEED)
    yield "details"
    tab.click("#details button", "Read the lesson")
    tab.select_text("direction of travel")
    tab.find(".selection-bar")
    yield "lesson"
    tab.run("getSelection().removeAllRanges()")
    tab.click(".lesson .concept", "elocity")
    yield "concept"
    tab.click("dialog button", "Definition")
    tab.find("dialog .choice")
    yield "definition"
    tab.press(Keys.ESCAPE)
    for name in ("Review", "Edits", "Plan"):
        tab.click("nav button", name)
        yield name.lower()
