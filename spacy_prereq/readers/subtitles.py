"""SubRip and WebVTT subtitles, read as the speech that they write down. A position is a second of the recording."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..lang import get_language
from ..schema import InputError, Source, Style
from .builder import SourceBuilder
from .decoding import decode
from .resource import Resource

PAUSE_SECONDS = 1.5  # a silence that ends a paragraph
PARAGRAPH_WORDS = 120  # after so many, a paragraph ends with its sentence
# Speech with no punctuation is cut into stretches of about a sentence's length.
SHORTEST_SENTENCE, LONG_SENTENCE, LONGEST_SENTENCE = 12, 35, 70
ROLLING_SHARE = 0.3  # of the cues, which start with the end of the cue before
LONGEST_OVERLAP = 60  # words; more than a screen of captions holds

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,3})\d{0,6})?"
_TIMING = re.compile(rf"[ \t]*+(?:\d{{1,6}}[ \t]++)?{_TIME}[ \t]*+(?:-{{1,3}}|[–—])>[ \t]*+{_TIME}")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_MARKUP = re.compile(r"<rt>[^<]*+|</?(?:(?:c|v|u|lang|font|ruby|rt|span)\b[^<>]*+|\d[\d:.]*+)>|\{\\[^{}]*+\}", re.I)
_EMPHASIS = re.compile(r"<(/?)([biBI])(?:\.[\w.-]++)?>")
_VOICE = re.compile(r"<v[ .]([^<>]*+)>")
_SOUND = re.compile(
    r"(?<![\w\])])\[(?:[^\W\d][^\[\]]{2,60}+|\s*+_++\s*+)\]|[♪♫]++"
    r"|(?<!\w)\((?:[A-Z ]{5,40}|(?i:(?:[a-z]++ )?(?:laugh|applau|music|inaudible|cough|sigh|chuckl|silence)[a-z ]*+))\)"
)
_SPEAKER = re.compile(r"\s*+(?:(?:>>++|-(?=\s*+[A-Z]))\s*+)?(?:(?P<name>[A-Z][\w.'-]*+(?: [A-Z\d][\w.'-]*+){0,2}):\s)?")
_FILLER = re.compile(r"(?:u+[hm]+|erm+|hm+)[,.]?", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)]?$")
_FURNITURE = get_language().furniture
_OPENERS, _JOINTS = _FURNITURE.spoken_openers, _FURNITURE.spoken_joints
_STYLES = {"b": int(Style.BOLD), "i": int(Style.ITALIC)}


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]


class _Word(NamedTuple):
    text: str  # with its tags of emphasis
    opens_line: bool
    opens_turn: bool  # another speaker starts here


def read(resource: Resource) -> Source:
    cues = list(_cues(decode(resource.data, resource.id)))
    if not cues:
        raise InputError(f"{resource.id}: it has no cues, which start with times such as 00:00:01,000 --> 00:00:03,500")
    spoken = _without_repeats(list(_words(cues)))
    texts = [word.text for words in spoken for word in words]
    is_punctuated = sum(bool(_SENTENCE_END.search(text)) for text in texts) * LONGEST_SENTENCE > len(texts)
    in_capitals = " ".join(texts).isupper()  # as on television
    builder = SourceBuilder(resource.id, "second")
    length, silent_since, last = 0, 0.0, ""
    for cue, words in zip(cues, spoken, strict=True):
        builder.line = max(int(cue.start), 1)
        paused, style = cue.start - silent_since >= PAUSE_SECONDS, 0
        for text, _, opens_turn in words:
            if _FILLER.fullmatch(text) and not text.isupper():
                continue
            text = text.lower() if in_capitals else text
            if is_punctuated:
                ends = (paused or opens_turn or length >= PARAGRAPH_WORDS) and bool(_SENTENCE_END.search(last))
            else:
                ends = opens_turn or _starts_sentence(text.lower(), length, paused)
            if ends:
                builder.block()
                length = 0
            style = _add(builder, text, style)
            length, paused, last = length + 1, False, text
        silent_since = cue.end if words or cue.start <= silent_since else silent_since
    return builder.build()


def _cues(text: str) -> Iterator[_Cue]:
    """Files are often edited by hand, so only the line of times is relied on, and not the blank lines or numbers."""
    lines = text.split("\n")
    timings = [(number, match) for number, line in enumerate(lines) if ">" in line and (match := _TIMING.match(line))]
    is_numbered = text.lstrip()[:1].isdecimal() and bool(timings) and timings[0][0] > 0
    for (start, timing), end in zip(timings, [*(number for number, _ in timings[1:]), len(lines)], strict=False):
        body = lines[start + 1 : end]
        while is_numbered and body and not body[-1].strip():
            body.pop()
        if end < len(lines) and body and (body[-1].strip().isdecimal() or (len(body) > 2 and not body[-2])):
            body.pop()  # the next cue's number or name
        notes = (at for at in range(1, len(body)) if not body[at - 1] and _NOT_A_CUE.match(body[at]))
        times = timing.groups("0")
        yield _Cue(_seconds(*times[:4]), _seconds(*times[4:]), body[: next(notes, len(body))])


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def _words(cues: list[_Cue]) -> Iterator[list[_Word]]:
    """What is said in each cue, without sounds or the names of speakers."""
    names = [match["name"] for cue in cues for line in cue.lines[:1] if (match := _SPEAKER.match(line))]
    named = [name for name in names if name]
    has_names = len(named) > len(cues) / 2 and len(set(named)) < len(named)  # as a meeting's transcript has
    speaker = ""
    for cue in cues:
        words = []
        for line in _SOUND.sub(" ", "\n".join(cue.lines)).split("\n"):
            voice = _VOICE.search(line)
            line = html.unescape(_MARKUP.sub("", line)).replace("\\N", " ").replace("\\h", " ")
            label = _SPEAKER.match(line)
            assert label  # every part of the pattern is optional
            name = label["name"] if label["name"] and (has_names or label["name"].isupper()) else ""
            cut = label.start("name") if label["name"] and not name else label.end()
            name = voice[1] if voice else name
            opens_turn = name != speaker if name else bool(line[:cut].strip())
            speaker = name or speaker
            words += [_Word(text, not at, opens_turn and not at) for at, text in enumerate(line[cut:].split())]
        yield words


def _without_repeats(cues: list[list[_Word]]) -> list[list[_Word]]:
    """Automatic captions roll: each cue shows the end of the one before, and then what is new."""
    overlaps = [0, *(_overlap(before, cue) for before, cue in pairwise(cues))]
    if sum(map(bool, overlaps)) < ROLLING_SHARE * sum(map(bool, cues)):
        return cues
    return [cue[overlap:] for cue, overlap in zip(cues, overlaps, strict=True)]


def _overlap(before: list[_Word], cue: list[_Word]) -> int:
    """A word or two may be said again by chance, so they count only if they made up whole lines."""
    old, new = ([word.text.lower().rstrip(".,!?") for word in words] for words in (before, cue))
    for length in range(min(len(old), len(new), LONGEST_OVERLAP), 0, -1):
        if old[-length] == new[0] and old[-length:] == new[:length] and (length > 2 or before[-length].opens_line):
            return length
    return 0


def _starts_sentence(word: str, length: int, paused: bool) -> bool:
    """The cut comes before a word that no term holds, and not at a cue's end, which may fall inside a term."""
    if length < SHORTEST_SENTENCE:
        return False
    return word in _OPENERS or (word in _JOINTS and (paused or length >= LONG_SENTENCE)) or length >= LONGEST_SENTENCE


def _add(builder: SourceBuilder, word: str, style: int) -> int:
    """Gives the style that holds after the word."""
    word, done = f" {word}", 0
    for tag in _EMPHASIS.finditer(word) if "<" in word else ():
        builder.add(word[done : tag.start()], style)
        style = style & ~_STYLES[tag[2].lower()] if tag[1] else style | _STYLES[tag[2].lower()]
        done = tag.end()
    builder.add(word[done:], style)
    return style
