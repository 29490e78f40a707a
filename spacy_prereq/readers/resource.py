"""What a reader is given."""

from collections.abc import Callable, Container
from dataclasses import dataclass

from ..schema import Source


@dataclass(frozen=True, slots=True)
class IncludeRules:
    """What the material as a whole decides about one file's includes."""

    main: str = ""  # the file of its book whose macros or attributes hold in it
    chapters: tuple[str, ...] = ()  # the files that are documents of their own, and are not read where included
    excluded: Container[str] = ()  # the files that are unpublished, or that the user has left out
    holds_chapters: bool = False  # it includes some, and so may have no text of its own


NO_RULES = IncludeRules()


@dataclass(frozen=True, slots=True)
class Resource:
    """A file's bytes, and the only way for a reader to reach another file.

    `load` takes a normalised POSIX path, relative to the material's root as `id` is. It returns None for a missing
    file, and raises PermissionError for one that lies outside the material.
    """

    id: str
    data: bytes
    load: Callable[[str], bytes | None] = lambda path: None
    includes: IncludeRules = NO_RULES
    notes: bool = False  # the user asked for speaker notes, which are otherwise left out


Reader = Callable[[Resource], Source]
