"""Change the lists of names in a TOML file, and their keys, keeping every other byte."""

import json
import re
import tomllib
from typing import Any

from slotwise.settings.toml_places import Keys, toml_places
from slotwise.text.file import TextFile
from slotwise.text.list_edits import insertion, item_added, item_removed
from slotwise.text.ranges import Range, TextEdit


class TomlDocument:
    """A valid file. All keys count from the table `home`. Each change gives `file` a new value."""

    def __init__(self, file: TextFile, home: Keys = ()) -> None:
        self.file, self._home = file, home
        self._parse()

    def get(self, keys: Keys) -> Any:
        value: Any = self._values
        try:
            for key in (*self._home, *keys):
                value = value[key]
        except (LookupError, TypeError):
            return None
        return value

    def add_item(self, keys: Keys, name: str) -> None:
        if name not in self.get(keys):
            items = self._items(keys)
            text = _string(name, self._text(items[-1]) if items else "")
            self._edit(*item_added(self.file, self._places[keys].value, items, text))

    def rename_item(self, keys: Keys, old: str, new: str) -> None:
        """If the list has the new name already, the old one is only removed."""
        while old in (names := self.get(keys)):
            items, number = self._items(keys), names.index(old)
            if new in names:
                self._edit(item_removed(self.file, items, number))
            else:
                self._edit(TextEdit(items[number], _string(new, self._text(items[number]))))

    def rename_key(self, keys: Keys, new: str) -> None:
        name = self._places[keys].name
        self._edit(TextEdit(name, _key(new, self._text(name))))

    def copy_key(self, keys: Keys, new: str) -> None:
        """Give a new key of the same table the same value."""
        file, (name, _, whole) = self.file, self._places[keys]
        copy = file.slice(whole.start, name.start) + _key(new, self._text(name)) + file.slice(name.end, whole.end)
        if self._inline_neighbours(keys):
            self._edit(insertion(file, whole.end, f", {copy}"))
        else:
            indent = file.lines[whole.start.line][: whole.start.column]
            self._edit(insertion(file, file.line_range(whole.end.line).end, file.newline + indent + copy))

    def remove_key(self, keys: Keys) -> None:
        whole = self._places[keys].whole
        pairs = self._inline_neighbours(keys) or [whole]
        self._edit(item_removed(self.file, pairs, pairs.index(whole)))

    def _inline_neighbours(self, keys: Keys) -> list[Range]:
        """All pairs in the `{ }` that holds a key, or none if it stands on a line of its own."""
        whole = self._places[keys].whole
        pairs = sorted(place.whole for place in self._places.values() if place.name != place.value)
        tables = [place.value for place in self._places.values() if _holds(place.value, whole)]
        if not tables:
            return []
        inside = [pair for pair in pairs if _holds(max(tables), pair)]
        return [pair for pair in inside if not any(_holds(outer, pair) for outer in inside)]

    def _items(self, keys: Keys) -> list[Range]:
        return [self._places[*keys, number].value for number in range(len(self.get(keys)))]

    def _text(self, where: Range) -> str:
        return self.file.slice(where.start, where.end)

    def _edit(self, *edits: TextEdit) -> None:
        self.file = self.file.edited(edits)
        self._parse()

    def _parse(self) -> None:
        self._values = tomllib.loads(self.file.text)
        depth = len(self._home)
        places = toml_places(self.file).items()
        self._places = {keys[depth:]: place for keys, place in places if keys[:depth] == self._home}


def _holds(outer: Range, inner: Range) -> bool:
    return outer.start < inner.start and inner.end <= outer.end


def _string(text: str, model: str) -> str:
    """In the model's kind of quotes, if they can hold it."""
    if model.startswith("'") and "'" not in text and text.isprintable():
        return f"'{text}'"
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(text: str, model: str) -> str:
    is_bare = model[0] not in "'\"" and re.fullmatch(r"[A-Za-z0-9_-]+", text)
    return text if is_bare else _string(text, model)
