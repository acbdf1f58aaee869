"""Rasa's YAML and its older Markdown, which share their inline entities."""

from slotwise.formats.rasa import markdown, reader

FORMATS = (reader.FORMAT, markdown.FORMAT)
