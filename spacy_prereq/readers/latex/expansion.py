"""Gives a document's tokens with its definitions taken in, its macros expanded and its files included."""

import re

from .. import limits
from ..includes import File, Includer, beside
from ..resource import Resource
from .macros import NO_VALUE, TRUE, Definitions, acronym
from .stream import Stream, written
from .symbols import SYMBOLS
from .tokens import Kind, Token, included_tokens, macro_names, own_tokens
from .vocabulary import UNSHOWN, heading_rank

MOST_FIGURE_FOLDERS = 50

_PACKAGES = {"usepackage": ".sty", "RequirePackage": ".sty", "documentclass": ".cls", "LoadClass": ".cls"}
_INPUTS = {"input", "include", "subfile", "subfileinclude", "InputIfFileExists"}
_IMPORTS = {"import", "subimport", "inputfrom", "subinputfrom", "includefrom", "subincludefrom"}
_OWN_INPUT = re.compile(r"input|include|import")  # in the name of a macro from a package that is not at hand
_BARE_NAME = re.compile(r"[^\s]++")
_FOLDER = re.compile(r"\{([^{}]++)\}")
_OPERANDS = re.compile(r"[\s\d<=>.-]*+(?:(?:pt|em|cm|mm|in)\b)?")
_CHOICES = {"ifthenelse", "iftoggle", "ifbool", "IfBooleanTF", "IfNoValueTF", "IfValueTF", "IfFileExists"}
_CHOICES |= {f"If{test}{branch}" for test in ("Boolean", "NoValue", "Value") for branch in "TF"}
_TEX_CONDITIONS = {"if", "ifx", "ifcat", "ifnum", "ifdim", "ifodd", "ifcase", "iftrue", "iffalse", "ifdefined"}
_SOLUTIONS = ("solution", "solutionbox", *(f"solutionor{space}" for space in ("box", "lines", "dottedlines", "grid")))
_GLOSSARY = re.compile(r"(?:[gG]ls(?:pl|text|first)?|[aA]cr(?:short|long|full)|[aA]c)")


class Expander:
    def __init__(self, resource: Resource, includer: Includer, skims: bool = False) -> None:
        """One that `skims` is only to find what is included, and passes over each file that has no bearing on that."""
        self.stream = Stream(resource.id)
        self.definitions = Definitions(self.stream)
        self.in_preamble = False
        self.in_math = False
        self.line = 1  # in the document's own file, of the last token that has one
        self.figure_folders: list[str] = []
        self._id, self._main = resource.id, resource.includes.main or resource.id
        self._includer, self._skims = includer, skims
        self._files: list[str] = []  # those that are open, the innermost last
        self._is_learning = False
        self._conditions = 0
        self._spelled_out: set[str] = set()

    def learn(self, main: File) -> None:
        """Takes in the definitions that a book's main file makes before its first chapter."""
        self._is_learning = True
        self._open(main.path, included_tokens(main.text))
        while self.next():
            pass
        self.in_preamble = self._is_learning = False
        self._files, self._conditions = [], 0

    def start(self, text: str) -> None:
        self._open(self._id, own_tokens(text))

    def next(self) -> Token | None:
        """The next token that is for the typesetter. The name after `\\begin` or `\\end` comes with it, as `{name`."""
        tokens = self.stream.tokens
        while tokens:
            token = tokens.pop()
            self.line = token.line or self.line
            if token.kind == Kind.FILE_END:
                self._files.pop()
            elif token.kind != Kind.MACRO and token.kind != Kind.BUILT_IN:
                return token
            elif shown := self._macro(token):
                return shown
        return None

    def expanded(self, tokens: list[Token]) -> list[Token]:
        """An argument, expanded apart from what follows it."""
        rest, self.stream.tokens = self.stream.tokens, []
        self.stream.push(tokens)
        done = list(iter(self.next, None))
        self.stream.tokens = rest
        return done

    def _macro(self, token: Token) -> Token | None:
        name, stream, definitions = token.text, self.stream, self.definitions
        if name in ("begin", "end"):
            name = "{}"[name == "end"] + written(stream.argument())
            return self._environment(Token(Kind.MACRO, name, token.line))
        if token.kind == Kind.MACRO and (macro := definitions.macros.get(name)):
            stream.push(macro.expanded(stream))
        elif reader := definitions.readers.get(name):
            reader(name)
        elif name in _PACKAGES or name in _INPUTS or name in _IMPORTS:
            self._include(name)
        elif name == "graphicspath":
            self.figure_folders = _FOLDER.findall(written(self.expanded(stream.argument())))[:MOST_FIGURE_FOLDERS]
        elif name in ("printanswers", "noprintanswers"):
            self._print_answers(name == "printanswers")
        elif name == "endinput":
            stream.skip_file()
        elif _GLOSSARY.fullmatch(name):
            self._glossary(name)
        elif not (self._condition(name) or (_OWN_INPUT.search(name) and name not in UNSHOWN and self._own_input())):
            return Token(Kind.MACRO, name, token.line)
        return None

    def _environment(self, token: Token) -> Token | None:
        if token.text == "{document":
            self.in_preamble = False
        elif token.text == "}document":
            self.stream.skip_file()
        elif not self.definitions.flags.get(token.text, True):
            self.stream.environment_body(token.text[1:])
        elif macro := self.definitions.macros.get(token.text):
            if token.text[0] == "{" and not (self.in_math or self.in_preamble or self.stream.holds_prose()):
                return token
            brace = Token(Kind.OPEN if token.text[0] == "{" else Kind.CLOSE, "", token.line)
            body = macro.expanded(self.stream)
            self.stream.push([brace, *body] if brace.kind == Kind.OPEN else [*body, brace])
        else:
            return token
        return None

    def _glossary(self, command: str) -> None:
        key, macros = written(self.stream.arguments("{")[0]), self.definitions.macros
        short, long = macros.get(f"gls {key}"), macros.get(f"gls long {key}")
        tokens = short.body if short else [Token(Kind.TEXT, key)]
        if long and not command.endswith("short") and (key not in self._spelled_out or "cr" in command):
            self._spelled_out.add(key)
            tokens = long.body if command.endswith("long") else acronym(tokens, long.body)
        self.stream.push([*tokens, Token(Kind.TEXT, "s" * command.endswith("pl"))])

    # Files

    def _open(self, path: str, tokens: list[Token]) -> None:
        self._files.append(path)
        self.stream.push_file(tokens, path)

    def text(self, tokens: list[Token]) -> str:
        """An argument that is a file's name, expanded."""
        return written([token for token in self.expanded(tokens) if token.kind not in (Kind.OPEN, Kind.CLOSE)])

    def _include(self, command: str) -> None:
        stream = self.stream
        if command in _PACKAGES:
            self.in_preamble |= command == "documentclass"
            options, names = written(stream.option() or []), self.text(stream.arguments("{")[0])
            if names == "exam":
                self._print_answers("answers" in map(str.strip, options.split(",")))
            for name in reversed(names.split(",")):
                self._input(name.strip() + _PACKAGES[command], quietly=True)
        elif (token := stream.peek()).kind == Kind.TEXT and (bare := _BARE_NAME.match(token.text)) and bare[0] != "*":
            stream.drop(bare.end())
            self._input(bare[0])
        else:
            parts = stream.arguments("{{" if command in _IMPORTS else "{")
            self._input("/".join(filter(None, map(self.text, parts))), quietly="Exists" in command)

    def _own_input(self) -> bool:
        """Whether its argument, in the folder that any option names, is a LaTeX file."""
        stream = self.stream
        is_starred, folder, name = stream.take("*"), stream.option(), stream.group()
        path = "/".join(filter(None, (written(folder or []), written(name or []))))
        if name and path.rpartition("/")[2].partition(".")[2] in ("", "tex"):
            self._input(path, quietly=True)
        return is_starred or name is not None

    def _input(self, name: str, quietly: bool = False) -> None:
        """LaTeX starts from the main file's folder, and `subfiles` and `import` from that of the including file."""
        name, parent = name.strip('"'), self._files[-1] if self._files else self._id
        if len(self._files) > limits.INCLUDE_DEPTH:
            return self._includer.warn(name, f"includes are nested more than {limits.INCLUDE_DEPTH} deep")
        names = [name] if name.endswith((".tex", ".sty", ".cls")) else [f"{name}.tex", name]
        paths = [beside(base, each) for base in (parent, self._main, self._id) for each in names]
        if name.startswith("/"):
            paths = [name]
        if file := self._includer.open(name, paths, quietly=quietly or name.endswith((".sty", ".bbl", ".pgf"))):
            used = macro_names(file.text)
            headings = any(heading_rank(each) in (1, 2, 3) for each in used)
            if self._is_learning and headings and not self.in_preamble:
                return self.stream.tokens.clear()  # or every chapter would read the whole book
            self._includer.note(parent, file, headings=0 if self.in_preamble else headings)
            if not self._skims or self.in_preamble or not headings or self._may_include(used):
                self._open(file.path, included_tokens(file.text))
        return None

    def _may_include(self, names: set[str]) -> bool:
        """Whether these macros, or those of the author's that they call, may include a file or switch a branch."""
        macros, seen, pending = self.definitions.macros, set(names), list(names)
        switches = {flag + value for flag in self.definitions.flags for value in ("true", "false")}
        while pending:
            name = pending.pop()
            if macro := macros.get(name):
                called = {token.text for token in macro.body if token.kind != Kind.TEXT} - seen
                seen |= called
                pending += called
            elif name in _INPUTS or name in switches or (_OWN_INPUT.search(name) and name not in UNSHOWN):
                return True
        return False

    # Conditions

    def _condition(self, name: str) -> bool:
        """Whether the macro was one. Where the answer needs TeX itself, the first branch is read."""
        flags = self.definitions.flags
        if name in _CHOICES:
            self._choose(name)
        elif name == "fi":
            self._conditions = max(self._conditions - 1, 0)
        elif name in ("else", "or"):
            if self._conditions:
                self._skip_branch(("fi",))
        elif name.endswith("true") and name[:-4] in flags:
            flags[name[:-4]] = True
        elif name.endswith("false") and name[:-5] in flags:
            flags[name[:-5]] = False
        elif self._is_condition(name, self.stream.peek()):
            self._conditions += 1
            if not self._holds(name):
                self._skip_branch(("else", "fi"))
        else:
            return False
        return True

    def _print_answers(self, is_on: bool) -> None:
        """The `exam` class leaves its solutions out unless it is told to print them."""
        self.definitions.flags |= dict.fromkeys(("printanswers", *("{" + name for name in _SOLUTIONS)), is_on)

    def _is_condition(self, name: str, following: Token) -> bool:
        """Other macros start with `if` too, but they take braces, or are symbols or the author's."""
        if name in _TEX_CONDITIONS or (name.startswith("if") and name[2:] in self.definitions.flags):
            return True
        is_other = name in SYMBOLS or name in self.definitions.macros or following.kind == Kind.OPEN
        return name.startswith("if") and not is_other

    def _holds(self, name: str) -> bool:
        stream = self.stream
        if name == "ifdefined":
            return written(stream.argument()) in self.definitions.macros
        if name in ("if", "ifx", "ifcat"):
            first, second = written(stream.argument()), written(stream.argument())
            return first == second or (second == "undefined" and first not in self.definitions.macros)
        if name in ("ifnum", "ifdim", "ifodd", "ifcase"):
            if stream.peek().kind == Kind.MACRO:
                stream.argument()
                stream.group()
            stream.take_pattern(_OPERANDS)
        return self.in_math if name == "ifmmode" else self.definitions.flags.get(name[2:], name != "iffalse")

    def _skip_branch(self, ends: tuple[str, ...]) -> None:
        """A branch that never ends is read, as it may be none."""
        tokens, depth, at = self.stream.tokens, 0, 0
        for at in range(len(tokens) - 1, 0, -1):
            kind, name = tokens[at][:2]
            if kind == Kind.FILE_END:
                break
            if kind != Kind.MACRO:
                continue
            if not depth and name in ends:
                self._conditions -= name == "fi"
                del tokens[at:]
                return
            is_declared = at + 1 < len(tokens) and tokens[at + 1].text == "newif"
            depth += (self._is_condition(name, tokens[at - 1]) and not is_declared) - (name == "fi")
        self.stream.spend(len(tokens) - at)

    def _choose(self, command: str) -> None:
        test = written(self.stream.argument())
        if "Value" in command:
            holds = (test == NO_VALUE) == ("NoValue" in command)
        elif "Boolean" in command:
            holds = test == TRUE
        elif sides := re.fullmatch(r"equal\{([^{}]*+)\}\{([^{}]*+)\}", test):
            holds = sides[1] == sides[2]
        else:
            holds = self.definitions.flags.get(test.removeprefix("boolean").strip("{}"), True)
        outcomes = [command[-1] == "T"] if command[-1] in "TF" and not command.endswith("TF") else [True, False]
        branches = {outcome: self.stream.argument() for outcome in outcomes}
        self.stream.push(branches.get(holds, []))
