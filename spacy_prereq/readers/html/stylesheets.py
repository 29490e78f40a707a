"""Finds a page's stylesheets, and the elements that their rules match."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from selectolax.lexbor import LexborHTMLParser

from ..resource import Resource
from ..targets import resolve
from .chrome import Layout
from .css import Rule, Sheet, media_applies, parse_sheet
from .selectors import ElementIndex, search

# From the name of a page or sheet and a target in it, to the name and the bytes of the sheet that is meant.
SheetFinder = Callable[[str, str], tuple[str, bytes | None]]

_MOST_SHEETS = 200
_MANY_RULES = 150  # for fewer, a search of the whole page for each is quicker than an index
_ATTRIBUTE_VALUE = re.compile(r"""=(?<=[sSdD\s]=)\s*+("[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)""")  # of each class and id


class Stylesheets:
    """The rules of one page. `warnings` names the sheets that lie outside the material."""

    def __init__(self, tree: LexborHTMLParser, id: str, find: SheetFinder) -> None:
        self.warnings: list[str] = []
        self._find = find
        self._loaded: set[str] = set()
        self._rules: list[Rule] = []
        for node in tree.css("style, link"):
            attributes = node.attributes
            relations = (attributes.get("rel") or "").lower().split()
            if node.tag == "link" and ("stylesheet" not in relations or "alternate" in relations):
                continue
            if "disabled" in attributes or not media_applies(attributes.get("media") or ""):
                continue
            if node.tag == "link":
                self._rules += self._linked(id, attributes.get("href") or "")
            elif node.parent and node.parent.tag != "noscript":
                self._rules += self._flatten(id, parse_sheet(node.text()))

    def match(self, tree: LexborHTMLParser, markup: str, layout: Layout | None = None) -> dict[int, tuple[Rule, ...]]:
        """The rules that match each element, weakest first, by the element's `mem_id`.

        With a `layout` only its content is wanted, and what surrounds that may be emptied.
        """
        if not self._rules:
            return {}
        # Most of a site's rules are for other pages, and each search would walk the whole tree.
        values = " ".join(set(_ATTRIBUTE_VALUE.findall(markup)))
        names = set(values.replace('"', " ").replace("'", " ").lower().split())
        possible = [rule for rule in self._rules if rule.names <= names]
        latest = reversed(dict.fromkeys(reversed(possible)))  # some sites repeat a sheet before each element
        rules = sorted(latest, key=lambda rule: rule.priority)
        if layout and not any(":has(" in rule.selector or ":empty" in rule.selector for rule in rules):
            layout.empty_surroundings()
        index = ElementIndex(tree) if len(rules) > _MANY_RULES else None
        found: dict[str, Iterable[int]] = {}
        matched: defaultdict[int, list[Rule]] = defaultdict(list)
        for rule in rules:
            if rule.selector not in found:
                found[rule.selector] = index.search(rule.selector, rule.keys) if index else search(tree, rule.selector)
            for key in found[rule.selector]:
                matched[key].append(rule)
        return {key: tuple(matching) for key, matching in matched.items()}

    def _flatten(self, path: str, sheet: Sheet) -> Iterator[Rule]:
        for target in sheet.imports:
            yield from self._linked(path, target)
        yield from sheet.rules

    def _linked(self, base: str, target: str) -> Iterator[Rule]:
        try:
            name, data = self._find(base, target)
        except PermissionError:
            self.warnings.append(f"the stylesheet {target!r} lies outside the material, and was not read")
            return
        if data and name not in self._loaded and len(self._loaded) < _MOST_SHEETS:
            self._loaded.add(name)
            yield from self._flatten(name, parse_sheet(data))


def find_local_sheet(resource: Resource, base: str, target: str) -> tuple[str, bytes | None]:
    path = resolve(base, target)
    return path or "", resource.load(path) if path else None
