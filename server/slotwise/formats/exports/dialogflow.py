"""The training phrases in an unpacked export of a Dialogflow agent, ES or CX."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from slotwise.corpus.sample import Sample
from slotwise.formats.base import Fields, Format, Match
from slotwise.formats.details import with_details
from slotwise.formats.exports.reader import Chunk, JsonReader, chunks_in, joined
from slotwise.formats.languages import language_scope
from slotwise.formats.records.json_source import Cursor, JsonValue
from slotwise.formats.records.parser import Reading

_PHRASE_FILE = r"(.+)_usersays_([\w-]+)\.json"
_CHUNK_KEYS = ("data", "parts")
_INTENT_KEYS = ("name", "displayName", "contexts", "inputContextNames")
_PHRASE_KEYS = (*_CHUNK_KEYS, "isTemplate", "lang", "languageCode")


class DialogflowReader(JsonReader):
    _states: tuple[str, ...] = ()

    def records(self, cursor: Cursor) -> Iterator[JsonValue]:
        about = self._about_intent()
        name = about.get("displayName") or about.get("name")
        # The intent's own file has its true name; a file's name cannot hold every character.
        intent = name if isinstance(name, str) else _intent_file(self.file.path).stem
        self._states = _input_contexts(about.get("contexts") or about.get("inputContextNames"))
        if cursor.opens == "[":
            yield from cursor.elements(intent)
            return
        for key in cursor.each_key():
            if key in ("userSays", "trainingPhrases"):
                yield from cursor.elements(intent)

    def read(self, record: JsonValue) -> Reading:
        chunks = chunks_in(record.value, *_CHUNK_KEYS)
        if record.value.get("isTemplate"):
            self.leftovers.things["template"] += 1
            return Reading(None)
        locale = _locale_in(self.file.path) or record.value.get("languageCode") or record.value.get("lang") or ""
        scope = language_scope(str(locale))._replace(dialogue_states=self._states)
        self.leftovers.fields |= dict.fromkeys(key for key in record.value if key not in _PHRASE_KEYS)
        # Its other fields, such as `count` and `updated`, are Dialogflow's own bookkeeping.
        details = {"id": record.value.get("id"), "language": locale}
        sample = with_details(joined(chunks, record.under, _label), {k: v for k, v in details.items() if v})
        return Reading(sample, scope=scope)

    def pieces(self, record: JsonValue, sample: Sample) -> list[str]:
        return [chunk["text"] for chunk in chunks_in(record.value, *_CHUNK_KEYS)]

    def _about_intent(self) -> dict[str, Any]:
        with suppress(json.JSONDecodeError):
            cursor = Cursor(self.files[-1].text)
            return {key: cursor.take().value for key in cursor.each_key() if key in _INTENT_KEYS}
        return {}


def _input_contexts(contexts: object) -> tuple[str, ...]:
    """The API writes each as a path that ends in its name."""
    names = [name for name in contexts if isinstance(name, str)] if isinstance(contexts, list) else []
    return tuple(sorted({name.rpartition("/")[2].casefold() for name in names}))


def _locale_in(path: Path) -> str:
    if match := re.fullmatch(_PHRASE_FILE, path.name):
        return match[2]
    return path.stem if path.parent.name == "trainingPhrases" else ""


def _label(chunk: Chunk) -> object:
    entity = chunk.get("meta")
    if entity == "@sys.ignore":
        return None
    return chunk.get("alias") or chunk.get("parameterId") or (entity and str(entity).removeprefix("@"))


def _intent_file(path: Path) -> Path:
    if match := re.fullmatch(_PHRASE_FILE, path.name):
        return path.with_name(f"{match[1]}.json")
    folder = path.parent.parent
    return folder / f"{folder.name}.json" if path.parent.name == "trainingPhrases" else path


def _files(path: Path) -> tuple[Path, ...]:
    intent_file = _intent_file(path)
    return (path, intent_file) if intent_file != path and intent_file.is_file() else (path,)


def _recognise(path: Path, head: str, _fields: Fields) -> Match:
    signs = r'"(?:userSays|trainingPhrases)"\s*:\s*\[\s*\{|"userDefined"\s*:'
    is_phrases = re.search(signs, head) and re.search(r'"(?:data|parts)"\s*:\s*\[', head)
    return Match.CERTAIN if is_phrases or re.fullmatch(_PHRASE_FILE, path.name) else Match.NO


FORMAT = Format("dialogflow", "A Dialogflow export", (".json",), _recognise, DialogflowReader, files=_files)
