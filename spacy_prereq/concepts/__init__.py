"""Which stretches of a page name concepts: from a list, or discovered."""
