"""The Python library: `Corpus`, `Sample` and `Tagger`."""
