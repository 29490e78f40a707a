"""AsciiDoc, by the rules that Asciidoctor follows when it makes HTML."""

from ...schema import Source
from ..builder import SourceBuilder
from ..decoding import decode
from ..includes import Includer, Inclusion, read_with_includes
from ..resource import Resource
from .attributes import Attributes
from .blocks import Parser
from .preprocessor import Lines

SIGNS = "include::"  # in every file that includes another


def read(resource: Resource) -> Source:
    return read_with_includes(resource, _parse)


def inclusions(resource: Resource) -> list[Inclusion]:
    includer = Includer(resource)
    _parse(resource, includer)
    return includer.inclusions


def _parse(resource: Resource, includer: Includer) -> SourceBuilder:
    attributes = Attributes(resource.id)
    if main := includer.main():
        Parser(resource.id, Lines(main.path, main.text, attributes, includer, until=resource.id), attributes).run()
        includer.restart()
        attributes.values.pop("leveloffset", None)
    lines = Lines(resource.id, decode(resource.data, resource.id), attributes, includer)
    return Parser(resource.id, lines, attributes, resource.notes).run()
