"""Formats that are read for conversion and analysis, and never edited."""

from slotwise.formats.exports import arrays, braun, dialogflow, luis, snips

# The first wins a tie, and Dialogflow's chunks look like those of Snips.
FORMATS = (dialogflow.FORMAT, snips.FORMAT, arrays.RASA, braun.FORMAT, arrays.PAIRS, arrays.RECORDS, luis.FORMAT)
