"""From paths to loaded corpora: which files are read, which belong together, and where each sample stands."""
