"""Samples, their tokens, and the columnar index that queries and rules read."""
