"""What a reader would say of a page: what it is there to teach, what it explains, what it needs and what it uses.

The classifier finds definitions. This model builds on its scores, first on each page and then across the corpus.
"""
