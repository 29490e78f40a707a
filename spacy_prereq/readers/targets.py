"""Turns a link's target into a path."""

import posixpath
import re
from urllib.parse import unquote

_ELSEWHERE = re.compile(r"//|[a-zA-Z][a-zA-Z0-9+.-]*:")


def resolve(base: str, target: str) -> str | None:
    """The normalised path that `target` names from the file `base`; None for an address or a mere fragment.

    A leading slash stands for the root of the material, and a path outside it starts with `..`.
    """
    target = target.strip().replace("\\", "/")
    path = unquote(target.partition("#")[0].partition("?")[0])
    if not path or "\0" in path or _ELSEWHERE.match(target):
        return None
    return posixpath.normpath(path.lstrip("/") if path[0] == "/" else posixpath.join(posixpath.dirname(base), path))
