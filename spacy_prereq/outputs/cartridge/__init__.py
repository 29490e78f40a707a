"""IMS Common Cartridge 1.1, the version that both Moodle and Canvas import: the pages in order, a module a topic."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from ...course import Course
from ...course.choice import excerpt, offers
from ...course.naming import course_title, is_remote, sections, titled
from ...course.sources import find_sources
from ...readers import limits
from ...schema import InputError
from .manifest import Item, Module, manifest
from .members import member
from .package import Package

QUICK_LEVEL = 3  # of compression. The default takes twice as long, to save a tenth.
_COMPRESSED = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|woff2?|mp[34]|m4a|webm|og[gv]|docx|pptx)$", re.IGNORECASE)


def render(course: Course, target: Path) -> Iterator[bytes]:
    with TemporaryFile(dir=None if is_remote(target) else target.resolve().parent) as spool:
        with ZipFile(spool, "w") as archive:
            try:
                _pack(course, archive)
            except InputError as error:
                raise InputError(f"{target}: a cartridge holds the pages themselves, but {error}") from error
        spool.seek(0)
        while piece := spool.read(limits.MB):
            yield piece


def _pack(course: Course, archive: ZipFile) -> None:
    def write(name: str, data: bytes) -> None:
        archive.writestr(member(name), data, ZIP_STORED if _COMPRESSED.search(name) else ZIP_DEFLATED, QUICK_LEVEL)

    pages = {page.id: page for page in course.documents}

    def item(id: str) -> Item:
        return Item(titled(pages[id]), package.pages[id])

    def alternative(id: str, chosen: str) -> Item:
        page = pages[id]
        return item(id)._replace(title=f"{titled(page)} ({page.source or id}), for “{titled(pages[chosen])}”")

    if any(page.left_out for page in course.documents):
        course = excerpt(course, [page.id for page in course.in_order() if not page.left_out])
    package, offered = Package(course, find_sources(course), write), offers(course)
    modules = [
        Module(name or "Reading order", items)
        for name, ids in sections(course)
        if (items := [item(id) for id in ids if id in offered])
    ]
    if others := [alternative(other, id) for id, alternatives in offered.items() for other in alternatives]:
        modules.append(Module("Alternative readings", others))
    if package.originals:
        modules.append(Module("Original files", [Item(id, name) for id, name in package.originals.items()]))
    write("imsmanifest.xml", manifest(course_title(course), modules, package.assets))
