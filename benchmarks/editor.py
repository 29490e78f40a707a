"""How long each kind of edit takes to show, from the page's request to its next frame, in headless Chromium.

usage: python benchmarks/editor.py PAGES BOOK... [--write ROOT]

The corpus is grown from the books by timing/corpus.py; with PAGES as 0, the books are taken as they are. Each edit is
made on two pages or concepts drawn at random, and once more on the concept that most pages use, which is the worst
case. "In full" runs on to the end of the analysis that follows a preview. Times are seconds of CPU: the server's, plus
those of the page's main thread.
"""

import random
import shutil
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import sync_playwright
from tables import markdown_table, publish, table_parser
from timing.corpus import grow

from spacy_prereq.cli import edit
from spacy_prereq.course import Course
from spacy_prereq.editor.server import Server

DRAWS = 2
SHOW = """async ([route, body]) => {
  const response = await fetch(route, body && { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  const data = await response.json();
  if (data) redraw(data);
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
    yield "set a goal", "", "goal", [page.id]
    yield "change a role", page.id, "mentions", [name]
    yield "drop a concept", "", "drop", [name]
    yield "rename a concept", "", "merge", [f"new {name}", name]


def measure(sources: list[Path], folder: Path) -> str:
    edit.add_arguments(parser := ArgumentParser())
    start = time.process_time()
    workspace = edit.open_workspace(parser.parse_args([*map(str, sources), f"--corrections={folder}/corrections.txt"]))
    documents, started = workspace.course.documents, time.process_time() - start
    size = f"{len(documents):,} pages, {sum(page.words for page in documents):,} words"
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

        def clock() -> float:
            metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
            return time.process_time() + metrics["TaskDuration"]

        def timed(label: str, route: str, body: dict) -> None:
            start = clock()
            page.evaluate(SHOW, [f"{route}?{token}", body])
            shown = clock()
            page.evaluate(SHOW, [f"state?{token}&version={workspace.version}", None])
            times.setdefault(label, []).append((shown - start, clock() - start))

        token = server.guard.address.partition("?")[2]
        draw = random.Random(0)
        for number in range(DRAWS + 1):
            for label, subject, verb, names in list(edits(workspace.course, draw, is_worst=number == DRAWS)):
                timed(label, "add", {"statements": [{"subject": subject, "verb": verb, "names": names}], "summary": ""})
                timed("undo", "undo", {"number": workspace.done[-1].number})
    rows = [["Start", f"{started:.2f}", f"{started:.2f}"]]
    for label in sorted(times, key=lambda label: label == "undo"):
        rows.append([label.capitalize(), *(f"{median(column):.2f}" for column in zip(*times[label], strict=True))])
        print(f"{label}: at most {max(full for _, full in times[label]):.2f} s in full")
    return markdown_table([size, "Shown", "In full"], rows)


if __name__ == "__main__":
    parser = table_parser(__doc__)
    parser.add_argument("pages", type=int)
    parser.add_argument("books", nargs="+", type=Path)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        books = [grow(arguments.books, arguments.pages, Path(scratch, "pages"))] if arguments.pages else arguments.books
        publish(measure(books, Path(scratch)), arguments.write, "docs/corrections.md", "editor")
