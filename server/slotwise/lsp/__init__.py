"""The language server: the protocol, and when things run. What they answer is in `ide`."""
