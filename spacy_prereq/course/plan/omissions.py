"""Why each page is not in a plan, and what covers it."""

from collections.abc import Collection, Iterator

from ..index import Index
from ..paths.learner import Learner
from ..paths.results import Cause, Omission
from ..paths.selection import Selection, Standing
from ..phrases import listed
from .overlap import worth

KINDS = {"overview": "an overview", "reference": "a reference page", "exercise": "an exercise"}
NAMED_PAGES = 2


def is_learnt(index: Index, learner: Learner, page: str) -> bool:
    """Whether the learner has all that a lesson is there to teach.

    Reading one page of a source does not spare its other pages on the subject, nor does a definition in passing.
    """
    document, outcomes = index.documents[page], worth(index.documents[page])
    if not learner.knows_all(outcomes):
        return False
    return all(
        name in learner.stated or any(source != document.source for source in learner.studied.get(name, ()))
        for name in outcomes
    )


class Omissions:
    """`steps` are the pages that are in the plan, and `wanted` those that would be, given the time."""

    def __init__(
        self, index: Index, selection: Selection, learner: Learner, steps: Collection[str], wanted: Collection[str]
    ) -> None:
        self._index, self._selection, self._learner = index, selection, learner
        self._steps, self._wanted = steps, wanted
        self._teacher: dict[str, str] = {}
        read = [page for page, original in learner.read.items() if page == original]
        for is_main in (True, False):
            for page in (*steps, *read):
                for name, outcome in index.outcomes[page].items():
                    if outcome.main == is_main:
                        self._teacher.setdefault(name, page)

    def __iter__(self) -> Iterator[Omission]:
        for page, document in self._index.documents.items():
            if page not in self._steps:
                outcomes = worth(document)
                teachers = tuple(dict.fromkeys(self._teacher[name] for name in outcomes if name in self._teacher))
                cause, reason, covering = self._why(page, teachers)
                lost = tuple(name for name in outcomes if name not in self._teacher and name not in self._learner.known)
                yield Omission(page, self._index.title(page), cause, reason, covering, lost)

    def _why(self, page: str, teachers: tuple[str, ...]) -> tuple[Cause, str, tuple[str, ...]]:
        document, standing = self._index.documents[page], self._selection.standing(page)
        if standing == Standing.LEFT_OUT:
            return "correction", "a correction leaves it out", teachers
        if (read := self._learner.read.get(page)) == page:
            return "read", "you have read it", ()
        if read:
            return "read", f"teaches the same as {self._named([read])}, which you have read", (read,)
        if page in self._wanted:
            return "time", "does not fit in the time, with what it needs", teachers
        if same := tuple(each for each in document.alternatives if each in self._steps):
            return "alternative", f"teaches the same as {self._named(same)}", same
        if fault := self._selection.extras.get(page):
            return "kind", f"is not in its authors' order, and {fault}", teachers
        if standing == Standing.NO_LESSON:
            reason = f"is {KINDS[document.kind]}, not a lesson" if document.kind in KINDS else "is no lesson"
            return "kind", reason, teachers
        if is_learnt(self._index, self._learner, page):
            return "known", f"you know {listed(worth(document))}", teachers
        if standing == Standing.PASSED_OVER:
            chosen = self._selection.stand_ins[page]
            cause, reason, covering = self._why(chosen, teachers)
            if cause != "goal":
                return cause, f"teaches the same as {self._named([chosen])}, which is left out: {reason}", covering
        covering = self._selection.covered.get(page, ())
        if covering and all(map(self._is_had, covering)):
            reason = "it opens its source, and the plan opens with" if page in self._selection.openings else ""
            return "covered", f"{reason or 'what it teaches is in'} {self._named(covering)}", covering
        if any(each in self._wanted and each not in self._steps for each in covering):
            return "time", f"what it teaches is in {self._named(covering)}, for which there is no time", teachers
        return "goal", "is not needed", teachers

    def _is_had(self, page: str) -> bool:
        return page in self._steps or page in self._learner.read or is_learnt(self._index, self._learner, page)

    def _named(self, pages: Collection[str]) -> str:
        return listed([f"“{self._index.title(page)}” ({page})" for page in pages], NAMED_PAGES)
