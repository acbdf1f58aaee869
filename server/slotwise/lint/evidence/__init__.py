"""Counts of how things are annotated, kept true through edits, and the candidates that they give the rules."""
