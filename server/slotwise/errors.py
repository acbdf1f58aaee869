"""The one exception that is meant for users to read."""


class SlotwiseError(Exception):
    """Slotwise cannot do what was asked. The message names the place and the cause."""
