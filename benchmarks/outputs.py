"""Times the outputs of a saved course, or retakes the report's screenshot. Needs chromium on PATH.

python benchmarks/outputs.py speed course.json [--growth] [--write ROOT]
python benchmarks/outputs.py screenshot
"""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright
from tables import markdown_table, publish, table_parser

import spacy_prereq
from spacy_prereq import Course, load_course
from spacy_prereq.outputs import BUILT_IN
from spacy_prereq.schema import Topic

PROJECT = Path(__file__).resolve().parents[1]
COPIES = 10


@contextmanager
def browser_page(scale: float = 1) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 1400, "height": 900}, device_scale_factor=scale)


def seconds(job: Callable[[], object]) -> float:
    """The least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def multiplied(course: Course) -> Course:
    """Several copies of a course, one after another, each with pages and concepts of its own."""
    result = Course([], [], [])
    for copy in range(COPIES):
        own = f"{copy}/{{}}".format
        result.order += map(own, course.order)
        result.topics += [Topic(own(name), tuple(map(own, ids))) for name, ids in course.topics]
        for page in course.documents:
            concepts = [replace(each, name=own(each.name), links=tuple(map(own, each.links))) for each in page.concepts]
            result.documents.append(replace(page, id=own(page.id), concepts=concepts))
        for edge in course.edges:
            names = tuple(map(own, edge.concepts))
            result.edges.append(replace(edge, source=own(edge.source), target=own(edge.target), concepts=names))
    return result


def speed(path: Path, folder: Path, growth: bool, root: Path | None) -> None:
    course = load_course(path)
    larger, data = multiplied(course) if growth else None, course.to_dict()
    base, rows = seconds(lambda: json.dumps(data)), []
    for extension in BUILT_IN:
        target = folder / f"course.{extension}"
        took = seconds(partial(course.save, target))
        rows.append([f"`.{extension}`", f"{target.stat().st_size / 1e6:.1f}", f"{took:.2f}", f"{took / base:.1f}"])
        if larger and extension != "imscc":  # The copies have no files to pack.
            ratio = seconds(partial(larger.save, target.with_name(f"larger.{extension}"))) / took
            print(f".{extension}: {COPIES} copies take {ratio:.1f} times as long")
    header = [f"{len(course.order):,} pages", "MB", "CPU seconds", "Times `json.dumps`"]
    publish(markdown_table(header, rows), root, "docs/outputs.md", "speed")
    took = seconds(lambda: load_course(path))
    print(f"load_course: {took:.2f} s, {took / seconds(lambda: json.loads(path.read_bytes())):.1f} x json.loads")
    with browser_page() as page:
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")
        page.goto((folder / "course.html").as_uri())
        painted = page.evaluate("new Promise(done => requestAnimationFrame(() => done(performance.now())))")
        metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
        print(f"the report opens in {painted / 1000:.2f} s, with {metrics['ProcessTime']:.2f} s of the tab's CPU time")


def screenshot(folder: Path) -> None:
    spacy_prereq.analyze(PROJECT / "assets/example-course").save(folder / "report.html")
    with browser_page(scale=1.5) as page:
        page.goto((folder / "report.html").as_uri() + "#page=forces/laws-of-motion.html")
        page.screenshot(path=PROJECT / "docs/report.png")


def main() -> None:
    parser = table_parser(__doc__)
    parser.add_argument("job", choices=("speed", "screenshot"))
    parser.add_argument("course", type=Path, nargs="?", default=Path("course.json"))
    parser.add_argument("--growth", action="store_true", help=f"also time {COPIES} copies of the course")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        if arguments.job == "speed":
            speed(arguments.course, Path(folder), arguments.growth, arguments.write)
        else:
            screenshot(Path(folder))


if __name__ == "__main__":
    main()
