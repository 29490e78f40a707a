"""Fit and cross-validate the default ordering."""
