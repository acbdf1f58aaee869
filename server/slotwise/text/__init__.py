"""Text files as lines, places in them, and edits that leave every other byte alone."""
