"""Every figure of docs/speed.md, each beside its baseline from the same run. For Linux and macOS.

    python benchmarks/speed.py BOOK... [--only PART ...]

A BOOK is a folder of pages. The larger corpora are grown from the books, as timing/corpus.py describes. The peers
come from `pip install --group benchmark` and `python -m spacy download en_core_web_sm`.
"""

import argparse
import filecmp
import json
import os
from functools import cache
from operator import attrgetter, itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from tables import markdown_table, replace_table
from timing.processes import BENCHMARKS, command, probe, python

PARTS = ("core", "textrank", "start", "components", "machine", "large", "wide", "methods", "readers", "outputs")
TRAINING_PAGES = range(10, 2001)


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.books, self.options, self.scratch = options.books, options, scratch
        self.runs = range(options.runs)
        self.corpus = cache(self._corpus)

    def _corpus(self, pages: int) -> Path:
        """Grown by another process, since a child's peak memory would start from this one's."""
        folder = self.scratch / f"{pages}-pages"
        python(BENCHMARKS / "timing/corpus.py", folder, pages, *(self.options.grow_from or self.books))
        return folder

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
        """Starting up, wall time"""
        page = next(self.corpus(1).rglob("*.html"))
        tasks = [("-m", "spacy_prereq", "--help"), ("-m", "spacy_prereq", "analyze", "--help"), ("-c", "import spacy")]
        tasks.append(("-m", "spacy_prereq", "analyze", str(page), "--no-cache"))
        costs = zip(*([python(*task) for task in tasks] for _ in self.runs), strict=True)
        usage, options, spacy, one = (min(each, key=attrgetter("wall")) for each in costs)
        print(f"  --help: {usage.wall:.2f} s; analyze --help: {options.wall:.2f} s")
        print(f"  one page: {one.wall:.2f} s, {one.wall / spacy.wall:.2f} times `import spacy` ({spacy.wall:.2f} s)")
        print(f"  in CPU time: --help {usage.cpu:.2f} s, one page {one.cpu / spacy.cpu:.2f} times `import spacy`")

    def components(self) -> None:
        """The four components after en_core_web_sm, CPU time"""
        for book in self.books:
            times = probe("components", book)
            print(f"  {book}: they add {times['ours'] / times['theirs']:.1%} to {times['theirs']:.1f} s")

    def machine(self) -> None:
        """The command with one process, with two, and from the cache after one edit"""
        pages, store = self.corpus(self.options.pages), self.scratch / "cache"
        outputs = [self.scratch / f"{name}.json" for name in ("cold", "rerun")]
        page = next(pages.rglob("*.html"))
        # The run that fills the cache sees one page as it was before the edit.
        original = page.read_bytes()
        page.write_bytes(original.replace(b"</main>", b"<p>This sentence will be taken out.</p></main>"))
        first = command("analyze", pages, "-q", "--jobs", 2, "--cache", store, "-o", outputs[1])
        page.write_bytes(original)
        rerun = command("analyze", pages, "-q", "--jobs", 1, "--cache", store, "-o", outputs[1])
        one = command("analyze", pages, "-q", "--jobs", 1, "--cache", self.scratch / "empty", "-o", outputs[0])
        same = filecmp.cmp(outputs[0], outputs[1], shallow=False)
        size = sum(file.stat().st_size for file in store.iterdir()) / 1e6
        print(f"  {self.options.pages:,} pages, on {os.cpu_count()} cores; load {os.getloadavg()[0]:.1f}")
        print(f"  --jobs 1: {one.wall:.1f} s ({one.cpu:.1f} s of CPU), {one.megabytes:,.0f} MB")
        print(f"  --jobs 2: {first.wall:.1f} s ({first.cpu:.1f} s of CPU), {one.wall / first.wall:.2f} times as fast")
        print(
            f"  rerun with --jobs 1: {rerun.wall:.1f} s, {one.wall / rerun.wall:.1f} times as fast "
            f"({one.cpu / rerun.cpu:.1f} in CPU time); {'the same' if same else 'OTHER'} bytes; cache {size:,.0f} MB"
        )

    def large(self) -> None:
        """From files to course.json in one process, at two sizes, CPU time"""
        runs = []
        for pages in (self.options.large // 10, self.options.large):
            runs.append(run := probe("whole_job", self.corpus(pages), self.scratch / "large.json"))
            print(
                f"  {run['pages']:,} pages, {run['words']:,} words, {run['concepts']:,} concepts taught: "
                f"{run['seconds']:,.0f} s, {run['megabytes']:,.0f} MB, "
                f"course.json {(self.scratch / 'large.json').stat().st_size / 1e6:,.0f} MB"
            )
            print_stages(run)
        print(f"  ten times the pages take {runs[1]['seconds'] / runs[0]['seconds']:.1f} times as long")

    def wide(self) -> None:
        """Everything else, in CPU seconds; a dash where it is refused or not tried at that size"""
        columns = [self._everything(self.corpus(pages)) for pages in self.options.sizes]
        print(f"  {'pages':40}" + "".join(f"{pages:10,}" for pages in self.options.sizes))
        for name in sorted({name for column in columns for name in column} - {"megabytes"}):
            print(f"  {name:40}" + "".join(f"{each[name]:10.2f}" if name in each else f"{'-':>10}" for each in columns))

    def _everything(self, pages: Path) -> dict[str, float]:
        saved = self.scratch / "wide.json"
        times = {"command analyze": command("analyze", pages, "-q", "--jobs", 1, "--no-cache", "-o", saved).cpu}
        with saved.open(encoding="utf-8") as file:
            goal = json.load(file)["order"][-1]
        times["command path"] = command("path", saved, "--goal", goal).cpu
        times["command audit"] = command("audit", saved, statuses=(0, 1)).cpu
        if len(list(pages.rglob("*.html"))) in TRAINING_PAGES:
            times["command train"] = command("train", pages, "-o", self.scratch / "model").cpu
        return times | probe("pipe", pages) | probe("plug_ins", pages)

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


def core_table(results: list[dict]) -> str:
    def row(run: dict) -> list[str]:
        stages = run["stages"]
        corpus = sum(seconds for name, seconds in stages.items() if name.startswith("corpus"))
        shares = (
            f"{seconds / run['seconds']:.0%}" for seconds in (stages["reading"], stages["teaching model"], corpus)
        )
        sizes = (f"{run['pages']:,}", f"{run['words']:,}", f"{round(run['words'] / run['seconds'], -3):,.0f}")
        return [run["name"], run["kind"], *sizes, f"**{run['times']:.1f}**", *shares, f"{run['megabytes']:,.0f}"]

    header = ["Input", "Kind", "Pages", "Words", "Words a second", "Times YAKE"]
    header += ["Reading", "The teaching model, on each page", "The corpus step", "Peak memory, MB"]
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
    parser.add_argument("--large", type=int, default=200_000, metavar="PAGES", help="for large")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 100, 10_000], metavar="PAGES", help="for wide")
    parser.add_argument("--grow-from", type=Path, nargs="+", metavar="BOOK", help="other books for the corpora")
    parser.add_argument("--write", type=Path, metavar="ROOT", help="write core's tables into this repository's docs")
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
