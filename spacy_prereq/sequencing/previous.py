"""Keep an earlier course's order and topics, and place only what is new."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from ..course import Course
from ..schema import PLACED_BY_PREVIOUS, Chain, Document, Edge, InputError, Notice, Topic
from .protocol import Ordered

STRONG = 0.3  # the weight of an edge that a new page must not go against


def keep_previous(
    ordered: Ordered, documents: Sequence[Document], previous: Course, chains: Sequence[Chain]
) -> tuple[Ordered, list[Notice]]:
    """`ordered` is what the pages give afresh. It says where the new ones belong, among the ones that are kept."""
    now = _same_pages(previous, documents)
    kept = [now[id] for id in previous.order if id in now]
    if not kept:
        raise InputError("the previous course has none of these pages, so there is no order to keep")
    names = {now[id]: topic.name for topic in previous.topics for id in topic.documents if id in now}
    # A slot is the number of kept pages before a new one. A kept page has that of the place just after it.
    old = {id: index + 1 for index, id in enumerate(kept)}
    new = dict(_new_slots(ordered, old, [names.get(id, "") for id in kept]))
    slots = _within_needs({id: slot for id, (slot, _) in new.items()}, old, ordered)
    for id, (slot, name) in new.items():
        names[id] = name if slots[id] == slot else names.get(kept[max(slots[id] - 1, 0)], "")
    order = sorted(ordered.order, key=lambda id: (slots[id], id in new))
    topics = [Topic(name, tuple(ids)) for name, ids in groupby(order, key=names.__getitem__)] if previous.topics else []
    placed_by, warnings = dict(ordered.placed_by), []
    for chain in chains:
        if page := _overruled(chain, old):
            placed_by |= dict.fromkeys(old.keys() & chain.ids, PLACED_BY_PREVIOUS)
            warnings.append(Notice(page, f"it keeps its previous place, and not the one from {chain.evidence}"))
    return ordered._replace(order=order, topics=topics, placed_by=placed_by), warnings


def _same_pages(previous: Course, documents: Sequence[Document]) -> dict[str, str]:
    """Each earlier page's id now. One whose file was moved or renamed is known by its title."""
    before, now = ({page.id: page.title for page in pages} for pages in (previous.documents, documents))
    gone, added = ({id: a[id] for id in a.keys() - b.keys()} for a, b in ((before, now), (now, before)))
    times, by_title = Counter([*gone.values(), *added.values()]), {title: id for id, title in added.items()}
    renamed = {id: by_title[title] for id, title in gone.items() if title in by_title and times[title] == 2}
    return {id: id for id in before if id in now} | renamed


def _new_slots(ordered: Ordered, slots: Mapping[str, int], names: list[str]) -> Iterator[tuple[str, tuple[int, str]]]:
    """Each new page's slot and topic: beside its neighbour in its fresh topic, or between two topics if it has none."""
    passed = 0
    for fresh_name, ids in ordered.topics or [Topic("", tuple(ordered.order))]:
        old = [slots[id] for id in ids if id in slots]
        if old:
            slot, name = old[0] - 1, names[old[0] - 1]
        else:
            slot, name = passed, f"{fresh_name} (new)" if fresh_name in names else fresh_name
            while 0 < slot < len(names) and names[slot - 1] == names[slot] and ids[0] not in ordered.placed_by:
                slot += 1
            name = names[slot] if 0 < slot < len(names) and names[slot - 1] == names[slot] else name
        passed += len(old)
        for id in ids:
            if id in slots:
                slot, name = slots[id], names[slots[id] - 1]
            else:
                yield id, (slot, name)


def _within_needs(new: Mapping[str, int], kept: Mapping[str, int], ordered: Ordered) -> dict[str, int]:
    """Unless it is declared, a new page goes before the kept ones that need it and, above all, after what it needs."""
    needs: defaultdict[str, list[Edge]] = defaultdict(list)
    for edge in ordered.edges:
        if edge.weight >= STRONG:
            needs[edge.target].append(edge)
            needs[edge.source].append(edge)
    slots = dict(kept)
    for id, slot in new.items():
        edges = () if id in ordered.placed_by else needs[id]
        latest = min([slot, *(kept[edge.target] - 1 for edge in edges if edge.target in kept)])
        slots[id] = max([latest, *(slots[edge.source] for edge in edges if edge.source in slots)])
    return slots


def _overruled(chain: Chain, kept: Mapping[str, int]) -> str | None:
    """The first page at which the kept order goes against a declared one."""
    ids = [id for id in chain.ids if id in kept]
    return next((id for last, id in pairwise(ids) if kept[id] < kept[last]), None)
