"""LaTeX and Beamer. pylatexenc knows the symbols; the author's own macros are expanded here."""

from ...schema import Source
from ..builder import SourceBuilder
from ..decoding import decode
from ..includes import Includer, Inclusion, read_with_includes
from ..resource import Resource
from .expansion import Expander
from .typesetting import Typesetter

SIGNS = r"\\documentclass|\\[a-zA-Z]*?(?:input|include(?!graphics)|import|subfile)"  # in each file that may include


def read(resource: Resource) -> Source:
    return read_with_includes(resource, _typeset)


def inclusions(resource: Resource) -> list[Inclusion]:
    includer = Includer(resource)
    _typeset(resource, includer, skims=True)
    return includer.inclusions


def _typeset(resource: Resource, includer: Includer, skims: bool = False) -> SourceBuilder:
    expander = Expander(resource, includer, skims)
    if main := includer.main():
        expander.learn(main)
        includer.restart()
    expander.start(decode(resource.data, resource.id))
    return Typesetter(resource.id, expander, resource.notes).run()
