"""Lint, query and measure intent and slot training data."""
