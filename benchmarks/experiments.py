"""Set the chief results of the papers' experiments beside those that the papers report.

usage: python benchmarks/experiments.py RESULTS... [--write ROOT]

Each of RESULTS is a folder that `spacy project run changuel` or `labutov` wrote, such as results/changuel.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tables import markdown_table, publish, table_parser

# Changuel et al.'s own figures. Each row has its label here, their table, its row in our results, and the figure.
CLASSIFIERS = (
    ("The default classifier", "Table 1:", "our default", ""),
    ("`svm`", "Table 1:", "aggregation, svm", "0.76"),
    ("`svm`, first sentence", "Table 1:", "first-sentence, svm", "0.48"),
    ("`svm`, all occurrences", "Table 1:", "all-occurrences, svm", "0.20"),
    ("`tree`", "Table 1:", "aggregation, tree", "0.67"),
    ("`forest`", "Table 1:", "aggregation, forest", "0.64"),
    ("`knn`", "Table 1:", "aggregation, knn", "0.58"),
    ("`lp2`", "Table 2:", "lp2", "0.55"),
    ("`first-occurrence`", "Table 3:", "first-occurrence", "0.41"),
)
ORDERINGS = (
    ("`succession`", "Table 13:", "succession", "0.37"),
    ("`sbm-entering`", "Table 14:", "sbm-entering", "0.27"),
    ("`cbbm-entering`", "Table 14:", "cbbm-entering", "0.25"),
    ("`vm-entering`", "Table 14:", "vm-entering", "0.22"),
    ("`pairwise`", "Table 15:", "pairwise", "0.34"),
)
# Labutov et al.'s AUC of `seqmodel` by its share of the labels, on the books for which ours stand in.
BOOKS = ("physics", "microbiology", "anatomy", "chemistry", "psychology", "economics")
REPORTED_AUC = {
    "10%": ("", "0.79", "0.78", "0.75", "0.85", "0.85"),
    "90%": ("", "0.85", "0.86", "0.89", "0.89", "0.93"),
}
Results = dict[str, dict[str, dict]]  # by table, row and column


def table(results: Results, title: str) -> dict[str, dict]:
    return next(rows for name, rows in results.items() if title in name)


def shown(folds: list[float]) -> str:
    return f"{np.mean(folds):.2f}"


def changuel(results: Results) -> Iterator[tuple[str, str]]:
    rows = []
    for label, title, row, reported in CLASSIFIERS:
        cells = table(results, title)[row]  # First occurrence sees no format, so it has one F1.
        rows.append(
            [label, reported, *(shown(cells.get("F1") or cells[f"F1, {k}"]) for k in ("with format", "without"))]
        )
    yield "classifiers", markdown_table(["F1", "In the paper", "With format", "Without"], rows)
    sources = {"svm, with format": "With format", "svm, without": "Without", "authors' labels": "Authors' labels"}
    rows = [
        [label, reported, *(shown(table(results, title)[row][source]) for source in sources)]
        for label, title, row, reported in ORDERINGS
    ]
    yield "orderings", markdown_table(["Kendall distance", "In the paper", *sources.values()], rows)


def labutov(results: Results) -> Iterator[tuple[str, str]]:
    unlabelled = table(results, "With none of the book's labels")
    rows = [
        [label, *(shown(unlabelled[book][column]) for book in BOOKS)]
        for label, column in (("The default classifier", "our default"), ("Share of mentions", "share of mentions"))
    ]
    for share in ("0%", *REPORTED_AUC):
        curves = (table(results, f"share of labels, {book}")["seqmodel"] for book in BOOKS)
        rows.append([f"`seqmodel`, {share} labelled", *(shown(curve[share]) for curve in curves)])
        if share in REPORTED_AUC:
            rows.append(["In the paper", *REPORTED_AUC[share]])
    yield "seqmodel", markdown_table(["AUC", *BOOKS], rows)


def main(argv: list[str] | None = None) -> None:
    parser = table_parser(__doc__)
    parser.add_argument("results", nargs="+", type=Path)
    arguments = parser.parse_args(argv)
    for folder in arguments.results:
        results = json.loads((folder / "results.json").read_bytes())
        paper = labutov if "Table 2: the books" in results else changuel
        for name, text in paper(results):
            publish(text, arguments.write, "docs/papers.md", name)


if __name__ == "__main__":
    main()
