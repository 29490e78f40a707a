"""Find what each document teaches and assumes, and the order to read in."""

from importlib import import_module
from typing import Any

from .schema import InputError as InputError

__version__ = "0.2.0"

# Loaded on first use: spaCy imports this package for every Language, and saved courses need no spaCy.
_EXPORTS = {
    "analyze": "api",
    "sequence": "api",
    "load": "pipeline",
    "read": "documents",
    "from_html": "documents",
    "set_roles": "documents",
    "Course": "course",
    "load_course": "course.loading",
    "Term": "schema",
    "show": "display",
    "Guide": "course.paths.guide",
    "coverage": "course.coverage",
    "audit": "course.audit.checks",
    "suggest_moves": "course.audit.checks",
    "AuditSettings": "course.audit.settings",
    "Corrections": "course.corrections",
    "read_corrections": "course.corrections",
    "correction_line": "course.corrections.statements",
    "amended": "course.corrections.amending",
}
__all__ = ["InputError"]
__all__ += list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_EXPORTS[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_EXPORTS})
