"""The tokens that are still to be read, and TeX's ways of taking arguments from them."""

import re

from ...schema import InputError
from .tokens import CLOSE, OPEN, Kind, Token

# Macros can grow or loop without end, so the work is held in proportion to the files. A book needs about 3 a token.
WORK_PER_TOKEN, FREE_WORK = 40, 200_000
CHARACTERS_PER_WORK = 40
LONGEST_OPTION = 200  # tokens
SAMPLED_TOKENS = 200  # of an environment, to tell prose from a diagram

_PHRASE = re.compile(r"[a-zA-Z][a-z]{2} |[a-z] [a-z]{3}")
_MACRO_OF_PROSE = re.compile(r"begin|input|item|section|emph|textbf|title")
_NO_SLIDE = re.compile(r"<(?:[^<>|]*+\|)*? *+(?:presentation:|beamer:|all:)?0 *+[|>]")
_OVERLAY = re.compile(r"<[\w+.,|@:() -]*+>")


class Stream:
    def __init__(self, id: str) -> None:
        self.tokens: list[Token] = []  # the next is last
        self._id = id
        self._allowance = FREE_WORK

    def push_file(self, tokens: list[Token], path: str) -> None:
        self._allowance += WORK_PER_TOKEN * len(tokens) + sum([len(token.text) for token in tokens])
        self.tokens += [Token(Kind.FILE_END, path), *reversed(tokens)]

    def push(self, tokens: list[Token]) -> None:
        self.spend(1 + len(tokens) + sum([len(token.text) for token in tokens]) // CHARACTERS_PER_WORK)
        self.tokens += reversed(tokens)

    def spend(self, work: int) -> None:
        self._allowance -= work
        if self._allowance < 0:
            raise InputError(f"{self._id}: its macros expand without end, or its braces do not close")

    def peek(self) -> Token:
        return self.tokens[-1] if self.tokens else Token(Kind.FILE_END)

    def take(self, characters: str) -> bool:
        """Whether they come next, in which case they are passed over."""
        token = self.peek()
        if token.kind != Kind.TEXT or not token.text.startswith(characters):
            return False
        self.drop(len(characters))
        return True

    def drop(self, length: int) -> None:
        """Passes over the start of the next token."""
        token = self.tokens.pop()
        if length < len(token.text):
            self.push([token._replace(text=token.text[length:])])

    def take_pattern(self, pattern: re.Pattern[str]) -> None:
        if (token := self.peek()).kind == Kind.TEXT and (match := pattern.match(token.text)):
            self.drop(match.end())

    def overlay(self) -> None:
        """Passes over Beamer's `<2->`."""
        self.take_pattern(_OVERLAY)

    def is_on_no_slide(self) -> bool:
        """Whether an overlay such as `<0>` or `<presentation:0>` comes next, by which Beamer hides what it is on."""
        return (token := self.peek()).kind == Kind.TEXT and bool(_NO_SLIDE.match(token.text))

    def skip_blanks(self) -> list[Token]:
        blanks = []
        while (token := self.peek()).kind == Kind.TEXT and not token.text.strip():
            blanks.append(self.tokens.pop())
        return blanks

    def argument(self) -> list[Token]:
        """What is in the next braces, or else one token or character. Nothing reaches past the end of a file."""
        self.skip_blanks()
        token = self.peek()
        if token.kind == Kind.OPEN:
            return self.group() or []
        if token.kind in (Kind.CLOSE, Kind.FILE_END, Kind.PARAGRAPH, Kind.ACTION):
            return []
        if token.kind != Kind.TEXT:
            return [self.tokens.pop()]
        length = len(token.text) - len(token.text.lstrip()) + 1
        self.drop(length)
        return [token._replace(text=token.text[length - 1])]

    def group(self) -> list[Token] | None:
        """What is in braces, if they come next. A brace that never closes must not take the rest of the file."""
        tokens, depth = self.tokens, 0
        if self.peek().kind != Kind.OPEN:
            return None
        for at in range(len(tokens) - 1, -1, -1):
            kind = tokens[at].kind
            depth += (kind == Kind.OPEN) - (kind == Kind.CLOSE)
            if not depth:
                return self._cut(at)
            if kind == Kind.FILE_END:
                break
        self.spend(len(tokens) - at)
        tokens.pop()
        return []

    def option(self) -> list[Token] | None:
        """What is in square brackets, if they come next."""
        blanks, tokens, depth = self.skip_blanks(), self.tokens, 0
        if self.peek()[:2] == (Kind.TEXT, "["):
            for at in range(len(tokens) - 1, max(len(tokens) - LONGEST_OPTION, -1), -1):
                kind = tokens[at].kind
                depth += (kind == Kind.OPEN) - (kind == Kind.CLOSE)
                if not depth and tokens[at][:2] == (Kind.TEXT, "]"):
                    return self._cut(at)
                if depth < 0 or kind == Kind.FILE_END:
                    break
        tokens += blanks[:1]
        return None

    def arguments(self, shape: str) -> list[list[Token]]:
        """One for each `{` or `[` of the shape, with any star, overlay or further options passed over."""
        self.take("*")
        self.overlay()
        found = []
        for mark in shape:
            while mark == "{" and self.option() is not None:
                self.overlay()
            found.append(self.argument() if mark == "{" else self.option() or [])
        return found

    def skip_file(self) -> None:
        while self.peek().kind != Kind.FILE_END:
            self.tokens.pop()

    def environment_body(self, name: str) -> list[Token] | None:
        """All up to the environment's end, which is passed over. None, with nothing taken, if it does not end."""
        tokens, depth, at = self.tokens, 1, 0
        for at in range(len(tokens) - 1, 2, -1):
            kind, text = tokens[at][:2]
            if kind == Kind.MACRO and text in ("begin", "end") and tokens[at - 2].text == name:
                depth += 1 if text == "begin" else -1
                if not depth:
                    body = tokens[:at:-1]
                    del tokens[at - 3 :]
                    return body
            elif kind == Kind.FILE_END:
                break
        self.spend(len(tokens) - at)
        return None

    def holds_prose(self) -> bool:
        """Whether the environment that starts here does. A diagram or a proof in columns has macros, and no phrase."""
        has_macros = False
        for token in self.tokens[: -SAMPLED_TOKENS - 1 : -1]:
            if token.kind == Kind.MACRO and token.text == "end":
                break
            if (_MACRO_OF_PROSE if token.kind == Kind.MACRO else _PHRASE).search(token.text, 0, 200):
                return True
            has_macros |= token.kind == Kind.MACRO
        return not has_macros

    def _cut(self, closing: int) -> list[Token]:
        inside = self.tokens[-2:closing:-1]
        del self.tokens[closing:]
        return inside


def braced(tokens: list[Token]) -> list[Token]:
    return [OPEN, *tokens, CLOSE]


def written(tokens: list[Token]) -> str:
    """The tokens' characters, unexpanded, as the name of a macro or an environment is."""
    return "".join(token.text for token in tokens).strip()
