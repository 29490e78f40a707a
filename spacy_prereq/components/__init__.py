"""The four spaCy components."""
