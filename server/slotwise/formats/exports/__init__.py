"""Formats that are read for conversion and analysis, and never edited."""

from slotwise.formats.exports import arrays, braun, dialogflow, luis, rasa_json, snips

# The first wins a tie, and Dialogflow's chunks look like those of Snips.
FORMATS = (dialogflow.FORMAT, snips.FORMAT, rasa_json.FORMAT, braun.FORMAT, arrays.PAIRS, arrays.RECORDS, luis.FORMAT)
