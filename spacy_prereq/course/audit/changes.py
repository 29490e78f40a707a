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
from .ordering import OrderCheck, strongest
from .reach import is_news
from .reliance import Reading, Use, explains
from .wording import place, relying, unexplained

# The odds of a need are multiplied by these: for a term that is newly used, and one whose explanation has moved away.
NEW_USE_ODDS, MOVED_ODDS = 40, 12
NEW_PAGE_ODDS = 3  # and those of any fault, on a page that is new
NEW_TERM_RELIANCE = 0.1


class Changes:
    """`before` is the earlier version, as `versions.align` gives it, with its `reading`."""

    def __init__(self, before: Index, reading: Reading, after: Index, order: OrderCheck, edited: set[str]) -> None:
        self._before, self._reading, self._after, self._order, self._edited = before, reading, after, order, edited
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
            return order.needed(page, order.declared, NEW_PAGE_ODDS, every=True)
        names = (concept.name for concept in self._after.documents[page].concepts)
        if page not in self._edited and not self._is_reordered and self._retaught.isdisjoint(names):
            return {}
        for use in order.unmet_uses(page, order.declared, only=lambda concept: self._weight(page, concept) > 0):
            if self._counts(page, use):
                odds[use.teacher][use.concept.name] = self._weight(page, use.concept) * use.odds("need")
        return {teacher: strongest(each) for teacher, each in odds.items() if order.is_sure(sum(each.values()))}

    def _weight(self, page: str, concept: Concept) -> float:
        """Zero, unless the change has made the use, or has taken from its reader what explained it."""
        old = self._before.occurrences.get(concept.name, {}).get(page)
        if old is None:
            return NEW_USE_ODDS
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
            if name in after.teachers:
                continue
            teacher = self._reading.best_teacher(name)
            users = [page for page, use in pages.items() if self._relies(page, use, teacher)]
            if users and ignores.reportable("never-explained", users[0], [name]):
                yield self._removed(name, teacher, users) if teacher else unexplained(after, name, users)

    def _relies(self, page: str, use: Concept, teacher: str | None) -> bool:
        if teacher:
            was = self._before.occurrences[use.name].get(page)
            is_used = use.role == "prerequisite" or bool(was and was.role != "outcome" and was.count > 1)
            return is_used and not is_news(page) and (page != teacher or use.count >= FEWEST_USES)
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
        users = [page for page in users if page != teacher] or users
        old = self._before.outcomes[teacher][name]
        was = f" It was: “{old.evidence.text}”" if old.defined else ""
        message = f"{teacher} no longer explains {quoted([name])}, and {relying(users)} on it.{was}"
        advice = "Put the explanation back, or reword the pages that rely on it."
        return Finding("never-explained", *place(self._after, users[0], name), message, (name,), advice=advice)
