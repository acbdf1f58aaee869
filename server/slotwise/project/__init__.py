"""From paths and settings to loaded corpora, and from changes back to files."""
