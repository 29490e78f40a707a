"""Finds the material that a user gives, reads it, and learns what order its authors declare."""

from .declared import DeclaredOrder, declared_chains
from .entries import Entry, Material, notice
from .finding import find
from .order_file import read_order
from .reading import fingerprint, read_entry
from .terms import read_terms

__all__ = [
    "DeclaredOrder",
    "Entry",
    "Material",
    "declared_chains",
    "find",
    "fingerprint",
    "notice",
    "read_entry",
    "read_order",
    "read_terms",
]
