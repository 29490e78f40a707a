"""Corpora, fitting, metrics and experiments."""
