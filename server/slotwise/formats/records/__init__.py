"""Formats that keep each sample as a record with named fields."""

from slotwise.formats.records import csv, jsonl

FORMATS = (csv.FORMAT, jsonl.FORMAT)
