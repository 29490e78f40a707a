"""The tables that benchmarks write into the docs."""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def replace_table(path: Path, name: str, table: str) -> None:
    """It goes between `<!-- table: NAME -->` and `<!-- end of table -->`."""
    before, start, rest = path.read_text("utf-8").partition(f"<!-- table: {name} -->")
    _, end, after = rest.partition("<!-- end of table -->")
    if not end:
        sys.exit(f"{path} has no place marked for the table {name!r}")
    path.write_text(f"{before}{start}\n\n{table}\n\n{end}{after}", "utf-8")


def table_parser(description: str | None) -> ArgumentParser:
    """The options of a benchmark that has a table in the docs."""
    parser = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--write", type=Path, metavar="ROOT", help="write the table into this repository's docs")
    return parser


def publish(table: str, root: Path | None, page: str, name: str) -> None:
    """Print the table and, if `root` is a repository, write it into that page."""
    print(table, flush=True)
    if root:
        replace_table(root / page, name, table)
