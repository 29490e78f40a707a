"""OpenStax and Connexions: the modules of a collection."""

import posixpath
from collections.abc import Iterator

from .site import Site, join


def order(site: Site, path: str) -> Iterator[str]:
    """A repository keeps its modules beside its collections; an export keeps them beside `collection.xml`."""
    from ...readers.xml import parse_xml

    folder, name = posixpath.split(path)
    modules = folder if name == "collection.xml" else join(folder, "../modules")
    for module in parse_xml(site.data(path), path).iter("{*}module"):
        yield join(modules, f"{module.get('document')}/index.cnxml")
