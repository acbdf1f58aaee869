"""Measures of a corpus, as functions of an index and some of its rows. `rows=None` means every live row."""
