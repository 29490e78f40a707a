"""Fit and cross-validate the teaching model, on the model-labelled courses in assets/labels."""
