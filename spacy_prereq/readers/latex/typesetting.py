"""Gives the builder what a document's expanded tokens would show."""

import posixpath
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...schema import BlockKind, Style
from ..appearance import CODE
from ..builder import SourceBuilder, heading_style
from . import vocabulary as known
from .expansion import Expander
from .formulas import characters, take_formula
from .stream import braced, written
from .symbols import ACCENTS, SYMBOLS, accented, with_ligatures
from .tokens import PARAGRAPH, Kind, Token

UNCLOSED_GROUPS = 100  # that the end of an environment will close

_LENGTH = re.compile(r"\s*+=?\s*+-?[\d.]++\s*+(?:pt|e[mx]|[cm]m|in)?(?: (?:plus|minus) [\d.]++\w++)*+")
_TAG = re.compile(r"/?\w++[^<>]*+>")
_WORD = re.compile(r"[a-zA-Z]{3,}")
_NOT_WORDS = re.compile(r"[\s\d.,*-]*+(?:pt|e[mx]|[cm]m|in)?|\S*[=:/_]\S*")  # a length, a setting, a key or a path
_TERM_MARK = re.compile(r"!!\^?(a?)$")  # The Open Logic Project's books write `!!a{set}` for "a set".


class _State(NamedTuple):
    """What holds to the end of a group or an environment."""

    style: int = 0
    block: tuple[BlockKind, int] = ("paragraph", 0)
    environment: str = ""
    defines: bool = False


class Typesetter:
    def __init__(self, id: str, expander: Expander, notes: bool = False) -> None:
        self._builder = SourceBuilder(id)
        self._reads_notes = notes
        self._expander, self._stream = expander, expander.stream
        self._state = _State()
        self._outer: list[_State] = []
        self._space = ""  # held back, since a citation takes the space before it away
        self._title: list[Token] = []
        self._footnotes: list[Token] = []
        self._block_start = 0

    def run(self) -> SourceBuilder:
        expander = self._expander
        while (token := expander.next()) or self._add_footnotes():
            if token and (not expander.in_preamble or token[:2] == (Kind.MACRO, "title") or token.kind == Kind.COMMENT):
                self._builder.line = expander.line
                self._token(token)
        self._builder.block()
        return _with_levels(self._builder)

    def _token(self, token: Token) -> None:
        kind = token.kind
        if kind == Kind.TEXT:
            self._text(token.text)
        elif kind == Kind.MACRO:
            {"{": self._begin, "}": self._end}.get(token.text[0] * (len(token.text) > 1), self._macro)(token.text)
        elif kind == Kind.OPEN:
            self._outer.append(self._state)
            self._state = self._state._replace(environment="")
        elif kind == Kind.CLOSE and self._outer and not self._state.environment:
            self._leave()
        elif kind == Kind.MATH and token.text not in ("\\)", "\\]"):
            self._formula(token.text)
        elif kind == Kind.PARAGRAPH or kind == Kind.CELL:
            self._break()
            if kind == Kind.PARAGRAPH and not self._outer:
                self._add_footnotes()
        elif kind == Kind.CODE:
            self._add(token.text, CODE)
        elif kind == Kind.LISTING:
            self._builder.listing("code", token.text)
            self._break()
        elif kind == Kind.COMMENT and token.line:
            self._builder.comment(token.line, token.text.lstrip("%"))
        elif kind == Kind.ACTION:
            token.action()

    # Text

    def _text(self, text: str) -> None:
        if "!!" in text and self._stream.peek().kind == Kind.OPEN and (mark := _TERM_MARK.search(text)):
            term = self._stream.group() or []
            article = ("an " if written(term).startswith(tuple("aeiou")) else "a ") if mark[1] else ""
            text = text[: mark.start()] + article
            self._stream.push(term)
        self._add(text if self._state.style & CODE else with_ligatures(text))

    def _add(self, text: str, style: int = 0) -> None:
        if words := text.rstrip():
            self._builder.add(self._space + words, self._state.style | style)
            self._space = ""
        self._space = " " if text[-1:].isspace() else self._space

    def _formula(self, opening: str) -> None:
        formula = take_formula(self._expander, opening)
        if opening in ("$", "\\(", "{math"):
            self._builder.add(self._space)
            self._builder.formula(formula or "…")
            self._space = ""
        else:
            self._builder.listing("formula", " ".join(formula.split()))

    def _break(self) -> None:
        self._builder.block(*self._state.block)
        self._block_start = self._builder.offset

    def _leave(self) -> None:
        inner, self._state = self._state, self._outer.pop()
        if inner.block != self._state.block or inner.environment:
            self._break()

    def _restyle(self, style: int, cleared: int = 0) -> None:
        """In a definition, what is emphasised is what is defined."""
        if self._state.defines and style & (Style.BOLD | Style.ITALIC | Style.COLORED):
            style |= Style.TERM
        self._state = self._state._replace(style=self._state.style & ~int(cleared) | int(style))

    def _enter_block(self, kind: BlockKind, level: int = 0, style: int = 0) -> None:
        self._state = self._state._replace(block=(kind, level), style=int(style))
        self._break()

    def _within(self, tokens: list[Token], start: Callable[[], None], *after: Token) -> None:
        """Has the tokens read next, in a group that opens with `start`."""
        self._stream.push([*braced([_action(start), *tokens]), *after])

    def _block(self, tokens: list[Token], kind: BlockKind, level: int = 0, style: int = 0) -> None:
        self._within(tokens, partial(self._enter_block, kind, level, style), _action(self._break))

    def _add_footnotes(self) -> bool:
        """They follow their paragraph, so that none lands inside a sentence."""
        notes, self._footnotes = self._footnotes, []
        if notes:
            self._stream.push([_action(partial(setattr, self._expander, "line", self._expander.line))])
            self._block(notes, "paragraph")
        return bool(notes) and not self._expander.in_preamble

    # Macros

    def _macro(self, name: str) -> None:
        stream = self._stream
        if name in known.OVERLAYS:
            self._add(" ")
        if name in known.OVERLAYS and stream.is_on_no_slide():
            stream.overlay()
            stream.group()
        elif name in known.STYLED:
            style, shape = known.STYLED[name]
            self._within(stream.arguments(shape)[-1], partial(self._restyle, style))
        elif name in known.DECLARATIONS:
            self._restyle(*known.DECLARATIONS[name])
        elif name == "note" and self._reads_notes:  # Beamer's speaker notes
            self._footnotes += [*stream.arguments("[{")[-1], PARAGRAPH]
        elif name in ("includegraphics", "includesvg"):
            path = self._expander.text(stream.arguments("{")[0])
            self._builder.figure(path, *(posixpath.join(folder, path) for folder in self._expander.figure_folders))
        elif name in known.UNSHOWN:
            stream.arguments(known.UNSHOWN[name])
        elif name in ACCENTS:
            self._add(accented(name, "".join(map(characters, self._expander.expanded(stream.argument())))))
        elif name == "title":
            self._title = stream.arguments("{")[0]
        elif name in ("maketitle", "titlepage"):
            self._heading(self._title, 0)
            self._title = []
        elif (rank := known.heading_rank(name)) is not None:
            stream.arguments("[")
            stream.skip_blanks()
            groups = self._groups([]) or [[]]  # An exam's `\part` has none, and starts a paragraph.
            self._heading(groups[0 if name == "lecture" else -1], rank)
        elif name in ("\\", "tabularnewline"):
            stream.arguments("[")
            self._break() if self._state.block[0] == "cell" else self._add(" ")
        elif name in SYMBOLS:
            self._add(SYMBOLS[name])
        else:
            self._structure(name)

    def _structure(self, name: str) -> None:
        stream = self._stream
        if known.ITEM.fullmatch(name):
            self._item(name)
        elif name in known.BREAKS:
            self._break()
        elif name in known.CAPTIONS:
            self._block(stream.arguments("{")[0], "caption", style=Style.BOLD * ("paragraph" in name))
        elif name in known.FOOTNOTES:
            self._footnotes += [*stream.arguments("{")[0], PARAGRAPH]
        elif name in known.FIRST_OF_TWO:
            stream.push(stream.arguments("{{")[0])
        elif name in known.TAKES_LENGTH:
            stream.take_pattern(_LENGTH)
        elif name == "ensuremath":
            stream.push([Token(Kind.MATH, "\\("), *stream.argument(), Token(Kind.MATH, "\\)")])
        elif name == "enquote":
            stream.push([Token(Kind.TEXT, "“"), *stream.arguments("{")[0], Token(Kind.TEXT, "”")])
        elif name == "<":  # BookML's way to write a tag of HTML
            stream.take_pattern(_TAG)
        elif name == "xspace":
            self._add(" " * characters(stream.peek())[:1].isalnum())
        elif name == "href":
            target, text = stream.arguments("{{")
            stream.push([*braced(text), _action(partial(self._builder.link, self._builder.offset, written(target)))])
        elif name[0].isalpha():
            self._unknown(name)

    def _groups(self, found: list[list[Token]]) -> list[list[Token]]:
        """With those that follow at once."""
        while (group := self._stream.group()) is not None:
            found.append(group)
        return found

    def _unknown(self, name: str) -> None:
        """A macro of a package that is not at hand. Its name and the look of its arguments say what shows."""
        stream = self._stream
        stream.arguments("")
        while stream.peek()[:2] == (Kind.TEXT, "[") and stream.option() is not None:
            pass
        groups = self._groups([])
        if known.CITATION.fullmatch(name):
            self._space = ""
        elif known.REFERENCE.fullmatch(name):
            self._add("…")  # in place of a number
        elif groups and not known.KEYED.fullmatch(name):
            stands_alone = self._block_start == self._builder.offset and not stream.peek().text.strip()
            prose = [group for group in groups if " " in written(group)]
            if prose:
                stream.push(
                    braced(prose[0] if name.startswith("if") else max(prose, key=lambda each: len(written(each))))
                )
            elif not stands_alone and not _NOT_WORDS.fullmatch(written(groups[-1])[:100]):
                stream.push(braced(groups[-1]))

    def _heading(self, tokens: list[Token], rank: int) -> None:
        """Until all are known, the level is the rank counted from 1."""
        self._block(tokens, "heading", rank + 1, heading_style(1))
        self._add_footnotes()

    def _item(self, name: str) -> None:
        stream = self._stream
        [label] = stream.arguments("[")
        stream.overlay()
        self._enter_block("item", style=self._state.style)
        if name != "item":
            self._unknown(name)
        elif _WORD.search(written([token for token in label if token.kind == Kind.TEXT])):
            style = Style.BOLD | Style.TERM if self._state.environment == "description" else 0
            self._block(label, "item", style=style)

    # Environments

    def _begin(self, opening: str) -> None:
        name, stream = opening[1:], self._stream
        if known.FORMULAS.fullmatch(name) or name == "math":
            return self._formula(opening)
        if stream.is_on_no_slide() and stream.environment_body(name):
            return None
        title = self._expander.definitions.theorems.get(name)
        is_known = title is not None or any(name in names for names in _PROSE_ENVIRONMENTS)
        is_figure = not is_known and (known.PICTURES.fullmatch(name) or known.ALGORITHMS.fullmatch(name))
        if (is_figure or (not is_known and not stream.holds_prose())) and (body := stream.environment_body(name)):
            if not known.PICTURES.fullmatch(name):
                text = " ".join("".join(map(characters, body)).split())
                self._builder.listing("code" if is_figure else "formula", text)
            return None
        self._outer.append(self._state)
        defines = bool(known.DEFINITION.search(f"{name} {title}"))
        self._state = self._state._replace(environment=name, defines=defines or self._state.defines)
        self._enter_block("cell" if name in known.TABLES else "paragraph", style=self._state.style)
        if shape := known.TABLES.get(name) or known.LAYOUTS.get(name):
            stream.arguments(shape)
        else:
            self._environment_title(name, defines)
        return None

    def _environment_title(self, name: str, defines: bool) -> None:
        stream = self._stream
        [option] = stream.arguments("[")
        stream.option()
        stream.overlay()
        if name == "frame" or name in known.BLOCKS:
            stream.skip_blanks()
        groups = self._groups([])
        if name == "frame":
            for group in reversed(groups[1:]):
                self._block(group, "caption")
            self._heading(groups[0] if groups else [], known.FRAME_RANK)
            return
        titles = [
            group for group in (option, *groups) if name in known.BLOCKS or group is option or " " in written(group)
        ]
        for title in reversed(titles):
            if "=" not in (text := written(title)) and _WORD.search(text) and not set(text) <= set("htbpH!"):
                self._block(title, "caption", style=Style.BOLD | Style.TERM * defines)

    def _end(self, closing: str) -> None:
        """Groups that were left open end with it."""
        states = [self._state, *self._outer[: -UNCLOSED_GROUPS - 1 : -1]]
        depth = next((depth for depth, state in enumerate(states, 1) if state.environment == closing[1:]), 0)
        for _ in range(depth):
            self._leave()
        if closing == "}frame":
            self._add_footnotes()


_PROSE_ENVIRONMENTS = (known.THEOREMS, known.TABLES, known.LAYOUTS, known.BLOCKS, {"frame"})


def _action(action: Callable[[], None]) -> Token:
    return Token(Kind.ACTION, action=action)


def _with_levels(builder: SourceBuilder) -> SourceBuilder:
    """The highest kind of heading in use is level 1. A part shares its level with the chapters that it opens."""
    blocks, part, chapter = builder.source.blocks, 2, 3
    ranks = [chapter if block.level == part else block.level for block in blocks]
    levels = {rank: level for level, rank in enumerate(sorted({0, *ranks}))}
    blocks[:] = [block._replace(level=levels[rank]) for block, rank in zip(blocks, ranks, strict=True)]
    return builder
