"""The CSS cascade, for the few properties that decide whether text shows and how it stands out."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from tinycss2.color4 import parse_color

from ...schema import Style
from ..appearance import MONOSPACED
from .css import Declaration

Color = tuple[float, ...]

_BIGGER = 1.15  # times the body's size
_DEFAULT_SIZE = 16
_SIZE_STEP = 1.2  # of `larger` and `smaller`
_BOLD_WEIGHT = 600
_GAMMA = 0.45  # from linear light to about what the eye sees
_SUBSTITUTION_ROUNDS = 6
_LONGEST_VALUE = 1000  # characters
_LONGEST_COLOR = 200  # characters
_COLOR_DISTANCE = 0.25  # on some channel; less than this is another shade of the same colour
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


class ComputedStyle(NamedTuple):
    """What an element passes on to its text. Sizes are in pixels, and a colour's channels run to 1."""

    bold: bool = False
    italic: bool = False
    color: Color = (0, 0, 0)
    size: float = _DEFAULT_SIZE
    monospace: bool = False
    visible: bool = True
    root_size: float = _DEFAULT_SIZE
    variables: frozenset[tuple[str, str]] = frozenset()

    @property
    def font(self) -> "Font":
        return Font(self.color, self.size, self.monospace)

    def style(self, body: "Font") -> int:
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


class Font(NamedTuple):
    """The part of a computed style that stands out only by differing from the body text's."""

    color: Color
    size: float
    monospace: bool


def cascade(parent: ComputedStyle, declarations: list[Declaration], is_root: bool = False) -> tuple[ComputedStyle, str]:
    """The element's computed style and its `display`, from its declarations, weakest first."""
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
    computed = ComputedStyle(
        bold=_is_bold(values["font-weight"], parent.bold) if "font-weight" in values else parent.bold,
        italic=values["font-style"].startswith(("italic", "oblique")) if "font-style" in values else parent.italic,
        color=(_color(values["color"]) if "color" in values else None) or parent.color,
        size=size,
        monospace=bool(_MONOSPACE.search(values["font-family"])) if "font-family" in values else parent.monospace,
        visible=values["visibility"] not in ("hidden", "collapse") if "visibility" in values else parent.visible,
        root_size=size if is_root else parent.root_size,
        variables=frozenset(variables.items()) if own else parent.variables,
    )
    return computed, values.get("display", "")


def _substitute(value: str, variables: Mapping[str, str]) -> str:
    """Variables may refer to each other, even in a circle, so this stops after a few rounds."""
    for _ in range(_SUBSTITUTION_ROUNDS):
        if "var(" not in value or len(value) > _LONGEST_VALUE:
            break
        value = _VARIABLE.sub(
            lambda match: variables.get(match[1], match[2] or "inherit")[:_LONGEST_VALUE].strip(), value
        )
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
        return float(weight) >= _BOLD_WEIGHT
    return weight in ("bold", "bolder") or (inherited and weight not in ("normal", "lighter", "initial"))


def _size(value: str, parent: ComputedStyle) -> float:
    if match := _LENGTH.fullmatch(value):
        units = {**_PIXELS, "em": parent.size, "%": parent.size / 100, "rem": parent.root_size}
        return round(float(match[1]) * units[match[2]], 2) if match[2] in units else parent.size
    if value == "0":
        return 0
    relative = {"larger": parent.size * _SIZE_STEP, "smaller": parent.size / _SIZE_STEP, "initial": _DEFAULT_SIZE}
    return _SIZE_NAMES.get(value) or relative.get(value, parent.size)


@lru_cache(maxsize=1024)
def _color(value: str) -> Color | None:
    try:
        color = parse_color("black" if value in ("initial", "windowtext") else value[:_LONGEST_COLOR])
        if color is None or isinstance(color, str):
            return None
        if color.space in ("srgb", "hsl", "hwb"):
            return tuple(channel or 0 for channel in color.to("srgb").coordinates)
        # tinycss2 converts the wide-gamut spaces only this far, which is near enough to tell two colours apart.
        return tuple(max(channel or 0, 0) ** _GAMMA for channel in color.to("xyz-d65").coordinates)
    except (NotImplementedError, ValueError, ArithmeticError):
        return None
