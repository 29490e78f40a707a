"""Prerequisite/outcome classifiers, one to a file."""

BUILT_IN = {
    "default": "default:DefaultClassifier",
}
