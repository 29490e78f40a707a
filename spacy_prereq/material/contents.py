"""The order in which a site's generator, or a book's main file, puts the pages."""

from typing import NamedTuple


class Contents(NamedTuple):
    id: str  # the file or folder that states it
    pages: tuple[str, ...]  # ids, which need not all be documents
    evidence: str  # what `placed_by` calls it
