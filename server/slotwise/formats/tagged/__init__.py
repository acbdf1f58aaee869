"""Formats that give each word a tag."""

from slotwise.formats.tagged import bio, seq

FORMATS = (bio.FORMAT, seq.FORMAT)
