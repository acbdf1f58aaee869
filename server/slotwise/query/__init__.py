"""Run queries over an index, and rewrite what they match."""
