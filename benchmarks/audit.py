"""How many faults does the audit catch, and how quiet is it otherwise?

usage: python benchmarks/audit.py [--edits ASSETS TEACHING] [--moves SET ...] [--write ROOT]

--edits edits the model-labelled courses, as edits.py describes; the two folders are as for fit_audit.py. A fault is
caught by a new finding about one of its terms. --moves takes sets as judgement.py does, and moves pages to just ahead
of the one that each needs most. A move is caught by a new finding on that page.
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from statistics import fmean

from edits import deleted, harmless, planted, trimmed
from labelled import HeldOut, held_out, misplaced
from tables import markdown_table, publish, table_parser

from spacy_prereq import analyze, audit
from spacy_prereq.course.audit.baseline import unaccepted
from spacy_prereq.course.names import key
from spacy_prereq.training.teaching.labels import PageLabels

PAGE = "docs/audit.md"
# Each kind of edit, with how many a course gets and its row of the table.
EDITS = {
    planted: (3, "A paragraph with later terms is added to an early lesson: caught"),
    deleted: (5, "The section that defines a needed term is deleted: caught"),
    trimmed: (2, "Another section is deleted: new findings an edit"),
    harmless: (2, "A last paragraph is replaced by small talk: new findings an edit"),
}
SEED = 2  # The models were fitted on the edits of another.


def edits_table(courses: Iterable[HeldOut]) -> str:
    results: dict[str, list[list[float]]] = defaultdict(list)
    for each in courses:
        before = each.course()
        accepted = [entry for finding in audit(before) for entry in finding.entries]
        for make, (count, row) in EDITS.items():
            for source, terms in islice(make(each, random.Random(SEED)), count):
                after = each.edited(source).course()
                both = audit(after, since=before), unaccepted(audit(after), accepted)
                caught = (any(key(name) in terms for one in found for name in one.concepts) for found in both)
                results[row].append(list(caught if terms else map(len, both)))
    rows = (row for _, row in EDITS.values())
    cells = [
        [row, str(len(results[row])), *(f"{fmean(each):.2f}" for each in zip(*results[row], strict=True))]
        for row in rows
    ]
    return markdown_table(["Edit", "Cases", "With `--since`", "With a baseline"], cells)


def _moves_row(folder: Path) -> tuple[float, float]:
    lines = map(json.loads, (folder / "labels.jsonl").read_bytes().splitlines())
    labels = [PageLabels(line["file"], "lesson", read_first=line["read_first"]) for line in lines]

    def findings(order: list[str]) -> set[tuple[str, str, tuple[str, ...]]]:
        return {(each.page, each.rule, each.concepts) for each in audit(analyze(folder / "pages", order=order))}

    untouched = findings([page.file for page in labels])
    caught = (any(each[0] == page for each in findings(order) - untouched) for page, order in misplaced(labels))
    return fmean(caught), len(untouched) / len(labels)


def moves_table(folders: Iterable[Path]) -> str:
    rows = {folder.name: _moves_row(folder) for folder in folders}
    rows["**Mean**"] = tuple(map(fmean, zip(*rows.values(), strict=True)))
    cells = [[name, *(f"{figure:.2f}" for figure in row)] for name, row in rows.items()]
    return markdown_table(["Set", "Moves caught", "Findings a page, untouched"], cells)


def main() -> None:
    parser = table_parser(__doc__)
    parser.add_argument("--edits", nargs=2, type=Path, metavar=("ASSETS", "TEACHING"))
    parser.add_argument("--moves", nargs="+", type=Path, metavar="SET", help="those whose pages have one order")
    arguments = parser.parse_args()
    if arguments.moves:
        publish(moves_table(arguments.moves), arguments.write, PAGE, "moves")
    if arguments.edits:
        publish(edits_table(held_out(*arguments.edits)), arguments.write, PAGE, "edits")


if __name__ == "__main__":
    main()
