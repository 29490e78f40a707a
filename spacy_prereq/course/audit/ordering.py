"""Which pages a page needs that its reader has not met."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from ...schema import Concept
from .. import Course
from ..index import Index
from .ignores import Ignores
from .linking import is_dwelt_on, is_term_of_art, is_worth_a_link, may_differ_in_sense, names_file
from .models import odds_of
from .passages import early_use
from .placement import Basis, Placement
from .reach import Reach, is_news, sections_of
from .reliance import Reading, Timeline, Use, explains
from .settings import AuditSettings

LEAST_SHARE = 0.05  # of the strongest term's odds, for another term to be named beside it
FURTHER_ODDS = 5  # In a course, a page's further findings must be this many times as sure as its first.
LINK_ODDS = 3  # A link costs its author less than a move does, so it is advised on weaker evidence.
NO_NEW_TERM_SHARE = 1 / 2  # of the odds that a page is misplaced, where its reader has met each of its terms
PLAIN_NEED_SHARE = 1 / 4  # of the odds of a need, where nothing else shows that the order is at fault
UNJUDGED = ("overview", "other")  # An overview is there to name what is coming.


def declares_order(course: Course) -> bool:
    return any(page.placed_by not in ("content", "corrections") for page in course.documents)


def unlisted(course: Course) -> list[str]:
    """The pages that a declared order leaves out. Their places are guesses, for which no author is to blame."""
    return [page.id for page in course.documents if page.placed_by == "content"] if declares_order(course) else []


class OrderCheck:
    def __init__(self, index: Index, ignores: Ignores, settings: AuditSettings) -> None:
        self._index, self._ignores, self.is_sure = index, ignores, settings.is_sure
        self._sections = sections_of(index.rank, settings.read_as)
        self._links_sections = "unlinked-term" in settings.enable  # Across a site, a heading is often another sense.
        self._unlisted = set(unlisted(index.course))
        self._is_declared, self._placement = declares_order(index.course), Placement(index)
        self._timelines: dict[str, Timeline] = {}
        self.declared = self.reading({})

    def reading(self, moved: Mapping[str, float]) -> Reading:
        return Reading(self._index, Reach(self._index, self._sections, moved), self._timelines)

    def needed(self, page: str, reading: Reading, every: bool = False) -> dict[str, list[str]]:
        """The pages that `page` surely needs and its reader has not met, each with its concepts, strongest first.

        In a course, the strongest stands for the less sure ones, unless `every` one is wanted.
        """
        odds, names = defaultdict[str, float](float), defaultdict[str, dict[str, float]](dict)
        uses = list(self.unmet_uses(page, reading))
        for use in uses:
            names[use.teacher][use.concept.name] = own = self._odds(page, use, uses, reading)
            odds[use.teacher] += own
        for basis, terms, factor in self.later_bases(page, reading):
            if (own := factor * odds_of(basis.signs)) > odds[basis.page]:
                odds[basis.page], names[basis.page] = own, terms
        sure = sorted((each for each in odds if self.is_sure(odds[each])), key=odds.__getitem__, reverse=True)
        if reading.reach.is_course(page) and not every:
            sure[1:] = [each for each in sure[1:] if self.is_sure(odds[each] / FURTHER_ODDS)]
        return {teacher: strongest(names[teacher]) for teacher in sure}

    def later_bases(self, page: str, reading: Reading) -> Iterator[tuple[Basis, dict[str, float], float]]:
        """Those that its author can be blamed for: each with the weights of its terms, and a factor for its odds."""
        reach = reading.reach
        for basis in self._placement.later_bases(page, reading) if self._is_judged(page) else ():
            if {page, basis.page} & self._unlisted or not self.is_too_soon(page, basis.page, reach):
                continue
            if not reading.can_teach(basis.page) or self._is_settled(page, basis, reading):
                continue
            terms, factor = [each for each in basis.terms if reading.lacks(page, each, basis.page)], 1.0
            if reach.is_docs:  # Its pages on one subject are much alike, so the order alone shows too little.
                terms = [
                    each for each in terms if self._matters_on_site(page, reading.use(page, each, basis.page), reach)
                ]
            is_told = reach.is_docs or basis.terms[0].linked
            if not terms and self._is_declared and reach.is_course(page) and (basis.link == "back" or not is_told):
                terms, factor = basis.terms[:1], NO_NEW_TERM_SHARE
            if terms := [each for each in terms if not (self._is_ignored(page, each) or each.corrected)]:
                yield basis, {each.name: basis.ties[each.name] for each in terms}, factor

    def _is_settled(self, page: str, basis: Basis, reading: Reading) -> bool:
        """Whether its author has dealt with the term that a finding would name first, lest another take its turn."""
        new = (each for each in basis.terms if not (explains(each) or reading.is_explained_before(page, each.name)))
        first = next(new, basis.terms[0])
        is_told = basis.link == "ahead" or first.signposted or basis.page in first.links
        return self._is_ignored(page, first) or (is_told and basis.link != "back")

    def unmet_uses(self, page: str, reading: Reading, only: Callable[[Concept], bool] = bool) -> Iterator[Use]:
        """Those for which the page's author can be blamed."""
        is_judged = self._is_judged(page)
        if not (is_judged or any(concept.corrected for concept in self._index.documents[page].concepts)):
            return
        for use in reading.unmet_uses(page, only):
            is_guess = reading.reach.in_sequence(page, use.teacher) and {page, use.teacher} & self._unlisted
            if not self._is_ignored(page, use.concept) and (use.concept.corrected or (is_judged and not is_guess)):
                yield use

    def _is_judged(self, page: str) -> bool:
        return self._index.documents[page].kind not in UNJUDGED and not (self._sections and is_news(page))

    def _is_ignored(self, page: str, concept: Concept) -> bool:
        """Whatever the rule."""
        return self._ignores.cover("", page, concept.evidence.line, concept.name)

    def is_too_soon(self, page: str, teacher: str, reach: Reach) -> bool:
        """Whether the order is at fault. Otherwise only a link is missing: nobody reads up to a reference page."""
        kinds = {self._index.documents[each].kind for each in (page, teacher)}
        return reach.in_sequence(page, teacher) and not (reach.is_docs and "reference" in kinds)

    def _odds(self, page: str, use: Use, uses: Sequence[Use], reading: Reading) -> float:
        """That the use is a fault by itself. `uses` are all the unmet ones of the page."""
        if use.concept.corrected:
            return math.inf
        reach, odds = reading.reach, 0.0
        if reach.is_course(page) and self.is_in_passage(page, use, reach):
            odds = max(odds_of(early_use(self._index, reading, page, use, uses)), PLAIN_NEED_SHARE * use.odds)
        if reach.is_docs and self._deserves_link(page, use):
            odds = max(odds, LINK_ODDS * use.odds)
        return odds

    def _deserves_link(self, page: str, use: Use) -> bool:
        index, teacher = self._index, use.teacher
        if not is_worth_a_link(index, page, use, self._links_sections) or names_file(index.documents[page], teacher):
            return False
        return not may_differ_in_sense(use.concept.name, self._placement.likeness(page, teacher))

    def _matters_on_site(self, page: str, use: Use, reach: Reach) -> bool:
        return is_dwelt_on(use) if reach.is_course(page) else self._deserves_link(page, use)

    def is_in_passage(self, page: str, use: Use, reach: Reach) -> bool:
        """Whether the use can be at fault for coming too soon."""
        kinds = {self._index.documents[each].kind for each in (page, use.teacher)}
        matters = not reach.is_docs or (is_dwelt_on(use) and is_term_of_art(self._index, use.concept.name))
        return reach.in_sequence(page, use.teacher) and "reference" not in kinds and matters

    def needs_back(self, page: str, teacher: str) -> list[str]:
        """What `teacher` would lack if the two changed places."""
        rank = self._index.rank
        used = (name for name in self._index.outcomes[page] if teacher in self._index.occurrences[name])
        may_need = self._placement.may_build_on(teacher, page) or page in map(self.declared.best_teacher, used)
        if not (may_need and self.declared.reach.is_course(page)):
            return []
        swapped, uses = self.reading({page: rank[teacher], teacher: rank[page]}), self._index.occurrences
        names = self.needed(teacher, swapped).get(page, [])
        return [name for name in names if swapped.is_unmet(teacher, uses[name][teacher])]


def strongest(odds: Mapping[str, float]) -> list[str]:
    least = LEAST_SHARE * max(odds.values())
    return sorted((name for name in odds if odds[name] >= least), key=lambda name: (-odds[name], name))
