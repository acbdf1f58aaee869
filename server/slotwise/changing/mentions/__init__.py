"""One module for each kind of file that mentions labels. `references` runs them all for a rename."""
