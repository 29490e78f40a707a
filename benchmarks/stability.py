"""How much one small edit changes the order that content gives to the other pages.

usage: python benchmarks/stability.py [ASSETS] [--pages N] [--every N] [--write ROOT]

ASSETS holds the training books and tutorials, as `spacy project run fetch` leaves them. Each course is ordered from
content alone, and again after each edit. The figure is the share of the other pages' pairs that are turned round.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from tables import markdown_table, publish, table_parser

import spacy_prereq
from spacy_prereq.components.conversion import to_doc
from spacy_prereq.schema import Block, Source
from spacy_prereq.sequencing.papers.flows import kendall_distance
from spacy_prereq.training.assets import read_listing
from spacy_prereq.training.books import read_book
from spacy_prereq.training.tutorials import read_tutorial

FEWEST_PAGES, TRIES = 20, 3
ADDED = {
    "Contact us": "Questions about this course? Write to the course office, or call us on weekdays from nine to five.",
    "Room change": "From next Monday we meet in the hall on the second floor. Please bring your own laptop and a pen.",
}


def courses(assets: Path, every: int) -> Iterator[list[Source]]:
    for book in [book for book in read_listing(assets / "books.tsv") if book["use"] == "train"][::every]:
        yield [unit.source for unit in read_book(assets / "books" / book["name"])]
    for tutorial in read_listing(assets / "tutorials.tsv")[every - 1 :: every]:
        for units in filter(None, read_tutorial(tutorial, assets / "tutorials")):
            yield [unit.source for unit in units]


def edits(pages: list[Source], generator: random.Random) -> Iterator[tuple[str, Source]]:
    """Each gives a page that is new, or that stands in for the one with its id."""
    for title, text in ADDED.items():
        blocks = [Block(0, len(title), "heading", 1), Block(len(title) + 2, len(title) + 2 + len(text))]
        yield f'A page "{title}" is added', Source("added.md", title, f"{title}\n\n{text}", blocks)
    for page in generator.sample(pages, TRIES):
        yield "A typo in the text", replace(page, text=with_typo(page.text, len(page.title), generator))
    page = generator.choice(pages)
    title = with_typo(page.title, 0, generator)
    yield "A typo in a title", replace(page, title=title, text=page.text.replace(page.title, title, 1))


def with_typo(text: str, start: int, generator: random.Random) -> str:
    """Two letters of a long word change places."""
    at = generator.choice([match.start() for match in re.compile(r"[A-Za-z]{5,}").finditer(text, start)] or [0]) + 2
    return text[:at] + text[at : at + 2][::-1] + text[at + 2 :]


def main() -> None:
    parser = table_parser(__doc__)
    parser.add_argument("assets", nargs="?", type=Path, default=Path("assets"))
    parser.add_argument("--pages", type=int, default=60, help="how many of each course's first pages are taken")
    parser.add_argument("--every", type=int, default=1, help="take only one course in so many")
    arguments = parser.parse_args()
    nlp, generator = spacy_prereq.load(), random.Random(0)
    roles = nlp.get_pipe("prereq_roles")
    turned = defaultdict(list)

    def order(records: dict) -> list[str]:
        return roles.sequencer([records[id] for id in sorted(records)], roles.classifier, content_only=True).order

    for pages in courses(arguments.assets, arguments.every):
        if len(pages := pages[: arguments.pages]) >= FEWEST_PAGES:
            records = {page.id: roles.record(nlp(to_doc(nlp, page))) for page in pages}
            before = order(records)
            for edit, page in edits(pages, generator):
                after = order(records | {page.id: roles.record(nlp(to_doc(nlp, page)))})
                others = ([id for id in each if id != page.id] for each in (before, after))
                turned[edit].append(kendall_distance(*others))
    rows = [[edit, str(len(shares)), f"{fmean(shares):.1%}", f"{max(shares):.1%}"] for edit, shares in turned.items()]
    publish(markdown_table(["Edit", "Tries", "Mean", "Worst"], rows), arguments.write, "docs/accuracy.md", "stability")


if __name__ == "__main__":
    main()
