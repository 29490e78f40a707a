"""The audit's rules, and the moves that would clear their findings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from statistics import median
from typing import Literal

from ..course import Course
from .findings import Finding, Move, Place, quoted
from .ignores import Ignores
from .index import Index
from .reliance import Reliance, early_uses, weigh
from .settings import AuditSettings

SURE_DEFINITION = 0.9
UNEXPLAINED_PAGES, UNEXPLAINED_COUNT = 3, 10
NEW_TERMS_FLOOR, NEW_TERMS_RATIO = 25, 4


def audit(course: Course, settings: AuditSettings | None = None) -> list[Finding]:
    """The faults of `course.order`, in reading order."""
    return Auditor(course, settings).findings()


def suggest_moves(course: Course, findings: Iterable[Finding], settings: AuditSettings | None = None) -> list[Move]:
    """Moves that each clear several of the findings and cause none, best first."""
    return Auditor(course, settings).moves(findings)


class Auditor:
    def __init__(self, course: Course, settings: AuditSettings | None = None) -> None:
        self._index = Index(course)
        self._settings = settings or AuditSettings()
        self._ignores = Ignores(self._index, self._settings)
        self.warnings = self._ignores.warnings

    def findings(self) -> list[Finding]:
        found = [*self._too_soon(), *self._never_explained(), *self._defined_twice(), *self._too_many()]
        return sorted(found, key=lambda each: (self._index.rank[each.page], each.line, each.rule, each.concepts))

    def _place(self, page: str, name: str) -> Place:
        return Place.of(page, self._index.occurrences[name][page])

    def _reportable(self, rule: str, page: str, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self._ignores.cover(rule, page, self._place(page, name).line, name)]

    def _finding(self, rule: str, page: str, names: Iterable[str], message: str, teacher: str | None = None) -> Finding:
        concepts = tuple(names)
        definition = self._place(teacher, concepts[0]) if teacher else None
        return Finding(rule, *self._place(page, concepts[0]), message, concepts, definition)

    def _reliances(self, names: Iterable[str], rank: Mapping[str, float]) -> Iterator[Reliance]:
        """Each page that surely relies on a later one, for these concepts."""
        for (page, teacher), strengths in early_uses(self._index, names, rank).items():
            # With no rule named, only the audience's knowledge and a comment about the term or line apply.
            if kept := self._reportable("", page, strengths):
                reliance = weigh(self._index, page, teacher, {name: strengths[name] for name in kept})
                if reliance.confidence >= self._settings.confidence:
                    yield reliance

    def _if_moved(self, page: str, place: float) -> list[Reliance]:
        """What would be wrong between `page` and the others, if it stood at `place`."""
        names = [concept.name for concept in self._index.documents[page].concepts]
        rank: dict[str, float] = {**self._index.rank, page: place}
        return [each for each in self._reliances(names, rank) if page in (each.page, each.teacher)]

    def _too_soon(self) -> Iterator[Finding]:
        rank = self._index.rank
        for page, teacher, concepts, _ in self._reliances(self._index.teachers, rank):
            swapped = self._reliances(self._index.documents[page].named("outcome"), {**rank, teacher: rank[page] - 0.5})
            back = next((each for each in swapped if (each.page, each.teacher) == (teacher, page)), None)
            rule = "circular-pages" if back else "used-before-explained"
            if names := self._reportable(rule, page, concepts):
                distance = rank[teacher] - rank[page]
                later = "on the next page" if distance == 1 else f"{distance} pages later"
                if back:
                    needs = f"This page needs {quoted(names)} from {teacher}"
                    message = f"{needs}, and that page needs {quoted(back.concepts)} from this one."
                else:
                    verb = "are" if names[1:] else "is"
                    message = f"{quoted(names)} {verb} used here, but first explained {later}, in {teacher}."
                yield self._finding(rule, page, names, message, teacher)

    def _never_explained(self) -> Iterator[Finding]:
        for name, pages in self._index.occurrences.items():
            if name in self._index.teachers:
                continue
            uses = {page: use for page, use in pages.items() if use.role == "prerequisite"}
            heavy = len(uses) >= UNEXPLAINED_PAGES and sum(use.count for use in uses.values()) >= UNEXPLAINED_COUNT
            if not (heavy or any(use.corrected for use in uses.values())):
                continue
            page, first = next(iter(uses.items()))
            if not (first.signposted or first.links) and self._reportable("never-explained", page, [name]):
                users = "this page relies" if len(uses) == 1 else f"{len(uses)} pages rely"
                message = f"No page explains {quoted([name])}, and {users} on it."
                yield self._finding("never-explained", page, [name], message)

    def _defined_twice(self) -> Iterator[Finding]:
        repeats = defaultdict(list)
        for name, teachers in self._index.teachers.items():
            pages = self._index.occurrences[name]
            sure = sorted(
                (page for page in teachers if pages[page].score >= SURE_DEFINITION), key=self._index.rank.__getitem__
            )
            for page in sure[1:]:
                first, again = pages[sure[0]], pages[page]
                if not (first.signposted or again.signposted or page in first.links or sure[0] in again.links):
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

    def moves(self, findings: Iterable[Finding]) -> list[Move]:
        rank = self._index.rank
        pairs = {
            (each.page, each.definition.page)
            for each in findings
            if each.rule == "used-before-explained" and each.definition
        }
        options: list[tuple[Move, set[tuple[str, str]]]] = []
        for page, count in Counter(page for pair in sorted(pairs) for page in pair).items():
            if count < 2:
                continue
            now = {(each.page, each.teacher) for each in self._if_moved(page, rank[page])}
            places: list[tuple[Literal["before", "after"], str]] = [
                ("after", late) for user, late in pairs if user == page
            ]
            places += [("before", user) for user, late in pairs if late == page]
            for side, anchor in sorted(places):
                place = rank[anchor] + (0.5 if side == "after" else -0.5)
                then = {(each.page, each.teacher) for each in self._if_moved(page, place)}
                if then <= now:
                    cleared = pairs & (now - then)
                    options.append((Move(page, side, anchor, len(cleared)), cleared))
        options.sort(key=lambda option: (-option[0].clears, abs(rank[option[0].page] - rank[option[0].anchor])))
        moves = []
        for move, cleared in options:
            if move.clears > 1 and cleared <= pairs:
                moves.append(move)
                pairs -= cleared
        return moves
