"""The settings file, and the cache folder."""
