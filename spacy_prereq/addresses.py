"""fsspec's addresses, which may be chained, as `zip://lessons::s3://bucket/all.zip` is."""

import re
from typing import NamedTuple

_CHAIN = re.compile(r"((?:[a-z][a-z0-9+]+::)*[a-z][a-z0-9+]+://)(.*?)(::.*)?", re.IGNORECASE | re.DOTALL)


class Address(NamedTuple):
    """The path is that of the first link which has one. The links before it, such as a cache, only pass it on."""

    before: str
    path: str
    after: str

    def __str__(self) -> str:
        return "".join(self)


def parse_address(text: str) -> Address | None:
    match = _CHAIN.fullmatch(text)
    return Address(*match.groups("")) if match else None


def joined(root: str, path: str) -> str:
    """The path or address of what lies at `path` below `root`."""
    if address := parse_address(root):
        return str(address._replace(path=f"{address.path.rstrip('/')}/{path}" if address.path else path))
    return f"{root}/{path}"
