"""imsmanifest.xml."""

from hashlib import sha256
from typing import Any, NamedTuple

from lxml import etree
from lxml.builder import ElementMaker

from ...course.naming import printable, shorten

_PACKAGING = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_METADATA = "http://ltsc.ieee.org/xsd/imsccv1p1/LOM/manifest"
_INSTANCE = "http://www.w3.org/2001/XMLSchema-instance"
_SCHEMAS = (
    f"{_PACKAGING} http://www.imsglobal.org/profile/cc/ccv1p1/ccv1p1_imscp_v1p2_v1p0.xsd "
    f"{_METADATA} http://www.imsglobal.org/profile/cc/ccv1p1/LOM/ccv1p1_lommanifest_v1p0.xsd"
)
LONGEST_TITLE = 200


class Item(NamedTuple):
    title: str
    file: str


class Module(NamedTuple):
    title: str
    items: list[Item]


def manifest(title: str, modules: list[Module], assets: list[str]) -> bytes:
    tag = ElementMaker(namespace=_PACKAGING, nsmap={None: _PACKAGING, "lomimscc": _METADATA, "xsi": _INSTANCE})
    lom = ElementMaker(namespace=_METADATA)

    def identifier(kind: str, name: str) -> str:
        """Canvas takes equal identifiers for the same content, so a new import updates a page and no other."""
        return f"{kind}_{sha256(ascii((title, name)).encode()).hexdigest()[:24]}"

    def item(name: str, text: str, *children: Any, **attributes: str) -> Any:
        heading = tag.title(printable(shorten(text, LONGEST_TITLE)))
        return tag.item(heading, *children, identifier=identifier("item", name), **attributes)

    def module(title: str, items: list[Item]) -> Any:
        pages = (item(file, text, identifierref=identifier("resource", file)) for text, file in items)
        return item(f"module {items[0].file}", title, *pages)

    def resource(file: str, *children: Any) -> Any:
        name = identifier("resource", file)
        return tag.resource(tag.file(href=file), *children, identifier=name, type="webcontent", href=file)

    shared = [tag.file(href=file) for file in assets]
    resources = [
        resource(file, *([tag.dependency(identifierref="assets")] if assets else []))
        for _, items in modules
        for _, file in items
    ]
    if assets:
        resources.append(tag.resource(*shared, identifier="assets", type="webcontent"))
    root = tag.manifest(
        {"identifier": identifier("course", ""), f"{{{_INSTANCE}}}schemaLocation": _SCHEMAS},
        tag.metadata(
            tag.schema("IMS Common Cartridge"),
            tag.schemaversion("1.1.0"),
            lom.lom(lom.general(lom.title(lom.string(printable(title))))),
        ),
        tag.organizations(
            tag.organization(
                tag.item(*(module(*each) for each in modules), identifier="root"),
                identifier="reading_order",
                structure="rooted-hierarchy",
            )
        ),
        tag.resources(*resources),
    )
    document: bytes = etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)
    return document
