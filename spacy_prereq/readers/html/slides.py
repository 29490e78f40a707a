"""Leaves in a deck of slides what its audience is shown: each slide with all its steps, and no speaker notes."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

# reveal.js, and with it Quarto and nbconvert; Pandoc's other decks and ioslides; remark.js; Marp; the Carpentries.
_NOTES = (
    "aside.notes, .reveal .notes, .slide .notes, slide .notes, .remark-slide-notes, .presenter-notes, "
    ".speaker-notes, .bespoke-marp-note, .instructor-note"
)
_NOTES_MARK = re.compile(r"^\s*+notes?:", re.IGNORECASE | re.MULTILINE)


def present(tree: LexborHTMLParser, notes: bool) -> None:
    """Changes the tree. With `notes`, the speaker notes become text of their slide."""
    if not tree.css_first(".notes, .reveal, [class*=-note]"):
        return
    for node in tree.css(".reveal .slides section"):  # which its stylesheet hides until the script comes to it
        node.attrs["class"] = f"{node.attrs.get('class') or ''} slide"
        if notes and (text := node.attrs.get("data-notes")):
            node.insert_child(f" {text}")
    for node in tree.css(".reveal .fragment"):
        node.attrs["class"] = " ".join(name for name in (node.attrs.get("class") or "").split() if name != "fragment")
    for node in () if notes else tree.css(".reveal [data-markdown]"):
        _cut_at_notes(node)
    for node in reversed({node.mem_id: node for node in tree.css(_NOTES)}.values()):
        if notes:
            node.insert_before(" ")
            node.unwrap()
        else:
            _remove(node)
    for node in reversed(tree.css(".reveal [data-visibility=hidden]")):
        _remove(node)


def _remove(node: LexborNode) -> None:
    node.insert_before("\n" * node.text().count("\n") or " ")
    node.decompose(recursive=False)


def _cut_at_notes(slide: LexborNode) -> None:
    """In a slide that is written in Markdown, the notes follow a line that starts with `Note:`."""
    has_begun = False
    for child in list(slide.iter(include_text=True)):
        if not has_begun and (mark := _NOTES_MARK.search(child.text_content or "")):
            child.insert_before(mark.string[: mark.start()] or " ")
            has_begun = True
        if has_begun:
            child.decompose(recursive=False)
