"""The author's own macros and environments: how they are defined, and what they turn into."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .stream import Stream, braced, written
from .tokens import Kind, Token, included_tokens
from .vocabulary import FIXED, FIXED_ENVIRONMENTS

TRUE, NO_VALUE = "BooleanTrue", "NoValue"  # macros that stand for a star and for a missing option, as in xparse

_SPECIFIER = re.compile(r"[mosgvb]|O\{([^{}]*+)\}|t(.)|[dr](..)|[DR](..)\{[^{}]*+\}")


class Parameter(NamedTuple):
    mark: str = "{"  # or `[`, `<`, `g` for braces that may be missing, or a character that may be there
    default: tuple[Token, ...] = ()


class Macro(NamedTuple):
    body: list[Token]
    parameters: tuple[Parameter, ...] = ()

    def expanded(self, stream: Stream) -> list[Token]:
        if not self.parameters:
            return self.body
        stream.overlay()
        arguments = [_argument(stream, parameter) for parameter in self.parameters]
        tokens: list[Token] = []
        for token in self.body:
            if token.kind != Kind.PARAMETER:
                tokens.append(token)
            elif len(token.text) > 2:  # of a macro that this one defines
                tokens.append(token._replace(text=token.text[len(token.text) // 2 :]))
            elif (number := int(token.text[1])) <= len(arguments):
                stream.spend(len(arguments[number - 1]))
                tokens += arguments[number - 1]
        return tokens


def _argument(stream: Stream, parameter: Parameter) -> list[Token]:
    if parameter.mark == "{":
        return stream.argument()
    if parameter.mark in "[g":
        found = stream.option() if parameter.mark == "[" else stream.group()
        return list(parameter.default) if found is None else found
    if parameter.mark == "<":
        stream.overlay()
    return [Token(Kind.MACRO, TRUE if stream.take(parameter.mark) else NO_VALUE)]


class Definitions:
    """An environment `x` is the macros `{x` and `}x`, and a glossary entry `x` is the macro `gls x`."""

    def __init__(self, stream: Stream) -> None:
        self.macros: dict[str, Macro] = {}
        self.theorems: dict[str, str] = {}  # each environment's title
        self.flags: dict[str, bool] = {}
        self._stream = stream
        groups: dict[str, Callable[[str], None]] = {
            "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd": self._command,
            "NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand DeclareDocumentCommand": self._command,
            "newenvironment renewenvironment NewDocumentEnvironment DeclareDocumentEnvironment": self._environment,
            "def gdef edef xdef": self._def,
            "let": self._let,
            "DeclareMathOperator": self._command,
            "newtheorem declaretheorem newtcbtheorem": self._theorem,
            "newif newtoggle newbool newboolean toggletrue togglefalse booltrue boolfalse setboolean": self._flag,
            "newacronym newglossaryentry": self._entry,
            "excludecomment": self._excluded,
        }
        self.readers = {name: reader for names, reader in groups.items() for name in names.split()}

    def _define(self, name: str, body: list[Token], parameters: tuple[Parameter, ...] = ()) -> None:
        """A macro that calls itself or LaTeX's internals would need TeX itself, and is left unknown."""
        called = {token.text for token in body if token.kind == Kind.MACRO}
        if name in FIXED or name in self.readers or name[1:] in FIXED_ENVIRONMENTS:
            return
        if name in called or any("@" in other and other != "@" for other in called):
            self.macros.pop(name, None)
        else:
            self.macros[name] = Macro([token._replace(line=0) if token.line else token for token in body], parameters)

    def _parameters(self, command: str) -> tuple[Parameter, ...]:
        if "Document" in command:
            specifiers = _SPECIFIER.finditer("".join(token.text for token in self._stream.argument()))
            return tuple(map(_xparse_parameter, specifiers))[:9]
        count, default = written(self._stream.option() or []), self._stream.option()
        parameters = [Parameter()] * (int(count) if re.fullmatch("[1-9]", count) else 0)
        if parameters and default is not None:
            parameters[0] = Parameter("[", tuple(token._replace(line=0) for token in default))
        return tuple(parameters)

    def _name(self) -> str:
        self._stream.take("<>")
        return written(self._stream.arguments("{")[0])

    def _command(self, command: str) -> None:
        name, parameters, body = self._name(), self._parameters(command), self._stream.argument()
        if not (command.lower().startswith("provide") and name in self.macros):
            self._define(name, body, parameters)

    def _environment(self, command: str) -> None:
        name, parameters = self._name(), self._parameters(command)
        self._define("{" + name, self._stream.argument(), parameters)
        self._define("}" + name, self._stream.argument())

    def _def(self, command: str) -> None:
        stream, name = self._stream, written(self._stream.argument())
        pattern = []
        while stream.peek().kind not in (Kind.OPEN, Kind.CLOSE, Kind.FILE_END, Kind.PARAGRAPH, Kind.ACTION):
            pattern.append(stream.tokens.pop())
        body = stream.group() or []
        if all(token.kind == Kind.PARAMETER or token.text.isspace() for token in pattern):  # nothing delimits them
            self._define(name, body, tuple(Parameter() for token in pattern if token.kind == Kind.PARAMETER))

    def _let(self, command: str) -> None:
        name = written(self._stream.argument())
        self._stream.take("=")
        meaning = self._stream.argument()
        if macro := self.macros.get(written(meaning)):
            self._define(name, *macro)
        else:
            self._define(name, [each._replace(kind=Kind.BUILT_IN) for each in meaning if each.kind == Kind.MACRO])

    def _theorem(self, command: str) -> None:
        self._stream.take("*")
        settings, name = self._stream.option(), self._name()
        title = self._stream.arguments("[" if command == "declaretheorem" else "{[")[0]
        self.theorems[name] = f"{written(title)} {_setting(settings or [], 'name')}"

    def _flag(self, command: str) -> None:
        name = self._name()
        if command == "setboolean":
            command = written(self._stream.argument())
        self.flags[name.removeprefix("if") if command == "newif" else name] = command.endswith("true")

    def _entry(self, command: str) -> None:
        """An acronym is spelled out where it is first used."""
        key, fields = self._name(), self._stream.argument()
        if command == "newacronym":
            self._define(f"gls {key}", fields)
            self._define(f"gls long {key}", self._stream.argument())
        else:
            self._define(f"gls {key}", included_tokens(_setting(fields, "name") or key))

    def _excluded(self, command: str) -> None:
        self.flags["{" + self._name()] = False


def _xparse_parameter(specifier: re.Match[str]) -> Parameter:
    letter, missing = specifier[0][0], (Token(Kind.MACRO, NO_VALUE),)
    if letter in "oOg":
        default = missing if specifier[1] is None else (Token(Kind.TEXT, specifier[1]),)
        return Parameter("g" if letter == "g" else "[", default)
    delimiters = specifier[2] or specifier[3] or specifier[4] or ("*" if letter == "s" else "{")
    return Parameter(delimiters[0], missing)


def _setting(tokens: list[Token], key: str) -> str:
    """The value in a list such as `name={free variable}, sort=f`."""
    match = re.search(rf"\b{key}\s*+=\s*+(?:\{{([^{{}}]*+)\}}|([^,]*+))", written(tokens))
    return (match[1] or match[2] or "").strip() if match else ""


def acronym(short: list[Token], long: list[Token]) -> list[Token]:
    return braced([*long, Token(Kind.TEXT, " ("), *short, Token(Kind.TEXT, ")")])
