"""The `fast` tagger: a linear intent classifier and a conditional random field, in NumPy."""
