"""Where in the material something is said."""

from typing import NamedTuple

from ..schema import Concept


class Place(NamedTuple):
    """A sentence, with its page and line."""

    page: str
    line: int
    sentence: str

    @classmethod
    def of(cls, page: str, concept: Concept) -> "Place":
        return cls(page, concept.evidence.line, concept.evidence.text)
