"""What each page's links lead its reader to: which pages, and an explanation of which terms."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping

import numpy as np

from ..arrays import ranges
from ..records import Record
from ..schema import Document
from ..text.signposts import PLACED
from .links import linked_id
from .roles import Roles

_FOLDER_PAGES = ("index", "-index", "readme")
_PARTS = re.compile(r"[/#]")


def mark_links(roles: Roles) -> None:
    """Fills in `Document.links` and `Concept.linked`, and `Concept.signposted` for outcomes."""
    table, by_slug = roles.table, defaultdict(list)
    ids = {record.id for record in table.records}
    for id in sorted(ids):
        slugs = _slugs(id)
        for end in {slugs[-1], "/".join(slugs[-2:])}:
            by_slug[end].append(id)
    for start, record, document in zip(table.starts.tolist(), table.records, roles.documents, strict=False):
        _mark_put_off(document, record, table.concept[start:], roles.names)
        if not record.links:
            continue
        targets = {link.target for link in record.links}
        document.links = tuple(sorted(set(_pages(record.id, targets, ids, by_slug)) - {record.id}))
        linked = {roles.names.get(number) for number in table.concept[start + _in_links(record)].tolist()}
        for concept in document.concepts:
            concept.linked = concept.name in linked


def _mark_put_off(document: Document, record: Record, concepts: np.ndarray, names: Mapping[int, str]) -> None:
    """A page may pass for the teacher of a term that it needs, and that it says is covered in a later chapter."""
    if doubtful := [each for each in document.concepts if each.main and not each.defined and each.need > each.focus]:
        mentions = record.mentions
        is_placed = record.signposts[record.sentences.searchsorted(mentions["start"], side="right") - 1] == PLACED
        put_off = {names.get(number) for number in concepts[mentions["concept"][is_placed]].tolist()}
        for concept in doubtful:
            concept.signposted = concept.name in put_off


def _in_links(record: Record) -> np.ndarray:
    """The page's concept for each mention that starts in a link's text."""
    mentions = record.mentions
    low, high = mentions["start"].searchsorted(list(zip(*record.links, strict=True))[:2])
    return mentions["concept"][ranges(low, high - low)]


def _pages(origin: str, targets: Iterable[str], ids: Container[str], by_slug: dict[str, list[str]]) -> Iterator[str]:
    """A site's addresses and labels seldom are its files' paths, so a target may name a page by its end alone."""
    for target in targets:
        if id := linked_id(origin, target, ids):
            yield id
        elif "//" not in target:
            wanted = _slugs(target.partition("#")[0] or target)
            named = by_slug.get(wanted[-1], [])
            named = named if len(named) == 1 else by_slug.get("/".join(wanted[-2:]), [])
            if len(named) == 1:
                yield named[0]


def _slugs(path: str) -> list[str]:
    """Its folders and name, as an address has them."""
    parts = _PARTS.split(posixpath.splitext(path.strip("/"))[0].lower().replace("_", "-"))
    return parts[:-1] if parts[1:] and parts[-1] in _FOLDER_PAGES else parts
