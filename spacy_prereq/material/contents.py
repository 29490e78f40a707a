"""The order in which a site's generator, or a book's main file, puts the pages."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from ..schema import Source

Listing = tuple[str, str, int]  # as in `Navigation.listing`


class Contents(NamedTuple):
    id: str  # the file or folder that states it
    pages: tuple[str, ...]  # ids, which need not all be documents
    evidence: str  # what `placed_by` calls it


def places_in(contents: Iterable[Contents]) -> dict[str, Listing]:
    """Each file's place in the strongest order that has it. Docs carry these, since `sequence` sees no material."""
    places: dict[str, Listing] = {}
    for _, pages, evidence in contents:
        key = blake2b(repr(pages).encode(), digest_size=8).hexdigest()  # Two sites may each have a `mkdocs.yml`.
        for place, page in enumerate(pages):
            places.setdefault(page, (key, evidence, place))
    return places


def placed(source: Source, listing: Listing | None) -> Source:
    return replace(source, navigation=replace(source.navigation, listing=listing))


def from_places(places: Iterable[tuple[str, Listing]]) -> list[Contents]:
    """The orders that `places_in` took these from."""
    orders = defaultdict(list)
    for page, (key, evidence, _) in sorted(places, key=lambda each: each[1]):
        orders[key, evidence].append(page)
    return [Contents(key, tuple(pages), evidence) for (key, evidence), pages in orders.items()]
