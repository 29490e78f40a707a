"""Fit and cross-validate the orderings that learn."""

BUILT_IN = {"default": "trainers:fit_default", "pairwise": "trainers:fit_pairwise"}
