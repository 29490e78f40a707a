"""What a classifier sees of a page."""
