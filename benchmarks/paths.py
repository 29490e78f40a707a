"""Compare learning paths with the prerequisite graphs that courses' authors drew.

usage: python benchmarks/paths.py FOLDER... [--write ROOT]

Each FOLDER is a course, or holds courses. A course has `pages/` and a `gold.json` whose `units` each give a `file`
and the files that it `requires`. Every page with ancestors is a goal once; each figure is a mean over those goals.
"""

import json
from pathlib import Path
from statistics import mean

import networkx
from tables import markdown_table, publish, table_parser

import spacy_prereq
from spacy_prereq.course.paths.guide import Guide

HEADER = ("Course (pages)", "Pages in a path", "Precision", "Recall", "F1", "F1 of all earlier pages")


def compare(found: dict[str, set[str]], graph: networkx.DiGraph) -> list[float]:
    """The pages found, precision, recall and F1. An empty answer has precision 0. Neither side counts the goal."""
    true = {goal: networkx.ancestors(graph, goal) for goal in found}
    return [
        mean(map(len, found.values())),
        mean(len(found[goal] & true[goal]) / max(len(found[goal]), 1) for goal in found),
        mean(len(found[goal] & true[goal]) / len(true[goal]) for goal in found),
        mean(2 * len(found[goal] & true[goal]) / (len(found[goal]) + len(true[goal])) for goal in found),
    ]


def measure(course: spacy_prereq.Course, graph: networkx.DiGraph) -> list[float]:
    guide = Guide(course)
    goals = [page for page in course.order if page in graph and graph.pred[page]]
    paths = {goal: {step.page for step in guide.path(goal).steps} - {goal} for goal in goals}
    earlier = {goal: set(course.order[: course.order.index(goal)]) for goal in goals}
    return [*compare(paths, graph), compare(earlier, graph)[-1]]


def main() -> None:
    parser = table_parser(__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    arguments, results = parser.parse_args(), {}
    for gold in (gold for folder in arguments.folders for gold in sorted(folder.rglob("gold.json"))):
        units = json.loads(gold.read_bytes())["units"]
        graph = networkx.DiGraph((before, unit["file"]) for unit in units for before in unit["requires"] or ())
        if graph:
            results[f"{gold.parent.name} ({len(units)})"] = measure(
                spacy_prereq.analyze(gold.with_name("pages")), graph
            )
    if not results:
        parser.error("no course here lists what its pages require")
    results["**Mean**"] = [mean(column) for column in zip(*results.values(), strict=True)]
    rows = [[name, f"{pages:.1f}", *(f"{each:.2f}" for each in shares)] for name, (pages, *shares) in results.items()]
    publish(markdown_table(HEADER, rows), arguments.write, "docs/accuracy.md", "paths")


if __name__ == "__main__":
    main()
