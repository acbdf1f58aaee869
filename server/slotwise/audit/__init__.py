"""Rank samples by how likely their annotation is wrong. `ranking.audit` is the way in."""
