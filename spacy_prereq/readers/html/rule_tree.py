"""Matches a site's selectors on the way down a page, so that elements which stand alike share one answer."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from .css import Rule, Sheet
from .selectors import DESCENDANT, Step


@dataclass(slots=True, eq=False)
class Prefix:
    """The first steps of some selectors."""

    plain: list[Rule] = field(default_factory=list)  # those that end here
    unsure: list[Rule] = field(default_factory=list)  # those that end here, and also test what only a search can
    # By combinator and by the step's rarest name: all its names, and where it leads.
    steps: dict[str, dict[str, dict[frozenset[str], "Prefix"]]] = field(default_factory=dict)


# What an element's children inherit: the prefixes that it and its ancestors have matched, and how each goes on.
Scope = frozenset[tuple[Prefix, str]]


class RuleTree:
    """The rules of some sheets, as a trie of their selectors' steps."""

    def __init__(self, sheets: Iterable[Sheet], ignores_case: bool) -> None:
        self._fold = str.lower if ignores_case else str
        rules = [rule for sheet in sheets for rule in sheet.rules]
        rules.sort(key=lambda rule: (rule.is_unlayered, rule.selector.specificity))
        self._strengths = {rule: strength for strength, rule in enumerate(rules)}
        self._uses = Counter(self._fold(name) for rule in rules for step in rule.selector.steps for name in step.names)
        root = Prefix()
        for rule in rules:
            prefix = root
            for step in rule.selector.steps:
                prefix = self._extend(prefix, step)
            (prefix.plain if rule.selector.is_plain else prefix.unsure).append(rule)
        self.start: Scope = frozenset([(root, DESCENDANT)] if rules else ())

    def tests_id(self, id: str) -> bool:
        return self._fold(f"#{id}") in self._uses

    def match(self, scope: Scope, tag: str, classes: str, id: str) -> tuple[list[Prefix], Scope]:
        """The prefixes that end at an element within `scope`, and the scope of its children."""
        written = ("*", tag.lower(), f"#{id}", *(f".{name}" for name in classes.split()))
        names = {name for name in map(self._fold, written) if name in self._uses}
        matched = [
            following
            for prefix, combinator in scope
            for name in names
            for wanted, following in prefix.steps[combinator].get(name, {}).items()
            if wanted <= names
        ]
        inherited = (pair for pair in scope if pair[1] == DESCENDANT)
        return matched, frozenset([*inherited, *((prefix, one) for prefix in matched for one in prefix.steps)])

    def weakest_first(self, rules: Iterable[Rule]) -> tuple[Rule, ...]:
        return tuple(sorted(rules, key=self._strengths.__getitem__))

    def _extend(self, prefix: Prefix, step: Step) -> Prefix:
        names = frozenset(map(self._fold, step.names))
        rarest = min(names, key=self._uses.__getitem__)
        return prefix.steps.setdefault(step.combinator, {}).setdefault(rarest, {}).setdefault(names, Prefix())
