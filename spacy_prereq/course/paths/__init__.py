"""Paths for learners: what to read for a goal, and what to read next."""
