"""Rank samples by how likely their annotation is wrong. Start at `ranking.audit`."""
