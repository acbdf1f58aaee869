"""Public corpora by name, and their download."""
