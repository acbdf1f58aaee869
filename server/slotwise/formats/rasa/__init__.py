"""Rasa's formats."""

from slotwise.formats.rasa import reader

FORMATS = (reader.FORMAT,)
