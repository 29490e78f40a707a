"""How quiet is the audit on a book as its authors left it, and how often does it catch a page moved too early?

usage: python benchmarks/audit.py COURSE... [--confidence 0.3 0.5 0.7] [--sample 50]

Each COURSE is a saved course in its authors' order, a folder of those, or a folder with `pages/` and a `gold.json`
whose `units` give each `file` in that order. A random page goes to a uniformly random earlier place. The move is
caught if a finding that the untouched book's baseline would let through names that page.
--sample prints findings to be read instead: all on the untouched courses, then new ones from moves on each in turn.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import mean

import spacy_prereq
from spacy_prereq.course.audit.baseline import unaccepted
from spacy_prereq.course.audit.checks import audit
from spacy_prereq.course.audit.findings import Finding
from spacy_prereq.course.audit.settings import AuditSettings


def courses(paths: list[Path]) -> Iterator[tuple[str, spacy_prereq.Course]]:
    for path in paths:
        if (path / "gold.json").exists():
            order = [unit["file"] for unit in json.loads((path / "gold.json").read_bytes())["units"]]
            yield path.name, spacy_prereq.analyze(path / "pages", order=order)
        else:
            for file in sorted(path.glob("*.json")) if path.is_dir() else [path]:
                yield file.stem, spacy_prereq.load_course(file)


def moved(course: spacy_prereq.Course, generator: random.Random) -> tuple[str, spacy_prereq.Course]:
    order = list(course.order)
    start = generator.randrange(1, len(order))
    page = order.pop(start)
    order.insert(generator.randrange(start), page)
    return page, replace(course, order=order)


def sample(named: dict[str, spacy_prereq.Course], moves: int) -> Iterator[tuple[str, Finding]]:
    usual = {name: audit(course) for name, course in named.items()}
    for name, course in named.items():
        for finding in audit(course, AuditSettings(confidence=0)):
            shown = any(set(finding.entries) & set(other.entries) for other in usual[name])
            yield f"{name}, untouched{'' if shown else ', below the default confidence'}", finding
    generator, seen = random.Random(0), set()
    for name in list(named) * moves:
        page, changed = moved(named[name], generator)
        for finding in unaccepted(audit(changed), {entry for each in usual[name] for entry in each.entries}):
            if (name, finding.page, finding.concepts[0]) not in seen:
                seen.add((name, finding.page, finding.concepts[0]))
                yield f"{name}, with {page} at place {changed.order.index(page) + 1}", finding


def caught(course: spacy_prereq.Course, settings: AuditSettings, moves: int) -> float:
    baseline = {entry for finding in audit(course, settings) for entry in finding.entries}
    generator, hits = random.Random(0), 0
    for _ in range(moves):
        page, changed = moved(course, generator)
        new = unaccepted(audit(changed, settings), baseline)
        hits += any(page in (finding.page, finding.definition and finding.definition.page) for finding in new)
    return hits / moves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("courses", nargs="+", type=Path)
    parser.add_argument("--moves", type=int, default=100)
    parser.add_argument("--confidence", type=float, nargs="+", default=[AuditSettings.confidence])
    parser.add_argument("--sample", type=int, metavar="N")
    arguments = parser.parse_args()
    if arguments.sample:
        for case, finding in islice(sample(dict(courses(arguments.courses)), arguments.moves), arguments.sample):
            print(f"{case}\n  {finding.page}:{finding.line}: {finding.message}\n  {finding.sentence}")
        return
    results: dict[float, list[tuple[float, float]]] = {confidence: [] for confidence in arguments.confidence}
    print(f"{'course':24}{'confidence':>11}{'caught':>8}{'findings a page':>17}")
    for name, course in courses(arguments.courses):
        for confidence, rows in results.items():
            settings = AuditSettings(confidence=confidence)
            rules = Counter(finding.rule for finding in audit(course, settings))
            rows.append((caught(course, settings, arguments.moves), rules.total() / len(course.order)))
            detail = f"{len(course.order)} pages; " + ", ".join(f"{n} {rule}" for rule, n in rules.most_common())
            print(f"{name:24}{confidence:11.2f}{rows[-1][0]:8.2f}{rows[-1][1]:17.3f}  {detail}", flush=True)
    for confidence, rows in results.items():
        print(f"{'mean':24}{confidence:11.2f}{mean(row[0] for row in rows):8.2f}{mean(row[1] for row in rows):17.3f}")


if __name__ == "__main__":
    main()
