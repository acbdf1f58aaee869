"""The one exception that is meant for users to read."""


class SlotwiseError(Exception):
    """Slotwise cannot do what was asked. The message names the place and the cause."""

    def __init__(self, *lines: str) -> None:
        """Lines are given apart, so that a line break in a user's text can be told from one of ours."""
        super().__init__("\n".join(lines))
        self.lines = lines
