"""Finds a page's stylesheets, and the elements that their rules match."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from ..resource import Resource
from ..targets import resolve
from .css import Declaration, Rule, Sheet, media_applies, parse_sheet

_MOST_SHEETS = 200
_ATTRIBUTE_VALUE = re.compile(r"""=\s*+("[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)""")


class Stylesheets:
    """The rules of one page, weakest first. `warnings` names the sheets that lie outside the material."""

    def __init__(self, tree: LexborHTMLParser, resource: Resource) -> None:
        self.warnings: list[str] = []
        self._resource = resource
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
                self._rules += self._linked(resource.id, attributes.get("href") or "")
            elif node.parent and node.parent.tag != "noscript":
                self._rules += self._flatten(resource.id, parse_sheet(node.text()))

    def match(self, tree: LexborHTMLParser, markup: str) -> dict[int, tuple[int, ...]]:
        """The numbers of the rules that match each element, by the element's `mem_id`."""
        if not self._rules:
            return {}
        # Most of a site's rules are for other pages, and each search would walk the whole tree.
        values = " ".join(set(_ATTRIBUTE_VALUE.findall(markup)))
        names = set(values.replace('"', " ").replace("'", " ").lower().split())
        self._rules = sorted((rule for rule in self._rules if rule.names <= names), key=lambda rule: rule.priority)
        matched: dict[int, tuple[int, ...]] = {}
        for number, rule in enumerate(self._rules):
            try:
                nodes = tree.css(rule.selector)
            except SelectolaxError:  # as in a browser, a selector that is not understood matches nothing
                continue
            for node in nodes:
                key = node.mem_id
                matched[key] = (*matched.get(key, ()), number)
        return matched

    def declarations(self, numbers: tuple[int, ...]) -> list[Declaration]:
        return [declaration for number in numbers for declaration in self._rules[number].declarations]

    def _flatten(self, path: str, sheet: Sheet) -> Iterator[Rule]:
        for target in sheet.imports:
            yield from self._linked(path, target)
        yield from sheet.rules

    def _linked(self, base: str, target: str) -> Iterator[Rule]:
        path = resolve(base, target)
        if not path or path in self._loaded or len(self._loaded) >= _MOST_SHEETS:
            return
        self._loaded.add(path)
        try:
            data = self._resource.load(path)
        except PermissionError:
            self.warnings.append(f"the stylesheet {target!r} lies outside the material, and was not read")
            return
        if data:
            yield from self._flatten(path, parse_sheet(data))
