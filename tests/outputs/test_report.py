"""The report, opened from disk in headless Chromium."""

import dataclasses
import random
import shutil
from itertools import combinations
from urllib.parse import urlencode

import pytest
from outputs.courses import AWKWARD, awkward, course_of, generated, mechanics
from playwright.sync_api import expect, sync_playwright

from spacy_prereq import AuditSettings, InputError
from spacy_prereq.course.audit.checks import audit
from spacy_prereq.course.corrections import Corrections
from spacy_prereq.course.paths.guide import Guide
from spacy_prereq.schema import Document


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs the program chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def report(browser, tmp_path):
    """Opens a course's report. A script error, or a request for any other file, fails the test."""
    page, faults, path = browser.new_page(viewport={"width": 1440, "height": 900}), [], tmp_path / "report.html"
    page.set_default_timeout(10_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url))

    def open_report(course):
        course.save(path)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert not faults


def visit(page, /, **state):
    script = "hash => new Promise(done => { addEventListener('hashchange', () => done()); location.hash = hash })"
    page.evaluate(script, urlencode(state, doseq=True))


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_the_order_by_topic_leads_to_each_page_and_its_evidence(report, tmp_path):
    (tmp_path / "speed.html").write_text("<title>The lesson</title>")
    page = report(dataclasses.replace(mechanics(), root=str(tmp_path)))
    assert texts(page, "#order .title") == ["Motion", "Speed", "Acceleration", "Dynamics", "Force", "Energy", "About"]
    page.click("#order button:has-text('Speed')")
    expect(page.locator("#details .outcome")).to_have_text("velocityline 14Velocity is speed in a given direction.")
    assert texts(page, "#details mark") == ["Velocity"]
    with page.expect_popup() as opened:
        page.click("text=Open the page")
    expect(opened.value).to_have_title("The lesson")
    page.go_back()
    expect(page.locator("#details")).to_contain_text("Start here")


def test_an_edge_says_why_it_is_there(report):
    page = report(mechanics())
    page.click(".label:text('velocity')")
    assert texts(page, "#details h2") == ["Speed → Acceleration"]
    assert texts(page, "#details blockquote") == ["Velocity is speed in a given direction.", "We rely on velocity now."]
    page.locator(".line.against").dispatch_event("click")
    expect(page.locator("#details")).to_contain_text("The reading order goes against this link")


def test_the_keyboard_alone_searches_picks_a_goal_and_ticks_what_is_known(report):
    page = report(mechanics())
    page.keyboard.type("/RAPID")
    page.keyboard.press("Enter")
    assert texts(page, "#details h2") == ["velocity"]
    page.keyboard.press("Escape")
    page.keyboard.type("force")
    for key in ("Enter", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert texts(page, ".step h3 a") == ["Speed", "Acceleration", "Force"]
    assert texts(page, ".gaps a") == Guide(mechanics()).to_dict()["pages"]["force.html"]["gaps"]
    page.get_by_role("checkbox", name="acceleration").press("Space")
    assert texts(page, ".step h3 a") == ["Force"]
    page.keyboard.press("Space")
    assert len(texts(page, ".step")) == 3


def test_the_path_is_the_one_that_python_finds(report):
    course, rng = generated(60, 10), random.Random(0)
    page, guide, lengths = report(course), Guide(course), set()
    for _ in range(15):
        concepts, pages = sorted(guide.teachers), course.order
        goal, goal_page = rng.sample(concepts, rng.randint(0, 2)), rng.sample(pages, 1)
        known, read = rng.sample(concepts, rng.randint(0, 40)), rng.sample(pages, rng.randint(0, 10))
        visit(page, view="path", goal=goal, goalPage=goal_page, known=known, read=read)
        shown = page.locator(".step").evaluate_all("steps => steps.map(step => step.dataset.page)")
        assert shown == [step.page for step in guide.path(goal + goal_page, known=known, read=read).steps]
        lengths.add(len(shown))
    assert len(lengths) > 3


def test_the_glossary_filters_and_the_audit_lists_findings_and_unread_files(report):
    course = dataclasses.replace(mechanics(), order=mechanics().order[::-1])
    page = report(course)
    page.click("#tabs >> text=Glossary")
    assert texts(page, ".term h3") == ["acceleration", "energy", "force", "velocity"]
    page.fill("#glossary input", "direction")
    assert texts(page, ".term h3") == ["velocity"]
    page.click("text=1 file not read")
    assert audit(course)
    for text in [
        *(finding.message for finding in audit(course, AuditSettings(ignore=["unchecked-page"]))),
        "week3.html: the page has no text",
    ]:
        expect(page.locator("#audit")).to_contain_text(text)


def test_markup_and_quotes_stay_text_in_every_view(report):
    course = dataclasses.replace(awkward(), root="/<img src=x>")
    page = report(course)
    assert page.title().startswith("<img src=x>")
    assert texts(page, ".box .title") == texts(page, "summary .title") == AWKWARD
    for text, before in zip(AWKWARD[1:], AWKWARD, strict=False):
        visit(page, page=f"{text}.html", view="path", goal=text, known=before)
        assert texts(page, "#details h2") == texts(page, ".step h3 a") == [text]
        assert texts(page, "#details blockquote") == [text, before]
    visit(page, view="glossary", concept=AWKWARD[0])
    assert sorted(texts(page, ".term h3")) == sorted(AWKWARD)
    visit(page, view="audit", **{"from": course.order[0], "to": course.order[1]})
    assert page.evaluate("[window.broken, document.images.length, document.scripts.length]") == [None, 0, 2]


@pytest.mark.parametrize(("topic_size", "boxes"), [(20, 50), (None, 42), (3, 19)])
def test_a_thousand_pages_show_groups_first_and_search_reaches_any_page(topic_size, boxes, report):
    page = report(generated(1000, topic_size))
    assert page.locator(".box.group").count() == boxes
    assert page.locator("#order .page").count() == 0
    rectangles = page.locator(".box, .label").evaluate_all("all => all.map(e => e.getBoundingClientRect().toJSON())")
    for a, b in combinations(rectangles, 2):
        assert min(a["right"], b["right"]) <= max(a["x"], b["x"]) or min(a["bottom"], b["bottom"]) <= max(
            a["y"], b["y"]
        )
    page.locator(".label").first.click()
    expect(page.locator("#details")).to_contain_text("Links between their pages")
    page.fill("#search input", "lesson 777")
    page.click("#search [role=option]")
    assert texts(page, ".box.lit .title") == texts(page, "#order [aria-current] .title") == ["Lesson 777"]
    page.click("text=All topics")
    assert page.locator(".box.group").count() == boxes


def test_every_view_fits_a_phone_and_follows_dark_mode(report):
    page = report(awkward([*AWKWARD, "long" * 60]))
    page.set_viewport_size({"width": 340, "height": 640})
    page.emulate_media(color_scheme="dark")
    for view in ("course", "path", "glossary", "audit"):
        visit(page, view=view, goal="long" * 60, concept="long" * 60)
        assert page.locator("html, main, #details").evaluate_all("all => all.every(e => e.scrollWidth <= 340)")
        expect(page.locator("#details h2")).to_be_in_viewport()
    expect(page.locator("body")).to_have_css("background-color", "rgb(25, 29, 38)")


@pytest.mark.parametrize("size", [0, 1])
def test_the_smallest_courses_and_a_stale_address_open(size, report):
    page = report(generated(size))
    for view in ("path", "glossary", "audit", "constructor"):
        visit(page, view=view, page="gone", goal="gone", read="gone", group="length", **{"from": "/map", "to": "/0"})
    assert page.locator(".box").count() == size


def test_a_course_past_the_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match="up to 20,000 pages"):
        course_of([Document(str(at), "", []) for at in range(20_001)]).save(tmp_path / "report.html")


def test_a_corrected_concept_that_the_page_lacks_claims_no_line(report):
    page = report(Corrections("about.html assumes: energy").apply(mechanics()))
    visit(page, page="about.html")
    assert texts(page, "#details .prerequisite") == ["energynot found on the page"]
    assert texts(page, "#details blockquote") == []
    assert texts(page, "#details .neighbour .note") == ["energy"]


def test_a_step_offers_only_pages_that_the_path_lacks(report):
    page = report(Corrections("acceleration.html teaches: force\nabout.html teaches: force").apply(mechanics()))
    visit(page, view="path", goal="force", goalPage="force.html")
    assert texts(page, ".step .note:has-text('Also taught')") == ["Also taught in About"]
