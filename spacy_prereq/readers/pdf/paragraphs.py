"""Groups lines into paragraphs, headings and listings, and mends words that a line's end broke."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ..appearance import BIGGER, BOLD, CODE
from ..hyphens import Hyphenation
from .lines import Line

LONGEST_HEADING = 150  # characters
BULLET = re.compile(r"\s*([•◦▪■●○‣⁃∙·\uf000-\uf8ff]\s*|[-–*]\s+)")
_NUMBERED = re.compile(r"\(?(\d{1,2}|[a-z])[.)] ")
_ENDED = re.compile(r"[.!?:][\"”’)\]]*\d{0,2}$")


def paragraphs(lines: list[Line], body_size: float) -> list[list[Line]]:
    """A paragraph that runs on to the next page is joined across the footnotes between."""
    found: list[list[Line]] = []
    unfinished: list[Line] = []
    for group in _groups(lines, body_size):
        first = group[0]
        if first.size < 0.94 * body_size:
            found.append(group)
            continue
        if (
            unfinished
            and unfinished is not found[-1]
            and first.page == unfinished[-1].page + 1
            and first.text[0].islower()
        ):
            unfinished += group
        else:
            found.append(unfinished := group)
        if _ENDED.search(group[-1].text[-8:]) or first.size != body_size or first.is_all(CODE):
            unfinished = []
    return found


def _groups(lines: list[Line], body_size: float) -> Iterator[list[Line]]:
    leading = _usual_leading(lines, body_size)
    group: list[Line] = []
    right = 0.0
    is_cell = False  # whether the group stands beside the one before it
    for line in lines:
        next_row = is_cell and line.left < group[0].left - 2 * line.size
        if group and (next_row or _starts_anew(group, line, max(right, line.right), leading)):
            yield group
            is_cell = line.page == group[0].page and abs(line.y - group[0].y) < 0.5 * line.size and len(group) < 4
            group, right = [], 0.0
        if group and (line.page != group[-1].page or line.y > group[-1].y):
            right = 0.0
        group.append(line)
        right = max(right, line.right)
    if group:
        yield group


def _usual_leading(lines: list[Line], body_size: float) -> float:
    """The distance between the lines of a paragraph, in font sizes. A sentence that runs on shows it."""
    steps = Counter(
        round((above.y - below.y) / body_size, 1)
        for above, below in pairwise(lines)
        if above.size == below.size == body_size and 0 < above.y - below.y < 3 * body_size and below.text[:1].islower()
    )
    return steps.most_common(1)[0][0] if steps else 1.3


def _starts_anew(group: list[Line], line: Line, right: float, leading: float) -> bool:
    last = group[-1]
    ended = bool(_ENDED.search(last.text[-8:]))
    runs_on = not ended and line.text[:1].islower()
    step = (last.y - line.y) / max(line.size, last.size)
    turns = line.page != last.page or (step < -0.5 and line.left > last.left)
    if BULLET.match(line.text) and not (runs_on or line.is_all(CODE)):
        return True
    # Would this line's first word have fitted on the last?
    first_word = (line.right - line.left) * (len(line.text.partition(" ")[0]) + 1) / max(len(line.text), 1)
    stops_short = last.right + first_word + 2 * line.size < right
    if line.is_all(CODE) != last.is_all(CODE):
        return turns or ended or stops_short or not 0.5 < step < leading + 0.15 or line.left > last.left + line.size
    if abs(line.size - last.size) > 0.06 * line.size and not line.is_all(CODE):
        return True
    if turns:
        return not runs_on and (ended or len(last.text) < 40 or line.is_all(BOLD))
    if not 0.5 < step < leading * 1.15 + 0.05 + 0.3 * runs_on:
        return True
    if runs_on or line.is_all(CODE):
        return False
    indented = line.left > last.left + 0.8 * line.size and not (BULLET.match(last.text) or _NUMBERED.match(last.text))
    return stops_short or (ended and (indented or bool(_NUMBERED.match(line.text))))


def heading_size(group: list[Line], body_size: float) -> float | None:
    """The size by which a heading is ranked: it is large, or else one short bold line that is no sentence."""
    first = group[0]
    length = sum(len(line.text) for line in group)
    if length > LONGEST_HEADING or sum(map(str.isalpha, first.text)) < 2 or BULLET.match(first.text):
        return None
    is_sentence = group[-1].text[-1] in ".,;:"
    if first.size >= BIGGER * body_size and not (is_sentence and length > 60):
        return first.size
    is_bold = len(group) == 1 and first.is_all(BOLD) and not first.is_all(CODE) and not first.text[0].islower()
    is_bold = is_bold and not re.fullmatch(r"\d\S* .* \d+", first.text)  # a line of a table of contents
    return first.size if is_bold and length < 80 and first.size >= body_size and not is_sentence else None


def joint(before: str, after: str, hyphenation: Hyphenation) -> tuple[bool, str]:
    """Whether to drop the hyphen that ends one line, and what to put between it and the next."""
    if before[-1] not in "-\u00ad\u2010–—":
        return False, " "
    head, tail = before.rpartition(" ")[2], after.partition(" ")[0]
    mended = hyphenation.rejoin(f"{head}\n{tail}")
    if mended.endswith("\n"):
        return len(mended) == len(head) + len(tail), ""
    return False, " " if len(head) == 1 or tail in ("and", "or") else ""
