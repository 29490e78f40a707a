"""Markdown: a Mermaid graph, the reading order by topic, and a glossary."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..course import Course
from ..course.choice import excerpt, offers
from ..course.naming import course_title, kind_note, page_links, printable, sections, shorten
from ..course.ownership import SIGNATURE
from ..course.paths.guide import Guide
from ..course.phrases import counted, listed
from ..course.reading_time import minutes_of
from .overview import main_links, outline

MOST_NAMES = 12
_NODE_LABEL, _ARROW_LABEL = 60, 30  # characters
# Marks that start markup anywhere, in CommonMark, on GitHub or in a site's templates; then those that start a block.
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$@{}]|^[-+=]|(?<=\d)[.)](?= |$)|:(?=//|\w+:)|(?<=www)\.")


def render(course: Course, target: Path) -> Iterator[str]:
    guide, links = Guide(course), page_links(course, target)
    pages = {page.id: page for page in course.in_order()}

    def link(id: str) -> str:
        title = _text(pages[id].title or id)
        return f"[{title}]({links[id]})" if id in links else title

    offered = offers(course)
    shown = course if len(offered) == len(pages) else excerpt(course, list(offered))
    yield f"<!-- {SIGNATURE} -->\n\n# {_text(course_title(course))}\n\n"
    yield f"{counted(len(offered), 'page')}, about {counted(minutes_of(shown.documents), 'minute')} of reading.\n"
    yield from _graph(shown)

    yield "\n## Reading order\n"
    position = 0
    for name, ids in sections(shown):
        yield f"\n### {_text(name)}\n\n" if name else "\n"
        for id in ids:
            position, page = position + 1, pages[id]
            yield f"{position}. {link(id)} ({kind_note(page, ', ')}{guide.minutes(id)} min)\n"
            for verb, text in (
                ("Teaches", _text(listed(page.named("outcome"), MOST_NAMES))),
                ("Assumes", _text(listed(page.named("prerequisite"), MOST_NAMES))),
                (
                    "Or instead",
                    "; ".join(f"{link(other)} ({_text(pages[other].source or other)})" for other in offered[id]),
                ),
            ):
                if text:
                    yield f"{' ' * len(str(position))}  - {verb}: {text}\n"

    if guide.glossary:
        yield "\n## Glossary\n\n"
    for name, (id, _, definition) in guide.glossary.items():
        aliases = f" (also {_text(', '.join(course.aliases[name]))})" if course.aliases.get(name) else ""
        meaning = f": {_text(definition)}" if definition else ""
        yield f"- **{_text(name)}**{aliases}{meaning} ({link(id)})\n"

    if course.skipped:
        yield "\n## Files not read\n\n"
        yield from (f"- {_text(id)}: {_text(reason)}\n" for id, reason in course.skipped)


def _graph(course: Course) -> Iterator[str]:
    """The top of the outline only: Mermaid refuses more than 500 edges or 50,000 characters."""
    whole = outline(course)
    if not whole.parts:
        return
    yield "\n## What builds on what\n\n```mermaid\nflowchart TD\n"
    for place, part in enumerate(whole.parts):
        name = shorten(part.name, _NODE_LABEL)
        label = f"{name} ({counted(part.end - part.start, 'page')})" if part.parts else f"({part.end}) {name}"
        yield f'  n{place}["{_mermaid(label)}"]\n'
    for link in main_links(course, whole)[whole]:
        arrow = "-->" if link.source < link.target else "-.->"
        label = f'|"{_mermaid(shorten(link.concepts[0], _ARROW_LABEL))}"|' if link.concepts else ""
        yield f"  n{link.source} {arrow}{label} n{link.target}\n"
    yield "```\n"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text.strip()))


def _mermaid(text: str) -> str:
    """Mermaid reads Markdown, HTML, formulas and icons in a label, unless the marks are given by number."""
    return re.sub(r"[^\w ,()]|_", lambda match: f"#{ord(match[0])};", printable(text))
