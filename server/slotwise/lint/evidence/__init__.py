"""Counts of how things are annotated, kept true through edits, and what follows from them."""
