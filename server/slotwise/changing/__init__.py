"""From changes to samples back to files: drafts, fixes, renames and accepted findings."""
