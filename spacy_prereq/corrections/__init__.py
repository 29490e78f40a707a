"""What a person knows better than the model, kept in one small file."""

from .corrections import Corrections, read_corrections

__all__ = ["Corrections", "read_corrections"]
