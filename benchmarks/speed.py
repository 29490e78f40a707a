"""Every figure of docs/speed.md, each beside its baseline from the same run. For Linux and macOS.

    python benchmarks/speed.py BOOK... [--only PART ...]

A BOOK is a folder of pages. The larger corpora are grown from the books, as timing/corpus.py describes, unless
one that is --grown has the number of pages wanted. The peers come from `pip install --group benchmark` and
`python -m spacy download en_core_web_sm`.
"""

import argparse
import filecmp
import json
import os
import shutil
from functools import cache
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from tables import markdown_table, publish, replace_table
from timing.processes import BENCHMARKS, Cost, command, probe, python

PARTS = (
    *("core", "textrank", "start", "components", "machine", "large", "wide"),
    *("plugins", "methods", "readers", "outputs"),
)
CURRICULUM_TERMS = 200
TRAINING_PAGES = range(10, 2001)


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.books, self.options, self.scratch = options.books, options, scratch
        self.runs = range(options.runs)
        self.corpus = cache(self._corpus)

    def _corpus(self, pages: int) -> Path:
        """Grown by another process, since a child's peak memory would start from this one's."""
        for folder in self.options.grown:
            if len(list(folder.rglob("*.html"))) == pages:
                return folder
        folder = self.scratch / f"{pages}-pages"
        python(BENCHMARKS / "timing/corpus.py", folder, pages, *(self.options.grow_from or self.books))
        return folder

    def _publish(self, name: str, header: list[str], rows: list[list[str]]) -> None:
        publish(markdown_table(header, rows), self.options.write, "docs/speed.md", name)

    def core(self) -> None:
        """One core, no cache, CPU time: the whole job, and YAKE on ready-made text"""
        results = []
        for book in self.books:
            pairs = [(probe("whole_job", book), probe("yake", book)) for _ in self.runs]
            ours, yake = (min(each, key=itemgetter("seconds")) for each in zip(*pairs, strict=True))
            ours |= {"name": book.name, "words": yake["words"], "times": yake["seconds"] / ours["seconds"]}
            results.append(ours)
            print(f"{book}: {ours['pages']:,} pages, {ours['words']:,} words, {ours['times']:.1f} times YAKE")
            print_stages(ours)
        if root := self.options.write:
            replace_table(root / "docs/speed.md", "speed", core_table(results))
            replace_table(root / "README.md", "speed", headline(results))

    def textrank(self) -> None:
        """The whole job beside en_core_web_sm with PyTextRank, in words a second of CPU time"""
        for book in self.books:
            runs = probe("whole_job", book), probe("pytextrank", book)
            ours, theirs = (run["words"] / run["seconds"] for run in runs)
            print(f"  {book}: {ours:,.0f} against {theirs:,.0f}, or {ours / theirs:.1f} times")

    def start(self) -> None:
        """Starting up"""
        page, ours = next(self.corpus(1).rglob("*.html")), ("-m", "spacy_prereq")
        tasks = {
            "`import spacy`": ("-c", "import spacy"),
            "`--help`": (*ours, "--help"),
            "`analyze --help`": (*ours, "analyze", "--help"),
            "`analyze`, of one page": (*ours, "analyze", page, "--no-cache"),
        }
        costs = zip(*([python(*task).cpu for task in tasks.values()] for _ in self.runs), strict=True)
        least = list(map(min, costs))
        rows = [[name, f"{cpu:.2f}", f"{cpu / least[0]:.2f}"] for name, cpu in zip(tasks, least, strict=True)]
        self._publish("start", ["", "CPU seconds", "Times `import spacy`"], rows)

    def components(self) -> None:
        """The four components after en_core_web_sm, CPU time"""
        for book in self.books:
            times = probe("components", book)
            print(f"  {book}: they add {times['ours'] / times['theirs']:.1%} to {times['theirs']:.1f} s")

    def machine(self) -> None:
        """The command with one process, with two, and from the cache after one edit"""
        pages = shutil.copytree(self.corpus(self.options.pages), self.scratch / "edited")

        def analyze(jobs: int, name: str) -> Cost:
            kept = self.scratch / name
            return command("analyze", pages, "-q", "--jobs", jobs, "--cache", kept, "-o", kept.with_suffix(".json"))

        two, page = analyze(2, "two"), next(pages.rglob("*.html"))
        page.write_bytes(page.read_bytes().replace(b"</main>", b"<p>This sentence is new.</p></main>"))
        rerun, one = analyze(1, "two"), analyze(1, "one")
        if not filecmp.cmp(self.scratch / "one.json", self.scratch / "two.json", shallow=False):
            raise AssertionError("the rerun gave another course than a run with an empty cache")
        size = sum(file.stat().st_size for file in (self.scratch / "one").iterdir()) / 1e6
        print(f"  {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}; the cache takes {size:,.0f} MB")
        runs = {"`--jobs 1`": one, "`--jobs 2`": two, "`--jobs 1`, from the cache after one edit": rerun}
        rows = [[name, f"{run.wall:.1f}", f"{run.cpu:.1f}", f"{one.wall / run.wall:.2f}"] for name, run in runs.items()]
        self._publish("machine", [f"{self.options.pages:,} pages", "Seconds", "CPU seconds", "Times as fast"], rows)

    def large(self) -> None:
        """From files to course.json in one process, CPU time"""
        rows, saved = [], self.scratch / "large.json"
        for pages in self.options.large:
            saved.unlink(missing_ok=True)
            run = probe("whole_job", self.corpus(pages), saved)
            print(f"  {run['pages']:,} pages, {run['concepts']:,} concepts taught")
            print_stages(run)
            figures = (run["pages"], run["words"], run["seconds"], run["megabytes"], saved.stat().st_size / 1e6)
            rows.append([f"{figure:,.0f}" for figure in figures])
        self._publish("large", ["Pages", "Words", "CPU seconds", "Peak memory, MB", "`course.json`, MB"], rows)

    def wide(self) -> None:
        """The other commands, calls and outputs, on the first book and on grown corpora"""
        inputs = {book.name: book for book in self.books[:1]} | self._by_size()
        self._publish("wide", *side_by_side({name: self._everything(pages) for name, pages in inputs.items()}))

    def plugins(self) -> None:
        """Every classifier and ordering, on grown corpora"""
        print(
            markdown_table(*side_by_side({name: probe("plug_ins", pages) for name, pages in self._by_size().items()}))
        )

    def _by_size(self) -> dict[str, Path]:
        return {f"{pages:,} page{'s' * (pages > 1)}": self.corpus(pages) for pages in self.options.sizes}

    def _everything(self, pages: Path) -> dict[str, float]:
        saved, terms = self.scratch / "wide.json", self.scratch / "terms.txt"
        saved.unlink(missing_ok=True)
        times = {"`analyze`": command("analyze", pages, "-q", "--jobs", 1, "--no-cache", "-o", saved).cpu}
        course = json.loads(saved.read_bytes())
        names = sorted({concept["name"] for page in course["documents"] for concept in page["concepts"]})
        names = names[:: len(names) // CURRICULUM_TERMS + 1]
        # Every other term is no concept, and so has to be searched for.
        terms.write_text("".join(f"{name}{' in practice' * (at % 2)}\n" for at, name in enumerate(names)), "utf-8")
        times["`path`, from the saved course"] = command("path", saved, "--goal", course["order"][-1]).cpu
        times["`plan`, likewise"] = command("plan", saved).cpu
        times["`coverage`, likewise"] = command("coverage", saved, "--concepts", terms).cpu
        times["`audit`, likewise"] = command("audit", saved, statuses=(0, 1)).cpu
        if len(course["order"]) in TRAINING_PAGES and pages not in self.books:
            times["`train`"] = command("train", pages, "-o", self.scratch / "model").cpu
        return times | probe("calls", pages) | probe("outputs", saved)

    def methods(self) -> None:
        """Each classifier and ordering beside the default"""
        print(python(BENCHMARKS / "methods.py", self.books[0]).output, end="")

    def readers(self) -> None:
        """Each reader beside its library's bare extraction of text"""
        print(python(BENCHMARKS / "readers.py").output, end="")

    def outputs(self) -> None:
        """Each output beside json.dumps"""
        command("analyze", self.books[0], "-q", "--no-cache", "-o", self.scratch / "book.json")
        print(python(BENCHMARKS / "outputs.py", "speed", self.scratch / "book.json").output, end="")


def side_by_side(columns: dict[str, dict[str, float]]) -> tuple[list[str], list[list[str]]]:
    """A table's header and rows. A cell is empty where the job is refused, or not tried at that size."""
    jobs = dict.fromkeys(job for times in columns.values() for job in times if job != "megabytes")
    rows = [[job, *(f"{times[job]:.2f}" if job in times else "" for times in columns.values())] for job in jobs]
    return ["CPU seconds", *columns], rows


def core_table(results: list[dict]) -> str:
    def row(run: dict) -> list[str]:
        stages = run["stages"]
        corpus = sum(seconds for name, seconds in stages.items() if name.startswith("corpus"))
        annotating = (
            run["seconds"] - corpus - sum(stages[name] for name in ("building the pipeline", "reading", "the rest"))
        )
        shares = (f"{seconds / run['seconds']:.0%}" for seconds in (stages["reading"], annotating, corpus))
        sizes = (f"{run['pages']:,}", f"{run['words']:,}", f"{round(run['words'] / run['seconds'], -3):,.0f}")
        return [run["name"], run["kind"], *sizes, f"**{run['times']:.1f}**", *shares, f"{run['megabytes']:,.0f}"]

    header = ["Input", "Kind", "Pages", "Words", "Words a second", "Times YAKE"]
    header += ["Reading", "Annotating", "The corpus step", "Peak memory, MB"]
    return markdown_table(header, list(map(row, results)))


def headline(results: list[dict]) -> str:
    times: dict[str, list[float]] = {}
    for run in results:
        times.setdefault(run["kind"], []).append(run["times"])
    ranges = {kind: dict.fromkeys(f"{end(each):.1f}" for end in (min, max)) for kind, each in times.items()}
    return markdown_table(["Input", "Times YAKE"], [[kind, " to ".join(ends)] for kind, ends in ranges.items()])


def print_stages(run: dict) -> None:
    for name, seconds in run["stages"].items():
        print(f"    {name:32}{seconds:9.2f} s {seconds / run['seconds']:6.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("books", nargs="+", type=Path, metavar="BOOK")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--runs", type=int, default=3, help="for core and start, which report the fastest")
    parser.add_argument("--pages", type=int, default=10_000, help="for machine")
    parser.add_argument("--large", type=int, nargs="+", default=[20_000, 200_000], metavar="PAGES", help="for large")
    parser.add_argument(
        "--sizes", type=int, nargs="+", default=[1, 100, 10_000], metavar="PAGES", help="for wide and plugins"
    )
    parser.add_argument("--grow-from", type=Path, nargs="+", metavar="BOOK", help="other books for the corpora")
    parser.add_argument("--grown", type=Path, nargs="+", default=[], metavar="FOLDER", help="corpora to use again")
    parser.add_argument("--write", type=Path, metavar="ROOT", help="write the tables into this repository's docs")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    with TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for name in options.only:
            part = getattr(benchmark, name)
            print(f"\n{name}. {part.__doc__}", flush=True)
            part()


if __name__ == "__main__":
    main()
