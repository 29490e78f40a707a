"""The audit of a course, or of a change to one, and the moves that would clear its findings."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from .. import Course
from ..index import Index
from .baseline import unaccepted
from .changes import Changes
from .definitions import defined_twice, never_explained, too_many_new_terms
from .findings import Finding, Move
from .ignores import Ignores
from .moves import MoveSearch
from .ordering import OrderCheck
from .settings import AuditSettings
from .unchecked import unchecked
from .versions import align
from .wording import unmet

MOVABLE = ("used-before-explained", "page-too-early")


def audit(course: Course, settings: AuditSettings | None = None, *, since: Course | None = None) -> list[Finding]:
    """The faults of `course.order`, in reading order, and the checks that could not be made.

    Each finding names its rule, page and line, and says what to do. `settings` says what the audience knows, which
    rules to run, and how sure a finding must be. With `since`, an earlier version of the course, the findings are only
    what has been broken between the two.
    """
    return Auditor(course, settings, since).findings()


def suggest_moves(course: Course, findings: Iterable[Finding], settings: AuditSettings | None = None) -> list[Move]:
    """Moves that each clear several of the findings and cause none, best first.

    `findings` are what `audit` gave for this course, with the same `settings`.
    """
    return Auditor(course, settings).moves(findings)


class Auditor:
    """`audit` and `suggest_moves` for one course, which share their work. `warnings` has faults of ignore comments."""

    def __init__(self, course: Course, settings: AuditSettings | None = None, since: Course | None = None) -> None:
        self._settings = settings or AuditSettings()
        self._versions = align(since, course, self._settings) if since is not None else None
        self._index = Index(self._versions.after if self._versions else course)
        self._ignores = Ignores(self._index, self._settings)
        self._order = OrderCheck(self._index, self._ignores, self._settings)
        self.warnings = self._ignores.warnings

    def findings(self, every: bool = False) -> list[Finding]:
        """With `every`, also those that would come up once a stronger one on their page was settled."""
        if self._versions:
            before = Auditor(self._versions.before, self._settings)
            changes = Changes(before._index, before._order.declared, self._index, self._order, self._versions)
            found = [*self._unmet(changes.needed), *changes.unexplained(self._ignores)]
            known = [entry for finding in (*before._others(), *found) for entry in finding.entries]
            found += unaccepted(self._others(), known)
        else:
            needed = partial(self._order.needed, reading=self._order.declared, every=every)
            found = [*self._unmet(needed), *self._others()]
        rank = self._index.rank
        return sorted(found, key=lambda each: (rank.get(each.page, -1), each.line, each.rule, each.concepts))

    def moves(self, findings: Iterable[Finding]) -> list[Move]:
        early = (finding for finding in findings if finding.rule in MOVABLE and not self._versions)
        pairs = {(finding.page, finding.definition.page) for finding in early if finding.definition}
        return MoveSearch(self._index, self._order).moves(pairs)

    def _unmet(self, needed: Callable[[str], dict[str, list[str]]]) -> Iterator[Finding]:
        for page in self._index.documents:
            is_course = self._order.declared.reach.is_course(page)
            for teacher, concepts in needed(page).items():
                rule, back = self._rule(page, teacher, concepts[0])
                if names := self._ignores.reportable(rule, page, concepts):
                    yield unmet(self._index, rule, page, teacher, names, back, is_course)

    def _rule(self, page: str, teacher: str, name: str) -> tuple[str, list[str]]:
        """And what the teacher needs from the page in turn."""
        order = self._order
        if not order.is_too_soon(page, teacher, order.declared.reach):
            return "unlinked-term", []
        use = self._index.occurrences[name][page]
        if not (use.corrected or order.declared.lacks(page, use, teacher)):
            return "page-too-early", []
        back = order.needs_back(page, teacher)
        return "circular-pages" if back else "used-before-explained", back

    def _others(self) -> Iterator[Finding]:
        index, ignores, unasked = self._index, self._ignores, self._settings.unasked
        yield from never_explained(index, ignores, is_asked="never-explained" not in unasked)
        if "defined-twice" not in unasked:
            yield from defined_twice(index, ignores)
        if "too-many-new-terms" not in unasked:
            yield from too_many_new_terms(index, ignores, self._settings.max_new_terms)
        yield from unchecked(index, ignores)
