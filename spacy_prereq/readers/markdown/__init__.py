"""Markdown as sites write it: CommonMark with front matter, MDX, MyST and callouts."""

from dataclasses import replace

from ...schema import Source
from ..builder import NoText
from ..decoding import decode
from ..html import read_page
from ..includes.markdown import spliced
from ..resource import Resource
from ..sphinx import with_toctree
from .dialects import Rewritten, to_commonmark
from .front_matter import split_front_matter, with_title
from .hidden import Audience
from .rendering import render


def read(resource: Resource) -> Source:
    written = decode(resource.data, resource.id)
    front_matter, text = split_front_matter(written)
    whole = spliced(resource, text)
    audience = Audience.of(written.removesuffix(text.lstrip()), text, resource.notes)
    markup, toctree, warnings = to_html(whole.text, resource.id.rpartition(".")[2].lower(), audience)
    fields = ", ".join(front_matter.prose_fields[:5])
    unread = f"the prose in its front matter ({fields}) is not read; give the built site"
    try:
        source = whole.located(read_page(markup, resource))
    except NoText as error:
        raise NoText(f"{error}, and {unread}") if fields else error from None
    source.warnings += [unread] * bool(fields)
    source.warnings += dict.fromkeys(warnings)
    source.navigation = replace(with_toctree(source.navigation, toctree), position=front_matter.position)
    return with_title(source, front_matter.title, front_matter.line)


def to_html(text: str, extension: str = "md", audience: Audience | None = None) -> Rewritten:
    """HTML whose lines are those of the text, without comments, hidden blocks or, by default, speaker notes."""
    commonmark = to_commonmark(text, extension, audience)
    return commonmark._replace(text=render(commonmark.text))
