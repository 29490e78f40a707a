"""Compare the concept map with people's labels of which concept needs which.

usage: python benchmarks/concept_map.py FOLDER... [--write ROOT]

Each FOLDER is a book, or holds books. A book has `pages/`, a `concepts.txt`, and a `gold.json` whose `pairs` each give
two concepts and then 1 if the second needs the first, or else 0.
"""

import json
from collections import Counter
from pathlib import Path

from sklearn.metrics import roc_auc_score
from tables import markdown_table, publish, table_parser

import spacy_prereq

HEADER = ("Book", "AUC of `precedence`", 'Of "the one on more pages comes first"', "Labelled edges that are right")


def row(book: Path) -> list[str]:
    course = spacy_prereq.analyze(book / "pages", concepts=book / "concepts.txt")
    firsts, seconds, needs = zip(*json.loads((book / "gold.json").read_bytes())["pairs"], strict=True)
    uses = Counter(concept.name for page in course.documents for concept in page.concepts)

    def by_pages(first: str, second: str) -> float:
        return (1 + uses[first]) / (1 + uses[second])

    aucs = [roc_auc_score(needs, list(map(score, firsts, seconds))) for score in (course.precedence, by_pages)]
    graph = course.concept_graph
    drawn = [need for *pair, need in zip(firsts, seconds, needs, strict=True) if graph.has_edge(*pair)]
    return [book.name, *(f"{auc:.2f}" for auc in aucs), f"{sum(drawn)} of {len(drawn)}"]


def main() -> None:
    parser = table_parser(__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    arguments = parser.parse_args()
    books = sorted(path.parent for folder in arguments.folders for path in folder.rglob("concepts.txt"))
    if not books:
        parser.error("there is no concepts.txt in those folders")
    publish(markdown_table(HEADER, list(map(row, books))), arguments.write, "docs/accuracy.md", "concept map")


if __name__ == "__main__":
    main()
