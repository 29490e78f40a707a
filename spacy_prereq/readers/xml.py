"""Parses XML without letting it name another file or expand without end."""

from typing import TypeAlias

from lxml import etree

from ..schema import InputError

Element: TypeAlias = etree._Element


def parse_xml(data: bytes, id: str) -> Element:
    """Entities stay unexpanded, and libxml2 refuses more than 256 levels of nesting."""
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        return etree.fromstring(data.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{id}: the XML is not well formed: {' '.join(error.msg.split())}") from error


def local_name(element: Element) -> str:
    """The tag without its namespace; empty for a comment, an entity or a processing instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
