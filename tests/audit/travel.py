"""A small corpus with no errors."""

import random

_VALUES = {
    "city": ["Oslo", "Rome", "Paris", "Lima", "New York", "Cape Town", "Kyoto", "Accra"],
    "artist": ["Bach", "Nina Simone", "Abba", "Miles Davis", "Björk", "Fela Kuti", "Queen", "Joni Mitchell"],
    "day": ["today", "tomorrow", "next week", "tonight"],
}
_FRAMES = [
    "book a flight from {from} to {to} -> fly",
    "I need to fly to {to} {day} -> fly",
    "tell me the weather in {city} {day} -> weather",
    "will it rain in {city} -> weather",
    "play {artist} -> play",
    "put on something by {artist} -> play",
]


def travel_lines(size=200):
    generator, lines = random.Random(0), {}
    while len(lines) < size:
        labels = ("from", "to", *_VALUES)
        slots = {label: f"{{ {label} {generator.choice(_VALUES.get(label, _VALUES['city']))} }}" for label in labels}
        lines[generator.choice(["", "please ", "hey ", "now "]) + generator.choice(_FRAMES).format_map(slots)] = None
    return list(lines)
