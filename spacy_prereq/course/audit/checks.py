"""The audit's rules, and the moves that would clear their findings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import mean, median

from ...lang import get_language
from ...schema import Concept
from .. import Course
from ..index import Index
from ..phrases import quoted
from ..places import Place
from .findings import Finding, Move
from .ignores import Ignores
from .ordering import OrderCheck
from .reliance import SURE_RELIANCE
from .settings import AuditSettings
from .unchecked import unchecked

POSSIBLE_DEFINITION, SURE_DEFINITION = 0.15, 0.6  # scores of the role `outcome`
WORDS_PER_USE = 1000  # A definition of a term that its page uses more rarely than this is a passing gloss.
# A term that no page explains must be used once in so many of the course's words, within these bounds.
FEWEST_USES, ENOUGH_USES, COURSE_WORDS_PER_USE = 3, 20, 10_000
NEW_TERMS_FLOOR, NEW_TERMS_RATIO = 25, 4  # Too many are more than the floor, and than so many times the median page's.


def audit(course: Course, settings: AuditSettings | None = None) -> list[Finding]:
    """The faults of `course.order`, in reading order, and the checks that could not be made.

    Each finding names its rule, page and line. `settings` says what the audience knows, which rules to leave out, and
    how sure a finding must be.
    """
    return Auditor(course, settings).findings()


def suggest_moves(course: Course, findings: Iterable[Finding], settings: AuditSettings | None = None) -> list[Move]:
    """Moves that each clear several of the findings and cause none, best first.

    `findings` are what `audit` gave for this course, with the same `settings`.
    """
    return Auditor(course, settings).moves(findings)


class Auditor:
    """`audit` and `suggest_moves` for one course, which share their work. `warnings` has faults of ignore comments."""

    def __init__(self, course: Course, settings: AuditSettings | None = None) -> None:
        self._index = Index(course)
        self._settings = settings or AuditSettings()
        self._ignores = Ignores(self._index, self._settings)
        self._order = OrderCheck(self._index, self._ignores, self._settings.confidence)
        self.warnings = self._ignores.warnings

    def findings(self) -> list[Finding]:
        found = [*self._too_soon(), *self._never_explained(), *self._defined_twice(), *self._too_many()]
        found += unchecked(self._index, self._ignores)
        return sorted(
            found, key=lambda each: (self._index.rank.get(each.page, -1), each.line, each.rule, each.concepts)
        )

    def moves(self, findings: Iterable[Finding]) -> list[Move]:
        early = (finding for finding in findings if finding.rule == "used-before-explained")
        return self._order.moves({(finding.page, finding.definition.page) for finding in early if finding.definition})

    def _place(self, page: str, name: str) -> Place:
        return Place.of(page, self._index.occurrences[name][page])

    def _reportable(self, rule: str, page: str, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self._ignores.cover(rule, page, self._place(page, name).line, name)]

    def _finding(self, rule: str, page: str, names: Iterable[str], message: str, teacher: str | None = None) -> Finding:
        concepts = tuple(names)
        definition = self._place(teacher, concepts[0]) if teacher else None
        return Finding(rule, *self._place(page, concepts[0]), message, concepts, definition)

    def _too_soon(self) -> Iterator[Finding]:
        for page in self._index.documents:
            for teacher, concepts in self._order.needed_later(page, self._order.declared).items():
                back = self._order.needs_back(page, teacher)
                rule = "circular-pages" if back else "used-before-explained"
                if names := self._reportable(rule, page, concepts):
                    yield self._finding(rule, page, names, self._too_soon_message(page, teacher, names, back), teacher)

    def _too_soon_message(self, page: str, teacher: str, names: list[str], back: list[str]) -> str:
        if back:
            return f"This page needs {quoted(names)} from {teacher}, and that page needs {quoted(back)} from this one."
        distance = self._index.rank[teacher] - self._index.rank[page]
        later = "on the next page" if distance == 1 else f"{distance} pages later"
        return f"{quoted(names)} {'are' if names[1:] else 'is'} used here, but first explained {later}, in {teacher}."

    def _never_explained(self) -> Iterator[Finding]:
        words = sum(document.words for document in self._index.documents.values())
        often = min(max(FEWEST_USES, words / COURSE_WORDS_PER_USE), ENOUGH_USES)
        for name, pages in self._index.occurrences.items():
            uses = {page: use for page, use in pages.items() if use.role == "prerequisite"}
            if name in self._index.teachers or not uses:
                continue
            sure = (
                sum(use.count for use in uses.values()) >= often
                and max(use.score for use in pages.values()) < POSSIBLE_DEFINITION
                and mean(map(self._index.reliance, uses.values())) >= SURE_RELIANCE
            )
            page, first = next(iter(uses.items()))
            doubtful = first.signposted or not sure
            if doubtful and not any(use.corrected for use in uses.values()):
                continue
            if self._reportable("never-explained", page, [name]):
                users = "this page relies" if len(uses) == 1 else f"{len(uses)} pages rely"
                message = f"No page explains {quoted([name])}, and {users} on it."
                yield self._finding("never-explained", page, [name], message)

    def _defines(self, page: str, concept: Concept) -> bool:
        return concept.corrected or (
            concept.score >= SURE_DEFINITION
            and concept.count * WORDS_PER_USE >= self._index.documents[page].words
            and get_language().defines(concept.evidence.text, concept.name)
            and not get_language().points_elsewhere(concept.evidence.text)
        )

    def _defined_twice(self) -> Iterator[Finding]:
        repeats = defaultdict(list)
        for name, teachers in self._index.teachers.items():
            if len(teachers) < 2:
                continue
            pages = self._index.occurrences[name]
            sure = [page for page, each in pages.items() if each.role == "outcome" and self._defines(page, each)]
            for page in sure[1:]:
                first, again = pages[sure[0]], pages[page]
                if page not in first.links and sure[0] not in again.links:
                    repeats[page, sure[0]].append(name)
        for (page, first_page), concepts in repeats.items():
            if names := self._reportable("defined-twice", page, concepts):
                message = f"{quoted(names)} {'are' if names[1:] else 'is'} defined here and also in {first_page}."
                yield self._finding("defined-twice", page, names, message, first_page)

    def _too_many(self) -> Iterator[Finding]:
        new = defaultdict(list)
        for name, teachers in self._index.teachers.items():
            new[min(teachers, key=self._index.rank.__getitem__)].append(name)
        usual = median(map(len, new.values())) if new else 0
        limit = self._settings.max_new_terms or max(NEW_TERMS_FLOOR, int(NEW_TERMS_RATIO * usual))
        for page, concepts in new.items():
            names = self._reportable("too-many-new-terms", page, concepts)
            if len(names) > limit:
                names.sort(key=lambda name: (self._place(page, name).line, name))
                message = (
                    f"This page brings in {len(names)} new terms; the limit is {limit}, and {usual:.0f} is usual here."
                )
                yield self._finding("too-many-new-terms", page, names, message)
