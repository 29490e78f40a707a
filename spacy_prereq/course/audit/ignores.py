"""What the audit is told to leave alone: by the settings, and by `spacy-prereq: ignore` comments in the pages."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ...schema import Comment, Notice
from ..index import Index
from ..names import hint
from .findings import RULES
from .settings import AuditSettings

# The lines that each comment covers, counted from its own. A blank line may follow it, as Markdown often needs.
REACH = {"ignore": (-math.inf, math.inf), "ignore-next-line": (0, 2)}


class _Ignore(NamedTuple):
    first: float
    last: float
    rules: set[str]  # empty for all
    concepts: set[str]  # empty for all


class Ignores:
    def __init__(self, index: Index, settings: AuditSettings) -> None:
        self._index = index
        self._rules = set(settings.ignore)
        self._known = {index.concepts.find(name) for name in settings.known}
        self._inline: dict[str, list[_Ignore]] = defaultdict(list)
        self.warnings: list[Notice] = []
        for page, document in index.documents.items():
            for comment in document.comments:
                self._read(page, comment)

    def _read(self, page: str, comment: Comment) -> None:
        verb, _, rest = " ".join(comment.text.split()).partition(" ")
        verb, place = verb.lower().rstrip(":"), f"{page}:{comment.line}"
        if verb not in REACH:
            self.warnings.append(Notice(place, f"unknown comment {verb!r}; write {' or '.join(REACH)}"))
            return
        names = [name for part in rest.split(",") if (name := part.strip(" \"'“”"))]
        concepts = {name: self._index.concepts.find(name) for name in names if name not in RULES}
        for name in (name for name, found in concepts.items() if not found):
            guess = hint(name, [*RULES, *(concept.name for concept in self._index.documents[page].concepts)])
            self.warnings.append(Notice(place, f"there is no rule or concept {name!r} to ignore{guess}"))
        first, last = (comment.line + step for step in REACH[verb])
        named = {found or name for name, found in concepts.items()}
        self._inline[page].append(_Ignore(first, last, RULES.keys() & names, named))

    def cover(self, rule: str, page: str, line: int, concept: str) -> bool:
        """Whether a finding of this rule, here and about this concept, is to be left out."""
        # What was written for `used-before-explained` holds wherever the explanation lies.
        rules = {rule, "used-before-explained"} if rule in ("unlinked-term", "page-too-early") else {rule}
        if rules & self._rules or (concept in self._known and rule != "defined-twice"):
            return True
        return any(
            ignore.first <= line <= ignore.last
            and (not ignore.rules or rules & ignore.rules)
            and (not ignore.concepts or concept in ignore.concepts)
            for ignore in self._inline.get(page, ())
        )

    def reportable(self, rule: str, page: str, names: Iterable[str]) -> list[str]:
        """Those of the page's concepts that are not covered."""
        uses = self._index.occurrences
        return [name for name in names if not self.cover(rule, page, uses[name][page].evidence.line, name)]
