"""The inherited look of text, and how an element's declarations change it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from tinycss2.color4 import parse_color

from ...schema import Style
from ..appearance import MONOSPACED
from .css import Declaration

Color = tuple[float, ...]

_BIGGER = 1.15
_COLOR_DISTANCE = 0.25  # on some channel; less than this is another shade of the same ink
_PIXELS = {"px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78}
_SIZE_NAMES = {"xx-small": 9, "x-small": 10, "small": 13, "medium": 16, "large": 18.5, "x-large": 24, "xx-large": 32}
_LENGTH = re.compile(r"(\d{0,9}\.?\d{1,9})([a-z%]+)")
_FONT = re.compile(
    r"((?:[\w-]++\s++){0,4}?)([\d.]++[a-z%]++|(?:x+-)?(?:small|large)|medium|larger|smaller)(?:\s*+/\s*+\S++)?\s++(.+)",
    re.DOTALL,
)
_VARIABLE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,((?:[^()]|\([^()]*+\))*+))?\)")
_MONOSPACE = re.compile(MONOSPACED)
_INHERITING = ("inherit", "unset", "currentcolor")
_FONT_PARTS = ("font-weight", "font-style", "font-size", "font-family")


class Look(NamedTuple):
    bold: bool = False
    italic: bool = False
    color: Color = (0, 0, 0)
    size: float = 16
    monospace: bool = False
    visible: bool = True
    root_size: float = 16
    variables: frozenset[tuple[str, str]] = frozenset()

    @property
    def ink(self) -> "Ink":
        return Ink(self.color, self.size, self.monospace)

    def style(self, body: "Ink") -> int:
        colored = self.color != body.color and any(
            abs(ours - theirs) > _COLOR_DISTANCE for ours, theirs in zip(self.color, body.color, strict=True)
        )
        return (
            self.bold * Style.BOLD.value
            | self.italic * Style.ITALIC.value
            | colored * Style.COLORED.value
            | (self.size >= body.size * _BIGGER) * Style.BIG.value
            | (self.monospace and not body.monospace) * Style.CODE.value
        )


class Ink(NamedTuple):
    """The part of a look that stands out only by differing from the body text's."""

    color: Color
    size: float
    monospace: bool


def cascade(parent: Look, declarations: list[Declaration], is_root: bool = False) -> tuple[Look, str]:
    """The element's look and its `display`, from its declarations, weakest first."""
    if not declarations:
        return parent, ""
    declarations = sorted(declarations, key=lambda declaration: declaration.important)
    own = {name: value for name, value, _ in declarations if name.startswith("--")}
    variables = dict(parent.variables) | own
    values: dict[str, str] = {}
    for name, value, _ in declarations:
        if name == "font":
            values |= _font(_substitute(value, variables))
        elif name not in own:
            values[name] = _substitute(value, variables)
    values = {name: value for name, value in values.items() if value not in _INHERITING}
    size = _size(values["font-size"], parent) if "font-size" in values else parent.size
    look = Look(
        bold=_is_bold(values["font-weight"], parent.bold) if "font-weight" in values else parent.bold,
        italic=values["font-style"].startswith(("italic", "oblique")) if "font-style" in values else parent.italic,
        color=(_color(values["color"]) if "color" in values else None) or parent.color,
        size=size,
        monospace=bool(_MONOSPACE.search(values["font-family"])) if "font-family" in values else parent.monospace,
        visible=values["visibility"] not in ("hidden", "collapse") if "visibility" in values else parent.visible,
        root_size=size if is_root else parent.root_size,
        variables=frozenset(variables.items()) if own else parent.variables,
    )
    return look, values.get("display", "")


def _substitute(value: str, variables: Mapping[str, str]) -> str:
    """Variables may refer to each other, even in a circle, so this stops after a few rounds."""
    for _ in range(6):
        if "var(" not in value or len(value) > 1000:
            break
        value = _VARIABLE.sub(lambda match: variables.get(match[1], match[2] or "inherit")[:1000].strip(), value)
    return "inherit" if "var(" in value else value


def _font(shorthand: str) -> dict[str, str]:
    """The shorthand resets whatever it does not name."""
    if shorthand in _INHERITING:
        return dict.fromkeys(_FONT_PARTS, "inherit")
    if not (match := _FONT.fullmatch(shorthand)):
        return {}
    words = match[1].split()
    weight = next((word for word in words if word.isdecimal() or word in ("bold", "bolder")), "normal")
    slant = "italic" if "italic" in words or "oblique" in words else "normal"
    return dict(zip(_FONT_PARTS, (weight, slant, match[2], match[3]), strict=True))


def _is_bold(weight: str, inherited: bool) -> bool:
    if weight.isdecimal():
        return float(weight) >= 600
    return weight in ("bold", "bolder") or (inherited and weight not in ("normal", "lighter", "initial"))


def _size(value: str, parent: Look) -> float:
    if match := _LENGTH.fullmatch(value):
        units = {**_PIXELS, "em": parent.size, "%": parent.size / 100, "rem": parent.root_size}
        return round(float(match[1]) * units[match[2]], 2) if match[2] in units else parent.size
    if value == "0":
        return 0
    relative = {"larger": parent.size * 1.2, "smaller": parent.size / 1.2, "initial": 16}
    return _SIZE_NAMES.get(value) or relative.get(value, parent.size)


@lru_cache(maxsize=1024)
def _color(value: str) -> Color | None:
    try:
        color = parse_color("black" if value in ("initial", "windowtext") else value[:200])
        if color is None or isinstance(color, str):
            return None
        if color.space in ("srgb", "hsl", "hwb"):
            return tuple(channel or 0 for channel in color.to("srgb").coordinates)
        # tinycss2 converts the wide-gamut spaces only this far, which is near enough to tell two inks apart.
        return tuple(max(channel or 0, 0) ** 0.45 for channel in color.to("xyz-d65").coordinates)
    except (NotImplementedError, ValueError, ArithmeticError):
        return None
