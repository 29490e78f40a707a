"""The experiments of the two papers, on OpenStax books."""
