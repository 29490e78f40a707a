"""How large a course each format can hold. It is apart from the formats, so that it can be asked before the work."""

from pathlib import Path

from ..schema import InputError

MOST_IN_REPORT = 20_000  # A browser cannot hold the evidence for many more pages.


def check_size(target: Path, pages: int) -> None:
    """Raises InputError if the format of `target` cannot hold so many pages."""
    if target.suffix.lower() == ".html" and pages > MOST_IN_REPORT:
        raise InputError(
            f"{target}: a report holds up to {MOST_IN_REPORT:,} pages, and the course has {pages:,}; "
            "save it as .json, .csv or .graphml"
        )
