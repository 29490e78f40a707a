"""Finds the tokens and signatures in a web address, which must not be saved with a page or handed on with it."""

import re

from selectolax.lexbor import LexborHTMLParser

_SURE_NAME = re.compile(
    r"(?!.*(?:page|next|continuation|cursor))(?:.*(?:token|secret|password|passwd|signature|credential|session_?id|"
    r"(?:api|access|auth|private|sess|subscription)[-_]?key(?:id)?)|auth|authorization|tempauth|jwt|sig|verifier|"
    r"phpsessid|samlrequest|samlresponse)",
    re.IGNORECASE,
)
# These also name a lesson, as `?code=CS101` does, so they count only with a value that no one would type.
_DOUBTFUL_NAMES = {"code", "key", "session", "sid", "ticket"}
_RANDOM_VALUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z0-9]{16})")
_PARAMETER = re.compile(r"(?<=[?&;#])([\w.-]{1,60})=([^&;#?\s\"'()<>]*+)&?")
_LOOSE_END = re.compile(r"[?&;]++(?=#|$)|#$")
_USER = re.compile(r"(?<=://)[^/?#@\s]*+@")


def _is_secret(parameter: re.Match[str]) -> bool:
    name, value = parameter.groups()
    return bool(_SURE_NAME.fullmatch(name) or (name.lower() in _DOUBTFUL_NAMES and _RANDOM_VALUE.match(value[:200])))


def secrets_in(address: str) -> list[str]:
    """The values of the parameters that grant access."""
    return [parameter[2] for parameter in _PARAMETER.finditer(address) if _is_secret(parameter)]


def without_secrets(address: str) -> str:
    """The address less its user name and password, and the parameters that grant access."""
    if "@" in address:
        address = _USER.sub("", address)
    if "=" not in address:
        return address
    cleaned = _PARAMETER.sub(lambda parameter: "" if _is_secret(parameter) else parameter[0], address)
    return address if cleaned == address else _LOOSE_END.sub("", cleaned)


def remove_secrets(tree: LexborHTMLParser) -> None:
    """From every attribute of a page, and from the hidden fields of its forms. Its text is the author's, and stays."""
    for node in tree.css("*"):
        for name, value in node.attributes.items():
            if value and (cleaned := without_secrets(value)) != value:
                node.attrs[name] = cleaned
    for attribute, selector in (("value", "input[type=hidden i][value]"), ("content", "meta[name][content]")):
        for node in tree.css(selector):
            if _SURE_NAME.fullmatch(node.attrs.get("name") or ""):
                node.attrs[attribute] = ""
