"""The report, opened from disk in headless Chromium. The editor's tests also take its page through Firefox."""

import dataclasses
import io
import random
import re
import shutil
from itertools import combinations
from urllib.parse import urlencode

import pypdfium2
import pytest
import snowballstemmer
from editor.browsing import AXE, WCAG_AA
from outputs.courses import AWKWARD, assumed, awkward, course_of, generated, mechanics, taught
from playwright.sync_api import expect, sync_playwright

import spacy_prereq
from spacy_prereq import InputError
from spacy_prereq.course.audit.checks import audit
from spacy_prereq.course.corrections import Corrections
from spacy_prereq.course.corrections.statements import correction_line
from spacy_prereq.course.coverage import coverage
from spacy_prereq.course.paths.guide import Guide
from spacy_prereq.outputs.report.findings import audit_contents
from spacy_prereq.schema import Concept, ConceptEdge, Document, Evidence, Heading

DESKTOP, TABLET, PHONE = (
    {"width": width, "height": height} for width, height in ((1280, 800), (1024, 768), (360, 740))
)
GOALS_OF = "all => all.map(text => distinct(goalsOf(text).map(goal => goal.page.id)).sort())"
VIEWS = ("course", "plan", "path", "concepts", "glossary", "coverage", "audit")


@pytest.fixture(scope="module")
def tab():
    """One for all the tests, since each new one is a new process."""
    if not shutil.which("chromium"):
        pytest.skip("needs the program chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
        page.set_default_timeout(20_000)
        yield page


@pytest.fixture
def report(tab, tmp_path):
    """Opens a course's report. A script error, or a request for any other file, fails the test."""
    faults, path = [], tmp_path / "report.html"
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size(DESKTOP)
    tab.emulate_media(color_scheme="light")

    def open_report(course):
        course.save(path)
        tab.goto(path.as_uri())
        return tab

    yield open_report
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


def visit(page, /, **state):
    """Goes to an address, with nothing remembered from before."""
    script = """hash => new Promise(done => {
      localStorage.clear();
      addEventListener("hashchange", () => done());
      location.hash = hash;
    })"""
    page.evaluate(script, urlencode(state, doseq=True))


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def steps(page, selector=".step:not(.done)"):
    return page.locator(selector).evaluate_all("steps => steps.map(step => step.dataset.page)")


def rectangles(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")


def overlap(a, b):
    return min(a["right"], b["right"]) > max(a["x"], b["x"]) and min(a["bottom"], b["bottom"]) > max(a["y"], b["y"])


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent")


def goals_of(guide, text):
    try:
        return sorted({goal.page for goal in guide.path(text, depth=0).goals})
    except InputError:
        return []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def full_course():
    """`mechanics`, with something for every view."""
    course = mechanics()
    shown = Concept("free-body diagram", "outcome", 0.9, 3, Evidence("Draw a free-body diagram.", 20), main=True)
    passing = Concept("newton", "outcome", 0.9, 3, Evidence("A newton is the unit of force.", 30), defined=True)
    course.documents["force.html"].concepts += [shown, passing]
    course.documents["about.html"].kind = "other"
    pushes = Document("pushes.md", "Pushes", [taught("force"), assumed("acceleration")], 300, source="other book")
    course.documents.append(pushes)
    course.order.insert(3, pushes.id)
    course.topics[1] = course.topics[1]._replace(documents=tuple(course.order[2:]))
    course.concept_edges = [
        ConceptEdge(source, target, 0.9, f"{target}.html", Evidence(f"The {target} comes from {source}.", 4))
        for source, target in (("velocity", "acceleration"), ("acceleration", "force"), ("force", "energy"))
    ]
    lines = "same: force.html, pushes.md\nprefer: force.html\nspeed.html assumes: energy, newton"
    return Corrections(lines).apply(course)


def test_the_order_leads_to_each_page_with_what_to_read_first_at_the_top(report, tmp_path):
    (tmp_path / "speed.html").write_text("<title>The lesson</title>")
    page = report(dataclasses.replace(full_course(), root=str(tmp_path)))
    assert texts(page, "#order summary .title") == ["Motion", "Dynamics"]
    assert texts(page, "#order .tag") == ["same as 3", "no lesson"]
    page.click("#order button:has-text('Force')")
    assert texts(page, "#details section h3")[:4] == [
        "Read first1",
        "Teaches the same as1",
        "Teaches2",
        "Also defines1",
    ]
    assert texts(page, "#details .neighbour a")[:2] == ["Acceleration", "Pushes"]
    page.click("#order button:has-text('Energy')")
    expect(page.locator("#details")).to_contain_text("Their order was read from: the pages' “Next” links.")
    page.click("#order button:has-text('Speed')")
    assert texts(page, "#details section:has-text('Read first') p") == ["No other page."]
    assert "Energy" in texts(page, "#details section:has-text('Refers ahead') a")
    assert texts(page, "#details .outcome mark") == ["Velocity"]
    assert texts(page, "#details .prerequisite:has-text('newton') .row .note") == ["not found on the page"]
    with page.expect_popup() as opened:
        page.click("text=Open the page")
    expect(opened.value).to_have_title("The lesson")
    opened.value.close()
    page.go_back()
    assert texts(page, "#details h2") == ["Energy"]


def test_an_edge_says_why_it_is_there(report):
    page = report(mechanics())
    page.click(".label:has-text('velocity')")
    assert texts(page, "#details h2") == ["Speed → Acceleration"]
    assert texts(page, "#details > .note") == ["This is the only link into “Acceleration”."]
    assert texts(page, "#details blockquote") == ["Velocity is speed in a given direction.", "We rely on velocity now."]
    page.locator(".line.against").dispatch_event("click")
    expect(page.locator("#details")).to_contain_text("The reading order goes against this link")


def test_the_keyboard_alone_reaches_the_graph_and_adds_and_removes_goals(report):
    page = report(mechanics())
    press(page, "Tab", "Tab", "Enter")
    assert focused(page) == "1 Speed"
    page.keyboard.type("/RAPID")
    press(page, "Enter")
    assert texts(page, "#details h2") == ["velocity"]
    press(page, "Tab", "Tab", "Enter")
    page.keyboard.type("/forces")
    press(page, "Enter", "Tab", "Tab", "Enter")
    assert texts(page, ".chip.goal") == ["velocity ×", "force ×"]
    assert texts(page, ".step h3 a") == ["Speed", "Acceleration", "Force"]
    assert texts(page, ".gaps a") == list(Guide(mechanics()).path("force").gaps)
    press(page, "Enter")
    assert focused(page) == "Remove velocity"
    press(page, "Enter")
    assert focused(page) == "Add a concept, a page or a few words"


def test_a_tick_moves_nothing_and_is_there_when_the_file_is_opened_again(report):
    course = generated(60, 10)
    page = report(course)
    visit(page, view="path", goal="term 59a")
    page.locator(".step input").nth(12).focus()
    places, (*_, first, second) = rectangles(page, ".step"), steps(page)[:14]
    press(page, "Space", "ArrowDown", "Space")
    assert rectangles(page, ".step") == places
    left = [step.page for step in Guide(course).path("term 59a", read=[first, second]).steps]
    assert steps(page) == left
    page.click("#tabs >> text=Glossary")
    page.go_back()
    page.go_back()
    page.evaluate("location.hash = 'view=audit'")  # as a bookmark does
    page.click("#tabs >> text=Plan")
    page.goto("about:blank")
    report(course).click("#tabs >> text=Path")
    assert steps(page) == left
    assert steps(page, ".step:has(:checked)") == [first, second]


def test_the_path_and_the_plan_are_those_that_python_finds(report):
    lines = "same: p20.html, p24.html\nsame: p31.html, p33.html\nleave-out: p9.html\np12.html kind: exercise"
    course, rng = Corrections(lines).apply(generated(60, 10)), random.Random(0)
    page, guide, lengths = report(course), Guide(course), set()
    concepts = sorted(name for name in guide.teachers if not name.startswith("term 9"))
    pages = [id for id in course.order if id != "p9.html"]
    for _ in range(15):
        goal, goal_page = rng.sample(concepts, rng.randint(0, 2)), rng.sample(pages, 1)
        known, read = rng.sample(concepts, rng.randint(0, 40)), rng.sample(pages, rng.randint(0, 10))
        visit(page, view="path", goal=goal, goalPage=goal_page, known=known, read=read)
        path = guide.path(goal + goal_page, known=known, read=read)
        assert steps(page) == [step.page for step in path.steps]
        assert texts(page, ".gaps a") == list(path.gaps)
        lengths.add(len(path.steps))
    assert len(lengths) > 3
    visit(page, view="plan")
    assert steps(page, ".planned li") == [step.page for step in guide.plan().steps]
    assert texts(page, ".omitted h3") == ["Another page teaches the same2", "No lessons1", "Left out by a correction1"]


def test_the_plan_has_the_courses_goal_and_time_or_says_why_it_cannot(report):
    for minutes, shown in ((5, "The time does not reach force."), (1, "nothing fits in 1 minute")):
        page = report(dataclasses.replace(mechanics(), goals=("force",), minutes=minutes))
        visit(page, view="plan")
        expect(page.locator("#plan")).to_contain_text(shown)


def test_a_goal_leads_where_the_command_takes_it(report):
    names = ["closure", "hash map", "lifetime", "matrix", "color", "behaviour", "Bayes' rule", "C++", "dependencies"]
    documents = [Document(f"{at}.md", f"Part {at}", [taught(name)], 300) for at, name in enumerate(names)]
    glossed = Concept("trait", "outcome", 0.9, 2, Evidence("A trait is an interface.", 2), defined=True)
    documents[0].concepts.append(glossed)
    documents += [
        Document("book/traits.md", "Trait", [], 300),
        Document("drop.md", "Running Code on Cleanup", [], 300, headings=(Heading("Dropping a Value Early", 9),)),
        Document("box.md", "Boxes", [], 300),
    ]
    course = course_of(documents, aliases={"lifetime": ("region",)})
    page, guide = report(course), Guide(course)
    typed = ["closures", "Hash-Maps", "lifetimes", "matrices", "colours", "behaviors", "bayes’ rule", "c++"]
    typed += ["dependency", "regions", "trait", "traits", "box", "how do closures work", "cleanup", "drop values early"]
    assert page.evaluate(GOALS_OF, typed) == [[guide.path(text).goals[0].page] for text in typed]
    visit(page, view="path")
    page.fill("#path [role=combobox]", "closures and matrices")
    press(page, "Enter")
    assert steps(page) == ["0.md", "3.md"]


def test_any_words_lead_where_the_command_takes_them(report, example_course):
    page, guide, rng = report(example_course), Guide(example_course), random.Random(0)
    sentences = [each.evidence.text.split() for document in example_course.documents for each in document.concepts]
    typed = [heading.text for document in example_course.documents for heading in document.headings]
    for words in rng.choices(sentences, k=150):
        start = rng.randrange(len(words))
        typed.append(" ".join(words[start : start + rng.randint(1, 4)]) + rng.choice(["", "", " energy", " zebra"]))
    expected = [goals_of(guide, text) for text in typed]
    assert dict(zip(typed, page.evaluate(GOALS_OF, typed), strict=True)) == dict(zip(typed, expected, strict=True))
    assert {min(len(each), 2) for each in expected} == {0, 1, 2}
    words = sorted({word.lower() for words in sentences for word in words if word.isascii() and word.isalpha()})
    assert page.evaluate("words => words.map(porter)", words) == snowballstemmer.stemmer("porter").stemWords(words)


def test_the_concept_map_the_glossary_and_coverage(report):
    course = full_course()
    page = report(course)
    page.click("#tabs >> text=Concepts")
    page.click(".box:has-text('force')")
    assert texts(page, ".box .title") == ["velocity", "acceleration", "force", "energy"]
    assert texts(page, "#details section:has(h3:text-matches('^Needs')) blockquote") == [
        "The force comes from acceleration."
    ]
    page.click("#tabs >> text=Glossary")
    assert texts(page, "#glossary h3") == ["acceleration", "energy", "force", "newton", "velocity"]
    page.fill("#glossary input", "direction")
    assert texts(page, "#glossary h3") == ["velocity"]
    page.click("#tabs >> text=Coverage")
    assert texts(page, "#coverage h4") == ["mass"]
    terms = ["Forces", "rapidity", "mass", "torque"]
    page.fill("#coverage textarea", "\n".join(terms))
    for status in ("taught", "used", "unsure", "unlisted"):
        expected = [entry.term for entry in coverage(course, terms).having(status)]
        assert texts(page, f"#coverage .{status} h4") == expected != []


def test_a_finding_has_titles_advice_and_labelled_evidence_for_each_term(report):
    course = Corrections("speed.html assumes: force, newton").apply(full_course())
    page = report(course)
    page.click("text=1 file not read")
    assert page.locator(".finding .advice").count() == len(audit_contents(course)["findings"])
    finding = page.locator(".finding:has(h5:text('newton'))")
    assert texts(finding, ".evidence .row > span:first-child") == ["Used in Speed", "Defined in Force"] * 2
    assert ".html" not in finding.inner_text()
    finding.get_by_text("Dismiss this finding").click()
    expect(finding.locator("code")).to_have_text(re.compile(r"<!-- spacy-prereq: ignore [a-z-]+, force, newton -->"))
    expect(page.locator("#audit")).to_contain_text("week3.html: the page has no text")


@pytest.mark.parametrize("extension", ["html", "md", "mdx", "rst", "adoc", "tex"])
def test_the_comment_that_is_offered_dismisses_its_finding(extension, tmp_path):
    first, corrections = (
        tmp_path / f"1.{extension}",
        Corrections(f"1.{extension} assumes: torque\n2.md teaches: torque"),
    )
    (tmp_path / "2.md").write_text("# Turning\n\nTorque is the turning effect of a force.")

    def analysed(comment):
        first.write_text(f"{comment}\n\nWe work out the torque on each of the wheels.\n")
        return spacy_prereq.analyze([first, tmp_path / "2.md"], corrections=corrections, order=[first.name, "2.md"])

    [finding] = audit_contents(analysed(""))["findings"]
    assert audit(analysed(finding["comment"])) == []


def test_the_lines_to_copy_are_corrections(report):
    course = full_course()
    page = report(course)
    for state in ({"page": "force.html"}, {"concept": "force", "view": "plan"}):
        visit(page, **state)
        page.evaluate("document.querySelectorAll('.correct summary').forEach((each) => each.click())")
        lines = texts(page, ".to-copy code")
        assert len(lines) > 10
        for line in lines:
            warnings = Corrections(line).apply(course).warnings
            assert "NAME" in line or warnings == course.warnings, line
    expect(page.locator(".correct").first).to_contain_text("spacy-prereq edit")
    page.get_by_role("group", name="It does not").first.get_by_text("Copy").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "force does-not-need: acceleration"
    names = [*AWKWARD, "a, b", "std::vec", "# x", "C#", "“so”", "two\n lines"]
    script = "names => ['teaches', 'means'].flatMap(verb => names.map(name => correctionLine(name, verb, name)))"
    expected = [correction_line(verb, name, subject=name) for verb in ("teaches", "means") for name in names]
    assert page.evaluate(script, names) == expected


def test_printing_gives_every_page_and_every_term(report):
    page = report(generated(60, 10))
    for view, pattern, count in (("course", r"Lesson (\d+)", 60), ("glossary", r"term (\d+[ab]) is defined", 120)):
        visit(page, view=view)
        printed = " ".join(
            each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(io.BytesIO(page.pdf()))
        )
        assert len(set(re.findall(pattern, " ".join(printed.split())))) == count
        assert "Show " not in printed and "Correct" not in printed


def test_markup_and_quotes_stay_text_in_every_view(report):
    course = dataclasses.replace(awkward(), root="/<img src=x>")
    course.concept_edges = [ConceptEdge(*AWKWARD[:2], 0.9, course.order[1], Evidence(AWKWARD[1], 1))]
    page = report(course)
    assert page.title().startswith("<img src=x>")
    assert texts(page, ".box .title") == texts(page, "summary .title") == AWKWARD
    for text, before in zip(AWKWARD[1:], AWKWARD, strict=False):
        visit(page, page=f"{text}.html", view="path", goal=text, known=before)
        assert texts(page, "#details h2") == texts(page, ".step:not(.done) h3 a") == [text]
        assert texts(page, "#details blockquote") == [text, before]
    for view in VIEWS:
        visit(page, view=view, concept=AWKWARD[0])
    assert sorted(texts(page, "#glossary h3")) == sorted(AWKWARD)
    assert texts(page, "#concepts .title") == AWKWARD[:2]
    visit(page, **{"from": course.order[0], "to": course.order[1]})
    assert page.evaluate("[window.broken, document.images.length, document.scripts.length]") == [None, 0, 2]


@pytest.mark.parametrize(("topic_size", "count"), [(20, 50), (3, 19)])
def test_a_thousand_pages_show_whole_names_in_order_and_search_reaches_any_page(topic_size, count, report):
    course = generated(1000, topic_size)
    course.topics[:2] = [each._replace(name=f"Backpropagation, {each.name} " * 3) for each in course.topics[:2]]
    page = report(course)
    boxes, [pane] = rectangles(page, ".box.group"), rectangles(page, ".pane")
    assert len(boxes) == count and page.locator("#order .page").count() == 0
    assert boxes == sorted(boxes, key=lambda box: (box["y"], box["x"]))
    assert all(pane["x"] <= box["x"] and box["right"] <= pane["right"] for box in boxes)
    assert not any(overlap(*pair) for pair in combinations(rectangles(page, ".box, .label"), 2))
    assert page.locator(".box").evaluate_all("all => all.every(e => e.scrollHeight <= e.clientHeight)")
    crossings = """paths => {
      const boxes = allOf(".box").map(e => [e.offsetLeft, e.offsetTop, e.offsetWidth, e.offsetHeight]);
      const shares = Array.from({ length: 20 }, (_, at) => at / 20);
      const points = paths.flatMap(path => shares.map(share => path.getPointAtLength(path.getTotalLength() * share)));
      return points.filter(({x, y}) => boxes.some(([l, t, w, h]) => l < x && x < l + w && t + 1 < y && y < t + h - 1));
    }"""
    assert page.locator(".stroke").evaluate_all(crossings) == []
    page.mouse.move(boxes[0]["x"] + 20, boxes[0]["bottom"] - 10)
    page.mouse.down()
    page.mouse.move(boxes[0]["x"] + 20, boxes[0]["bottom"] - 110)
    page.mouse.up()
    assert rectangles(page, ".box.group")[0]["y"] == boxes[0]["y"] - 100
    page.locator(".label").first.click()
    expect(page.locator("#details")).to_contain_text("Links between their pages")
    page.fill("#search input", "lesson 777")
    page.click("#search [role=option]")
    assert texts(page, ".box.lit .title") == texts(page, "#order [aria-current] .title") == ["Lesson 777"]
    page.click("text=All topics")
    assert page.locator(".box.group").count() == count


@pytest.mark.parametrize("size", [TABLET, PHONE])
def test_a_small_screen_keeps_the_graph_and_the_header_within_reach(size, report):
    page = report(awkward([*AWKWARD, "long" * 60]))
    page.set_viewport_size(size)
    if size == PHONE:
        page.click("#sides >> text=Graph")
        assert min(each["height"] for each in rectangles(page, "button:visible")) >= 32
    expect(page.locator(".box").first).to_be_in_viewport()
    for view in VIEWS:
        visit(page, view=view, goal="long" * 60, concept="long" * 60)
        assert page.locator("html, main, #details").evaluate_all(
            "all => all.every(e => e.scrollWidth <= e.clientWidth)"
        )
        expect(page.locator("#details h2")).to_be_in_viewport()
        assert not overlap(*rectangles(page, "header, #details"))


@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core, from `npm ci`")
@pytest.mark.parametrize(("size", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_no_view_has_a_wcag_aa_fault(size, scheme, report):
    page = report(full_course())
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.evaluate(AXE.read_text())
    states = [{"view": view, "goal": "energy", "read": "speed.html", "side": "graph"} for view in VIEWS]
    faults = []
    for state in (*states, {"page": "force.html"}):
        visit(page, **state)
        page.evaluate("document.querySelector(':is(main > :not([hidden]), aside.open) summary.link')?.click()")
        if "page" in state:
            page.fill("#search input", "for")
        found = page.evaluate("tags => axe.run({ runOnly: tags, resultTypes: ['violations'] })", WCAG_AA)["violations"]
        faults += [(state, rule["id"], node["html"]) for rule in found for node in rule["nodes"]]
    assert faults == []


@pytest.mark.parametrize("size", [0, 1])
def test_the_smallest_courses_and_a_stale_address_open(size, report):
    page = report(generated(size))
    for view in (*VIEWS, "constructor"):
        stale = dict.fromkeys(("page", "goal", "goalPage", "read", "known", "around"), "gone")
        visit(page, view=view, group="length", **stale, **{"from": "/map", "to": "/0"})
    assert page.locator(".box").count() == size


def test_a_course_past_the_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match="up to 20,000 pages"):
        course_of([Document(str(at), "", []) for at in range(20_001)]).save(tmp_path / "report.html")


def test_a_step_offers_only_pages_that_the_path_lacks(report):
    page = report(Corrections("acceleration.html teaches: force\nabout.html teaches: force").apply(mechanics()))
    visit(page, view="path", goal="force", goalPage="force.html")
    assert texts(page, ".step .note:has-text('Also taught')") == ["Also taught in About"]
