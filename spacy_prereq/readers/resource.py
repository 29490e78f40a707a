"""What a reader is given."""

from collections.abc import Callable
from dataclasses import dataclass

from ..schema import Source


@dataclass(frozen=True, slots=True)
class Resource:
    """A file's bytes, and the only way for a reader to reach another file.

    `load` takes a normalised POSIX path, relative to the material's root as `id` is. It returns None for a missing
    file, and raises PermissionError for one that lies outside the material.
    """

    id: str
    data: bytes
    load: Callable[[str], bytes | None] = lambda path: None


Reader = Callable[[Resource], Source]
