"""One HTML page about a corpus. It has no script and loads nothing, so it shows the same anywhere."""
