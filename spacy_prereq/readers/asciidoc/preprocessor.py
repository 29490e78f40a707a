"""Gives a document's lines with its conditions decided and its includes in place."""

import operator
import re
from collections.abc import Iterator
from typing import NamedTuple

from .. import limits
from ..includes import Includer, above, beside
from ..includes.splicing import line_ranges
from .attributes import Attributes, attribute_list

_DIRECTIVE = re.compile(r"(\\?)(ifdef|ifndef|ifeval|endif|include)::([^\[]*+)\[(.*)\]")
_COMPARISON = re.compile(r"([^=!<>]*+)([=!<>]=|[<>])(.*)")
_OPERATORS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_TAG = re.compile(r"\b(tag|end)::(\S{1,200}?)\[\](?=$|\s)")
_FAMILY = re.compile(r"(?:([\w.-]++):)?(page|partial|example)\$(.+)")  # Antora's way to name a file
_HEADING = re.compile(r"={1,3} \S")
_FRONT_MATTER = re.compile(r"---\n(?:\w++:.*+\n(?:.*+\n)*?)---\n")
_UNSET = re.compile(r"\{[\w-]++\}")


class Line(NamedTuple):
    number: int  # in the document's own file, where an included line stands at its directive
    text: str


class Lines:
    """Lines are prepared one at a time, as the parser sets attributes and opens blocks on its way."""

    def __init__(self, path: str, text: str, attributes: Attributes, includer: Includer, until: str = "") -> None:
        """They end where the file `until` is included."""
        self.in_comment = self.in_code = False
        self._attributes, self._includer, self._until = attributes, includer, until
        self._conditions: list[bool] = []
        self._ended = False
        if front_matter := _FRONT_MATTER.match(text):  # of a static site
            text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
        self._lines = self._file(path, text.split("\n"), 0, 0)
        self._held: list[Line] = []

    def __iter__(self) -> Iterator[Line]:
        return self

    def __next__(self) -> Line:
        return self._held.pop() if self._held else next(self._lines)

    def put_back(self, line: Line) -> None:
        self._held.append(line)

    def _file(self, path: str, lines: list[str], place: int, depth: int) -> Iterator[Line]:
        for number, text in enumerate(lines, 1):
            if self._ended:
                return
            text = text.rstrip()
            directive = _DIRECTIVE.fullmatch(text) if text.endswith("]") and not self.in_comment else None
            is_shown = not self._conditions or self._conditions[-1]
            if directive and not directive[1] and directive[2] != "include":
                if not self._condition(directive[2], directive[3], directive[4], is_shown):
                    continue
                text = directive[4]
                directive = _DIRECTIVE.fullmatch(text)
            if not is_shown:
                continue
            if directive and not directive[1] and directive[2] == "include":
                yield from self._include(path, directive[3], directive[4], place or number, depth)
            else:
                yield Line(place or number, text[1:] if directive and directive[1] else text)

    def _condition(self, name: str, target: str, content: str, is_shown: bool) -> bool:
        """Whether the directive holds a line of its own that is to be read."""
        if name == "endif":
            del self._conditions[-1:]
            return False
        if name == "ifeval":
            self._conditions.append(is_shown and _compare(_UNSET.sub("", self._attributes.substitute(content))))
            return False
        are_set = [each in self._attributes.values for each in re.split("[,+]", target.lower())]
        holds = is_shown and (all(are_set) if "+" in target else any(are_set)) == (name == "ifdef")
        if not content:
            self._conditions.append(holds)
        return holds and bool(content)

    def _include(self, parent: str, target: str, listed: str, place: int, depth: int) -> Iterator[Line]:
        includer, attributes = self._includer, self._attributes
        name, options = attributes.substitute(target), attribute_list(attributes.substitute(listed))
        if depth >= limits.INCLUDE_DEPTH:
            return includer.warn(name, f"includes are nested more than {limits.INCLUDE_DEPTH} deep")
        paths = _paths(parent, name)
        self._ended = self._until in paths
        tags, ranges = options.get("tags") or options.get("tag", ""), options.get("lines", "")
        is_optional = "optional" in options.get("opts", "")
        part = f"{tags}{ranges}{'code' * self.in_code}"
        if self._ended or not (file := includer.open(name, paths, part, quietly=self.in_code or is_optional)):
            return None
        lines = file.text.removesuffix("\n").split("\n")
        if ranges:
            lines = line_ranges(lines, re.split("[;,]", ranges.replace("..-1", "-").replace("..", "-")))
        elif tags:
            lines = list(_tagged(lines, re.split("[;,]", tags)))
        if not self.in_code or file.path.endswith(".txt"):
            used = sum(map(len, lines)) + len(lines) if tags or ranges else None
            includer.note(parent, file, used, sum(bool(_HEADING.match(line)) for line in lines))
        offset = attributes.level_offset
        if "leveloffset" in options:
            attributes.set("leveloffset", options["leveloffset"])
        yield from self._file(file.path, lines, place, depth + 1)
        if "leveloffset" in options:
            attributes.values["leveloffset"] = str(offset)
        return None


def _paths(parent: str, name: str) -> list[str]:
    if family := _FAMILY.fullmatch(name):
        module = f"modules/{family[1]}/" if family[1] else ""
        return list(above(parent, f"{module}{family[2]}s/{family[3]}"))
    return [name if name.startswith("/") else beside(parent, name.removeprefix("./"))]


def _tagged(lines: list[str], tags: list[str]) -> Iterator[str]:
    """`*` is every tagged region and `**` every line, and a `!` leaves out."""
    wanted = {tag.lstrip("!"): not tag.startswith("!") for tag in map(str.strip, tags) if tag}
    shown = [wanted.get("**", not any(wanted.values()))]
    for line in lines:
        if not ("::" in line and (mark := _TAG.search(line))):
            yield from [line] * shown[-1]
        elif mark[1] == "tag":
            others = wanted.get("*", shown[-1]) and (shown[-1] or len(shown) == 1)
            shown.append(wanted.get(mark[2], others))
        elif len(shown) > 1:
            shown.pop()


def _compare(expression: str) -> bool:
    if not (match := _COMPARISON.fullmatch(expression)):
        return False
    compare, sides = getattr(operator, _OPERATORS[match[2]]), (match[1].strip(), match[3].strip())
    try:
        return compare(*map(float, sides))
    except ValueError:
        return compare(*(side.strip("\"'") for side in sides))
