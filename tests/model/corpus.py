"""A small made-up corpus with learnable regularities."""

import random

from tests.support import sample

CITIES = ["paris", "oslo", "new york", "rome", "san diego", "lima", "cape town", "kyoto"]
DAYS = ["monday", "tuesday", "friday", "tomorrow", "next week"]
GENRES = ["jazz", "rock", "hip hop", "soul", "folk"]
TITLE_WORDS = "night river golden lost summer echo stone paper dream fire blue garden winter road".split()  # noqa: SIM905
TEMPLATES = [
    "fly from {{ city(role=from) {city} }} to {{ city(role=to) {other} }} -> BookFlight",
    "i need a flight to {{ city(role=to) {city} }} {{ day {day} }} -> BookFlight",
    "what is the weather in {{ place {city} }} {{ day {day} }} -> GetWeather",
    "will it rain in {{ place {city} }}? -> GetWeather",
    "play some {{ genre {genre} }} -> PlayMusic",
    "play the song {{ title {title} }} please -> PlayMusic",
    "put on {{ title {title} }} for me -> PlayMusic",
]


def lines(count, seed=0):
    chance = random.Random(seed)
    return [
        chance.choice(TEMPLATES).format(
            city=chance.choice(CITIES),
            other=chance.choice(CITIES),
            day=chance.choice(DAYS),
            genre=chance.choice(GENRES),
            title=" ".join(chance.sample(TITLE_WORDS, chance.randint(2, 4))),
        )
        for _ in range(count)
    ]


def corpus(count=300, seed=0):
    return list(map(sample, lines(count, seed)))
