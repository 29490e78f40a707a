"""What a change has broken. That a use is new is evidence in itself, so less is asked of it than on untouched pages."""

from collections import defaultdict
from collections.abc import Iterator

from ...schema import Concept
from ..index import Index
from ..phrases import quoted
from .definitions import FEWEST_USES
from .findings import Finding
from .ignores import Ignores
from .linking import is_term_of_art
from .losses import keeps_words
from .ordering import OrderCheck, strongest
from .reach import is_news
from .reliance import Reading, Use, explains
from .versions import Versions
from .wording import place, relying, unexplained

# The odds of a need are multiplied by these: for a term that is newly used, and one whose explanation has moved away.
NEW_USE_ODDS, MOVED_ODDS = 40, 12
NEW_TERM_RELIANCE = 0.1
MOVED_SCORE = 0.5  # the share of its score that an explanation keeps on another page


class Changes:
    """`before` is the earlier version, as `versions.align` gives it, with its `reading`."""

    def __init__(self, before: Index, reading: Reading, after: Index, order: OrderCheck, versions: Versions) -> None:
        self._before, self._reading, self._after, self._order = before, reading, after, order
        self._edited, self._lost = versions.edited, versions.lost
        # Unless pages have changed places, only a term whose teachers differ can fail on a page that was not edited.
        kept = [page for page in before.rank if page in after.rank]
        self._is_reordered = kept != [page for page in after.rank if page in before.rank]
        self._retaught = {
            name for name, pages in before.teachers.items() if {*pages} != {*after.teachers.get(name, ())}
        }

    def needed(self, page: str) -> dict[str, list[str]]:
        """As `OrderCheck.needed`, but only what the page did not lack before."""
        order, odds = self._order, defaultdict[str, dict[str, float]](dict)
        if page not in self._before.rank:
            return order.needed(page, order.declared)
        names = (concept.name for concept in self._after.documents[page].concepts)
        if page not in self._edited and not self._is_reordered and self._retaught.isdisjoint(names):
            return {}
        for use in order.unmet_uses(page, order.declared, only=lambda concept: self._weight(page, concept) > 0):
            if self._counts(page, use):
                odds[use.teacher][use.concept.name] = self._weight(page, use.concept) * use.odds
        by_terms = {teacher: strongest(each) for teacher, each in odds.items() if order.is_sure(sum(each.values()))}
        return self._passed(page) | by_terms

    def _passed(self, page: str) -> dict[str, list[str]]:
        """The pages that it builds on, and that have moved from before it to after it."""
        order, then, now = self._order, self._before.rank, self._after.rank
        needed = order.needed(page, order.declared, every=True) if self._is_reordered else {}
        return {id: each for id, each in needed.items() if then.get(id, len(then)) < then[page] and now[id] > now[page]}

    def _weight(self, page: str, concept: Concept) -> float:
        """Zero, unless the change has made the use, or has taken from its reader what explained it."""
        old = self._before.occurrences.get(concept.name, {}).get(page)
        if old is None:  # The words may be old, and only the model's taking them for a term new.
            then, now = self._before.documents[page], self._after.documents[page]
            return 0 if keeps_words(now, then, concept.evidence.text) else NEW_USE_ODDS
        if not self._reading.is_unmet(page, old):
            return MOVED_ODDS
        return NEW_USE_ODDS if concept.count > old.count and old.role == "mention" else 0

    def _counts(self, page: str, use: Use) -> bool:
        """Outside a course, an everyday word is no fault. Nor is an old term that only now has a teacher."""
        name = use.concept.name
        if name not in self._before.teachers and page not in self._edited:
            return False
        reach = self._order.declared.reach
        in_course = reach.is_course(page) and reach.in_sequence(page, use.teacher)
        return in_course or use.concept.role == "prerequisite" or is_term_of_art(self._after, name)

    def unexplained(self, ignores: Ignores) -> Iterator[Finding]:
        """The terms that have lost their only explanation, and the new ones that have none."""
        after = self._after
        for name, pages in after.occurrences.items():
            if teacher := self._lost.get(name):
                users = [] if self._is_explained(name, teacher) else self._users(name, teacher)
            else:
                users = [] if name in after.teachers else [page for page in pages if self._brings_in(page, pages[page])]
            if users and ignores.reportable("never-explained", users[0], [name]):
                yield self._removed(name, teacher, users) if teacher else unexplained(after, name, users)

    def _is_explained(self, name: str, teacher: str) -> bool:
        """Whether another page defines a lost term, or the change has moved its explanation there."""
        before = self._before.occurrences[name]
        for page, use in self._after.occurrences[name].items():
            has_grown = page in self._edited and use.count > (before[page].count if page in before else 0)
            is_like = explains(use) or use.score >= MOVED_SCORE * before[teacher].score
            if page != teacher and (use.defined or (has_grown and is_like) or (use.corrected and explains(use))):
                return True
        return False

    def _users(self, name: str, teacher: str) -> list[str]:
        """The pages that need a lost term, or failing those, that use it. The one that needs it most is first."""
        uses = {page: use for page, use in self._after.occurrences[name].items() if page != teacher}
        users = [page for page, use in uses.items() if not (explains(use) or is_news(page))]
        users.sort(key=lambda page: -uses[page].need)
        return [page for page in users if uses[page].role == "prerequisite"] or users

    def _brings_in(self, page: str, use: Concept) -> bool:
        return (
            page in self._edited
            and use.name not in self._before.occurrences
            and use.count >= FEWEST_USES
            and not explains(use)
            and (use.role == "prerequisite" or use.reliance >= NEW_TERM_RELIANCE)
            and not (use.signposted or use.linked or is_news(page))
            and is_term_of_art(self._after, use.name)
        )

    def _removed(self, name: str, teacher: str, users: list[str]) -> Finding:
        old = self._before.occurrences[name][teacher]
        was = f" It was: “{old.evidence.text}”" if old.defined else ""
        message = f"{teacher} no longer explains {quoted([name])}, and {relying(users)} on it.{was}"
        advice = "Put the explanation back, or reword the pages that rely on it."
        return Finding("never-explained", *place(self._after, users[0], name), message, (name,), advice=advice)
