"""The order that authors declare. Each kind of evidence makes claims, and a stronger kind overrules a weaker one."""

from collections.abc import Sequence
from itertools import groupby

from ...schema import Chain
from ..contents import from_places
from ..entries import Material
from .claims import Claims, largest_first
from .heuristics.links import link_paths
from .heuristics.menus import Menu, find_menus
from .heuristics.numbering import numbered_names, numbered_titles, positions
from .pages import Files, Navigable

PARTS = "place in the file"


def declared_chains(material: Material | None, pages: Sequence[Navigable]) -> list[Chain]:
    """One chain for each source that declares an order. No page is in two.

    Where a declaration leaves pages level, as a numbered folder does its files, they keep their order in `pages`.
    """
    return DeclaredOrder(material, pages).chains([page.id for page in pages])


class DeclaredOrder:
    """Weighs the evidence once, for those who ask for the chains with one order of the pages after another."""

    def __init__(self, material: Material | None, pages: Sequence[Navigable]) -> None:
        self._files = Files(pages)
        self._claims = _claims(material, self._files)

    def chains(self, order: Sequence[str]) -> list[Chain]:
        """As `declared_chains` gives them for the pages in this order, which has the id of each."""
        place = {id: number for number, id in enumerate(order)}
        parts = self._files.parts
        chains = []
        for members, evidence in self._claims.orders([min(map(place.__getitem__, ids)) for ids in parts]):
            ids = tuple(id for member in members for id in parts[member])
            if len(ids) > 1:
                chains.append(Chain(ids, " and ".join(evidence) or PARTS))
        return sorted(chains)


def _claims(material: Material | None, files: Files) -> Claims:
    contents = material.contents if material else from_places(files.listings.items())
    claims = Claims(len(files.ids))

    for evidence, group in groupby(contents, key=lambda each: each.evidence):
        for tier in largest_first(files.numbers(each.pages) for each in group):
            claims.add_paths(evidence, tier)
    if claims.is_total():
        return claims
    paths = link_paths(files)
    claims.add_paths("next links", paths, adjacent=True)
    if claims.is_total():
        return claims
    menus = find_menus(files)
    _add_menus(claims, menus.sidebars, menus.tables)
    claims.add("front matter", positions(files))
    claims.add("numbered titles", numbered_titles(files, paths, claims.sources()))
    claims.add("numbered file names", numbered_names(files, paths, claims.sources()))
    _add_menus(claims, [], menus.lists)
    return claims


def _add_menus(claims: Claims, shared: list[Menu], own: dict[int, Menu]) -> None:
    for tier in largest_first([*shared, *own.values()]):
        claims.add_paths("table of contents", tier)
    claims.add_paths("table of contents", [(file, menu[0]) for file, menu in own.items()], adjacent=True)
