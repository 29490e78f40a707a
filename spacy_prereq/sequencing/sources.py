"""Which tutorial, book or site each page is part of."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from urllib.parse import urlsplit

from ..course import file_of
from ..records import Record
from ..schema import Chain


def source_names(records: Sequence[Record], chains: Sequence[Chain]) -> list[str]:
    """A page's top folder, or else the file that it was split from, or else its host; empty if it has none of these.

    A declared order makes one source of the top folders that it runs through, which are then its chapters. It is
    named after its host or its first chapter, and needs no such name if it is the only source.
    """
    root = _common_folder(record.id for record in records)
    homes = {record.id: _home(record, root) for record in records}
    hosts = {record.id: _host(record) for record in records}
    joined: dict[str, str] = {}
    own: dict[str, str] = {}
    for chain in sorted(chains, key=lambda chain: -len(chain.ids)):
        spanned = Counter(homes[id] for id in chain.ids)
        if len(spanned) > 1 or "" in spanned:
            known = next((joined[home] for home in spanned if home in joined), "")
            host = Counter(hosts[id] for id in chain.ids).most_common(1)[0][0]
            name = known or host or file_of(chain.ids[0]).removeprefix(root).partition("/")[0]
            joined |= {home: name for home in spanned if home and home not in joined}
            own |= dict.fromkeys(chain.ids, name)
    names = [own.get(id) or joined.get(home, home) for id, home in homes.items()]
    is_one_site = own and len(set(names) - {""}) == 1 and set(own.values()).isdisjoint(hosts.values())
    return [""] * len(names) if is_one_site else names


def _common_folder(ids: Iterable[str]) -> str:
    """With its last slash."""
    levels = zip(*(id.split("/")[:-1] for id in ids), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda names: len(set(names)) == 1, levels))


def _home(record: Record, root: str) -> str:
    folder, slash, _ = (path := record.id.removeprefix(root)).partition("/")
    if slash:
        return folder
    return file_of(path) if file_of(path) != path else _host(record)


def _host(record: Record) -> str:
    try:
        return (urlsplit(record.navigation.address or "").hostname or "").removeprefix("www.")
    except ValueError:  # A page may give anything as its address.
        return ""
