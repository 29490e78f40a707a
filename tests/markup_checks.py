"""Ways to look at a `Source`, and what must hold of every one."""

import unicodedata
from bisect import bisect_right
from itertools import pairwise

from spacy_prereq.readers.resource import Resource


def resource(id, content, files=None):
    """A file in a material that holds `files` as well."""

    def load(path):
        if path.startswith("../"):
            raise PermissionError(path)
        return files[path].encode() if path in (files or {}) else None

    return Resource(id, content.encode() if isinstance(content, str) else content, load)


def blocks(source):
    check_offsets(source)
    return [source.text[block.start : block.end] for block in source.blocks]


def kinds(source):
    return [block.level or block.kind for block in source.blocks]


def styled(source, style):
    """The text of the runs that have the style, outside headings."""
    headings = [block for block in source.blocks if block.level]
    runs = [run for run in source.runs if not any(block.start <= run.start < block.end for block in headings)]
    return [source.text[run.start : run.end] for run in runs if run.style & style]


def links(source):
    return [(source.text[link.start : link.end], link.target) for link in source.links]


def listings(source):
    return [(listing.kind, listing.text) for listing in source.listings]


def line_of(source, words):
    return source.lines[bisect_right(source.lines, source.text.index(words), key=lambda entry: entry[0]) - 1][1]


def check_offsets(source):
    text = source.text
    pieces = [text[block.start : block.end] for block in source.blocks]
    assert "\n\n".join(pieces) == text
    assert all(piece and piece == " ".join(piece.split()) for piece in pieces)
    assert not any(unicodedata.category(character) in ("Cc", "Cs") for character in set(text) - {"\n"})
    assert all(before.end <= after.start for before, after in pairwise(source.runs))
    for span in (*source.runs, *source.links):
        assert text[span.start : span.end] and text[span.start : span.end] == text[span.start : span.end].strip()
    assert not any("\n" in text[run.start : run.end] for run in source.runs)
    assert source.lines[0][0] == 0
    assert all(before[0] < after[0] < len(text) and after[1] >= 1 for before, after in pairwise(source.lines))
    assert all(0 <= listing.offset <= len(text) for listing in source.listings)
    assert {cut.offset for cut in source.outline} <= {block.start for block in source.blocks}
