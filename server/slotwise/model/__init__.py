"""Taggers that learn intents and slots from a corpus. Start at `training.train` and `storage.load`."""
