"""Blanks what a Markdown file holds and its published page does not show: comments, speaker notes, hidden blocks."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from ..sphinx import HIDDEN_CLASSES

REMOVING_TAG = re.compile(r"remove[-_](?:cell|input)")  # Jupyter Book's and nbconvert's
ASIDES = ("notes", "skip")  # the slide types of a notebook's cells that its slide show leaves out
HIDING_OPTION = re.compile(r"(?:#|//|--|%%)\s?\|\s*+(?:(?:echo|include):\s*+(?:false|FALSE)|hide)\s*+")  # Quarto, nbdev

# From what opens a comment to what closes it.
_COMMENTS = {
    r"<!--(?!\s*+spacy-prereq:)": r"-->",
    r"\{\s*+/\*(?!\s*+spacy-prereq:)": r"\*/\s*+\}",  # MDX
    r"\{%-?\s*+comment\s*+-?%\}": r"\{%-?\s*+endcomment\s*+-?%\}",  # Liquid
    r"\{%-?\s*+if false\s*+-?%\}": r"\{%-?\s*+(?:endif|else)\s*+-?%\}",
    r"\{\{[<%]\s*+(?:comment|hidden)\s*+[>%]\}\}": r"\{\{[<%]\s*+/\s*+(?:comment|hidden)\s*+[>%]\}\}",  # Hugo
    r"\{#\s": r"#\}",  # Jinja
    r"\{>>": r"<<\}",  # CriticMarkup
    # Obsidian's, but not the remainder in `7 %% 2`, nor the second of `%%time and %%bash`.
    r"(?<!\d )%%|%%(?! \d)": r"(?<=\S)%%|%%(?![a-z])",
}
_OPENING = re.compile("|".join((r"(?<!`)(`++)[^`]*+\1", *(f"({opening})" for opening in _COMMENTS))))
_CLOSINGS = [re.compile(closing) for closing in _COMMENTS.values()]
_HTML, _OBSIDIAN = 0, len(_COMMENTS) - 1
# One is on every line at which something hidden starts. Each begins with a rare character, for a quick search.
_SIGN = re.compile(
    r"<!--|\{(?:\s*+/\*|[{%][-<% ]*+(?:comment|hidden|if false)|#\s|>>)"
    r"|%%|::: *+[^\s:]|``` *+\{|\?\?\?|\+\+\+ |visibility="
)
_NOTE_LINE = re.compile(r"^[Nn]otes?:", re.MULTILINE)
_DIV = re.compile(r"(?:[-*+>]\s++)?:{3,}+\s*+(.*)")
_FENCE = re.compile(r"(`{3,}+(?=[^`]*+$)|~{3,}+)\s*+(.*)")
_HEADING = re.compile(r"(#{1,6})\s")
_HIDDEN_SLIDE = re.compile(r"""[{ ](?:data-)?visibility=["']?hidden""")
_ASIDE = re.compile(rf"""slide_type["']?:\s*+["']?(?:{"|".join(ASIDES)})\b""")  # as MyST and Jupytext write it
_SLIDE_BREAK = re.compile(r"-{2,}+")
_HIDING_ARGUMENT = re.compile(r"\b(?:echo|include)\s*+=\s*+F(?:ALSE)?\b")  # knitr
_ATTRIBUTE = re.compile(r"""([\w-]++)=(?:"([^"]*+)"|'([^']*+)'|([^\s}]*+))|(?<![^\s{.])([\w-]++)""")
_FORMAT = re.compile(r"^format:\s*+(?:[\w-]+-)?(\w++)", re.MULTILINE)
_ECHO_FIELD = re.compile(r"^[ \t]++echo:[ \t]*+(\w)", re.MULTILINE)
_ECHO_SETTING = re.compile(r"opts_chunk\$set\([^()]*?\becho\s*+=\s*+(\w)")
_ECHO_OPTION = re.compile(r"\becho\s*+[:=]\s*+(?:true|fenced|T)")
_UNECHOED_FORMATS = ("revealjs", "beamer", "pptx")  # Quarto's slides show no code unless they are told to
_CHUNK = re.compile(r"\{(?:r|python|julia|ojs|bash|sql)[ ,}]")
_REVEAL_FIELD = re.compile(r"^(?:revealOptions|slideOptions|(?:vertical|notes)?[sS]eparator):|^type: *+slide", re.M)
_REVEAL_COMMENT = re.compile(r"<!--\s*+\.(?:slide|element):")
_NOTES_CLASSES = {"notes", "instructor"}  # Pandoc's and Quarto's; the Carpentries'
# The names by which Quarto's conditions also know each format.
_FORMAT_ALIASES = {
    "html": {"html:js"},
    "revealjs": {"html", "html:js"},
    "pdf": {"latex"},
    "beamer": {"latex", "pdf"},
    "gfm": {"markdown"},
}


class Audience(NamedTuple):
    """Whom a page is read for."""

    notes: bool = False  # they asked for the speaker notes
    format: str = "html"  # the first that Quarto renders the page to
    is_reveal: bool = False  # a reveal.js deck, in which `Note:` starts a slide's notes
    echoes: bool = True  # the chunks of code that are run also show, unless they say otherwise

    @classmethod
    def of(cls, front_matter: str, text: str, notes: bool) -> "Audience":
        """`front_matter` is as written, and `text` is what follows it."""
        format = _FORMAT.search(front_matter)
        is_reveal = _REVEAL_FIELD.search(front_matter) or _REVEAL_COMMENT.search(text)
        name = format[1] if format else "html"
        echo = _ECHO_FIELD.search(front_matter) or _ECHO_SETTING.search(text)
        return cls(notes, name, bool(is_reveal), echo[1] in "tT" if echo else name not in _UNECHOED_FORMATS)

    def sees(self, attributes: str) -> bool:
        """Whether a div or span with these Pandoc attributes shows. What depends on a profile may not, so does not."""
        found = _ATTRIBUTE.findall(attributes)
        classes = {name for *_, name in found}
        if classes & HIDDEN_CLASSES or (classes & _NOTES_CLASSES and not self.notes):
            return False
        if classes.isdisjoint(("content-hidden", "content-visible")):
            return True
        conditions = {key: "".join(values) for key, *values, _ in found if key.startswith(("when-", "unless-"))}
        if not conditions.keys() <= {"when-format", "unless-format"}:
            return False
        formats = {self.format, *_FORMAT_ALIASES.get(self.format, ())}
        holds = conditions.get("when-format", self.format) in formats and conditions.get("unless-format") not in formats
        return holds == ("content-visible" in classes)


class Hider:
    """Blanks `lines` in place. Its caller knows which are code, and calls `hide` with the other `suspects`."""

    def __init__(self, text: str, lines: list[str], extension: str, audience: Audience) -> None:
        self._lines, self._audience = lines, audience
        self._has_slides = "???" in text and "\n---" in text
        self._unclosed = set() if extension in ("md", "markdown") else {_OBSIDIAN}  # the comments not to look for
        self.suspects: set[int] = set()
        for sign in (_SIGN, _NOTE_LINE) if audience.is_reveal else (_SIGN,):
            number = counted = 0
            for match in sign.finditer(text):
                number += text.count("\n", counted, counted := match.start())
                self.suspects.add(number)

    def hide(self, number: int) -> None:
        """Blanks whatever hidden thing starts on this line."""
        content = self._lines[number].strip()
        if fence := _FENCE.fullmatch(content):
            self._chunk(number, fence[1], fence[2])
        elif div := _DIV.fullmatch(content):
            attributes = div[1].partition("}")[0] if div[1].startswith("{") else div[1].partition(" ")[0]
            if div[1] and (not self._audience.sees(attributes) or self._is_removed(number)):
                self._blank(number, self._div_end(number))
        elif (heading := _HEADING.match(content)) and _HIDDEN_SLIDE.search(content):
            self._blank(number, self._slide_end(number, len(heading[1])))
        elif content.startswith("<!-- .slide:") and _HIDDEN_SLIDE.search(content):
            self._blank(number, self._slide_end(number))
        elif content.startswith("+++ ") and self._removes(content):
            ends = (at for at in range(number + 1, len(self._lines)) if self._lines[at].startswith(("+++", "```{code")))
            self._blank(number, next(ends, len(self._lines)))
        elif content.startswith("<!-- #region ") and self._removes(content):
            ends = (at for at in range(number + 1, len(self._lines)) if self._lines[at].startswith("<!-- #endregion"))
            self._blank(number, next(ends, len(self._lines)) + 1)
        elif (content == "???" and self._has_slides) or (self._audience.is_reveal and _NOTE_LINE.match(content)):
            self._lines[number] = content.partition(":")[2]  # `???` is remark.js's and xaringan's mark
            if not self._audience.notes:
                self._blank(number, self._slide_end(number))
        else:
            self._comments(number)

    def _removes(self, metadata: str) -> bool:
        """Whether this line of a cell's metadata keeps the cell from the audience."""
        return bool(REMOVING_TAG.search(metadata) or (_ASIDE.search(metadata) and not self._audience.notes))

    def _blank(self, start: int, end: int) -> None:
        self._lines[start:end] = [""] * len(self._lines[start:end])

    def _chunk(self, number: int, fence: str, info: str) -> None:
        """A chunk of code that is run and not shown."""
        is_unechoed = not self._audience.echoes and _CHUNK.match(info) and not self._asks_echo(number)
        if is_unechoed or (info.startswith("{") and (_HIDING_ARGUMENT.search(info) or self._is_removed(number))):
            ends = (at for at in range(number + 1, len(self._lines)) if self._lines[at].strip().startswith(fence))
            self._blank(number, next(ends, len(self._lines)) + 1)

    def _asks_echo(self, number: int) -> bool:
        below = (self._lines[at] for at in range(number + 1, len(self._lines)))
        return any(map(_ECHO_OPTION.search, [self._lines[number], *takewhile(lambda line: "|" in line[:4], below)]))

    def _is_removed(self, number: int) -> bool:
        """Whether the options below this fence, in Quarto's way or in one of MyST's two, hide its block."""
        in_yaml = False
        for at in range(number + 1, len(self._lines)):
            option = self._lines[at].strip()
            if option == "---" and (in_yaml or at == number + 1):
                in_yaml = not in_yaml
            elif not option or option.startswith((":::", "```")):
                break
            elif HIDING_OPTION.fullmatch(option) or ((in_yaml or option[0] == ":") and self._removes(option)):
                return True
            elif not (in_yaml or option[0] == ":" or "|" in option[:4]):
                break
        return False

    def _prose_after(self, number: int) -> Iterator[tuple[int, str]]:
        """The numbers and the contents of the later lines that are not in fenced code."""
        fence = ""
        for at in range(number + 1, len(self._lines)):
            content = self._lines[at].strip()
            if fence:
                fence = "" if content.startswith(fence) and not content.strip(fence[0]) else fence
            elif opening := _FENCE.fullmatch(content):
                fence = opening[1]
            else:
                yield at, content

    def _div_end(self, number: int) -> int:
        depth = 1
        for at, content in self._prose_after(number):
            if (div := _DIV.fullmatch(content)) and not (depth := depth + (1 if div[1] else -1)):
                return at + 1
        return len(self._lines)

    def _slide_end(self, number: int, level: int = 0) -> int:
        """At a rule, or at a heading of this level or a higher one that is not within a div."""
        depth = 0
        for at, content in self._prose_after(number):
            if div := _DIV.fullmatch(content):
                depth += 1 if div[1] else -1
            heading = _HEADING.match(content)
            if depth <= 0 and (_SLIDE_BREAK.fullmatch(content) or (heading and len(heading[1]) <= level)):
                return at
        return len(self._lines)

    def _comments(self, number: int) -> None:
        lines, kept, done, position = self._lines, [], 0, 0
        line = lines[number]
        while opening := _OPENING.search(line, position):
            position, kind = opening.end(), (opening.lastindex or 1) - 2  # inline code is group 1
            if kind < 0 or kind in self._unclosed:
                continue
            end, closing = self._closing(kind, number, position)
            if closing is None:
                if kind == _OBSIDIAN and line.strip() == "%%":  # which Obsidian takes to run to the end
                    self._blank(number, end)
                    return
                self._unclosed.add(kind)
            elif end > number:
                kept.append(line[done : opening.start()])
                self._blank(number + 1, end)
                lines[end], done = lines[end][closing.end() :].lstrip(), len(line)
                break
            else:
                position = closing.end()
                if kind != _HTML:  # which the HTML reader leaves out, and which may part two lists
                    kept.append(line[done : opening.start()])
                    done = position if kept[-1].strip() else len(line) - len(line[position:].lstrip(" "))
        lines[number] = "".join(kept) + line[done:]

    def _closing(self, kind: int, number: int, position: int) -> tuple[int, re.Match[str] | None]:
        for at in range(number, len(self._lines)):
            if closing := _CLOSINGS[kind].search(self._lines[at], position if at == number else 0):
                return at, closing
        return len(self._lines), None
