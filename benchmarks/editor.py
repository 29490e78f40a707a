"""How long each kind of edit takes to show, from the page's request to its next frame, in headless Chromium.

usage: python benchmarks/editor.py PAGES BOOK...

The corpus is grown from the books by timing/corpus.py; with PAGES as 0, the books are taken as they are. Each edit is
made on three pages or concepts drawn at random, and once more on the concept that most pages use, which is the worst
case. CPU time is the server's plus that of the page's main thread, so it holds on a busy machine too.
"""

import random
import shutil
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import sync_playwright
from timing.corpus import grow

from spacy_prereq.cli import edit
from spacy_prereq.course import Course
from spacy_prereq.editor.server import Server

DRAWS = 3
EDIT = """async ([route, body]) => {
  const response = await fetch(route + location.search, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  redraw(await response.json());
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
}"""


def edits(course: Course, draw: random.Random, is_worst: bool) -> Iterator[tuple[str, str, str, list[str]]]:
    """Each is a label, and a statement's subject, verb and names."""
    page, other = draw.sample([each for each in course.documents if each.named("outcome")], 2)
    name = page.named("outcome")[0]
    if is_worst:
        [(name, _)] = Counter(each.name for page in course.documents for each in page.concepts).most_common(1)
        page = next(each for each in course.documents if name in (concept.name for concept in each.concepts))
    yield "move a page", page.id, "follows", [other.id]
    yield "rename a topic", page.id, "topic-name", ["A new name"]
    yield "set a goal", "", "goal", [page.id]
    yield "leave a page out", "", "leave-out", [other.id]
    yield "change a role", page.id, "mentions", [name]
    yield "drop a concept", "", "drop", [name]
    yield "rename a concept", "", "merge", [f"new {name}", name]


def measure(sources: list[Path], folder: Path) -> None:
    edit.add_arguments(parser := ArgumentParser())
    start = time.process_time()
    workspace = edit.open_workspace(parser.parse_args([*map(str, sources), f"--corrections={folder}/corrections.txt"]))
    documents, started = workspace.course.documents, time.process_time() - start
    print(f"{len(documents):,} pages, {sum(page.words for page in documents):,} words; started in {started:.1f} s")
    server = Server(0)
    Thread(target=server.serve, args=[workspace], daemon=True).start()
    times: dict[str, list[tuple[float, float]]] = {}
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        # The page's own polling would fetch each version again, since these edits go round its script.
        page.add_init_script("Object.defineProperty(document, 'hidden', { value: true })")
        page.goto(server.guard.address, timeout=0)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def clocks() -> tuple[float, float]:
            metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
            return time.process_time() + metrics["TaskDuration"], time.perf_counter()

        def timed(label: str, route: str, body: dict) -> None:
            before = clocks()
            page.evaluate(EDIT, [route, body])
            cpu, wall = (end - start for start, end in zip(before, clocks(), strict=True))
            times.setdefault(label, []).append((cpu, wall))

        draw = random.Random(0)
        for number in range(DRAWS + 1):
            for label, subject, verb, names in list(edits(workspace.course, draw, is_worst=number == DRAWS)):
                timed(label, "add", {"statements": [{"subject": subject, "verb": verb, "names": names}], "summary": ""})
                timed("undo", "undo", {"number": workspace.done[-1].number})
    print("| Edit | Median CPU, s | Most CPU, s | Median wall, s |\n|---|---|---|---|")
    for label, pairs in times.items():
        cpu, wall = zip(*pairs, strict=True)
        print(f"| {label} | {median(cpu):.2f} | {max(cpu):.2f} | {median(wall):.2f} |")


if __name__ == "__main__":
    size, books = int(sys.argv[1]), [Path(book) for book in sys.argv[2:]]
    with TemporaryDirectory() as scratch:
        measure([grow(books, size, Path(scratch, "pages"))] if size else books, Path(scratch))
