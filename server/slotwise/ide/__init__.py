"""The editor's workspace, and one module for each feature. Nothing here knows the protocol or a file format."""
