"""Fitting what compares pages and concepts across a pile: the alternatives, and the concept map."""
