"""File formats. A module here that defines `FORMAT` is a format; see `base.py`."""
