"""The tables that benchmarks write into the docs."""

import sys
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
