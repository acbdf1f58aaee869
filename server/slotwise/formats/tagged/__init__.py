"""Formats that give each word a tag."""

from slotwise.formats.tagged import bio, bos_eos, seq

# The first wins a tie, and both of these use `.iob`.
FORMATS = (bos_eos.FORMAT, bio.FORMAT, seq.FORMAT)
