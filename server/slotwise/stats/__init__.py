"""Statistics of a corpus or of any part of one."""
