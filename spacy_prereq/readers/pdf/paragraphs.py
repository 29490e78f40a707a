"""Groups lines into paragraphs, headings and listings, and mends words that a line's end broke."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ..appearance import BIGGER, BOLD, CODE
from ..hyphens import Hyphenation
from .apparatus import CAPTION_LABEL
from .lines import Line

LONGEST_HEADING = 150  # characters
_LONGEST_BOLD_HEADING = 80  # one that is no larger than the text
_LONGEST_STOPPED_HEADING = 60  # one that ends in a stop
BULLET = re.compile(r"\s*([•◦▪■●○‣⁃∙·▶►▸➢➤❖◆✓\uf000-\uf8ff]\s*|[-–*]\s+)")
_SMALL_PRINT = 0.94  # times the body's size
_SAME_SIZE = 0.06  # the share by which the sizes of one paragraph's lines may differ
_SHORT_LINE = 25  # characters; no line of running text, unless it is the last
_FULL_LINE = 40  # characters
# In font sizes:
_USUAL_LEADING = 1.3
_LEADING_SLACK = 0.15  # by which a paragraph's lines may be further apart than usual
_RUN_ON_SLACK = 0.3  # and further still where a sentence runs on, as past a tall formula
_ROUNDING = 0.05  # of the usual leading
_INDENT = 0.8
_NUMBERED = re.compile(r"\(?(\d{1,2}|[a-z])[.)] ")
_ENDED = re.compile(r"[.!?:][\"”’)\]]*\d{0,2}$")


def paragraphs(lines: list[Line], body_size: float) -> list[list[Line]]:
    """A sentence that runs on to the next column or page is joined across the footnotes and figures between."""
    found: list[list[Line]] = []
    unfinished: list[Line] = []
    passed_caption = False
    for group in _groups(lines, body_size):
        first, length = group[0], sum(len(line.text) for line in group)
        is_caption = bool(CAPTION_LABEL.match(first.text))
        is_small = first.size < _SMALL_PRINT * body_size
        if not (is_caption or is_small) and unfinished and _resumes(unfinished, group, found[-1], passed_caption):
            unfinished += group
        elif is_caption or is_small or (length < _SHORT_LINE and first.size == body_size and not _is_set_off(group)):
            found.append(group)  # the last of these may be the words in a figure, or a table's cell
            passed_caption |= is_caption
            continue
        else:
            found.append(unfinished := group)
        passed_caption = False
        if _ENDED.search(group[-1].text[-8:]) or first.size != body_size or first.is_all(CODE):
            unfinished = []
    return found


def _is_set_off(group: list[Line]) -> bool:
    return group[0].is_all(BOLD) or group[0].is_all(CODE) or bool(_ENDED.search(group[-1].text[-8:]))


def _resumes(unfinished: list[Line], group: list[Line], previous: list[Line], passed_caption: bool) -> bool:
    last, first = unfinished[-1], group[0]
    turns = first.page == last.page + 1 or (first.page == last.page and first.left > last.right)
    if unfinished is previous or not (turns or (passed_caption and first.page == last.page)):
        return False
    if first.text[0].islower():
        return len(group) > 1 or len(first.text) >= _SHORT_LINE or _is_set_off(group)
    # It may go on with a name, if its last line was full and this is running text.
    is_full = len(unfinished) > 1 and last.right > unfinished[-2].right - 2 * last.size and last.text[-1].isalpha()
    return is_full and len(group) > 1 and first.size == last.size and not BULLET.match(first.text)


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
    return steps.most_common(1)[0][0] if steps else _USUAL_LEADING


def _starts_anew(group: list[Line], line: Line, right: float, leading: float) -> bool:
    last = group[-1]
    ended = bool(_ENDED.search(last.text[-8:]))
    runs_on = not ended and line.text[:1].islower()
    step = (last.y - line.y) / max(line.size, last.size)
    turns = line.page != last.page or (step < -0.5 and line.left > last.left)
    if BULLET.match(line.text) and not (runs_on or line.is_all(CODE)):
        return True
    if (line.opens_note and not runs_on and line.size <= last.size) or (turns and CAPTION_LABEL.match(line.text)):
        return True
    # Would this line's first word have fitted on the last?
    first_word = (line.right - line.left) * (len(line.text.partition(" ")[0]) + 1) / max(len(line.text), 1)
    stops_short = last.right + first_word + 2 * line.size < right
    if line.is_all(CODE) != last.is_all(CODE):
        return (
            turns
            or ended
            or stops_short
            or not 0.5 < step < leading + _LEADING_SLACK
            or line.left > last.left + line.size
        )
    if abs(line.size - last.size) > _SAME_SIZE * line.size and not line.is_all(CODE):
        return True
    if turns and len(line.text) < _SHORT_LINE and not runs_on:
        return True
    if turns:
        return not runs_on and (ended or len(last.text) < _FULL_LINE or line.is_all(BOLD))
    if not 0.5 < step < leading * (1 + _LEADING_SLACK) + _ROUNDING + _RUN_ON_SLACK * runs_on:
        return True
    if runs_on or line.is_all(CODE):
        return False
    indented = line.left > last.left + _INDENT * line.size and not (
        BULLET.match(last.text) or _NUMBERED.match(last.text)
    )
    return stops_short or (ended and (indented or bool(_NUMBERED.match(line.text))))


def heading_size(group: list[Line], body_size: float) -> float | None:
    """The size by which a heading is ranked: it is large, or else one short bold line that is no sentence."""
    first = group[0]
    length = sum(len(line.text) for line in group)
    if length > LONGEST_HEADING or sum(map(str.isalpha, first.text)) < 2 or BULLET.match(first.text):
        return None
    is_sentence = group[-1].text[-1] in ".,;:"
    if first.size >= BIGGER * body_size and not (is_sentence and length > _LONGEST_STOPPED_HEADING):
        return first.size
    is_bold = len(group) == 1 and first.is_all(BOLD) and not first.is_all(CODE) and not first.text[0].islower()
    is_bold = is_bold and not re.fullmatch(r"\d\S* .* \d+", first.text)  # a line of a table of contents
    return (
        first.size
        if is_bold and length < _LONGEST_BOLD_HEADING and first.size >= body_size and not is_sentence
        else None
    )


def joint(before: str, after: str, hyphenation: Hyphenation) -> tuple[bool, str]:
    """Whether to drop the hyphen that ends one line, and what to put between it and the next."""
    if before[-1] not in "-\u00ad\u2010–—":
        return False, " "
    head, tail = before.rpartition(" ")[2], after.partition(" ")[0]
    mended = hyphenation.rejoin(f"{head}\n{tail}")
    if mended.endswith("\n"):
        return len(mended) == len(head) + len(tail), ""
    return False, " " if len(head) == 1 or tail in ("and", "or") else ""
