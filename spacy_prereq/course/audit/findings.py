"""What the audit reports."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ..places import Place

RULES = {
    "used-before-explained": "A page relies on a term that only a later page explains.",
    "page-too-early": "A page builds on a later one, though its reader has met its terms.",
    "unlinked-term": "A page of a docs site relies on a term that another part explains, and does not link to it.",
    "never-explained": "Pages rely on a term that no page explains.",
    "defined-twice": "Two pages each define the same term.",
    "circular-pages": "Two pages each rely on a term that the other explains.",
    "too-many-new-terms": "A page brings in too many new terms at once.",
    "unchecked-page": "A page, or a file that it includes, could not be read.",
    "unchecked-order": "The declared order leaves pages out, so their places could not be checked.",
}

# On sound pages most of their findings are wrong, so they run only when asked for; the first does in clear cases.
OFF_BY_DEFAULT = ("never-explained", "defined-twice", "too-many-new-terms")
# These are one fault, which only the place of the explanation tells apart.
UNMET = ("used-before-explained", "unlinked-term", "circular-pages", "page-too-early")


class Entry(NamedTuple):
    """What a baseline remembers. It holds no line and no sentence, so edits nearby leave it standing."""

    rule: str
    page: str
    concept: str


class Target(NamedTuple):
    """The part of a page that explains a term. With no heading, it is the page's top."""

    page: str
    heading: str = ""
    line: int = 1


@dataclass(frozen=True)
class Finding:
    """One fault of a course: the rule that it breaks, and where."""

    rule: str
    page: str
    line: int
    sentence: str
    message: str
    concepts: tuple[str, ...]
    definition: Place | None = None
    unchecked: tuple[str, ...] = ()  # the pages that a check could not be made of
    advice: str = ""  # what to do about it
    link: Target | None = None  # where a link from the first use should lead, if that would settle it

    def to_dict(self) -> dict[str, Any]:
        definition = self.definition._asdict() if self.definition else None
        return vars(self) | {
            "concepts": list(self.concepts),
            "definition": definition,
            "unchecked": list(self.unchecked),
            "link": self.link._asdict() if self.link else None,
        }

    @property
    def entries(self) -> list[Entry]:
        if self.unchecked:
            return [Entry(self.rule, page, "") for page in self.unchecked]
        if self.rule == "unchecked-order":  # No order is declared at all, whatever pages are added.
            return [Entry(self.rule, "", "")]
        if self.rule == "too-many-new-terms":
            return [Entry(self.rule, self.page, "")]
        # A missing or repeated definition is the same fault whichever page now comes first.
        page = "" if self.rule in ("never-explained", "defined-twice") else self.page
        rule = UNMET[0] if self.rule in UNMET else self.rule
        return [Entry(rule, page, concept) for concept in self.concepts]


@dataclass(frozen=True)
class Move:
    """A change to the order that would clear some findings."""

    page: str
    side: Literal["before", "after"]
    anchor: str
    clears: int

    @property
    def message(self) -> str:
        return f"Moving {self.page} to just {self.side} {self.anchor} would clear {self.clears} findings."

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))
