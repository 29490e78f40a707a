"""Compare learning paths with the prerequisite graphs that courses' authors drew.

usage: python benchmarks/paths.py FOLDER...

Each FOLDER is a course, or holds courses. A course has `pages/` and a `gold.json` whose `units` each give a `file`
and the files that it `requires`. Every page with ancestors is a goal once; each figure is a mean over those goals.
"""

import argparse
import json
from pathlib import Path
from statistics import mean

import networkx

import spacy_prereq
from spacy_prereq.course.paths.guide import Guide

COLUMNS = ("true", "pages", "longest", "precision", "recall", "direct recall", "F1")


def compare(found: dict[str, set[str]], graph: networkx.DiGraph) -> list[float]:
    """An empty answer has precision 0. Neither side counts the goal itself."""
    true = {goal: networkx.ancestors(graph, goal) for goal in found}
    return [
        mean(map(len, true.values())),
        mean(map(len, found.values())),
        max(map(len, found.values())),
        mean(len(found[goal] & true[goal]) / max(len(found[goal]), 1) for goal in found),
        mean(len(found[goal] & true[goal]) / len(true[goal]) for goal in found),
        mean(len(found[goal] & set(graph.pred[goal])) / len(graph.pred[goal]) for goal in found),
        mean(2 * len(found[goal] & true[goal]) / (len(found[goal]) + len(true[goal])) for goal in found),
    ]


def measure(course: spacy_prereq.Course, graph: networkx.DiGraph) -> dict[str, list[float]]:
    guide = Guide(course)
    goals = [page for page in course.order if page in graph and graph.pred[page]]
    paths = {goal: {step.page for step in guide.path(goal).steps} - {goal} for goal in goals}
    earlier = {goal: set(course.order[: course.order.index(goal)]) for goal in goals}
    return {"path": compare(paths, graph), "everything earlier": compare(earlier, graph)}


def row(name: str, method: str, figures: list[float]) -> str:
    cells = [f"{figure:.1f}" for figure in figures[:2]] + [f"{figures[2]:.0f}"] + [f"{f:.2f}" for f in figures[3:]]
    return f"{name:26}{method:20}" + "".join(f"{cell:>14}" for cell in cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    golds = [gold for folder in parser.parse_args().folders for gold in sorted(folder.rglob("gold.json"))]
    print(f"{'course (pages)':46}" + "".join(f"{column:>14}" for column in COLUMNS))
    results = []
    for gold in golds:
        units = json.loads(gold.read_bytes())["units"]
        graph = networkx.DiGraph((before, unit["file"]) for unit in units for before in unit["requires"] or ())
        if graph:
            results.append(measure(spacy_prereq.analyze(gold.with_name("pages")), graph))
            for method, figures in results[-1].items():
                print(row(f"{gold.parent.name} ({len(units)})", method, figures), flush=True)
    if not results:
        parser.error("no course here lists what its pages require")
    for method in results[0]:
        print(row("mean", method, [mean(column) for column in zip(*(each[method] for each in results), strict=True)]))


if __name__ == "__main__":
    main()
