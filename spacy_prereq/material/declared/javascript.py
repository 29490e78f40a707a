"""The data that a JavaScript or TypeScript module exports. It is parsed, and never run.

Literals, variables, spreads, functions that return a literal and relative imports are followed. Anything else is None.
"""

import posixpath
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ...schema import InputError
from .site import MOST_VALUES, Site, join, listed, mapping, within_bounds

SUFFIXES = (".ts", ".js", ".mts", ".mjs", ".cjs", ".json")
_WRAPPERS = (
    "parenthesized_expression",
    "as_expression",
    "satisfies_expression",
    "await_expression",
    "return_statement",
)
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")


def exported(site: Site, path: str) -> Any:
    """The default export, with numbers and booleans as text, as in the other settings."""
    return within_bounds(_Module(site, path, {}).value("default"))


@cache
def _language() -> Any:
    import tree_sitter
    import tree_sitter_typescript

    return tree_sitter.Language(tree_sitter_typescript.language_typescript())


def _parts(node: Any) -> list[Any]:
    return [part for part in node.named_children if part.type != "comment"]


def _text(node: Any, field: str = "") -> str:
    node = node.child_by_field_name(field) if field else node
    return node.text.decode() if node else ""


class _Module:
    def __init__(self, site: Site, path: str, loaded: dict[str, "_Module"]) -> None:
        from tree_sitter import Parser

        self._site, self._path, self._loaded = site, path, loaded
        self._pending: dict[str, Callable[[], Any]] = {}
        self._values: dict[str, Any] = {}
        loaded[path] = self
        if path.endswith(".json"):
            self._values["default"] = site.settings(path)
            return
        for statement in _parts(Parser(_language()).parse(site.text(path).encode(errors="replace")).root_node):
            self._declare(statement)

    def value(self, name: str) -> Any:
        """Worked out once. A name that depends on itself is None."""
        if name in self._pending:
            self._values[name] = self._pending.pop(name)()
        return self._values.get(name)

    def _declare(self, node: Any) -> None:
        field = node.child_by_field_name
        if node.type == "export_statement" and any(child.type == "default" for child in node.children):
            self._pending["default"] = partial(self._evaluate, field("value") or field("declaration"))
        elif node.type in ("export_statement", "lexical_declaration", "variable_declaration", "expression_statement"):
            for part in _parts(node):
                self._declare(part)
        elif node.type in ("variable_declarator", "function_declaration"):
            self._pending[_text(node, "name")] = partial(self._evaluate, field("value") or node)
        elif node.type == "assignment_expression" and _text(node, "left") == "module.exports":
            self._pending["default"] = partial(self._evaluate, field("right"))
        elif node.type == "import_statement":
            source = self._evaluate(field("source"))
            for part in _parts(_parts(node)[0]):
                if part.type == "identifier":
                    self._pending[_text(part)] = partial(self._imported, source, "default")
                for each in _parts(part) if part.type == "named_imports" else ():
                    name = _text(each, "name")
                    self._pending[_text(each, "alias") or name] = partial(self._imported, source, name)

    def _imported(self, source: Any, name: str) -> Any:
        if not isinstance(source, str) or not source.startswith("."):
            return None
        base = join(posixpath.dirname(self._path), source).removesuffix(".js")  # which may stand for a .ts
        for path in self._site.page("", base, (*SUFFIXES, "/index.ts", "/index.js")):
            module = self._loaded.get(path) or _Module(self._site, path, self._loaded)
            return module.value(name) or mapping(module.value("default")).get(name)
        return None

    def _evaluate(self, node: Any) -> Any:
        kind = node.type if node else ""
        if kind in ("identifier", "shorthand_property_identifier"):
            return self.value(_text(node))
        if kind in ("number", "true", "false", "property_identifier"):
            return _text(node)
        if kind in ("string", "template_string"):
            return self._joined(_parts(node))
        if kind == "string_fragment":
            return _text(node)
        if kind == "escape_sequence":
            return _text(node)[1:]
        if kind == "binary_expression" and _text(node, "operator") == "+":
            return self._joined(_parts(node))
        if kind in _WRAPPERS or kind in ("template_substitution", "spread_element", "computed_property_name"):
            return self._evaluate(next(iter(_parts(node)), None))
        if kind in _FUNCTIONS:
            return self._evaluate(node.child_by_field_name("body"))
        if kind == "statement_block":
            for statement in _parts(node):
                self._declare(statement)
            return self._evaluate(next((part for part in _parts(node) if part.type == "return_statement"), None))
        if kind == "member_expression":
            return mapping(self._evaluate(node.child_by_field_name("object"))).get(_text(node, "property"))
        if kind == "call_expression":
            return self._call(node)
        return self._array(node) if kind == "array" else self._object(node) if kind == "object" else None

    def _joined(self, parts: list[Any]) -> str | None:
        pieces = [self._evaluate(part) for part in parts]
        return _bounded("".join(pieces)) if all(isinstance(piece, str) for piece in pieces) else None

    def _call(self, node: Any) -> Any:
        """A function from a package, such as `defineConfig`, is taken to return the settings that it is given."""
        function = node.child_by_field_name("function")
        argument = self._evaluate(next(iter(_parts(node.child_by_field_name("arguments"))), None))
        if _text(function) == "require":
            return self._imported(argument, "default")
        return self._evaluate(function) or mapping(argument) or None

    def _array(self, node: Any) -> list[Any]:
        items: list[Any] = []
        for part in _parts(node):
            value = self._evaluate(part)
            _bounded(items).extend(listed(value) if part.type == "spread_element" else [value])
        return items

    def _object(self, node: Any) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for part in _parts(node):
            if part.type == "pair":
                key, value = map(part.child_by_field_name, ("key", "value"))
                fields[str(self._evaluate(key))] = self._evaluate(value)
            elif part.type == "spread_element":
                fields |= mapping(self._evaluate(part))
            elif part.type == "shorthand_property_identifier":
                fields[_text(part)] = self._evaluate(part)
        return fields


def _bounded(value: Any) -> Any:
    if len(value) > MOST_VALUES:
        raise InputError(f"it holds more than {MOST_VALUES:,} values")
    return value
