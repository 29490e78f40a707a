"""Paths for learners and an audit for authors: pure functions of a course."""

from .checks import audit, suggest_moves
from .findings import RULES, Finding, Move, Place
from .guide import Guide, LearningPath, Step, Usage
from .settings import AuditSettings

__all__ = [
    "RULES",
    "AuditSettings",
    "Finding",
    "Guide",
    "LearningPath",
    "Move",
    "Place",
    "Step",
    "Usage",
    "audit",
    "suggest_moves",
]
