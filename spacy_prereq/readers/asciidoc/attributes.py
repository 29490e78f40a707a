"""A document's attributes, and the lists of them that stand in square brackets."""

import re

from .. import limits

LONGEST_VALUE = 4096  # Asciidoctor's own limit for files that are not trusted

ENTRY = re.compile(r":(!?\w[\w -]*+!?):(?:[ \t]++(.*))?")
_REFERENCE = re.compile(r"(\\?)\{(?:(set|counter2?):)?(\w[\w-]*+)(?::([^{}\n]*+))?\}")
_LISTED = re.compile(r"""\s*+(?:([\w-]++)\s*+=\s*+)?(?:"([^"]*+)"|'([^']*+)'|([^,]*+))[^,]*+,?""")
_PASSED = re.compile(r"pass:[a-z,]*+\[(.*)\]")
_BUILT_IN = {
    **dict.fromkeys(("blank", "empty", "zwsp", "wj", "asciidoctor", "backend-html5", "basebackend-html"), ""),
    "sp": " ",
    "nbsp": " ",
    "apos": "'",
    "quot": '"',
    "lsquo": "‘",
    "rsquo": "’",
    "ldquo": "“",
    "rdquo": "”",
    "deg": "°",
    "plus": "&#43;",
    "brvbar": "¦",
    "vbar": "|",
    "amp": "&#38;",
    "lt": "&#60;",
    "gt": "&#62;",
    "startsb": "&#91;",
    "endsb": "&#93;",
    "caret": "&#94;",
    "asterisk": "&#42;",
    "tilde": "&#126;",
    "backslash": "&#92;",
    "backtick": "&#96;",
    "two-colons": "&#58;:",
    "two-semicolons": "&#59;;",
    "cpp": "C&#43;&#43;",
    "cxx": "C&#43;&#43;",
    "pp": "&#43;&#43;",
    "backend": "html5",
    "docdir": ".",
}


class Attributes:
    def __init__(self, id: str) -> None:
        self.values = dict(_BUILT_IN)
        self._id = id
        self._characters = 0  # that references have brought in

    def set(self, name: str, value: str) -> None:
        """`name` is as an entry has it, where a `!` unsets it."""
        key = name.strip("!").lower().replace(" ", "")
        if "!" in name:
            self.values.pop(key, None)
        elif key == "leveloffset" and value.startswith(("+", "-")):
            self.values[key] = str(self.level_offset + whole_number(value))
        else:
            passed = _PASSED.fullmatch(value)
            self.values[key] = self.substitute(passed[1] if passed else value)[:LONGEST_VALUE]

    @property
    def level_offset(self) -> int:
        return whole_number(self.values.get("leveloffset", ""))

    def substitute(self, text: str) -> str:
        """A reference to an attribute that is not set stays as it is."""
        return _REFERENCE.sub(self._value, text) if "{" in text else text

    def _value(self, reference: re.Match[str]) -> str:
        escape, verb, name, argument = reference.groups("")
        if escape:
            return reference[0][1:]
        if verb:
            is_counted = verb != "set" and name in self.values
            value = str(whole_number(self.values[name]) + 1) if is_counted else argument or "1" * (verb != "set")
            self.values[name] = value[:LONGEST_VALUE]
        value = self.values.get(name.lower(), reference[0]) if verb in ("", "counter") else ""
        self._characters += len(value)
        limits.check_length(self._id, self._characters)
        return value


def attribute_list(text: str) -> dict[str, str]:
    """Those without a name are under their position, from "1"."""
    found = (match for match in _LISTED.finditer(text) if match[0])
    return {match[1] or str(at): (match[2] or match[3] or match[4] or "").strip() for at, match in enumerate(found, 1)}


def whole_number(text: str) -> int:
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,9}", text) else 0
