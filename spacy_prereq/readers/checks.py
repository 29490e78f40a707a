"""Holding a reader to what a `Source` promises, so that a plug-in's slip is named where it is made."""

from collections.abc import Iterator
from itertools import pairwise

from ..schema import Block, Comment, Figure, Link, Listing, Navigation, PluginError, Run, Source

_LISTS = {"blocks": Block, "runs": Run, "links": Link, "listings": Listing, "comments": Comment, "figures": Figure}


def checked_source(source: object, kind: str, id: str) -> Source:
    """What the reader of the extension `kind` returned for the file `id`, unless it cannot be analysed."""
    if not isinstance(source, Source):
        raise PluginError(f"{id}: the reader {kind!r} returned a {type(source).__name__}, not a schema.Source")
    try:
        fault = next(_faults(source, id), None)
    except TypeError as error:
        fault = f"has a field of the wrong type ({error})"
    if fault:
        raise PluginError(f"{id}: the reader {kind!r} returned a Source that {fault}")
    return source


def _faults(source: Source, id: str) -> Iterator[str]:
    if not (isinstance(source.title, str) and isinstance(source.text, str)):
        yield "has a title or text that is not a str"
    if source.id != id:
        yield f"has the id {source.id!r}, and not the resource's"
    if not isinstance(source.navigation, Navigation):
        yield "has no schema.Navigation"
    for name, record in _LISTS.items():
        if not all(isinstance(each, record) for each in getattr(source, name)):
            yield f"has {name} that are not schema.{record.__name__}"
    for name in ("blocks", "runs"):
        bounds = [0, *(bound for each in getattr(source, name) for bound in each[:2]), len(source.text)]
        if any(before > after for before, after in pairwise(bounds)):
            yield f"has {name} that overlap, are out of order or lie outside its text"
