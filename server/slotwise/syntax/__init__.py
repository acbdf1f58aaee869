"""Parse and print `.nlu` lines and queries. The only layer that knows tree-sitter."""
