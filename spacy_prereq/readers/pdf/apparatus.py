"""Sees to what a typesetter adds to the text: note marks, drop capitals, the labels of figures, and the byline."""

import re

from ...lang import get_language
from ..appearance import BOLD, COLORED, FORMULA, ITALIC
from ..hyphens import is_word
from .lines import RAISED, Line

_FURNITURE = get_language().furniture
_NUMBERED = rf"(?i:{_FURNITURE.figure_labels}) ?[A-Z]?\d++(?:[.\-–]\d++)*+[a-z]?"
CAPTION_LABEL = re.compile(rf"\s*+{_NUMBERED}(?:\s?[.:|—–]\s*+|\s++(?=[A-Z])|$)")
_LABEL = re.compile(rf"[\s(]*+{_NUMBERED}[\s.,:)]*+")
_MARK = re.compile(r"(?:\d{1,3}+(?:[,–] ?\d{1,3}+)*+|[*∗†‡§]++)(?=\s*+$)")
_ENDS_WORD = re.compile(r"(?:[a-z]{4}|[.,;:?!”’])\s?$")
_ENDS_SHORT_WORD = re.compile(r"(?:[A-Za-z]{3}|\d{4}|\w{3}\))\s?$")
_INITIAL = re.compile(r"[“‘\"]?[A-Z]")
_INITIAL_REACH = 1.5  # times its size, within which its lines start
_INITIAL_SCALE = 1.7  # times the size of the text beside it
_BYLINE_LEAD = re.compile(rf"(?:{_FURNITURE.byline}) ", re.IGNORECASE)
_NAME_JOINTS = {"and", "by", "van", "von", "de", "der", "da", "di", "del", "la", "le", "bin", "al"}
_WORD = re.compile(r"[^\W\d_]++")
_FRONT_BLOCKS = 8  # the byline is among the first
_SHORTEST_PROSE = 120  # characters


def without_note_marks(lines: list[Line]) -> None:
    """Changes one page's lines. A raised number after a word refers to a note; after a symbol, as in m², it stays."""
    marked = [line for line in lines if any(span.style & RAISED for span in line.spans)]
    notes = {line.spans[0].text.strip() for line in marked if line.spans[0].style & RAISED}
    for line in marked:
        spans = []
        for place, span in enumerate(line.spans):
            mark = _MARK.match(span.text) if span.style & RAISED else None
            if mark and (not place or _refers_to_note(line, place, mark[0] in notes)):
                line.opens_note |= not place
                span = span._replace(text=span.text[mark.end() :], style=0, size=line.size)
            spans += [span._replace(style=span.style & ~RAISED)] if span.text else []
        line.spans, line.text = spans, "".join(span.text for span in spans).strip()


def _refers_to_note(line: Line, place: int, has_note: bool) -> bool:
    before = line.spans[place - 1]
    ending = before.text[-8:]
    return not before.style & FORMULA and bool(
        _ENDS_WORD.search(ending) or (has_note and _ENDS_SHORT_WORD.search(ending))
    )


def with_drop_capitals_joined(lines: list[Line]) -> list[Line]:
    """A drop capital opens the highest of the lines beside it."""
    joined = set()
    for line in lines:
        first = line.spans[0] if line.spans else None
        if first is None or len(first.text) > len("“A ") or not _INITIAL.fullmatch(letter := first.text.strip()):
            continue
        if len(line.spans) > 1 and first.size >= _INITIAL_SCALE * line.size:
            del line.spans[0]
            _prefix(line, letter)
        elif len(line.spans) == 1 and (beside := [other for other in lines if _is_beside(line, other)]):
            top = max(beside, key=lambda other: other.y)
            if top.text[:1].islower() or top.text[:2].isupper():
                _prefix(top, letter)
                joined.add(id(line))
    return [line for line in lines if id(line) not in joined]


def _is_beside(initial: Line, line: Line) -> bool:
    is_near = (
        0 < line.left - initial.left < _INITIAL_REACH * initial.size and -line.size < line.y - initial.y < initial.size
    )
    return is_near and initial.size >= _INITIAL_SCALE * line.size


def _prefix(line: Line, letter: str) -> None:
    rest = line.spans[0].text.lstrip()
    word = match[0].lower() if (match := _WORD.match(rest)) else ""
    is_alone = letter[-1] in "AI" and is_word(word) and not is_word(letter[-1].lower() + word)  # as in "A long"
    line.spans[0] = line.spans[0]._replace(text=letter + " " * is_alone + rest)
    line.text = "".join(span.text for span in line.spans).strip()


def without_label(group: list[Line]) -> bool:
    """Takes "Figure 7-26." off a caption, and its emphasis off a reference. Says whether the group is a caption."""
    for line in group:
        for place, span in enumerate(line.spans):
            if span.style and _LABEL.fullmatch(span.text):
                line.spans[place] = span._replace(style=span.style & ~(BOLD | ITALIC | COLORED))
    first = group[0]
    label = CAPTION_LABEL.match("".join(span.text for span in first.spans))
    remaining = label.end() if label else 0
    for place, span in enumerate(first.spans):
        first.spans[place], remaining = span._replace(text=span.text[remaining:]), max(remaining - len(span.text), 0)
    return bool(label)


def without_byline(groups: list[list[Line]], authors: str) -> list[list[Line]]:
    """The names between the title and the text, whose type would make them headings. `authors` is the PDF's field."""
    front = []
    for group in groups[:_FRONT_BLOCKS]:
        if group[0].page != groups[0][0].page or sum(len(line.text) for line in group) > _SHORTEST_PROSE:
            break
        front.append(group)
    title = max(range(len(front)), key=lambda place: front[place][0].size, default=0)
    named = [group for group in front[title + 1 :] if _looks_like_names(group)]
    if not named:
        return groups
    later = set(_WORD.findall(" ".join(line.text for group in groups[len(front) :] for line in group).lower()))
    bylines = [id(group) for group in named if _is_byline(" ".join(line.text for line in group), authors, later)]
    return [group for group in groups if id(group) not in bylines]


def _looks_like_names(group: list[Line]) -> bool:
    words = [word for line in group for word in _WORD.findall(_BYLINE_LEAD.sub("", line.text))]
    is_capitalised = all(word[0].isupper() or word in _NAME_JOINTS for word in words)
    return len(words) > 1 and is_capitalised and not any(re.search(r"\d", line.text) for line in group)


def _is_byline(text: str, authors: str, later: set[str]) -> bool:
    """A subtitle has capitals too, but its words are in the dictionary, or come again in the text."""
    words = set(_WORD.findall(text.lower())) - _NAME_JOINTS
    if _BYLINE_LEAD.match(text) or words <= set(_WORD.findall(authors.lower())):
        return True
    whole = {word for word in words if len(word) > 1}
    return whole.isdisjoint(later) and (whole != words or not all(map(is_word, whole)))
