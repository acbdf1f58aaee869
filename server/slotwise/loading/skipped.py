"""Files and folders that were not read: why, and whether they look like training data."""

import re
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from slotwise.formats.base import Fields
from slotwise.formats.merge_conflict import MESSAGE, conflict_line
from slotwise.formats.registry import detect, suffix_of
from slotwise.text.file import TextFile, read_head, split_lines
from slotwise.text.ranges import shown_path

_RECORD_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".parquet")
_CORPUS_SUFFIXES = (".bio", ".conll", ".conllu", ".iob", ".iob2", ".bioes", ".bmes", ".lu")
_SPREADSHEETS = (".xlsx", ".xls", ".ods")
_BINARY_DATA_SETS = (".arrow", ".spacy")
_TEXT_SUFFIXES = (".txt", ".json", ".yml", ".yaml", ".md")
DATA_SUFFIXES = (*_RECORD_SUFFIXES, *_CORPUS_SUFFIXES, *_SPREADSHEETS, *_BINARY_DATA_SETS, ".nlu")

# Three words in a row, or some characters of a script that is written without spaces.
_SENTENCE = re.compile(r"[^\W\d]+(?:[ '’][^\W\d]+){2}|[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]{4}|(?:\\u\w{4}){4}")
_LIST_OF_RECORDS = re.compile(r"\s*\[\s*\{")

_LIST_OF_SENTENCES = re.compile(r'\[\s*"[^"]+ [^"]+"\s*,\s*"[^"]+ [^"]+"')
# What training data is called in JSON, and a Rasa example block that has lost its `nlu:`.
_TRAINING_KEYS = re.compile(
    r'"(?:intents|utterances)"\s*:\s*\[|^ *- intent:.*\s+examples:', re.IGNORECASE | re.MULTILINE
)
_BOTS_OWN_WORDS = re.compile(r"\b(?:responses?|answers?|repl(?:y|ies)|descriptions?)\b", re.IGNORECASE)


class Importance(IntEnum):
    NONE = 0  # It is plainly not meant to be read, so it is listed only on request.
    NOTE = 1  # Each run names it.
    DATA = 2  # It looks like a part of the training data, so a check is not clean.
    UNREADABLE = 3  # Nobody can tell what it holds, so nothing may be written either.


class Skipped(NamedTuple):
    path: Path
    importance: Importance
    reason: str  # Whole sentences, which say what to do if it should be read.

    def __str__(self) -> str:
        return f"{shown_path(self.path)} was not read. {self.reason}"


def unrecognised(path: Path, fields: Fields, *, names_a_split: bool) -> Skipped:
    """For a file in a folder that no format has claimed."""
    suffix = suffix_of(path)
    if suffix in (*_SPREADSHEETS, *_BINARY_DATA_SETS):
        importance = Importance.DATA if names_a_split or suffix in _BINARY_DATA_SETS else Importance.NOTE
        return Skipped(path, importance, f"Slotwise cannot open {suffix} files. Save it as CSV or as JSON Lines.")
    head = read_head(path) if suffix in (*DATA_SUFFIXES, *_TEXT_SUFFIXES) else ""
    lines = list(filter(str.strip, split_lines(head)))
    is_records = suffix in _RECORD_SUFFIXES or (suffix == ".json" and _LIST_OF_RECORDS.match(head))
    if conflict_line(lines) is not None and (suffix not in _TEXT_SUFFIXES or suffix == ".json" or names_a_split):
        return Skipped(path, Importance.DATA, MESSAGE)
    if is_records and lines:
        lists_replies = suffix in (".csv", ".tsv") and _BOTS_OWN_WORDS.search(lines[0])
        is_data = names_a_split or (_has_sentences(lines, suffix) and not lists_replies)
        importance = Importance.DATA if is_data else Importance.NOTE
        advice = "Name the fields with `--text-field` and `--intent-field`, or under `fields` in the settings."
        return Skipped(path, importance, f"Slotwise cannot tell which field holds the text. {advice}")
    has_sentences = suffix == ".json" and _LIST_OF_SENTENCES.search(head)
    has_keys = suffix in (".json", ".yml", ".yaml") and _TRAINING_KEYS.search(head) and _SENTENCE.search(head)
    is_data = bool(suffix in _CORPUS_SUFFIXES or has_keys or (names_a_split and (suffix == ".txt" or has_sentences)))
    reason = "Slotwise cannot tell its format. Name the file itself, with `--from`."
    if lines and (is_data or _reads_as_annotated(path, head, fields)):
        return Skipped(path, Importance.DATA, reason)
    if has_sentences:
        return Skipped(path, Importance.NOTE, reason)
    return Skipped(path, Importance.NONE, "It does not look like training data.")


def _has_sentences(lines: list[str], suffix: str) -> bool:
    """A record of a JSON file takes several lines."""
    with_sentence = sum(bool(_SENTENCE.search(line)) for line in lines[:200])
    return with_sentence >= min(len(lines), 200) / (30 if suffix == ".json" else 4)


def _reads_as_annotated(path: Path, head: str, fields: Fields) -> bool:
    """Whether the format that it would get if the user named it finds labels in most of it."""
    if (format := detect(path, fields, named=True, head=head)) is None or len(format.files(path)) > 1:
        return False
    entries = list(format.reader([TextFile.of(path, head)], fields).entries())
    annotated = sum(bool(entry.sample and (entry.sample.intents or entry.sample.slots)) for entry in entries)
    return annotated > max(1, len(entries) / 2)
