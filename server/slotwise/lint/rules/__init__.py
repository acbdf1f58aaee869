"""One rule in each module. Its docstring is its page in the manual."""
