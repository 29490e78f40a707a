"""reStructuredText, with Sphinx's roles and directives."""

from ...schema import InputError, Source
from ..decoding import decode
from ..includes.rst import spliced
from ..resource import Resource
from .blocks import parse
from .writing import write

LONGEST_LINE = 50_000


def read(resource: Resource) -> Source:
    whole = spliced(resource, decode(resource.data, resource.id))
    text = whole.text.replace("\0", "").replace("\f", " ").replace("\v", " ")
    lines = list(map(str.rstrip, (text.expandtabs() if "\t" in text else text).split("\n")))
    if max(map(len, lines)) > LONGEST_LINE:
        raise InputError(f"{resource.id}: it has a line of more than {LONGEST_LINE:,} characters")
    return whole.located(write(parse(resource.id, lines), resource, text))
