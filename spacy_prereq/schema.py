"""The records that pass between the stages, and the errors."""

from bisect import bisect_right
from dataclasses import dataclass, field
from enum import IntFlag
from operator import itemgetter
from typing import Literal, NamedTuple


class InputError(ValueError):
    """Unusable input. The message is one line that names the file and the cause."""


class PluginError(InputError):
    """A plug-in is unknown, or failed to load."""


# What a reader gives. Offsets count the characters of `Source.text`.


class Style(IntFlag):
    BOLD = 1
    ITALIC = 2
    COLORED = 4
    BIG = 8
    HEADING = 16
    CODE = 32
    TERM = 64
    FORMULA = 128


PLACED_BY_PREVIOUS = "the previous course"  # as `Document.placed_by` has it
BlockKind = Literal["paragraph", "heading", "item", "cell", "caption"]
LineUnit = Literal["line", "page", "slide", "paragraph", "second"]


class Block(NamedTuple):
    start: int
    end: int
    kind: BlockKind = "paragraph"
    level: int = 0  # 1 to 6 for a heading


class Run(NamedTuple):
    """A stretch of one style. Runs are sorted, never overlap or cross a block, and leave plain text out."""

    start: int
    end: int
    style: int
    marker: str = ""  # the class of the inline element, by which a site may mark its terms with no visible style


class Link(NamedTuple):
    start: int
    end: int
    target: str  # as written


class Listing(NamedTuple):
    """A code block or display formula, kept out of the prose, and the offset at which it stood."""

    offset: int
    kind: Literal["code", "formula"]
    text: str


class Figure(NamedTuple):
    """A picture that a source format names, and the offset at which it stood."""

    offset: int
    targets: tuple[str, ...]  # the paths that it may have, from the file's folder or one above, perhaps with no ending
    description: str = ""


class Comment(NamedTuple):
    """What follows `spacy-prereq:` in a source comment, such as `ignore velocity`."""

    line: int
    text: str


class Cut(NamedTuple):
    """Where a file's own outline or spine starts a part."""

    offset: int
    level: int
    title: str


@dataclass(frozen=True, slots=True)
class Navigation:
    """What a page says of its place among others. Targets are as written."""

    next: str | None = None
    previous: str | None = None
    menus: tuple[tuple[str, ...], ...] = ()  # each table of contents, sidebar or toctree
    position: float | None = None  # from front matter, or a part's number within its file
    address: str | None = None  # where the page was published
    listing: tuple[str, str, int] | None = None  # in a site's order: its key, what declares it, and the file's place


@dataclass(slots=True)
class Source:
    """One document as a reader sees it. Blocks are joined by one blank line; other white space is one space."""

    id: str
    title: str
    text: str
    blocks: list[Block] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    lines: list[tuple[int, int]] = field(default_factory=list)  # (offset, the line, page or slide that starts there)
    line_unit: LineUnit = "line"
    comments: list[Comment] = field(default_factory=list)
    outline: list[Cut] = field(default_factory=list)
    navigation: Navigation = Navigation()
    warnings: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)  # for the cartridge; the analysis has no use for them

    def line_at(self, offset: int) -> int:
        """The line, page or slide on which this place in the text stands."""
        return self.lines[max(bisect_right(self.lines, offset, key=itemgetter(0)) - 1, 0)][1] if self.lines else 1


class Term(NamedTuple):
    """An entry of a concept list."""

    name: str
    aliases: tuple[str, ...] = ()


class Notice(NamedTuple):
    """Why a file was skipped, or what a user should know about one that was read."""

    id: str
    reason: str


# What a course holds.

Role = Literal["outcome", "prerequisite", "mention"]
PageKind = Literal["lesson", "overview", "reference", "exercise", "other"]


class Evidence(NamedTuple):
    """For an outcome, the sentence that defines or best shows it; for the other roles, the first use."""

    text: str
    line: int


class Heading(NamedTuple):
    text: str
    line: int


@dataclass(slots=True)
class Concept:
    """A concept on one page. Its name is the same on every page."""

    name: str
    role: Role
    score: float  # the probability of `outcome`
    count: int
    evidence: Evidence
    signposted: bool = False  # the page says that it is explained later or elsewhere
    links: tuple[str, ...] = ()  # the documents that the sentences of its mentions link to
    reliance: float = 0.0  # the probability, from content alone, that the page takes it as already explained
    corrected: bool = False  # its role was set by a correction
    main: bool = False  # an outcome that the page is there to teach
    defined: bool = False  # an outcome whose evidence defines it, which makes it a glossary entry
    focus: float = 0.0  # for an outcome, the probability that it is main
    need: float = 0.0  # the probability, from content alone, that a reader who lacks it is lost on this page
    linked: bool = False  # one of its uses here is the text of a link, wherever that leads

    def __post_init__(self) -> None:
        """An outcome is `main`, `defined` or both, and is both where nothing says which. No other role is either."""
        if self.role != "outcome":
            self.main = self.defined = False
        elif not (self.main or self.defined):
            self.main = self.defined = True


@dataclass(slots=True)
class Document:
    id: str
    title: str
    concepts: list[Concept]
    words: int = 0
    placed_by: str = "content"  # or the declaration that placed it, such as "next links"
    confidence: float | None = None  # the expected share of related pages that are on the right side of it
    anywhere: bool = False  # nothing ties it to a place in the order
    line_unit: str = "line"
    comments: tuple[Comment, ...] = ()
    kind: PageKind = "lesson"
    source: str = ""  # the name of the tutorial, book or site that it is part of; empty if nothing names one
    # The ids of the pages that teach so nearly the same that a learner needs only one. Each of them names it in turn.
    alternatives: tuple[str, ...] = ()
    left_out: bool = False  # a correction keeps it out of every plan and path; it keeps its place in the order
    headings: tuple[Heading, ...] = ()  # below its title
    code_lines: int = 0
    formulas: int = 0  # displayed ones
    inline_formulas: int = 0
    links: tuple[str, ...] = ()  # the other documents that it links to
    word_index: str = field(default="", repr=False)  # see `text.word_index`
    kept: bool = False  # a correction says that other sources' lessons do not cover it
    # Where an order is declared, what content alone says, for the audit to hold against it: the page's place, which is
    # higher for a later one, and the probability that it needs each of the likeliest pages.
    level: float = 0.0
    draws_on: dict[str, float] = field(default_factory=dict)

    def named(self, role: Role) -> list[str]:
        return [concept.name for concept in self.concepts if concept.role == role]


@dataclass(slots=True)
class Edge:
    """`source` should be read before `target`."""

    source: str
    target: str
    weight: float
    concepts: tuple[str, ...]
    reversed: bool = False
    # For a forward reference, whose source a declared order puts later: the probability that the target needs it all
    # the same. Its `weight` is then held below that of an earlier page.
    forward: float = 0.0


@dataclass(slots=True)
class ConceptEdge:
    """The concept `target` needs the concept `source`."""

    source: str
    target: str
    weight: float  # the probability that it does
    page: str = ""  # where `evidence` stands; empty for a correction that no sentence bears out
    evidence: Evidence = Evidence("", 0)  # noqa: RUF009 - a tuple
    corrected: bool = False


class Topic(NamedTuple):
    name: str
    documents: tuple[str, ...]


class Chain(NamedTuple):
    """Documents in the order that their authors declare, and what declares it."""

    ids: tuple[str, ...]
    evidence: str


# What training reads.


class Labels(NamedTuple):
    """What is known of one page of a book. The book's concept list is every name that its pages' labels hold."""

    book: str = ""
    position: int = 0
    outcomes: tuple[str, ...] = ()
    others: tuple[str, ...] = ()  # known not to be outcomes here
    unlabelled: tuple[str, ...] = ()
    complete: bool = True  # whatever is not among `outcomes` is not one
    defining: tuple[tuple[int, int], ...] = ()  # the offsets of the mentions that define the outcomes
    family: str = ""  # related books, which cross-validation keeps together
    topic: str = ""
    requires: tuple[str, ...] = ()  # the ids of the earlier pages that it refers to
    cut_from: str = ""  # for a copy of a book that is cut into other pages: that book
    cut_into: str = ""  # and what its pages are: "subsections", "chapters", or "passages", which have no order
    needed: tuple[str, ...] = ()  # those of `others` that are known to be prerequisites
    mentioned: tuple[str, ...] = ()  # and known not to be
    given: tuple[str, ...] | None = None  # where the shipped model guessed the rest: the names that a user labelled
    glossary: bool = True  # the outcomes are what the page defines, and not all that it teaches
    placed: bool = False  # an analysis is told the page's position
